#include "importers/trackers/track.h"

#include "importers/trackers/slice.h"

typedef struct {
  uint64_t cookie;  // The last it held.
  Id track;
  uint32_t open;
} Lane;

typedef struct {
  TrackSpec spec;
  LaneNesting nesting;
  VEC(Lane) lanes;
  VEC(uint64_t) idle;  // A bit for each lane with nothing open.
  size_t busy_words;   // How many words at the start of `idle` are known to be 0.
  Map lane_of_cookie;
} Group;

typedef struct TrackTracker {
  StringPool keys;
  IdVec by_key;     // A track or a group, from the first key on.
  IdVec by_thread;  // One more than the track; 0 if it has none yet.
  VEC(Group) groups;
} TrackTracker;

TrackTracker *track_tracker_new(void) {
  TrackTracker *tracker = NEW(TrackTracker);
  strings_init(&tracker->keys);
  return tracker;
}

void track_tracker_free(TrackTracker *tracker) {
  VEC_EACH (group, &tracker->groups) {
    vec_free(&group->lanes);
    vec_free(&group->idle);
    map_free(&group->lane_of_cookie);
  }
  strings_free(&tracker->keys);
  vec_free(&tracker->by_key);
  vec_free(&tracker->by_thread);
  vec_free(&tracker->groups);
  free(tracker);
}

static void set_owner(Store *store, Id track, const TrackSpec *spec) {
  static const size_t columns[] = {[TRACK_THREAD] = COLUMN_track_utid,
                                   [TRACK_PROCESS] = COLUMN_track_upid,
                                   [TRACK_CPU] = COLUMN_track_cpu};
  Table *table = &store->tables[TABLE_track];
  size_t column = columns[spec->scope];
  table_set_cell(table, column, track, id_to_cell(spec->owner));
  Arg dimension = {.key = store_intern_string(store, table->spec->columns[column].name),
                   .type = ARG_INT,
                   .integer = spec->owner};
  track_set_dimension_arg_set_id(store, track, arg_sets_add(&store->args, &dimension, 1));
}

Id tracks_add(Trackers *trackers, const TrackSpec *spec) {
  Store *store = trackers->store;
  Id track = track_add(store);
  track_set_name(store, track, spec->name);
  track_set_type(store, track, store_intern_string(store, spec->type));
  track_set_machine_id(store, track, trackers->machine);
  track_set_is_counter(store, track, spec->is_counter);
  track_set_unit(store, track, spec->unit);
  if (spec->scope != TRACK_GLOBAL) set_owner(store, track, spec);
  return track;
}

// Where the track or group of this spec is kept; NO_ID at first.
static Id *slot_of(Trackers *trackers, const TrackSpec *spec, bool is_group) {
  TrackTracker *tracker = trackers->tracks;
  const uint64_t key[] = {
      pair_key(store_intern_string(trackers->store, spec->type), spec->name),
      pair_key(trackers->machine, spec->scope == TRACK_GLOBAL ? 0 : spec->owner),
      pair_key(spec->scope, is_group), spec->key};
  size_t index = strings_intern(&tracker->keys, (Text){(const char *)key, sizeof key}) - 1;
  if (index == tracker->by_key.count) vec_push(&tracker->by_key, NO_ID);
  return &tracker->by_key.items[index];
}

Id tracks_lookup(Trackers *trackers, const TrackSpec *spec) {
  Id *track = slot_of(trackers, spec, false);
  if (*track == NO_ID) *track = tracks_add(trackers, spec);
  return *track;
}

Id tracks_of_thread(Trackers *trackers, Id utid) {
  IdVec *tracks = &trackers->tracks->by_thread;
  if (utid >= tracks->count) vec_resize(tracks, (size_t)utid + 1);
  if (!tracks->items[utid]) {
    TrackSpec spec = {.type = "thread_execution", .scope = TRACK_THREAD, .owner = utid};
    tracks->items[utid] = tracks_add(trackers, &spec) + 1;
  }
  return tracks->items[utid] - 1;
}

Id lanes_lookup(Trackers *trackers, const TrackSpec *spec, LaneNesting nesting) {
  Id *id = slot_of(trackers, spec, true);
  if (*id != NO_ID) return *id;
  Group group = {.spec = *spec, .nesting = nesting};
  group.spec.type = store_string(trackers->store, store_intern_string(trackers->store, spec->type));
  vec_push(&trackers->tracks->groups, group);
  return *id = (Id)trackers->tracks->groups.count - 1;
}

static void set_open(Group *group, size_t lane, uint32_t open) {
  uint64_t bit = UINT64_C(1) << lane % 64, *word = &group->idle.items[lane / 64];
  *word = open ? *word & ~bit : *word | bit;
  group->lanes.items[lane].open = open;
  if (!open) group->busy_words = MIN(group->busy_words, lane / 64);
}

static size_t add_lane(Trackers *trackers, Id id) {
  Group *group = &trackers->tracks->groups.items[id];
  Id track = tracks_add(trackers, &group->spec);
  track_set_track_group_id(trackers->store, track, id);
  if (group->nesting == LANES_FLAT) slices_forbid_nesting(trackers, track);
  if (group->lanes.count % 64 == 0) vec_push(&group->idle, 0);
  vec_push(&group->lanes, (Lane){.track = track});
  return group->lanes.count - 1;
}

static size_t lane_for(Trackers *trackers, Id id, uint64_t cookie) {
  Group *group = &trackers->tracks->groups.items[id];
  const uint64_t *known = map_find(&group->lane_of_cookie, cookie);
  if (known) return (size_t)*known;
  size_t word = group->busy_words, lane;
  while (word < group->idle.count && !group->idle.items[word]) word++;
  group->busy_words = word;
  if (word < group->idle.count) {
    lane = word * 64 + (size_t)__builtin_ctzll(group->idle.items[word]);
    map_remove(&group->lane_of_cookie, group->lanes.items[lane].cookie);
  } else {
    lane = add_lane(trackers, id);
  }
  group->lanes.items[lane].cookie = cookie;
  map_put(&group->lane_of_cookie, cookie, lane);
  return lane;
}

Id lanes_begin(Trackers *trackers, Id group_id, uint64_t cookie) {
  size_t lane = lane_for(trackers, group_id, cookie);
  Group *group = &trackers->tracks->groups.items[group_id];
  set_open(group, lane, group->nesting == LANES_FLAT ? 1 : group->lanes.items[lane].open + 1);
  return group->lanes.items[lane].track;
}

Id lanes_end(Trackers *trackers, Id group_id, uint64_t cookie) {
  size_t lane = lane_for(trackers, group_id, cookie);
  Group *group = &trackers->tracks->groups.items[group_id];
  set_open(group, lane, MAX(group->lanes.items[lane].open, 1) - 1);
  return group->lanes.items[lane].track;
}
