// What kind of file some bytes begin.
#pragma once

#include "sql/base/error.h"
#include "sql/base/text.h"

// True for a Perfetto protobuf trace. Otherwise the message says what the file seems to be.
bool recognise_perfetto(Text start, Error *error);
// Whether the bytes start with several packets, or are wholly packets.
bool is_surely_perfetto(Text start);
// Whether the start of a file holds no control characters.
bool is_plain_text(Text start);
