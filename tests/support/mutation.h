// Damaged traces, and what must hold of whatever the importer makes of them.
#pragma once

#include "sql/base/buffer.h"
#include "sql/store/store.h"
#include "tests/support/testing.h"

// Appends a small trace that has every kind of packet and event.
void seed_trace(Buffer *out);

// Appends `trace` with about `changes` of its fields altered, dropped, repeated or renumbered. The
// result is still well-formed protobuf, so the damage reaches past the decoder.
void mutate_fields(Random *random, Text trace, int changes, Buffer *out);
// Overwrites about `changes` bytes, and sometimes cuts the trace short.
void mutate_bytes(Random *random, Buffer *trace, int changes);

// Reads every row, and checks what refers to other rows.
bool is_store_sound(const Store *store, Error *error);
// Imports `trace` and reads every row. True if it is refused with a message or gives sound tables.
bool imports_soundly(Text trace, Error *fault);
