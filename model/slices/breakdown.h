// The time of some slices by the CPU they ran on and the kernel function they blocked in.
#pragma once

#include "sql/analysis/slice_times.h"

typedef struct {
  StateKind kind;
  Id cpu;             // Of running time, else NO_ID.
  StringId function;  // Of I/O and blocked time; NO_STRING if it was not recorded.
  int64_t ns, count;  // `count` is how many times a thread entered the state.
} TimeShare;

typedef VEC(TimeShare) TimeShares;

// Each list is largest first.
typedef struct {
  TimeShares cpus, functions;
  bool lacks_states;  // Both are then empty: a slice reaches beyond the time that was loaded.
} Breakdown;

// Sums over `slices`, or over their self time. Costs as much as the states they hold.
Breakdown breakdown_of(Store *store, Rows slices, bool self, Progress *progress);
void breakdown_free(Breakdown *breakdown);
