// Tracks, and groups of lanes: async tracks of one name, as many as there are slices open at once.
#pragma once

#include "importers/trackers/trackers.h"

typedef enum { TRACK_GLOBAL, TRACK_THREAD, TRACK_PROCESS, TRACK_CPU } TrackScope;

typedef struct {
  const char *type;
  StringId name;
  TrackScope scope;
  Id owner;      // The utid, upid or CPU.
  uint64_t key;  // Tells apart tracks that are otherwise alike.
  bool is_counter;
  StringId unit;
} TrackSpec;

// Always a new row. The caller may set its other columns.
Id tracks_add(Trackers *trackers, const TrackSpec *spec);
// The one track with this type, name, scope, owner and key, added on first use. A caller on a hot
// path keeps the result.
Id tracks_lookup(Trackers *trackers, const TrackSpec *spec);
// The track that a thread's atrace, binder and track-event slices share.
Id tracks_of_thread(Trackers *trackers, Id utid);

typedef enum {
  LANES_NEST,  // Begins with one cookie nest, and as many ends free the lane.
  LANES_FLAT,  // A begin while its cookie is open is ignored, and the first end frees the lane.
} LaneNesting;

// The one group with this spec, as in tracks_lookup. It has no tracks until it is used; each has
// the group as its track_group_id. A track is new if track_rows() grew during the call that gave
// it.
Id lanes_lookup(Trackers *trackers, const TrackSpec *spec, LaneNesting nesting);
// Both give the lane that last held the cookie, else the first with nothing open, else a new one.
// An instant takes a begin and then an end.
Id lanes_begin(Trackers *trackers, Id group_id, uint64_t cookie);
Id lanes_end(Trackers *trackers, Id group_id, uint64_t cookie);

struct TrackTracker *track_tracker_new(void);
void track_tracker_free(struct TrackTracker *tracker);
