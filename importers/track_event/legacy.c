// Track events that carry a phase letter of Chrome's JSON format.
#include "importers/track_event/event.h"
#include "importers/track_event/phases.h"
#include "importers/track_event/running.h"
#include "importers/trackers/process.h"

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

static void apply_async(Event *event, char phase) {
  const Fields *legacy = &event->legacy;
  unsigned field = fields_has(legacy, LEGACY_UNSCOPED_ID) ? LEGACY_UNSCOPED_ID
                   : fields_has(legacy, LEGACY_GLOBAL_ID) ? LEGACY_GLOBAL_ID
                                                          : LEGACY_LOCAL_ID;
  bool local = field == LEGACY_LOCAL_ID;
  if (!fields_has(legacy, field) || (local && event->upid == NO_ID)) {
    count_error(event);
    return;
  }
  AsyncId id = {fields_uint(legacy, field), async_scope(event, async_nests(phase)),
                local ? event->upid : NO_ID};
  LaneUse use = async_use(phase);
  Id track = phases_async_track(event->trackers, id, event->name, use);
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
  event->utid = NO_ID;
  Id owner = scope == SCOPE_GLOBAL ? NO_ID : event->upid;
  event_complete(event, phases_instant_track(event->trackers, owner), 0);
}

// No event will say when the slice has ended, so a lane that it takes stays with its uuid.
static void apply_complete(Event *event) {
  int64_t dur = microseconds_to_ns(fields_int(&event->legacy, LEGACY_DURATION_US));
  if (dur < 0) {
    count_error(event);
    return;
  }
  dur = MIN(dur, INT64_MAX - event->ts);
  Id track = event_track(event, LANE_BEGIN);
  if (event->utid != NO_ID) {
    track = phases_fitting_track(event->trackers, track, event->utid, event->ts, dur);
  }
  event_complete(event, track, dur);
}

static void apply_flow(Event *event, char phase) {
  const Fields *legacy = &event->legacy;
  if (!fields_has(legacy, LEGACY_UNSCOPED_ID)) {
    stat_count(event->store, STAT_flow_invalid_id);
    return;
  }
  FlowMark mark = {phase,
                   fields_uint(legacy, LEGACY_BIND_TO_ENCLOSING),
                   event->ts,
                   event_track(event, LANE_INSTANT),
                   fields_uint(legacy, LEGACY_UNSCOPED_ID),
                   event->category,
                   event->name,
                   NO_ID};
  flows_mark(event->memory->flows, &mark);
}

static void apply_counter(Event *event) {
  CounterEvent counter = {event->ts, "legacy_counter", event->name, event->upid,
                          event->memory->debug};
  phases_push_counters(event->trackers, &counter, event_args(event, NO_ID));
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
    case 'n':
    case 'e':
    case 'S':
    case 'T':
    case 'p':
    case 'F': apply_async(event, phase); break;
    case 's':
    case 't':
    case 'f': apply_flow(event, phase); break;
    case 'C': apply_counter(event); break;
    case 'M': apply_metadata(event); break;
    default: stat_count(event->store, STAT_track_event_legacy_phase_skipped);
  }
}
