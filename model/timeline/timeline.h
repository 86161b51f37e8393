// The tree of lanes: CPUs, global tracks, and processes with their threads and tracks. It is built
// once for a trace and never changes; what is folded or selected lives in outline.h and cursor.h.
#pragma once

#include "model/timeline/strip.h"

typedef enum { LANE_GROUP, LANE_PROCESS, LANE_THREAD, LANE_CPU, LANE_TRACK, LANE_COUNTER } LaneKind;

typedef enum {
  FOLD_CLOSED,  // One line.
  FOLD_OPEN,    // The lanes within, and the depths at which some slice is wide enough to see.
  FOLD_FULL,    // Every depth, or a taller chart.
} Fold;

typedef struct {
  LaneKind kind;
  Id id;  // The upid, utid, CPU or first track; NO_ID for a group or estimated frames.
  const char *name;
  Id upid;         // The process it is in, or NO_ID.
  Id parent, end;  // The lanes within it are those from the next up to, but without, `end`.
  int depth;
  Fold fold;  // At first.
  // Its lines. The first may be NULL, for a bare heading. That of a process or group is its load.
  VEC(const Strip *) strips;
  const Strip *closed;  // What its one line shows when it is closed.
} Lane;

// Where a track is drawn: from line `first` of `lane`, a line for each depth.
typedef struct {
  Id lane, first;
} TrackPlace;

typedef struct {
  StripSource source;
  TimeSpan bounds;
  VEC(Lane) lanes;    // Each before those within it. Processes and threads come busiest first.
  Id busiest;         // The lane to open on; NO_ID if there are none.
  const Strip *load;  // The whole system's runs or, with no scheduling, its outermost slices.
  int cpu_count;
  Id *process_lanes, *thread_lanes;  // By upid and utid; NO_ID where there is nothing to show.
  TrackPlace *track_places;          // By track; likewise.
  VEC(Strip *) all_strips;
  Arena arena;
} Timeline;

// Built on first use and kept with the store. NULL if that is cancelled.
const Timeline *store_timeline(Store *store, Progress *progress);

static inline const Lane *timeline_lane(const Timeline *timeline, Id lane) {
  return &timeline->lanes.items[lane];
}

static inline bool lane_shows_load(const Lane *lane) {
  return lane->kind == LANE_GROUP || lane->kind == LANE_PROCESS;
}

// The lanes whose names match a search.
IdVec timeline_find_lanes(const Timeline *timeline, const char *typed);
// The first lane of actual frames in that process or, if it has none, in the trace; else NO_ID.
Id timeline_frames_lane(const Timeline *timeline, Id upid);

typedef enum { MEASURE_NUMBER, MEASURE_BYTES, MEASURE_KILOHERTZ, MEASURE_DURATION } CounterMeasure;

// What a counter track's values count, from its unit or, where the trace gives none, its type.
CounterMeasure counter_measure(const Store *store, Id track);
