#include "importers/text/line_events.h"

#include "importers/ftrace/apply.h"
#include "importers/ftrace/tokens.h"
#include "importers/text/body.h"
#include "importers/text/call_graph.h"
#include "importers/text/event_log.h"
#include "importers/text/scan.h"
#include "importers/text/task_state.h"
#include "importers/trackers/process.h"

enum { EVENTS_BETWEEN_CHECKS = 1 << 14, LONGEST_COMM = 15 };

// What a line's first columns say of its thread. An event's `state` is the index of one.
typedef struct {
  StringId name;
  uint32_t tgid;
  Id utid;  // That it was last applied to.
} Emitter;

struct LineEvents {
  Trackers *trackers;
  FtraceApplier *applier;
  Spellings *spellings;
  EventLog log;
  VEC(Emitter) emitters;
  Map emitter_of_hash;
  StateEvidence states;
  CallGraph calls;
  bool has_wakings, is_applying;
  Tokens tokens;
};

LineEvents *line_events_new(Trackers *trackers) {
  LineEvents *events = NEW(LineEvents);
  events->trackers = trackers;
  events->applier = ftrace_applier_new(trackers, (FtraceOrigin){0});
  events->spellings = spellings_new();
  events->log.spills = trackers->store->narrowing;  // Part of a trace is loaded to save memory.
  return events;
}

void line_events_free(LineEvents *events) {
  if (!events) return;
  ftrace_applier_free(events->applier);
  spellings_free(events->spellings);
  event_log_free(&events->log);
  vec_free(&events->emitters);
  map_free(&events->emitter_of_hash);
  call_graph_free(&events->calls);
  vec_free(&events->tokens.new_names);
  free(events);
}

static Id emitter_of(LineEvents *events, const Line *line) {
  uint64_t hash =
      XXH3_64bits_withSeed(line->task.data, line->task.length, pair_key(line->tid, line->tgid));
  const uint64_t *known = map_find(&events->emitter_of_hash, hash);
  if (known) return (Id)*known;
  StringId name = line->task.length ? store_intern(events->trackers->store, line->task) : NO_STRING;
  map_put(&events->emitter_of_hash, hash, events->emitters.count);
  vec_push(&events->emitters, (Emitter){name, line->tgid, NO_ID});
  return (Id)events->emitters.count - 1;
}

static inline Event *start_event(LineEvents *events, const Line *line, EventType type) {
  Event *event = event_log_reserve(&events->log);
  *event = (Event){.ts = line->ts,
                   .state = emitter_of(events, line),
                   .tid = line->tid,
                   .type = (uint16_t)type,
                   .cpu = (uint16_t)line->cpu};
  return event;
}

static inline void set_field(Event *event, uint32_t field, uint64_t value) {
  event->values[field - 1] = value;
  event->present |= (uint8_t)(1u << (field - 1));
}

static Text whole(Text text) { return text; }

static void set_marker(LineEvents *events, const Line *line, Event *event) {
  tokens_set_marker(&events->tokens, body_marker(line->name, line->body), whole, event);
  uint64_t *head = &event->values[MARKER_TGID_PHASE];
  char phase = (char)*head;
  // In a pid namespace, a thread's markers give it a process that the kernel's columns do not.
  if (line->tgid && (phase == 'B' || phase == 'E' || phase == 'I' || phase == PHASE_KILL)) {
    *head = pair_key(line->tgid, (uint8_t)phase);
  }
}

// As protobuf has it: `schedule+0x54/0x80 [module]` is `schedule`.
static Text bare_symbol(Text symbol) {
  symbol = text_cut(&symbol, ' ');
  return text_cut(&symbol, '+');
}

static inline uint64_t number_of(LineEvents *events, const BodyValue *value) {
  const BodyField *field = value->field;
  if (field->kind < BODY_STATE) return value->number;
  if (field->kind != BODY_TEXT) {
    return task_state_parse(&events->states, events->trackers->store, value->text,
                            field->kind == BODY_SHORT_STATE);
  }
  Text text = field->declared == FIELD_SYMBOL ? bare_symbol(value->text) : value->text;
  // A converter leaves the number by which protobuf referred to the symbol.
  int64_t index;
  if (field->declared == FIELD_SYMBOL && text_to_int(text, &index)) return 0;
  return token_of(&events->tokens, text, false);
}

