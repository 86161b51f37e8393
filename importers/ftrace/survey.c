#include "importers/ftrace/survey.h"

#include "importers/ftrace/event.h"

enum {
  CPU = 1,
  EVENT = 2,
  LOST_EVENTS = 3,
  COMPACT_SCHED = 4,
  FTRACE_CLOCK = 5,
  FTRACE_TIMESTAMP = 6,
  BOOT_TIMESTAMP = 7,
  LAST_READ_TIMESTAMP = 9,
  PREVIOUS_END_TIMESTAMP = 10,
  GENERIC_DESCRIPTORS = 11,
};

enum { SWITCH_TIMESTAMPS = 1, WAKING_TIMESTAMPS = 7 };

static Run survey_deltas(Text compact, Text deltas) {
  Run run = {.payload = compact, .in_order = true};
  uint64_t ts = 0, delta, all = 0;
  for (Wire wire = wire_of(deltas); wire_varint(&wire, &delta); run.count++) {
    ts += delta;
    all |= delta | ts;
    if (!run.count) run.first = (int64_t)ts;
  }
  run.last = (int64_t)ts;
  run.in_order = all <= INT64_MAX;
  return run;
}

static void survey_compact(Text compact, Survey *survey) {
  Wire wire = wire_of(compact);
  for (Field field; wire_next(&wire, &field);) {
    if (field.number != SWITCH_TIMESTAMPS && field.number != WAKING_TIMESTAMPS) continue;
    Run *run =
        &survey->runs[field.number == SWITCH_TIMESTAMPS ? QUEUE_OF_SWITCHES : QUEUE_OF_WAKINGS];
    survey->damaged |= field.type != WIRE_BYTES || run->count;
    if (field.type == WIRE_BYTES) *run = survey_deltas(compact, field.bytes);
  }
  survey->damaged |= !wire_done(wire);
  survey->has_wakings |= survey->runs[QUEUE_OF_WAKINGS].count > 0;
}

static void survey_other_field(const Field *field, Survey *survey) {
  switch (field->number) {
    case CPU: survey->cpu = (uint32_t)MIN(field->value, UINT32_MAX); break;
    case LOST_EVENTS: survey->lost_events = field->value; break;
    case COMPACT_SCHED: survey_compact(field->bytes, survey); break;
    case FTRACE_CLOCK: survey->clock = (uint32_t)field->value; break;
    case FTRACE_TIMESTAMP: survey->ftrace_ts = (int64_t)field->value; break;
    case BOOT_TIMESTAMP: survey->boot_ts = (int64_t)field->value; break;
    case PREVIOUS_END_TIMESTAMP: survey->previous_end = (int64_t)field->value; break;
    case LAST_READ_TIMESTAMP:
      if (survey->previous_end == NO_INT) survey->previous_end = (int64_t)field->value;
      break;
    case GENERIC_DESCRIPTORS: survey->has_descriptors = true; break;
    default: break;
  }
}

static void add_times(Run *run, int64_t first, int64_t last, uint32_t count, bool in_order) {
  if (!run->count) run->first = first;
  run->in_order &= in_order && first >= run->last;
  run->last = last;
  run->count += count;
}

// Takes events for as long as they have the usual shape.
static void survey_usual_events(Wire *bundle, Run *run) {
  Wire wire = *bundle, body;
  uint64_t first = ftrace_usual_event(&wire, &body), last = first;
  if (!first) return;
  uint32_t count = 1;
  bool in_order = true;
  for (uint64_t ts; (ts = ftrace_usual_event(&wire, &body)); count++) {
    __builtin_prefetch(body.at + 4 * PREFETCH_AHEAD);
    in_order &= ts >= last;
    last = ts;
  }
  add_times(run, (int64_t)wire_gather(first), (int64_t)wire_gather(last), count, in_order);
  *bundle = wire;
}

void survey_bundle(Text bundle, bool seek_wakings, Survey *survey) {
  *survey =
      (Survey){.ftrace_ts = NO_INT, .boot_ts = NO_INT, .previous_end = NO_INT, .cpu = UINT32_MAX};
  Run *run = &survey->runs[QUEUE_OF_EVENTS];
  *run = (Run){.payload = bundle, .in_order = true};
  Wire wire = wire_of(bundle), body;
  for (Field field; wire_next(&wire, &field);) {
    uint64_t ts;
    if (field.number != EVENT) {
      survey_other_field(&field, survey);
    } else if (ftrace_event_time(field.bytes, &ts, &body)) {
      add_times(run, (int64_t)ts, (int64_t)ts, 1, true);
      if (seek_wakings && ftrace_event_split(body, wire.end).number == EVENT_sched_waking) {
        survey->has_wakings = true;
      }
    } else {
      survey->damaged = true;
    }
    if (!seek_wakings) survey_usual_events(&wire, run);
  }
  survey->damaged |= !wire_done(wire);
}
