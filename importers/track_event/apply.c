// Turns a track event into a slice, a counter sample or a state.
#include <inttypes.h>

#include "importers/track_event/event.h"
#include "importers/track_event/running.h"
#include "importers/trackers/counter.h"
#include "importers/trackers/process.h"
#include "importers/trackers/slice.h"

#define ARGUMENT_FIELDS                                                                            \
  (FIELD_BIT(EVENT_ANNOTATIONS) | FIELD_BIT(EVENT_TASK_EXECUTION) | FIELD_BIT(EVENT_LOG_MESSAGE) | \
   FIELD_BIT(EVENT_SOURCE_LOCATION) | FIELD_BIT(EVENT_SOURCE_LOCATION_IID))
#define FLOW_FIELDS                                                            \
  (FIELD_BIT(EVENT_FLOW_IDS) | FIELD_BIT(EVENT_TERMINATING_FLOW_IDS) |         \
   FIELD_BIT(EVENT_OLD_FLOW_IDS) | FIELD_BIT(EVENT_OLD_TERMINATING_FLOW_IDS) | \
   FIELD_BIT(EVENT_LEGACY))

// Chrome's typed fields, callstacks and extensions are none of these.
#define READ_FIELDS                                                                       \
  (ARGUMENT_FIELDS | FLOW_FIELDS | THREAD_TIME_FIELDS | INSTRUCTION_FIELDS |              \
   FIELD_BIT(EVENT_TIMESTAMP_DELTA_US) | FIELD_BIT(EVENT_TIMESTAMP_ABSOLUTE_US) |         \
   FIELD_BIT(EVENT_CATEGORY_IIDS) | FIELD_BIT(EVENT_CATEGORIES) | FIELD_BIT(EVENT_TYPE) | \
   FIELD_BIT(EVENT_NAME_IID) | FIELD_BIT(EVENT_NAME) | FIELD_BIT(EVENT_TRACK_UUID) |      \
   FIELD_BIT(EVENT_COUNTER_VALUE) | FIELD_BIT(EVENT_DOUBLE_COUNTER_VALUE) |               \
   FIELD_BIT(EVENT_EXTRA_VALUES) | FIELD_BIT(EVENT_EXTRA_UUIDS) |                         \
   FIELD_BIT(EVENT_EXTRA_DOUBLE_VALUES) | FIELD_BIT(EVENT_EXTRA_DOUBLE_UUIDS))

static void free_memory(void *state) {
  EventMemory *memory = state;
  arg_list_free(&memory->args);
  vec_free(&memory->locations);
  map_free(&memory->categories);
  map_free(&memory->open_states);
}

static EventMemory *memory_of(Importer *importer) {
  static const StateSpec SPEC = {sizeof(EventMemory), free_memory};
  EventMemory *memory = states_get(&importer->states, &SPEC);
  if (memory->debug) return memory;
  memory->descriptors = states_get(&importer->trackers->states, &DESCRIPTORS);
  memory->names = states_get(&importer->states, &SPELLED_NAMES);
  memory->flows = flows_of(importer->trackers);
  memory->args.store = importer->store;
  memory->debug = store_intern_string(importer->store, "debug");
  memory->thread_time = store_intern_string(importer->store, "thread_time");
  memory->instruction_count = store_intern_string(importer->store, "thread_instruction_count");
  return memory;
}

// "a" and "b" give "a,b". The few combinations that a trace has are each built once.
static StringId add_category(Event *event, StringId joined, StringId category) {
  Text start = store_text(event->store, joined), name = store_text(event->store, category);
  if (!name.length || start.length >= LONGEST_ARG_KEY) return joined;
  if (!joined) return category;
  const uint64_t *known = map_find(&event->memory->categories, pair_key(joined, category));
  if (known) return (StringId)*known;
  StringId both = store_intern_string(
      event->store,
      arena_format(&event->importer->scratch, "%.*s,%.*s", TEXT_ARGS(start), TEXT_ARGS(name)));
  map_put(&event->memory->categories, pair_key(joined, category), both);
  return both;
}

static StringId join_categories(Event *event) {
  Store *store = event->store;
  StringId joined = NO_STRING;
  uint64_t iid = 0;
  for (Repeated iids = fields_each(&event->fields, EVENT_CATEGORY_IIDS);
       repeated_next(&iids, WIRE_VARINT, &iid);) {
    joined = add_category(
        event, joined, interned_string(store, event->generation, INTERNED_EVENT_CATEGORIES, iid));
  }
  Repeated names = fields_each(&event->fields, EVENT_CATEGORIES);
  for (Text name; repeated_next_text(&names, &name);) {
    joined = add_category(event, joined, store_intern(store, name));
  }
  if (joined) return joined;
  return store_intern_string(
      store, iid ? arena_format(&event->importer->scratch, "unknown(%" PRIu64 ")", iid) : "");
}