static bool set_fields(LineEvents *events, const Line *line, Event *event) {
  static const uint8_t value_counts[EVENT_FIRST_UNKNOWN] = {
#define COUNT(name, count) [EVENT_##name] = (count),
      APPLIED_EVENTS(COUNT)};
  EventType type = event->type;
  uint8_t count = value_counts[type];
  if (!count) return true;
  Body body;
  if (!body_parse(events->spellings, type, line->body, &body)) return false;
  if (type == EVENT_mm_vmscan_direct_reclaim_begin) count = RECLAIM_FLAG_NAMES;
  memset(event->values, 0, MAX_VALUES * sizeof *event->values);
  for (const BodyValue *value = body.values; value < body.values + body.count; value++) {
    uint8_t number = value->field->number;
    if (number && number <= count) set_field(event, number, number_of(events, value));
  }
  if ((type == EVENT_sched_waking || type == EVENT_sched_wakeup) && line->flags.length) {
    count = WAKE_IN_INTERRUPT;
    set_field(event, count, (line_flags(line) & (FLAG_HARDIRQ | FLAG_SOFTIRQ | FLAG_NMI)) != 0);
  }
  events->has_wakings |= type == EVENT_sched_waking;
  event->count = count;
  return true;
}

// The idle tasks are one thread, so their calls go on a track for each CPU, as do those of a task
// that the text does not name.
static void add_call_edge(LineEvents *events, const Line *line, Text function, int64_t ts) {
  bool begins = function.data;
  Event *event = start_event(events, line, EVENT_print);
  uint32_t track = line->tid ? 0 : token_of(&events->tokens, TEXT("Kernel calls"), false);
  event->ts = ts;
  event->count = MARKER_VALUES;
  event->values[MARKER_TGID_PHASE] = (uint8_t)(track ? "HG" : "EB")[begins];
  event->values[MARKER_TRACK_NAME] =
      pair_key(track, begins ? token_of(&events->tokens, function, false) : 0);
  event->values[MARKER_NUMBER] = line->cpu;
  event_log_commit(&events->log, event);
}

static bool add_event(LineEvents *events, const Line *line) {
  EventType type = spellings_find(events->spellings, line->name);
  if (type == EVENT_funcgraph_entry || type == EVENT_funcgraph_exit) {
    Call call = call_graph_read(&events->calls, line);
    if (call.begin != NO_INT) add_call_edge(events, line, call.function, call.begin);
    if (call.end != NO_INT) add_call_edge(events, line, (Text){0}, call.end);
    return true;
  }
  Event *event = start_event(events, line, type);
  if (type == EVENT_print) {
    set_marker(events, line, event);
  } else if (!set_fields(events, line, event)) {
    return false;
  }
  event_log_commit(&events->log, event);
  return true;
}

bool line_events_add(LineEvents *events, const Line *line) {
  bool added = add_event(events, line);
  NewNames *names = &events->tokens.new_names;
  if (names->count) ftrace_define_names(events->applier, names);
  names->count = 0;
  return added;
}

// The kernel fills in these columns when the trace is read, not when the event happens, so names
// from the events themselves outrank them.
static void apply_emitter(LineEvents *events, const Event *event) {
  Trackers *trackers = events->trackers;
  Emitter *emitter = &events->emitters.items[event->state];
  Id utid = threads_lookup(trackers, event->tid);
  if (utid == emitter->utid || !event->tid) return;
  if (emitter->tgid && (emitter->utid == NO_ID || threads_process(trackers, utid) == NO_ID)) {
    utid = threads_bind(trackers, event->tid, emitter->tgid);
  }
  threads_name(trackers, utid, emitter->name, THREAD_NAME_OTHER);
  // systrace puts in a process's whole name, where the events have only 15 bytes of it.
  if (store_text(trackers->store, emitter->name).length > LONGEST_COMM &&
      threads_in_process(trackers, utid, event->tid)) {
    processes_name(trackers, threads_process(trackers, utid), emitter->name, PROCESS_NAME_OTHER);
  }
  emitter->utid = utid;
}

int64_t line_events_apply(LineEvents *events, int64_t ts, Progress *progress) {
  EventLog *log = &events->log;
  if (!events->is_applying) {
    events->is_applying = true;
    event_log_close(log);
    task_states_settle(&events->states, events->trackers);
    ftrace_set_machine(events->applier, 0, (Thresholds){0}, events->has_wakings);
  }
  for (const Event *event; (event = event_log_peek(log)); event_log_take(log, event)) {
    if (event->ts > ts) return event->ts;
    if (log->taken % EVENTS_BETWEEN_CHECKS == 0 && progress_cancelled(progress)) break;
    events->trackers->now = event->ts;
    apply_emitter(events, event);
    ftrace_apply(events->applier, event, event_after(event));
  }
  return INT64_MAX;
}
