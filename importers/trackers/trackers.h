// What every trace format feeds: the trackers turn events, given in time order, into rows.
#pragma once

#include "importers/trackers/state.h"
#include "sql/store/store.h"

typedef struct {
  Store *store;
  Id machine;  // Of the event being applied. Pids, CPUs and global tracks are per machine.
  struct ProcessTracker *processes;
  struct TrackTracker *tracks;
  struct SliceTracker *slices;
  struct SchedTracker *sched;
  struct CounterTracker *counters;
  States states;  // Of trackers that few traces need.
} Trackers;

// Adds the idle thread and process to `store`, which is empty.
Trackers *trackers_new(Store *store);
// Writes what was held back, and widens the store's bounds, which the importer may have set, to
// cover every row.
void trackers_finish(Trackers *trackers);
void trackers_free(Trackers *trackers);

// A row of `metadata`, whose value is an integer or text. Setting replaces the machine's earlier
// value of that name; appending keeps it.
void metadata_set(Trackers *trackers, const char *name, Value value);
void metadata_append(Trackers *trackers, const char *name, Value value);
