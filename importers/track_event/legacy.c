// Track events that carry a phase letter of Chrome's JSON format.
#include "importers/track_event/event.h"
#include "importers/track_event/running.h"
#include "importers/trackers/counter.h"
#include "importers/trackers/process.h"
#include "importers/trackers/slice.h"

// What is known of an id within its scope.
typedef struct {
  StringId first_name;  // Of an async id.
  Id slice;             // Of a flow: its latest slice, or NO_ID.
  bool ended;           // Of a flow.
} LegacyId;

// A flow that ends at the next slice on some track.
typedef struct {
  Id from, args;
  int64_t id;
  Id next;
} PendingFlow;

typedef struct Legacy {
  StringPool keys;
  VEC(LegacyId) ids;  // By key.
  VEC(PendingFlow) pending;
  Map first_pending;  // By track.
} Legacy;

void legacy_free(Legacy *legacy) {
  if (!legacy) return;
  strings_free(&legacy->keys);
  vec_free(&legacy->ids);
  vec_free(&legacy->pending);
  map_free(&legacy->first_pending);
  free(legacy);
}

static Legacy *legacy_of(Event *event) {
  if (!event->memory->legacy) {
    event->memory->legacy = NEW(Legacy);
    strings_init(&event->memory->legacy->keys);
  }
  return event->memory->legacy;
}

// The pointer lasts until the next call.
static LegacyId *find_id(Event *event, bool is_flow, uint64_t id, uint64_t scope) {
  Legacy *legacy = legacy_of(event);
  const uint64_t key[] = {pair_key(event->trackers->machine, is_flow), id, scope};
  StringId index = strings_intern(&legacy->keys, (Text){(const char *)key, sizeof key});
  while (legacy->ids.count <= index) vec_push(&legacy->ids, (LegacyId){event->name, NO_ID, false});
  return &legacy->ids.items[index];
}

static void count_error(const Event *event) {
  stat_count(event->store, STAT_track_event_parser_errors);
}

static StringId async_scope(Event *event, bool nestable) {
  Text id_scope = fields_text(&event->legacy, LEGACY_ID_SCOPE);
  if (!id_scope.data) return nestable ? event->category : event->name;
  const char *scope =
      arena_format(&event->importer->scratch, "%s:%.*s",
                   store_string_or(event->store, event->category, ""), TEXT_ARGS(id_scope));
  return store_intern_string(event->store, scope);
}

// Events with one id share a lane, in the group named for the first of them.
static void apply_async(Event *event, bool nestable, LaneUse use) {
  const Fields *legacy = &event->legacy;
  unsigned field = fields_has(legacy, LEGACY_UNSCOPED_ID) ? LEGACY_UNSCOPED_ID
                   : fields_has(legacy, LEGACY_GLOBAL_ID) ? LEGACY_GLOBAL_ID
                                                          : LEGACY_LOCAL_ID;
  bool local = field == LEGACY_LOCAL_ID;
  if (!fields_has(legacy, field) || (local && event->upid == NO_ID)) {
    count_error(event);
    return;
  }
  uint64_t id = fields_uint(legacy, field);
  StringId scope = async_scope(event, nestable);
  TrackSpec spec = {
      .type = local ? "legacy_async_process_slice" : "legacy_async_global_slice",
      .name = find_id(event, false, id, pair_key(local ? event->upid : NO_ID, scope))->first_name,
      .scope = local ? TRACK_PROCESS : TRACK_GLOBAL,
      .owner = local ? event->upid : 0,
      .key = scope};
  Id track = lane_for(event->trackers, lanes_lookup(event->trackers, &spec, LANES_NEST), id, use);
  event->utid = NO_ID;
  if (use == LANE_BEGIN) event_begin(event, track);
  if (use == LANE_END) event_end(event, track);
  if (use == LANE_INSTANT) event_complete(event, track, 0);
}

static void apply_instant(Event *event) {
  enum { SCOPE_GLOBAL = 1, SCOPE_PROCESS };
  uint64_t scope = fields_uint(&event->legacy, LEGACY_INSTANT_SCOPE);
  if (scope != SCOPE_GLOBAL && (scope != SCOPE_PROCESS || event->upid == NO_ID)) {
    event_complete(event, event_track(event, LANE_INSTANT), 0);
    return;
  }
  TrackSpec global = {.type = "legacy_chrome_global_instants"};
  TrackSpec process = {"chrome_process_instant", .scope = TRACK_PROCESS, .owner = event->upid};
  event->utid = NO_ID;
  event_complete(event, tracks_lookup(event->trackers, scope == SCOPE_GLOBAL ? &global : &process),
                 0);
}

// No event will say when the slice has ended, so a lane that it takes stays with its uuid.
static void apply_complete(Event *event) {
  int64_t dur = microseconds_to_ns(fields_int(&event->legacy, LEGACY_DURATION_US));
  if (dur < 0) {
    count_error(event);
    return;
  }
  event_complete(event, event_track(event, LANE_BEGIN), MIN(dur, INT64_MAX - event->ts));
}

static Id flow_args(const Event *event) {
  Store *store = event->store;
  Arg args[] = {arg_of_string(store_intern_string(store, "name"), event->name),
                arg_of_string(store_intern_string(store, "cat"), event->category)};
  return arg_sets_add(&store->args, args, COUNT_OF(args));
}

