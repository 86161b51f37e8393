// The totals that a sequence's track events advance by deltas. A clear or a loss restarts them.
#pragma once

#include "importers/perfetto/sequence.h"

#define NS_PER_US 1000

typedef struct {
  uint32_t breaks;
  int64_t thread_time, instructions;
  Map counters;  // The bits of each incremental counter's total, by uuid.
} RunningTotals;

extern const StateSpec RUNNING_TOTALS;

static inline RunningTotals *running_totals(Sequence *sequence) {
  RunningTotals *totals = states_get(&sequence->states, &RUNNING_TOTALS);
  if (totals->breaks != sequence->breaks) {
    map_free(&totals->counters);
    *totals = (RunningTotals){.breaks = sequence->breaks};
  }
  return totals;
}

static inline int64_t microseconds_to_ns(int64_t us) {
  int64_t ns;
  if (__builtin_mul_overflow(us, NS_PER_US, &ns)) return us > 0 ? INT64_MAX : -INT64_MAX;
  return ns;
}

// A tid that is unique only in its process, such as one in a sandbox, is given the pid as its
// high half.
static inline int64_t qualified_tid(int64_t tid, int64_t pid) {
  return (int64_t)((uint64_t)pid << 32 | (uint64_t)tid);
}