static inline StringId find_category(Event *event) {
  const Fields *fields = &event->fields;
  uint64_t present =
      fields->present & (FIELD_BIT(EVENT_CATEGORY_IIDS) | FIELD_BIT(EVENT_CATEGORIES));
  if (!present) return NO_STRING;
  const uint64_t *lone = fields_each(fields, EVENT_CATEGORY_IIDS).lone;
  StringId category = NO_STRING;
  if (lone && present == FIELD_BIT(EVENT_CATEGORY_IIDS)) {
    category = interned_string(event->store, event->generation, INTERNED_EVENT_CATEGORIES, *lone);
  }
  return category ? category : join_categories(event);
}

static StringId take_spelled_name(const Event *event, Text *note) {
  const SpelledNames *names = event->memory->names;
  uint32_t index;
  memcpy(&index, note->data, sizeof index);
  *note = text_skip(*note, sizeof index);
  if (index < names->interned.count) return names->interned.items[index];
  return store_intern(event->store, fields_text(&event->fields, EVENT_NAME));
}

static inline StringId find_name(const Event *event, Text *note) {
  bool is_spelled = fields_text(&event->fields, EVENT_NAME).data;
  StringId spelled = is_spelled ? take_spelled_name(event, note) : NO_STRING;
  uint64_t iid = fields_uint(&event->fields, EVENT_NAME_IID);
  if (!iid) iid = fields_uint(&event->legacy, LEGACY_NAME_IID);
  return iid ? interned_string(event->store, event->generation, INTERNED_EVENT_NAMES, iid)
             : spelled;
}

// An event with no track goes on its sequence's thread, or on the one that it names instead.
static bool find_sequence_thread(Event *event) {
  const Generation *generation = event->generation;
  const Fields *legacy = &event->legacy;
  bool other_pid = fields_has(legacy, LEGACY_PID_OVERRIDE);
  bool other_tid = fields_has(legacy, LEGACY_TID_OVERRIDE);
  bool asks_for_default =
      fields_has(&event->fields, EVENT_TRACK_UUID) && fields_has(&event->fields, EVENT_TYPE);
  if (!other_pid && !(generation->has_thread && (other_tid || !asks_for_default))) return false;
  int64_t pid = other_pid ? (uint32_t)fields_uint(legacy, LEGACY_PID_OVERRIDE) : generation->pid;
  int64_t tid = other_pid ? qualified_tid(UINT32_MAX, pid) : generation->tid;
  if (other_tid) {
    tid = (uint32_t)fields_uint(legacy, LEGACY_TID_OVERRIDE);
    if (generation->tid > UINT32_MAX) tid = qualified_tid(tid, pid);
  }
  if (!pid || !tid) return false;
  event->utid = threads_bind(event->trackers, tid, pid);
  event->upid = thread_upid(event->store, event->utid);
  return true;
}

static inline bool find_owner(Event *event, SequenceState *state) {
  EventDefaults *defaults = event_defaults(state);
  uint64_t uuid = event_track_uuid(&event->fields, defaults);
  event->descriptor = NULL;
  if (!uuid && find_sequence_thread(event)) return true;
  if (!defaults->last_track || defaults->last_track->uuid != uuid) {
    defaults->last_track = descriptor_resolve(event->trackers, uuid);
  }
  event->descriptor = defaults->last_track;
  if (!event->descriptor) return false;
  event->utid = event->descriptor->utid;
  event->upid = event->descriptor->upid;
  return true;
}

Id event_track(Event *event, LaneUse use) {
  if (!event->descriptor) return tracks_of_thread(event->trackers, event->utid);
  return descriptor_track(event->trackers, event->descriptor, event->name, use);
}

// Takes one of the legacy thread counts off the note, and samples it on the event's thread.
static int64_t take_thread_count(Event *event, Text *note, const char *type, StringId name) {
  int64_t count;
  memcpy(&count, note->data, sizeof count);
  *note = text_skip(*note, sizeof count);
  if (event->utid == NO_ID) return count;
  TrackSpec spec = {type, name, TRACK_THREAD, event->utid, .is_counter = true};
  counters_push(event->trackers, event->ts, tracks_lookup(event->trackers, &spec), (double)count);
  return count;
}

