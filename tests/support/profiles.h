// Profiles as text, and the raw packets of profilers for the cases that the builder has no call
// for.
#pragma once

#include "sql/analysis/callstack_frames.h"
#include "tests/support/traces.h"

// Appends a callsite's functions, root first and joined by ';', each as "name" or
// "name(file:line)".
void describe_stack(Buffer *out, const Store *store, const FrameChains *chains, Id callsite);

// Compares heap_profile_allocation with lines of "ts stack count size".
#define assert_allocations(store, lines) check_allocations(store, lines, __FILE__, __LINE__)
void check_allocations(Store *store, const char *lines, const char *file, int line);

// Compares store_problems().
#define assert_problems(store, lines) check_problems(store, lines, __FILE__, __LINE__)
void check_problems(const Store *store, const char *lines, const char *file, int line);

enum { RAW_SEQUENCE = 7 };

// Clears RAW_SEQUENCE, then defines mapping 1 and, as frames 1 to 26, the functions "a" to "z".
// Leaves the InternedData open.
Writer *raw_definitions(Builder *builder, int64_t ts);
// Adds to an open message a callstack of such frames, as "abc".
void raw_callstack(Writer *out, uint32_t field, uint64_t iid, const char *frames);
// Adds an InternedString to an open message.
void raw_string(Writer *out, uint32_t field, uint64_t iid, const char *string);
