// One track event on its way into the tables, and the parts that act on it.
#pragma once

#include "importers/perfetto/handler.h"
#include "importers/track_event/arg_list.h"
#include "importers/track_event/descriptors.h"
#include "importers/track_event/flows.h"
#include "importers/wire/fields.h"

// The fields of TrackEvent. TrackEventDefaults shares the numbers of those it has.
enum {
  EVENT_TIMESTAMP_DELTA_US = 1,
  EVENT_THREAD_TIME_DELTA_US = 2,
  EVENT_CATEGORY_IIDS = 3,
  EVENT_ANNOTATIONS = 4,
  EVENT_TASK_EXECUTION = 5,
  EVENT_LEGACY = 6,
  EVENT_INSTRUCTIONS_DELTA = 8,
  EVENT_TYPE = 9,
  EVENT_NAME_IID = 10,
  EVENT_TRACK_UUID = 11,
  EVENT_EXTRA_VALUES = 12,
  EVENT_TIMESTAMP_ABSOLUTE_US = 16,
  EVENT_THREAD_TIME_ABSOLUTE_US = 17,
  EVENT_INSTRUCTIONS_ABSOLUTE = 20,
  EVENT_LOG_MESSAGE = 21,
  EVENT_CATEGORIES = 22,
  EVENT_NAME = 23,
  EVENT_COUNTER_VALUE = 30,
  EVENT_EXTRA_UUIDS = 31,
  EVENT_SOURCE_LOCATION = 33,
  EVENT_SOURCE_LOCATION_IID = 34,
  EVENT_OLD_FLOW_IDS = 36,
  EVENT_OLD_TERMINATING_FLOW_IDS = 42,
  EVENT_DOUBLE_COUNTER_VALUE = 44,
  EVENT_EXTRA_DOUBLE_UUIDS = 45,
  EVENT_EXTRA_DOUBLE_VALUES = 46,
  EVENT_FLOW_IDS = 47,
  EVENT_TERMINATING_FLOW_IDS = 48,
};

// The fields of LegacyEvent.
enum {
  LEGACY_NAME_IID = 1,
  LEGACY_PHASE = 2,
  LEGACY_DURATION_US = 3,
  LEGACY_THREAD_DURATION_US = 4,
  LEGACY_UNSCOPED_ID = 6,
  LEGACY_ID_SCOPE = 7,
  LEGACY_BIND_ID = 8,
  LEGACY_LOCAL_ID = 10,
  LEGACY_GLOBAL_ID = 11,
  LEGACY_BIND_TO_ENCLOSING = 12,
  LEGACY_FLOW_DIRECTION = 13,
  LEGACY_INSTANT_SCOPE = 14,
  LEGACY_INSTRUCTION_DELTA = 15,
  LEGACY_PID_OVERRIDE = 18,
  LEGACY_TID_OVERRIDE = 19,
};

typedef enum { TYPE_BEGIN = 1, TYPE_END, TYPE_INSTANT, TYPE_COUNTER, TYPE_STATE } EventType;

// Nearly half of all events only end a slice. They are queued with no payload, which stands for
// this one, so that applying them never waits for the file's bytes.
#define PLAIN_END ((Text){(const char[]){EVENT_TYPE << 3 | WIRE_VARINT, TYPE_END}, 2})

#define THREAD_TIME_FIELDS \
  (FIELD_BIT(EVENT_THREAD_TIME_DELTA_US) | FIELD_BIT(EVENT_THREAD_TIME_ABSOLUTE_US))
#define INSTRUCTION_FIELDS \
  (FIELD_BIT(EVENT_INSTRUCTIONS_DELTA) | FIELD_BIT(EVENT_INSTRUCTIONS_ABSOLUTE))

// A counter's sample, which reading has made absolute. An event's note holds its name, its thread
// time and its instruction count, if it has them, and then its samples, a COUNTER event's own last.
typedef struct __attribute__((packed)) {
  uint32_t descriptor;  // An index into Descriptors.all.
  double value;
} NotedSample;

// The names that events spell out, in file order. Each is interned when the next is read, by when
// its slot has reached the cache; the note of its event starts with its index, a uint32_t.
typedef struct {
  IdVec interned;
  Text latest;
} SpelledNames;

extern const StateSpec SPELLED_NAMES;

// A sequence's TrackEventDefaults, and the descriptors that its events used last.
typedef struct {
  bool decoded;
  uint64_t track_uuid;       // Or 0.
  uint64_t *extra_uuids[2];  // For integers and for doubles.
  size_t extra_counts[2];
  Descriptor *last_track, *last_counter;
} EventDefaults;

extern const StateSpec EVENT_DEFAULTS;
void event_defaults_decode(EventDefaults *defaults, Text packet_defaults);

static inline EventDefaults *event_defaults(SequenceState *state) {
  EventDefaults *defaults = states_get(&state->states, &EVENT_DEFAULTS);
  if (!defaults->decoded) event_defaults_decode(defaults, state->defaults);
  return defaults;
}

static inline uint64_t event_track_uuid(const Fields *fields, const EventDefaults *defaults) {
  return fields_has(fields, EVENT_TRACK_UUID) ? fields_uint(fields, EVENT_TRACK_UUID)
                                              : defaults->track_uuid;
}

typedef struct {
  StringId file, function;
  uint32_t line;
} SourceLocation;

typedef enum { LOCATION_OF_EVENT, LOCATION_OF_POST, LOCATION_OF_LOG, LOCATION_USES } LocationUse;

// What is kept from one event to the next.
typedef struct {
  const Descriptors *descriptors;
  const SpelledNames *names;
  ArgList args;
  StringId debug, thread_time, instruction_count;
  StringId location_keys[LOCATION_USES][3];  // Of the file, the function and the line.
  VEC(SourceLocation) locations;             // The interned ones that have been used.
  Map categories;  // Lists of several, by the pair_key() of all but the last and the last.
  Flows *flows;
  Map open_states;  // By track, the row of track_state that has not ended.
} EventMemory;

typedef struct {
  Importer *importer;
  Trackers *trackers;
  Store *store;
  EventMemory *memory;
  const Generation *generation;
  int64_t ts;
  StringId category, name;
  Descriptor *descriptor;  // NULL if it goes on the track of `utid`, which its sequence names.
  Id utid, upid;           // Whose it is, or NO_ID.
  int64_t thread_ts, instructions;  // Or NO_INT.
  Fields fields, legacy;
} Event;

// ---- apply.c

void track_event_apply(Importer *importer, const Item *item);
Id event_track(Event *event, LaneUse use);
// Gathers its arguments; call it once. `continued` is the slice that they add to, or NO_ID.
const ArgVec *event_args(Event *event, Id continued);
void event_begin(Event *event, Id track);
void event_end(Event *event, Id track);
void event_complete(Event *event, Id track, int64_t dur);

// ---- arguments.c

// Fills `event->memory->args`, and writes the event's log message, if it has one.
void event_gather_args(Event *event);

// ---- legacy.c

// Applies an event that has a legacy phase.
void legacy_apply(Event *event);