static inline int64_t whole_number(double value) {
  return value > -0x1p63 && value < 0x1p63 ? (int64_t)value : NO_INT;
}

// Gives the row of the counter sample, or NO_ID.
static inline Id push_sample(Event *event, NotedSample sample) {
  Trackers *trackers = event->trackers;
  Descriptor *counter = event->memory->descriptors->all.items[sample.descriptor];
  if (!counter->resolved && !descriptor_resolve(trackers, counter->uuid)) {
    stat_count(event->store, STAT_track_event_invalid_track_hierarchy);
    return NO_ID;
  }
  if (counter->name == event->memory->thread_time) {
    event->thread_ts = whole_number(sample.value);
  } else if (counter->name == event->memory->instruction_count) {
    event->instructions = whole_number(sample.value);
  }
  Id track = descriptor_track(trackers, counter, NO_STRING, LANE_INSTANT);
  return counters_push(trackers, event->ts, track, sample.value);
}

// Gives the last sample's row, or NO_ID.
static inline Id push_counters(Event *event, Text note) {
  const EventMemory *memory = event->memory;
  event->thread_ts = event->instructions = NO_INT;
  if (event->fields.present & THREAD_TIME_FIELDS) {
    event->thread_ts = take_thread_count(event, &note, "thread_time", memory->thread_time);
  }
  if (event->fields.present & INSTRUCTION_FIELDS) {
    event->instructions =
        take_thread_count(event, &note, "thread_instructions", memory->instruction_count);
  }
  Id row = NO_ID;
  for (NotedSample sample; note.length; note = text_skip(note, sizeof sample)) {
    memcpy(&sample, note.data, sizeof sample);
    row = push_sample(event, sample);
  }
  return row;
}

const ArgVec *event_args(Event *event, Id continued) {
  arg_list_clear(&event->memory->args, continued);
  if (event->fields.present & ARGUMENT_FIELDS) event_gather_args(event);
  return &event->memory->args.args;
}

static inline SliceEvent slice_event(Event *event, Id track, Id continued) {
  const ArgVec *args = event_args(event, continued);
  return (SliceEvent){event->ts, track, event->category, event->name, args->items, args->count};
}

static void pass_flows(Event *event, Id slice, unsigned field, unsigned old_field, bool ends) {
  bool current = fields_has(&event->fields, field);
  Repeated ids = fields_each(&event->fields, current ? field : old_field);
  for (uint64_t id; repeated_next(&ids, current ? WIRE_FIXED64 : WIRE_VARINT, &id);) {
    flows_pass(event->memory->flows, id, slice, ends);
  }
}

// Follows the flows that the event, which made or ended `slice`, takes part in.
static void link_flows(Event *event, Id slice) {
  if (fields_has(&event->legacy, LEGACY_BIND_ID)) {
    flows_bind(event->memory->flows, fields_uint(&event->legacy, LEGACY_BIND_ID), slice,
               (FlowDirection)fields_uint(&event->legacy, LEGACY_FLOW_DIRECTION));
  }
  pass_flows(event, slice, EVENT_FLOW_IDS, EVENT_OLD_FLOW_IDS, false);
  pass_flows(event, slice, EVENT_TERMINATING_FLOW_IDS, EVENT_OLD_TERMINATING_FLOW_IDS, true);
}

static inline void start_slice(Event *event, Id track, Id slice) {
  if (slice == NO_ID) return;
  if (event->utid != NO_ID) {
    if (event->thread_ts != NO_INT) slice_set_thread_ts(event->store, slice, event->thread_ts);
    if (event->instructions != NO_INT) {
      slice_set_thread_instruction_count(event->store, slice, event->instructions);
    }
  }
  flows_slice_begun(event->memory->flows, track, slice);
  if (event->fields.present & FLOW_FIELDS) link_flows(event, slice);
}

void event_begin(Event *event, Id track) {
  SliceEvent begin = slice_event(event, track, NO_ID);
  Id slice = slices_begin(event->trackers, &begin);
  ArgList *list = &event->memory->args;
  if (slice != NO_ID && list->array_ends.count) arg_list_keep_arrays(list, slice);
  start_slice(event, track, slice);
}

void event_complete(Event *event, Id track, int64_t dur) {
  SliceEvent whole = slice_event(event, track, NO_ID);
  Id slice = slices_complete(event->trackers, &whole, dur);
  start_slice(event, track, slice);
  if (slice == NO_ID || event->utid == NO_ID) return;
  if (event->thread_ts != NO_INT) {
    slice_set_thread_dur(event->store, slice,
                         microseconds_to_ns(fields_int(&event->legacy, LEGACY_THREAD_DURATION_US)));
  }
  if (event->instructions != NO_INT) {
    slice_set_thread_instruction_delta(event->store, slice,
                                       fields_int(&event->legacy, LEGACY_INSTRUCTION_DELTA));
  }
}

