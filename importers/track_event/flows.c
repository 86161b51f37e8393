#include "importers/track_event/flows.h"

#include "importers/track_event/phases.h"
#include "importers/trackers/slice.h"

#define ENDED (UINT64_C(1) << 32)

static void free_flows(void *state) {
  Flows *flows = state;
  VEC_EACH (marked, &flows->marked) map_free(marked);
  map_free(&flows->carried);
  vec_free(&flows->marked);
  vec_free(&flows->scope_args);
  strings_free(&flows->scopes);
  vec_free(&flows->pending);
  map_free(&flows->first_pending);
}

Flows *flows_of(Trackers *trackers) {
  static const StateSpec SPEC = {sizeof(Flows), free_flows};
  Flows *flows = states_get(&trackers->states, &SPEC);
  if (!flows->trackers) strings_init(&flows->scopes);
  flows->trackers = trackers;
  return flows;
}

void flows_pass(Flows *flows, uint64_t id, Id slice, bool ends) {
  uint64_t *latest = ends ? map_find(&flows->carried, id) : map_slot(&flows->carried, id, NO_ID);
  if (!latest) return;
  if ((Id)*latest != NO_ID) flows_link(flows->trackers, (Id)*latest, slice, (int64_t)id);
  *latest = slice;
  if (ends) map_remove(&flows->carried, id);
}

// Moves a flow on to `slice`, and gives the slice to link from, or NO_ID. A flow may end more than
// once; a start after its end begins a new flow with the same id.
static Id advance(Store *store, Map *latest_of, uint64_t id, FlowDirection direction, Id slice) {
  if (direction == FLOW_OUT) {
    uint64_t *latest = map_slot(latest_of, id, ENDED);
    if (*latest & ENDED) {
      *latest = slice;
    } else {
      stat_count(store, STAT_flow_duplicate_id);
    }
    return NO_ID;
  }
  uint64_t *latest = map_find(latest_of, id);
  if (!latest) {
    stat_count(store,
               direction == FLOW_IN ? STAT_flow_end_without_start : STAT_flow_step_without_start);
    return NO_ID;
  }
  Id from = (Id)*latest;
  *latest = direction == FLOW_IN ? from | ENDED : slice;
  return from;
}

void flows_bind(Flows *flows, uint64_t id, Id slice, FlowDirection direction) {
  Store *store = flows->trackers->store;
  if (direction < FLOW_IN || direction > FLOW_IN_AND_OUT) {
    stat_count(store, STAT_flow_without_direction);
    return;
  }
  Id from = advance(store, &flows->carried, id, direction, slice);
  if (from != NO_ID) flows_link(flows->trackers, from, slice, (int64_t)id);
}

// The arrow points the way the events say, whichever slice began first.
static void add_flow(Store *store, PendingFlow flow, Id to) {
  Id row = flow_add(store);
  flow_set_slice_out(store, row, flow.from);
  flow_set_slice_in(store, row, to);
  flow_set_trace_id(store, row, flow.id);
  flow_set_arg_set_id(store, row, flow.args);
}

void flows_end_pending(Flows *flows, Id track, Id slice) {
  Id first = map_get_id(&flows->first_pending, track);
  if (first == NO_ID) return;
  for (Id at = first; at != NO_ID; at = flows->pending.items[at].next) {
    add_flow(flows->trackers->store, flows->pending.items[at], slice);
  }
  map_remove(&flows->first_pending, track);
  if (!flows->first_pending.count) flows->pending.count = 0;
}

// A complete slice that begins at the same time is the next one, though it was applied first.
static void end_at_next_slice(Flows *flows, PendingFlow flow, const FlowMark *mark, Id enclosing) {
  Store *store = flows->trackers->store;
  Id next = NO_ID;
  for (Id at = enclosing; at != NO_ID && at != flow.from && slice_ts(store, at) == mark->ts;
       at = slice_parent_id(store, at)) {
    if (slice_dur(store, at) > 0) next = at;
  }
  if (next != NO_ID) {
    add_flow(store, flow, next);
    return;
  }
  flow.next = map_get_id(&flows->first_pending, mark->track);
  map_put(&flows->first_pending, mark->track, flows->pending.count);
  vec_push(&flows->pending, flow);
}

// An id means one flow only within its machine, category and name.
static size_t scope_of(Flows *flows, const FlowMark *mark) {
  Store *store = flows->trackers->store;
  const uint32_t key[] = {flows->trackers->machine, mark->category, mark->name};
  size_t scope = strings_intern(&flows->scopes, (Text){(const char *)key, sizeof key}) - 1;
  if (scope < flows->marked.count) return scope;
  Arg args[] = {arg_of_string(store_intern_string(store, "name"), mark->name),
                arg_of_string(store_intern_string(store, "cat"), mark->category)};
  vec_push(&flows->scope_args, arg_sets_share(&store->args, args, COUNT_OF(args)));
  vec_push(&flows->marked, (Map){0});
  return scope;
}

// When Chrome exports a flow of an async slice, it marks it on the thread, at the slice's start.
static Id marked_slice(Trackers *trackers, const FlowMark *mark) {
  Store *store = trackers->store;
  Id slice = phases_enclosing_slice(trackers, mark->track, mark->ts), async = mark->async_slice;
  if (async == NO_ID || (slice != NO_ID && slice_ts(store, slice) == mark->ts)) return slice;
  bool is_meant =
      slice_ts(store, async) == mark->ts && slice_category(store, async) == mark->category;
  return is_meant ? async : slice;
}

void flows_mark(Flows *flows, const FlowMark *mark) {
  Store *store = flows->trackers->store;
  Id slice = marked_slice(flows->trackers, mark);
  bool waits = mark->phase == 'f' && !mark->binds_to_enclosing;
  if (slice == NO_ID && !waits) {
    stat_count(store, STAT_flow_no_enclosing_slice);
    return;
  }
  size_t scope = scope_of(flows, mark);
  FlowDirection direction = mark->phase == 's'   ? FLOW_OUT
                            : mark->phase == 'f' ? FLOW_IN
                                                 : FLOW_IN_AND_OUT;
  PendingFlow flow = {advance(store, &flows->marked.items[scope], mark->id, direction, slice),
                      flows->scope_args.items[scope], (int64_t)mark->id, NO_ID};
  if (flow.from == NO_ID) return;
  if (waits) {
    end_at_next_slice(flows, flow, mark, slice);
  } else {
    add_flow(store, flow, slice);
  }
}
