// The nesting of slices, on one stack for each track, and the flows between them.
#pragma once

#include "importers/trackers/trackers.h"

typedef struct {
  int64_t ts;
  Id track;
  StringId category, name;
  const Arg *args;  // Copied.
  size_t arg_count;
} SliceEvent;

// Each gives the slice's row, or NO_ID if the event is dropped.
Id slices_begin(Trackers *trackers, const SliceEvent *event);
// A `dur` of 0 makes an instant.
Id slices_complete(Trackers *trackers, const SliceEvent *event, int64_t dur);
// Closes the topmost open slice that has the name and the category, if the event gives them, and
// merges the event's arguments into it.
Id slices_end(Trackers *trackers, const SliceEvent *event);
// The same choice of slice and merging of arguments, but the slice stays open.
Id slices_annotate(Trackers *trackers, const SliceEvent *event);
// Whether a slice of `dur` from `ts` would lie wholly inside or after each of the track's finished
// slices. If not, slices_complete drops it.
bool slices_fit(Trackers *trackers, Id track, int64_t ts, int64_t dur);
// Stores `args`, of which the last with each key counts, as a set that many slices may have.
Id slices_store_args(Trackers *trackers, ArgVec *args);
// The top of the track's stack, which may have finished; NO_ID if the stack is empty.
Id slices_top(const Trackers *trackers, Id track);
// Makes a begin on this track count only if nothing is open there.
void slices_forbid_nesting(Trackers *trackers, Id track);

// Adds a `flow` row out of whichever slice starts earlier, `from` on a tie. `trace_id` may be
// NO_INT.
Id flows_link(Trackers *trackers, Id from, Id to, int64_t trace_id);

struct SliceTracker *slice_tracker_new(void);
// An open slice's arguments reach the store when it ends, or here.
void slice_tracker_finish(Trackers *trackers);
void slice_tracker_free(struct SliceTracker *tracker);
