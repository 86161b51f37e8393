#include "importers/track_event/descriptors.h"

#include "importers/trackers/process.h"

enum { MOST_ANCESTORS = 100 };

static void free_descriptors(void *state) {
  Descriptors *descriptors = state;
  map_free(&descriptors->by_uuid);
  vec_free(&descriptors->all);
  arena_free(&descriptors->arena);
  map_free(&descriptors->described_threads);
  map_free(&descriptors->described_processes);
  map_free(&descriptors->parent_keys);
  map_free(&descriptors->lanes_by_key);
}

const StateSpec DESCRIPTORS = {sizeof(Descriptors), free_descriptors};

Descriptor descriptor_blank(uint64_t uuid) {
  return (Descriptor){.uuid = uuid,
                      .pid = NO_INT,
                      .tid = NO_INT,
                      .sibling_rank = NO_INT,
                      .utid = NO_ID,
                      .upid = NO_ID,
                      .track = NO_ID,
                      .lanes = NO_ID};
}

// Machines have uuids of their own.
static uint64_t descriptor_key(const Trackers *trackers, uint64_t uuid) {
  return uuid + trackers->machine * UINT64_C(0x9E3779B97F4A7C15);
}

Descriptor *descriptors_find(Trackers *trackers, uint64_t uuid) {
  const Descriptors *descriptors = states_get(&trackers->states, &DESCRIPTORS);
  const uint64_t *index = map_find(&descriptors->by_uuid, descriptor_key(trackers, uuid));
  return index ? descriptors->all.items[*index] : NULL;
}

static bool describe_one_track(const Descriptor *a, const Descriptor *b) {
  return a->parent_uuid == b->parent_uuid && a->pid == b->pid && a->tid == b->tid &&
         a->kind == b->kind && a->merge == b->merge && a->merge_key == b->merge_key &&
         a->multiplier == b->multiplier && a->is_incremental == b->is_incremental;
}

Descriptor *descriptors_add(Trackers *trackers, const Descriptor *descriptor) {
  Descriptor *known = descriptors_find(trackers, descriptor->uuid);
  if (!known) {
    Descriptors *descriptors = states_get(&trackers->states, &DESCRIPTORS);
    known = arena_alloc(&descriptors->arena, sizeof *known);
    *known = *descriptor;
    known->index = (Id)descriptors->all.count;
    map_put(&descriptors->by_uuid, descriptor_key(trackers, known->uuid), known->index);
    vec_push(&descriptors->all, known);
  } else if (!describe_one_track(known, descriptor)) {
    stat_count(trackers->store, STAT_track_descriptor_conflicting_reservation);
  } else if (descriptor->name && (!known->name || known->merge == MERGE_NEVER)) {
    known->name = descriptor->name;
  }
  return known;
}

static bool has_sound_ancestry(Trackers *trackers, const Descriptor *descriptor) {
  for (int count = 0; descriptor && count < MOST_ANCESTORS; count++) {
    if (!descriptor->parent_uuid) return true;
    descriptor = descriptors_find(trackers, descriptor->parent_uuid);
  }
  return false;
}

// A second uuid for one thread or process means that its id was reused.
static void find_owner(Trackers *trackers, Descriptor *descriptor) {
  Descriptors *descriptors = states_get(&trackers->states, &DESCRIPTORS);
  int64_t pid = descriptor->pid, tid = descriptor->tid;
  if (tid != NO_INT) {
    if (map_find(&descriptors->described_threads, threads_bind(trackers, tid, pid))) {
      threads_start(trackers, NO_INT, tid);
    }
    descriptor->utid = threads_bind(trackers, tid, pid);
    descriptor->upid = thread_upid(trackers->store, descriptor->utid);
    map_put(&descriptors->described_threads, descriptor->utid, true);
  } else if (pid != NO_INT) {
    descriptor->upid = processes_lookup(trackers, pid);
    if (map_find(&descriptors->described_processes, descriptor->upid)) {
      descriptor->upid = processes_start(trackers, NO_INT, pid);
    }
    map_put(&descriptors->described_processes, descriptor->upid, true);
  } else if (descriptor->parent) {
    descriptor->utid = descriptor->parent->utid;
    descriptor->upid = descriptor->parent->upid;
  }
}

Descriptor *descriptor_resolve(Trackers *trackers, uint64_t uuid) {
  Descriptor *descriptor = descriptors_find(trackers, uuid);
  if (descriptor && descriptor->resolved) return descriptor;
  if (!descriptor) {
    Descriptor blank = descriptor_blank(uuid);
    if (!uuid) blank.name = store_intern_string(trackers->store, "Default Track");
    descriptor = descriptors_add(trackers, &blank);
  }
  if (!has_sound_ancestry(trackers, descriptor)) return NULL;
  if (descriptor->parent_uuid) {
    descriptor->parent = descriptor_resolve(trackers, descriptor->parent_uuid);
  }
  find_owner(trackers, descriptor);
  descriptor->resolved = true;
  return descriptor;
}

static bool is_thread_or_process(const Descriptor *descriptor) { return descriptor->pid != NO_INT; }

