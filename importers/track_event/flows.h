// Flows by id: each slice that names an id is linked to the one that named it last.
#pragma once

#include "importers/trackers/trackers.h"

// A flow that ends at the next slice on some track.
typedef struct {
  Id from, args;
  int64_t id;
  Id next;
} PendingFlow;

typedef struct {
  Trackers *trackers;
  // These maps give a flow's latest slice, with a bit above it once the flow has ended.
  Map carried;      // By id, those that slices carry themselves.
  VEC(Map) marked;  // By scope and id, those of `s`, `t` and `f` events.
  IdVec scope_args;
  StringPool scopes;
  VEC(PendingFlow) pending;
  Map first_pending;  // By track.
} Flows;

Flows *flows_of(Trackers *trackers);

// `slice` carries the id in its `flow_ids`, or in its `terminating_flow_ids` if `ends`.
void flows_pass(Flows *flows, uint64_t id, Id slice, bool ends);

// Most ids are new, so finding one misses the cache unless this is called a little earlier.
// Unless it is inlined first, GCC takes it for a function with no effect.
__attribute__((always_inline)) static inline void flows_prefetch(const Flows *flows, uint64_t id) {
  const Map *map = &flows->carried;
  if (map->entries) __builtin_prefetch(&map->entries[map_home(map, id)]);
}

typedef enum { FLOW_IN = 1, FLOW_OUT, FLOW_IN_AND_OUT } FlowDirection;

// `slice` carries the id as its `bind_id`.
void flows_bind(Flows *flows, uint64_t id, Id slice, FlowDirection direction);

// An event that marks a flow at whatever slice is on its track.
typedef struct {
  char phase;  // 's', 't' or 'f'.
  bool binds_to_enclosing;
  int64_t ts;
  Id track;
  uint64_t id;
  StringId category, name;
  Id async_slice;  // The latest that its thread began, or NO_ID.
} FlowMark;

void flows_mark(Flows *flows, const FlowMark *mark);
void flows_end_pending(Flows *flows, Id track, Id slice);

// Ends the flows that waited for the next slice on `track`.
static inline void flows_slice_begun(Flows *flows, Id track, Id slice) {
  if (flows->first_pending.count) flows_end_pending(flows, track, slice);
}
