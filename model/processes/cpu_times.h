// The CPU time of each process, in equal parts of some time.
#pragma once

#include "sql/store/store.h"

enum { CPU_PARTS = 64 };

typedef struct {
  int64_t bounds[CPU_PARTS + 1];
  VEC(int64_t *) parts;  // By upid, then for the threads of no known process.
  bool is_recorded;
} CpuTimes;

// From scheduling events or, without any, from the readings of threads' CPU clocks in slices.
// Incomplete if cancelled.
CpuTimes cpu_times(const Store *store, int64_t from, int64_t to, Progress *progress);
void cpu_times_free(CpuTimes *times);

// Its CPU_PARTS times; NULL if it did not run. NO_ID is the threads of no known process.
static inline const int64_t *cpu_times_of(const CpuTimes *times, Id upid) {
  return times->parts.items[MIN(upid, times->parts.count - 1)];
}
