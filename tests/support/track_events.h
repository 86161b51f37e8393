// Track events written field by field, for what the builder's one-line calls leave out.
#pragma once

#include "importers/builder/builder.h"

enum { TEST_SEQUENCE = 7 };

// Clears TEST_SEQUENCE, and leaves that packet open.
Writer *clear_sequence(Builder *builder);
// Clears it and gives it a thread, whose running time starts at `reference_us`.
void start_thread_sequence(Builder *builder, int32_t tid, int32_t pid, int64_t reference_us);
// Opens a TrackEvent on it.
Writer *open_track_event(Builder *builder, int64_t ts);
// Opens the LegacyEvent of a TrackEvent in category "cat".
Writer *open_legacy_event(Builder *builder, int64_t ts, char phase, const char *name);
// Defines a string in `field` of its InternedData.
void intern_on_sequence(Builder *builder, uint32_t field, uint64_t iid, const char *string);
