// The strips of a trace, before they are arranged into lanes.
#pragma once

#include "model/timeline/timeline.h"

typedef VEC(Strip *) Strips;

typedef struct {
  Timeline *timeline;
  Progress *progress;
  uint64_t rows_done, rows_to_do;
  bool is_cancelled;
  Strips *tracks;            // By track: its samples, or its slices by depth.
  Strips cpus;               // By ucpu: what ran, idle apart. NULL for one that never switched.
  IdVec cpu_rows;            // By ucpu: one of its rows in sched.
  Strip **processes;         // By upid: its threads' runs, or NULL.
  Strip **estimated_frames;  // By upid, in a trace with no frame timeline; or NULL.
  Strip *runs;               // Of every CPU, or NULL.
} Contents;

// Also fills the timeline's source. A cancelled result is only good to free.
Contents contents_gather(Timeline *timeline, Progress *progress);
void contents_free(Contents *contents, const Store *store);

// The timeline owns the strips that these two make.
Strip *timeline_add_strip(Timeline *timeline, StripKind kind);
// One strip with the slices of all the parts; NULL if there are none.
Strip *timeline_merge_strips(Timeline *timeline, const Strips *parts);

bool track_has_type(const Store *store, Id track, const char *type);