static TrackSpec spec_of(const Descriptor *descriptor, StringId name, bool merged) {
  static const char *const TYPES[][4] = {
      [TRACK_GLOBAL] = {"global_track_event", "global_counter_track_event",
                        "global_state_track_event", "global_merged_track_event"},
      [TRACK_THREAD] = {"thread_track_event", "thread_counter_track_event",
                        "thread_state_track_event", "thread_merged_track_event"},
      [TRACK_PROCESS] = {"process_track_event", "process_counter_track_event",
                         "process_state_track_event", "process_merged_track_event"}};
  TrackSpec spec = {.name = name,
                    .key = descriptor->uuid,
                    .is_counter = descriptor->kind == DESCRIBES_COUNTER,
                    .unit = descriptor->unit};
  if (descriptor->upid != NO_ID || descriptor->utid != NO_ID) {
    spec.scope = descriptor->utid != NO_ID ? TRACK_THREAD : TRACK_PROCESS;
    spec.owner = descriptor->utid != NO_ID ? descriptor->utid : descriptor->upid;
  }
  spec.type = TYPES[spec.scope][merged ? 3 : descriptor->kind];
  return spec;
}

// Siblings with one name, or with one merge key, are the lanes of one group.
static Id find_lanes(Trackers *trackers, const Descriptor *descriptor, StringId name) {
  Descriptors *descriptors = states_get(&trackers->states, &DESCRIPTORS);
  bool by_key = descriptor->merge == MERGE_BY_KEY;
  uint64_t parent =
      *map_slot(&descriptors->parent_keys, descriptor_key(trackers, descriptor->parent_uuid),
                descriptors->parent_keys.count);
  uint64_t key = pair_key((uint32_t)parent * 2 + by_key, by_key ? descriptor->merge_key : name);
  uint64_t *group = map_slot(&descriptors->lanes_by_key, key, NO_ID);
  if (*group == NO_ID) {
    TrackSpec spec = spec_of(descriptor, name, true);
    spec.key = key;
    *group = lanes_lookup(trackers, &spec, LANES_NEST);
  }
  return (Id)*group;
}

static Id source_args(Store *store, const Descriptor *descriptor) {
  static const char *const ORDERINGS[] = {NULL, "lexicographic", "chronological", "explicit"};
  Arg args[5] = {
      arg_of_string(store_intern_string(store, "source"), store_intern_string(store, "descriptor")),
      arg_of(store_intern_string(store, "trace_id"), ARG_INT, (int64_t)descriptor->uuid)};
  size_t count = 2, ordering = (size_t)descriptor->child_ordering;
  if (ordering && ordering < COUNT_OF(ORDERINGS)) {
    args[count++] = arg_of_string(store_intern_string(store, "child_ordering"),
                                  store_intern_string(store, ORDERINGS[ordering]));
  }
  if (descriptor->sibling_rank != NO_INT) {
    args[count++] =
        arg_of(store_intern_string(store, "sibling_order_rank"), ARG_INT, descriptor->sibling_rank);
  }
  if (descriptor->description) {
    args[count++] =
        arg_of_string(store_intern_string(store, "description"), descriptor->description);
  }
  return arg_sets_add(&store->args, args, count);
}

Id lane_for(Trackers *trackers, Id group, uint64_t cookie, LaneUse use) {
  Id track = use == LANE_END ? NO_ID : lanes_begin(trackers, group, cookie);
  return use == LANE_BEGIN ? track : lanes_end(trackers, group, cookie);
}

static void describe_row(Trackers *trackers, const Descriptor *descriptor, Id track) {
  Store *store = trackers->store;
  Descriptor *parent = descriptor->parent;
  if (parent && !is_thread_or_process(parent) && !is_thread_or_process(descriptor)) {
    track_set_parent_id(store, track, descriptor_track(trackers, parent, NO_STRING, LANE_INSTANT));
  }
  track_set_description(store, track, descriptor->description);
  track_set_source_arg_set_id(store, track, source_args(store, descriptor));
}

static void make_rows(Trackers *trackers, Descriptor *descriptor, StringId event_name) {
  if (descriptor->tid != NO_INT && !descriptor->apart) {
    descriptor->track = tracks_of_thread(trackers, descriptor->utid);
    return;
  }
  bool plain = descriptor->kind == DESCRIBES_SLICES && !is_thread_or_process(descriptor);
  StringId name = descriptor->name || !plain ? descriptor->name : event_name;
  if (plain && descriptor->merge != MERGE_NEVER) {
    descriptor->lanes = find_lanes(trackers, descriptor, name);
    return;
  }
  TrackSpec spec = spec_of(descriptor, name, false);
  descriptor->track = tracks_add(trackers, &spec);
  describe_row(trackers, descriptor, descriptor->track);
}

Id descriptor_choose_track(Trackers *trackers, Descriptor *descriptor, StringId event_name,
                           LaneUse use) {
  if (descriptor->lanes == NO_ID) make_rows(trackers, descriptor, event_name);
  if (descriptor->lanes == NO_ID) return descriptor->track;
  Id first_new = track_rows(trackers->store);
  Id track = lane_for(trackers, descriptor->lanes, descriptor->uuid, use);
  if (track >= first_new) describe_row(trackers, descriptor, track);
  return track;
}
