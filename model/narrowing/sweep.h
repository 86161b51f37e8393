// One decision on which rows stay. There are many while a large trace loads, each of which keeps
// whatever may yet prove to be wanted, and one at the end. Rows are in time order.
#pragma once

#include "sql/analysis/slice_search.h"

typedef struct {
  Store *store;
  int64_t from, to;  // The window, margin included.
  // Rows that end from here on may still change, or come to be needed. INT64_MAX at the end.
  int64_t recent;
  const bool *threads, *processes;   // Those wanted; NULL for all.
  bool *thread_lost, *process_lost;  // Set where the above cost one a row inside the window.
  bool has_context;                  // Whether to keep what the analyses need from outside.
  Id asked_slice;
  bool *kept[TABLE_COUNT];
  bool *roots;  // The slices that are wanted for their own sake, or may come to be.
  // By utid, and then for no thread: from when all its states are kept, and may still change.
  int64_t *frontiers;
  IdVec late_wakings;  // States after the window that end one inside it.
  VEC(struct Cut) cuts;
} Sweep;

// A time at which a thread's running totals are to be recorded.
typedef struct Cut {
  Id utid;
  int64_t ts;
} Cut;

static inline bool sweep_is_last(const Sweep *sweep) { return sweep->recent == INT64_MAX; }

// A span that has not ended reaches every later time.
static inline int64_t reach_of(int64_t ts, int64_t dur) {
  return dur < 0 ? INT64_MAX : add_clamped(ts, dur);
}

static inline bool sweep_overlaps(const Sweep *sweep, int64_t ts, int64_t reach) {
  return ts <= sweep->to && reach >= sweep->from;
}

static inline bool sweep_is_recent(const Sweep *sweep, int64_t reach) {
  return reach >= sweep->recent && !sweep_is_last(sweep);
}

static inline int64_t sweep_frontier(const Sweep *sweep, Id utid) {
  if (sweep_is_last(sweep)) return INT64_MAX;
  return sweep->frontiers[MIN(utid, thread_rows(sweep->store))];
}

// For a row inside the window. Notes the loss if the answer is no.
bool sweep_wants_track(Sweep *sweep, Id track);

// The steps of a sweep, in order.
void mark_states(Sweep *sweep);
void mark_runs(Sweep *sweep);
void mark_counters(Sweep *sweep);
void mark_moments(Sweep *sweep);
void mark_slices(Sweep *sweep);
// Brings store->narrowing's times up to date with the marks.
void record_left_out_times(Sweep *sweep);

// Parts of mark_slices. The first adds roots; the second marks what lies around them.
void add_android_roots(Sweep *sweep);
void mark_android_context(Sweep *sweep);
