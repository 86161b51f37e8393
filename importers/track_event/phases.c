#include "importers/track_event/phases.h"

#include "importers/json/value.h"
#include "importers/trackers/counter.h"
#include "importers/trackers/slice.h"

// The extra lanes of one track.
typedef struct {
  IdVec first;  // Up to FIRST_LANES.
  IdVec queue;  // The others, from `head` on, the one tried longest ago first.
  size_t head;
  Id latest;
} Overflow;

enum { FIRST_LANES = 64, QUEUED_LANES_TRIED = 8 };

typedef struct {
  Map async_scopes;  // Small numbers for the scopes, by process and scope.
  VEC(Map) groups;   // By that number, the group of lanes of each id.
  Map overflow_of_track;
  VEC(Overflow) overflows;
  Map series_names;    // By the event's name and the argument's key; NO_STRING if it is no series.
  Map counter_tracks;  // By series name and process.
  Buffer name;
} Phases;

static void free_phases(void *state) {
  Phases *phases = state;
  VEC_EACH (groups, &phases->groups) map_free(groups);
  VEC_EACH (overflow, &phases->overflows) {
    vec_free(&overflow->first);
    vec_free(&overflow->queue);
  }
  map_free(&phases->async_scopes);
  vec_free(&phases->groups);
  map_free(&phases->overflow_of_track);
  vec_free(&phases->overflows);
  map_free(&phases->series_names);
  map_free(&phases->counter_tracks);
  buffer_free(&phases->name);
}

static Phases *phases_of(Trackers *trackers) {
  static const StateSpec SPEC = {sizeof(Phases), free_phases};
  return states_get(&trackers->states, &SPEC);
}

// A number for a process, or for the current machine if `upid` is NO_ID.
static uint32_t owner_key(const Trackers *trackers, Id upid) {
  return upid == NO_ID ? NO_ID - trackers->machine : upid;
}

static TrackSpec owned_spec(const char *type, StringId name, Id upid) {
  if (upid == NO_ID) return (TrackSpec){type, name, .scope = TRACK_GLOBAL};
  return (TrackSpec){type, name, .scope = TRACK_PROCESS, .owner = upid};
}

Id phases_async_track(Trackers *trackers, AsyncId id, StringId name, LaneUse use) {
  Phases *phases = phases_of(trackers);
  size_t scope =
      (size_t)*map_slot(&phases->async_scopes, pair_key(owner_key(trackers, id.upid), id.scope),
                        phases->groups.count);
  if (scope == phases->groups.count) vec_push(&phases->groups, (Map){0});
  uint64_t *group = map_slot(&phases->groups.items[scope], id.id, NO_ID);
  if (*group == NO_ID) {
    TrackSpec spec =
        owned_spec(id.upid == NO_ID ? "legacy_async_global_slice" : "legacy_async_process_slice",
                   name, id.upid);
    spec.key = id.scope;
    *group = lanes_lookup(trackers, &spec, LANES_NEST);
  }
  return lane_for(trackers, (Id)*group, id.id, use);
}

Id phases_instant_track(Trackers *trackers, Id upid) {
  TrackSpec spec = owned_spec(
      upid == NO_ID ? "legacy_chrome_global_instants" : "chrome_process_instant", NO_STRING, upid);
  return tracks_lookup(trackers, &spec);
}

// Moves the lane at the head of the queue to its end.
static Id rotate(Overflow *overflow) {
  IdVec *queue = &overflow->queue;
  vec_push(queue, queue->items[overflow->head++]);
  if (2 * overflow->head >= queue->count) {
    queue->count -= overflow->head;
    memmove(queue->items, queue->items + overflow->head, queue->count * sizeof *queue->items);
    overflow->head = 0;
  }
  return vec_last(queue);
}

