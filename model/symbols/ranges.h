// Address ranges, each with a value, searched by address.
#pragma once

#include "sql/base/vec.h"

typedef struct {
  uint64_t start, end;  // `end` is past the last address.
  uint64_t value;
} Range;

typedef VEC(Range) Ranges;

// Call after the last push and before the first search. Of ranges with one start, a search
// finds the longest, and of those the one with the least value.
void ranges_sort(Ranges *ranges);
// The range that starts last at or before `address`, if it reaches that far; else NULL.
const Range *ranges_find(const Ranges *ranges, uint64_t address);
