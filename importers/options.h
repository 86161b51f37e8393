// What the user asked of an import.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
  const char *member;  // Which trace of an archive that holds several; NULL if none was named.
  // Bulky rows outside these may be left out, where that changes no answer inside them.
  int64_t from, to;     // Nanoseconds after the trace's start; INT64_MIN and INT64_MAX for no edge.
  const char *process;  // As --process takes it; NULL for all.
  // Only the rows that touch the above, as SQL wants. Otherwise, also those around them that the
  // analyses need.
  bool bare;
  bool explains;  // Also all the time of a main thread's slices that cross an edge.
  int64_t slice;  // The public id of a slice to keep wherever it lies; -1 for none.
} ImportOptions;

#define IMPORT_ALL ((ImportOptions){.from = INT64_MIN, .to = INT64_MAX, .slice = -1})
