// The strips of a trace, before they are arranged into lanes.
#pragma once

#include "model/timeline/timeline.h"

typedef VEC(Strip *) Strips;

typedef struct {
  Strips *tracks;            // By track: its samples, or its slices by depth.
  Strips cpus;               // By ucpu: what ran, idle apart. NULL for one that never switched.
  IdVec cpu_rows;            // By ucpu: one of its rows in sched.
  Strip **processes;         // By upid: its threads' runs, or NULL.
  Strip **estimated_frames;  // By upid, in a trace with no frame timeline; or NULL.
  Strip *runs;               // Of every CPU, or NULL.
} Contents;

// Fills `contents`, which is zeroed, and the timeline's source.
void contents_gather(Contents *contents, Timeline *timeline);
void contents_free(Contents *contents, const Store *store);

void timeline_free(void *built);

// The timeline owns the strips that these two make.
Strip *timeline_add_strip(Timeline *timeline, StripKind kind);
// One strip with the slices of all the parts; NULL if there are none.
Strip *timeline_merge_strips(Timeline *timeline, const Strips *parts);

bool track_has_type(const Store *store, Id track, const char *type);
