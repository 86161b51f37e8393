// Counter samples, and the counter tracks that more than one source writes to.
#pragma once

#include "importers/trackers/trackers.h"

// The new row, whose arg_set_id the caller may set.
static inline Id counters_push(Trackers *trackers, int64_t ts, Id track, double value) {
  Store *store = trackers->store;
  Id row = counter_add(store);
  counter_set_ts(store, row, ts);
  counter_set_track_id(store, row, track);
  counter_set_value(store, row, value);
  trackers_cover(trackers, ts);
  return row;
}

typedef enum { CPU_FREQUENCY, CPU_IDLE, CPU_COUNTER_COUNT } CpuCounter;

Id counters_cpu_track(Trackers *trackers, CpuCounter counter, uint32_t cpu);

typedef enum {
  MEMORY_VIRT,
  MEMORY_RSS,
  MEMORY_RSS_ANON,
  MEMORY_RSS_FILE,
  MEMORY_RSS_SHMEM,
  MEMORY_SWAP,
  MEMORY_LOCKED,
  MEMORY_RSS_WATERMARK,
  MEMORY_DMABUF_RSS,
  MEMORY_UNRECLAIMABLE,
  MEMORY_UNKNOWN,
  MEMORY_OOM_SCORE_ADJ,
  MEMORY_COUNTER_COUNT
} MemoryCounter;

Id counters_process_track(Trackers *trackers, MemoryCounter counter, Id upid);
// A sample for the process that the thread proves to have, or else for the thread.
void counters_push_for_thread(Trackers *trackers, int64_t ts, MemoryCounter counter, Id utid,
                              double value);

struct CounterTracker *counter_tracker_new(void);
void counter_tracker_finish(Trackers *trackers);
void counter_tracker_free(struct CounterTracker *tracker);
