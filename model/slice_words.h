// Slices in a few words, for the details of a row and the evidence of a finding.
#pragma once

#include "sql/base/buffer.h"
#include "sql/store/groups.h"

// "12.3 ms", or "12.3 ms (unfinished)".
void add_duration(Buffer *out, const Store *store, int64_t ts, int64_t dur);
// A line of `lead`, then `slice` and the nearest around it: "inner < outer". Nothing for NO_ID.
void add_context(Buffer *out, const Store *store, const char *lead, Id slice);
// The longest of `slices`, longest first, as ids in `longest`. Gives how many it found.
size_t longest_slices(const Store *store, Rows slices, Id *longest, size_t wanted);
// A line for `slice` and the longest slices in it, seen through those that only wrap another.
void add_breakdown(Buffer *out, Store *store, Id slice);
// The slice that `slice` only wraps, at any depth, or itself.
Id unwrap_slice(Store *store, Id slice);