// The slice that an end will close, if its arrays might continue those of the begin; else NO_ID.
static inline Id slice_continued(Event *event, Id track) {
  if (!fields_has(&event->fields, EVENT_ANNOTATIONS)) return NO_ID;
  return slices_annotate(event->trackers,
                         &(SliceEvent){event->ts, track, event->category, .name = event->name});
}

void event_end(Event *event, Id track) {
  Store *store = event->store;
  SliceEvent end = slice_event(event, track, slice_continued(event, track));
  Id slice = slices_end(event->trackers, &end);
  if (slice == NO_ID) return;
  int64_t start = event->thread_ts == NO_INT ? NO_INT : slice_thread_ts(store, slice);
  if (start != NO_INT && start != event->thread_ts) {
    slice_set_thread_dur(store, slice, subtract_clamped(event->thread_ts, start));
  }
  start = event->instructions == NO_INT ? NO_INT : slice_thread_instruction_count(store, slice);
  if (start != NO_INT) {
    slice_set_thread_instruction_delta(store, slice, subtract_clamped(event->instructions, start));
  }
  if (event->fields.present & FLOW_FIELDS) link_flows(event, slice);
}

static Id store_args_of(Event *event) {
  const ArgVec *args = event_args(event, NO_ID);
  return arg_sets_add(&event->store->args, args->items, args->count);
}

// The event's name is the new state. With none, the track has no state.
static void change_state(Event *event) {
  Store *store = event->store;
  Id track = event_track(event, LANE_INSTANT);
  uint64_t *open = map_slot(&event->memory->open_states, track, NO_ID);
  Id row = (Id)*open;
  trackers_cover(event->trackers, event->ts);
  if (row != NO_ID && track_state_value(store, row) == event->name) return;
  if (row != NO_ID) track_state_set_dur(store, row, event->ts - track_state_ts(store, row));
  *open = row = event->name ? track_state_add(store) : NO_ID;
  if (row == NO_ID) return;
  track_state_set_ts(store, row, event->ts);
  track_state_set_dur(store, row, -1);
  track_state_set_track_id(store, row, track);
  track_state_set_category(store, row, event->category);
  track_state_set_value(store, row, event->name);
  track_state_set_arg_set_id(store, row, store_args_of(event));
}

static inline void dispatch(Event *event, Id counter_row) {
  uint64_t type = fields_uint(&event->fields, EVENT_TYPE);
  if (type == TYPE_COUNTER) {
    if (counter_row != NO_ID)
      counter_set_arg_set_id(event->store, counter_row, store_args_of(event));
  } else if (type == TYPE_STATE) {
    change_state(event);
  } else if (fields_has(&event->legacy, LEGACY_PHASE)) {
    legacy_apply(event);
  } else if (type == TYPE_BEGIN) {
    event_begin(event, event_track(event, LANE_BEGIN));
  } else if (type == TYPE_END) {
    event_end(event, event_track(event, LANE_END));
  } else if (type == TYPE_INSTANT) {
    event_complete(event, event_track(event, LANE_INSTANT), 0);
  } else {
    stat_count(event->store, STAT_track_event_parser_errors);
  }
}

void track_event_apply(Importer *importer, const Item *item) {
  Event event;  // Too large to zero for every event.
  event.importer = importer;
  event.trackers = importer->trackers;
  event.store = importer->store;
  event.memory = memory_of(importer);
  event.generation = item->state->generation;
  event.ts = item->ts;
  fields_decode(&event.fields, item->payload.length ? item->payload : PLAIN_END);
  fields_decode(&event.legacy, fields_text(&event.fields, EVENT_LEGACY));
  if (fields_has(&event.fields, EVENT_FLOW_IDS)) {
    flows_prefetch(event.memory->flows, fields_uint(&event.fields, EVENT_FLOW_IDS));
  }
  if (!find_owner(&event, item->state)) {
    stat_count(event.store, STAT_track_event_invalid_track_hierarchy);
    return;
  }
  if (event.fields.present & ~READ_FIELDS) stat_count(event.store, STAT_track_event_fields_skipped);
  event.category = find_category(&event);
  Text note = item->note;
  event.name = find_name(&event, &note);
  Id counter_row = push_counters(&event, note);
  dispatch(&event, counter_row);
}
