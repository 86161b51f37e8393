// Finding rows by comparing a column's packed bytes, many at a time.
#pragma once

#include "sql/store/column.h"

// Writes the rows of the whole block that starts at `first` whose cells are in [low, high], and
// sets how many they are. False, having done nothing, if the block is not packed to a width that
// the processor compares, or the range holds NULL.
bool column_select(const Column *column, Id first, uint64_t low, uint64_t high, Id *rows,
                   Id *count);