// The first lane that fits. Of those past FIRST_LANES only a few are tried, so that a slice costs
// no more however many overlap.
static Id extra_lane(Trackers *trackers, Overflow *overflow, Id utid, int64_t ts, int64_t dur) {
  VEC_EACH (track, &overflow->first) {
    if (slices_fit(trackers, *track, ts, dur)) return *track;
  }
  for (size_t i = 0; i < QUEUED_LANES_TRIED && overflow->queue.count; i++) {
    Id track = rotate(overflow);
    if (slices_fit(trackers, track, ts, dur)) return track;
  }
  IdVec *lanes = overflow->first.count < FIRST_LANES ? &overflow->first : &overflow->queue;
  TrackSpec spec = {"thread_overlapping_slice", .scope = TRACK_THREAD, .owner = utid};
  vec_push(lanes, tracks_add(trackers, &spec));
  return vec_last(lanes);
}

Id phases_fitting_track(Trackers *trackers, Id track, Id utid, int64_t ts, int64_t dur) {
  if (slices_fit(trackers, track, ts, dur)) return track;
  stat_count(trackers->store, STAT_slice_spill_overlapping_complete_event);
  Phases *phases = phases_of(trackers);
  size_t index = (size_t)*map_slot(&phases->overflow_of_track, track, phases->overflows.count);
  if (index == phases->overflows.count) vec_push(&phases->overflows, (Overflow){0});
  Overflow *overflow = &phases->overflows.items[index];
  return overflow->latest = extra_lane(trackers, overflow, utid, ts, dur);
}

static Id innermost_at(Trackers *trackers, Id track, int64_t ts) {
  Store *store = trackers->store;
  Id slice = slices_top(trackers, track);
  for (; slice != NO_ID; slice = slice_parent_id(store, slice)) {
    int64_t dur = slice_dur(store, slice);
    if (dur < 0 || add_clamped(slice_ts(store, slice), dur) >= ts) break;
  }
  return slice;
}

Id phases_enclosing_slice(Trackers *trackers, Id track, int64_t ts) {
  const Phases *phases = phases_of(trackers);
  Id slice = innermost_at(trackers, track, ts);
  const uint64_t *index = map_find(&phases->overflow_of_track, track);
  Id extra = index ? innermost_at(trackers, phases->overflows.items[*index].latest, ts) : NO_ID;
  return extra != NO_ID && (slice == NO_ID || extra > slice) ? extra : slice;
}

static StringId series_name(Store *store, Phases *phases, const CounterEvent *event, StringId key) {
  const uint64_t *known = map_find(&phases->series_names, pair_key(event->name, key));
  if (known) return (StringId)*known;
  Text series = store_text(store, key);
  StringId name = NO_STRING;
  if (text_equal(text_cut(&series, '.'), store_text(store, event->root))) {
    buffer_truncate(&phases->name, 0);
    buffer_format(&phases->name, "%.256s %.*s", store_string_or(store, event->name, ""),
                  TEXT_ARGS(series));
    name = store_intern(store, buffer_text(&phases->name));
  }
  map_put(&phases->series_names, pair_key(event->name, key), name);
  return name;
}

void phases_push_counters(Trackers *trackers, const CounterEvent *event, const ArgVec *args) {
  Store *store = trackers->store;
  Phases *phases = phases_of(trackers);
  VEC_EACH (arg, args) {
    Value value = arg_value(&store->strings, arg);
    if (value.type == VALUE_TEXT) value = json_number(value.text);
    if (arg->type == ARG_UINT) value = value_real((double)(uint64_t)arg->integer);
    StringId name = value.type ? series_name(store, phases, event, arg->key) : NO_STRING;
    if (!name) continue;
    uint64_t *track =
        map_slot(&phases->counter_tracks, pair_key(name, owner_key(trackers, event->upid)), NO_ID);
    if (*track == NO_ID) {
      TrackSpec spec = owned_spec(event->type, name, event->upid);
      spec.is_counter = true;
      *track = tracks_add(trackers, &spec);
    }
    counters_push(trackers, event->ts, (Id)*track,
                  value.type == VALUE_REAL ? value.real : (double)value.integer);
  }
}
