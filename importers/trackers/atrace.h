// Android's trace markers: slices and counters written as lines such as `B|1234|inflate`.
#pragma once

#include "importers/trackers/trackers.h"

typedef struct AtraceTracker AtraceTracker;

// A B whose name starts with `lmk,`. The parser says so, as it has the text at hand.
enum { PHASE_KILL = 'K' };

typedef struct {
  char phase;  // One of B E I, S F, G H N, C, and PHASE_KILL.
  uint32_t tgid;
  StringId name, track_name;
  union {
    uint64_t cookie;
    double value;  // Of a counter.
  };
} Marker;

// It lasts as long as `trackers`.
AtraceTracker *atrace_tracker(Trackers *trackers);
// `utid` and `tid` are those of the thread that wrote the marker.
void atrace_apply(AtraceTracker *atrace, int64_t ts, Id utid, uint32_t tid, const Marker *marker);
