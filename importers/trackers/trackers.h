// What every trace format feeds: the trackers turn events, given in time order, into rows.
#pragma once

#include "importers/trackers/state.h"
#include "sql/store/store.h"

enum { MAX_CPUS = 1024, MAX_MACHINES = 256 };

typedef struct {
  Store *store;
  Id machine;   // Of the event being applied. Pids, CPUs and global tracks are per machine.
  int64_t now;  // The time of that event.
  int64_t first_ts, last_ts;  // The bounds so far; the first is the greater while there are none.
  struct ProcessTracker *processes;
  struct TrackTracker *tracks;
  struct SliceTracker *slices;
  struct SchedTracker *sched;
  struct CounterTracker *counters;
  Id machine_count;
  Map metadata_rows;
  States states;  // Of trackers that few traces need.
} Trackers;

// Adds the idle thread and process to `store`, which is empty.
Trackers *trackers_new(Store *store);
// Numbers another machine, and adds its idle thread and process.
Id trackers_add_machine(Trackers *trackers);
// Writes what was held back, and sets the store's bounds.
void trackers_finish(Trackers *trackers);
void trackers_free(Trackers *trackers);

// Widens the trace's bounds. Slices, counters, logs and samples do so without being asked.
static inline void trackers_cover(Trackers *trackers, int64_t ts) {
  trackers->first_ts = MIN(trackers->first_ts, ts);
  trackers->last_ts = MAX(trackers->last_ts, ts);
}

// The CPU's number across machines.
static inline Id unique_cpu(Id machine, uint32_t cpu) { return machine * MAX_CPUS + cpu; }

// A row of `metadata`, whose value is an integer or text. Setting replaces the machine's earlier
// value of that name; appending keeps it.
void metadata_set(Trackers *trackers, const char *name, Value value);
void metadata_append(Trackers *trackers, const char *name, Value value);
