// What the phase letters of Chrome's trace events mean, whether they come as JSON or as the legacy
// part of a track event. Flows are in flows.h.
#pragma once

#include "importers/track_event/descriptors.h"

typedef struct {
  uint64_t id;
  StringId scope;
  Id upid;  // NO_ID unless the id is local to a process.
} AsyncId;

// Which of "bneSTpF" does what to its lane.
static inline LaneUse async_use(char phase) {
  return phase == 'b' || phase == 'S'   ? LANE_BEGIN
         : phase == 'e' || phase == 'F' ? LANE_END
                                        : LANE_INSTANT;
}

// Whether the phase's ids are scoped by category. The older ones are by name.
static inline bool async_nests(char phase) { return phase == 'b' || phase == 'n' || phase == 'e'; }

// Events with one id share a lane, in the group named for the first of them.
Id phases_async_track(Trackers *trackers, AsyncId id, StringId name, LaneUse use);
// The track for the instants of a process, or for global ones if `upid` is NO_ID.
Id phases_instant_track(Trackers *trackers, Id upid);

// The track for a slice of a thread: `track`, unless it would begin inside a slice there and end
// after it; then an extra lane of the thread.
Id phases_fitting_track(Trackers *trackers, Id track, Id utid, int64_t ts, int64_t dur);
// The innermost slice that lasts until `ts`, on `track` or its latest extra lane; NO_ID if none.
Id phases_enclosing_slice(Trackers *trackers, Id track, int64_t ts);

typedef struct {
  int64_t ts;
  const char *type;  // Of its tracks.
  StringId name;
  Id upid;        // NO_ID for a global counter.
  StringId root;  // The key under which the arguments that are its series lie.
} CounterEvent;

// Each numeric argument is a series, named by the event and the argument.
void phases_push_counters(Trackers *trackers, const CounterEvent *event, const ArgVec *args);