static void add_flow(Event *event, PendingFlow flow, Id to) {
  flow_set_arg_set_id(event->store, flows_link(event->trackers, flow.from, to, flow.id), flow.args);
}

void legacy_slice_begun(Event *event, Id track, Id slice) {
  Legacy *legacy = event->memory->legacy;
  Id first = map_get_id(&legacy->first_pending, track);
  if (first == NO_ID) return;
  for (Id at = first; at != NO_ID; at = legacy->pending.items[at].next) {
    add_flow(event, legacy->pending.items[at], slice);
  }
  map_remove(&legacy->first_pending, track);
}

static void await_next_slice(Event *event, PendingFlow flow, Id track) {
  Legacy *legacy = legacy_of(event);
  flow.next = map_get_id(&legacy->first_pending, track);
  map_put(&legacy->first_pending, track, legacy->pending.count);
  vec_push(&legacy->pending, flow);
}

// A flow may end more than once. A start after its end begins a new flow with the same id.
static void apply_flow(Event *event, char phase) {
  Store *store = event->store;
  if (!fields_has(&event->legacy, LEGACY_UNSCOPED_ID)) {
    stat_count(store, STAT_flow_invalid_id);
    return;
  }
  uint64_t id = fields_uint(&event->legacy, LEGACY_UNSCOPED_ID);
  LegacyId *flow = find_id(event, true, id, pair_key(event->category, event->name));
  Id track = event_track(event, LANE_INSTANT), slice = slices_top(event->trackers, track);
  bool waits = phase == 'f' && !fields_uint(&event->legacy, LEGACY_BIND_TO_ENCLOSING);
  if (slice == NO_ID && !waits) {
    stat_count(store, STAT_flow_no_enclosing_slice);
  } else if (phase == 's' && flow->slice != NO_ID && !flow->ended) {
    stat_count(store, STAT_flow_duplicate_id);
  } else if (phase == 's') {
    *flow = (LegacyId){.slice = slice};
  } else if (flow->slice == NO_ID) {
    stat_count(store, phase == 't' ? STAT_flow_step_without_start : STAT_flow_end_without_start);
  } else {
    PendingFlow link = {flow->slice, flow_args(event), (int64_t)id, NO_ID};
    *flow = (LegacyId){.slice = phase == 't' ? slice : flow->slice, .ended = phase == 'f'};
    if (waits) await_next_slice(event, link, track);
    if (!waits) add_flow(event, link, slice);
  }
}

// Each numeric argument is a series of the event's process, named by the event and the argument.
static void apply_counter(Event *event) {
  Store *store = event->store;
  const ArgVec *args = event_args(event, NO_ID);
  for (size_t i = 0; i < args->count; i++) {
    const Arg *arg = &args->items[i];
    Text series = store_text(store, arg->key);
    Value value = arg_value(&store->strings, arg);
    if (value.type == VALUE_TEXT || !text_equal(text_cut(&series, '.'), TEXT("debug"))) continue;
    const char *name = arena_format(&event->importer->scratch, "%.256s %.*s",
                                    store_string_or(store, event->name, ""), TEXT_ARGS(series));
    bool global = event->upid == NO_ID;
    TrackSpec spec = {"legacy_counter", store_intern_string(store, name),
                      global ? TRACK_GLOBAL : TRACK_PROCESS, global ? 0 : event->upid,
                      .is_counter = true};
    counters_push(event->trackers, event->ts, tracks_lookup(event->trackers, &spec),
                  value.type == VALUE_REAL ? value.real : (double)value.integer);
  }
}

static void apply_metadata(Event *event) {
  const ArgVec *args = event_args(event, NO_ID);
  Text kind = store_text(event->store, event->name);
  bool names = args->count && args->items[0].type == ARG_STRING &&
               store_text(event->store, args->items[0].string).length;
  if (names && event->utid != NO_ID && text_equal(kind, TEXT("thread_name"))) {
    threads_name(event->trackers, event->utid, args->items[0].string, THREAD_NAME_LEGACY_EVENT);
  } else if (names && event->upid != NO_ID && text_equal(kind, TEXT("process_name"))) {
    processes_name(event->trackers, event->upid, args->items[0].string, PROCESS_NAME_DESCRIPTOR);
  } else {
    stat_count(event->store, STAT_track_event_legacy_phase_skipped);
  }
}

void legacy_apply(Event *event) {
  char phase = (char)fields_uint(&event->legacy, LEGACY_PHASE);
  switch (phase) {
    case 'B': event_begin(event, event_track(event, LANE_BEGIN)); break;
    case 'E': event_end(event, event_track(event, LANE_END)); break;
    case 'X': apply_complete(event); break;
    case 'i':
    case 'I': apply_instant(event); break;
    case 'R': event_complete(event, event_track(event, LANE_INSTANT), 0); break;
    case 'b':
    case 'S': apply_async(event, phase == 'b', LANE_BEGIN); break;
    case 'e':
    case 'F': apply_async(event, phase == 'e', LANE_END); break;
    case 'n':
    case 'T':
    case 'p': apply_async(event, phase == 'n', LANE_INSTANT); break;
    case 's':
    case 't':
    case 'f': apply_flow(event, phase); break;
    case 'C': apply_counter(event); break;
    case 'M': apply_metadata(event); break;
    default: stat_count(event->store, STAT_track_event_legacy_phase_skipped);
  }
}
