// Reads track events in file order, which is the order of their deltas, and queues each with its
// time and its counters made absolute.
#include "importers/track_event/event.h"
#include "importers/track_event/running.h"

enum { TRACK_EVENT = 11, TRACK_EVENT_DEFAULTS = 11, MOST_EXTRA_COUNTERS = 32 };

// The event being read, and the note being made for it.
typedef struct {
  Importer *importer;
  SequenceState *state;
  EventDefaults *defaults;
  size_t note_length, sample_count;
  char note[sizeof(uint32_t) + 2 * sizeof(int64_t) +
            (MOST_EXTRA_COUNTERS + 1) * sizeof(NotedSample)];
  Fields fields;
} Reading;

static const unsigned EXTRA_UUID_FIELDS[] = {EVENT_EXTRA_UUIDS, EVENT_EXTRA_DOUBLE_UUIDS};

static size_t list_uuids(const Fields *fields, unsigned number, uint64_t *uuids) {
  size_t count = 0;
  Repeated each = fields_each(fields, number);
  while (count < MOST_EXTRA_COUNTERS && repeated_next(&each, WIRE_VARINT, &uuids[count])) count++;
  return count;
}

static void free_defaults(void *state) {
  EventDefaults *defaults = state;
  free(defaults->extra_uuids[0]);
  free(defaults->extra_uuids[1]);
}

const StateSpec EVENT_DEFAULTS = {sizeof(EventDefaults), free_defaults};

void event_defaults_decode(EventDefaults *defaults, Text packet_defaults) {
  defaults->decoded = true;
  Field field;
  if (!wire_find(packet_defaults, TRACK_EVENT_DEFAULTS, &field)) return;
  Fields fields;
  fields_decode(&fields, field.bytes);
  defaults->track_uuid = fields_uint(&fields, EVENT_TRACK_UUID);
  for (size_t kind = 0; kind < COUNT_OF(EXTRA_UUID_FIELDS); kind++) {
    uint64_t uuids[MOST_EXTRA_COUNTERS];
    size_t count = list_uuids(&fields, EXTRA_UUID_FIELDS[kind], uuids);
    if (!count) continue;
    defaults->extra_uuids[kind] = memcpy(NEW_ARRAY(uint64_t, count), uuids, count * sizeof *uuids);
    defaults->extra_counts[kind] = count;
  }
}

// Counts why the event is lost, and gives false.
static bool drop(const Reading *reading, Stat reason) {
  stat_count(reading->importer->store, reason);
  return false;
}

static inline void note(Reading *reading, const void *bytes, size_t length) {
  memcpy(reading->note + reading->note_length, bytes, length);
  reading->note_length += length;
}

static void free_names(void *state) { vec_free(&((SpelledNames *)state)->interned); }

const StateSpec SPELLED_NAMES = {sizeof(SpelledNames), free_names};

static void read_name(Reading *reading, Text name) {
  Store *store = reading->importer->store;
  SpelledNames *names = states_get(&reading->importer->states, &SPELLED_NAMES);
  strings_prefetch(&store->strings, name);
  if (names->latest.data) vec_push(&names->interned, store_intern(store, names->latest));
  names->latest = name;
  note(reading, &(uint32_t){(uint32_t)names->interned.count}, sizeof(uint32_t));
}

static bool read_time(Reading *reading, const Packet *packet, int64_t *ts) {
  const Fields *fields = &reading->fields;
  int64_t *running = &reading->state->sequence->running_ts;
  if (fields_has(fields, EVENT_TIMESTAMP_DELTA_US)) {
    if (*running == NO_INT) return drop(reading, STAT_track_event_skipped_without_valid_state);
    *ts = *running =
        add_clamped(*running, microseconds_to_ns(fields_int(fields, EVENT_TIMESTAMP_DELTA_US)));
  } else if (fields_int(fields, EVENT_TIMESTAMP_ABSOLUTE_US)) {
    *ts = microseconds_to_ns(fields_int(fields, EVENT_TIMESTAMP_ABSOLUTE_US));
  } else {
    *ts = packet->ts;
    return packet->has_ts || drop(reading, STAT_track_event_missing_timestamp);
  }
  if (*ts < 0 || *ts == INT64_MAX) return drop(reading, STAT_track_event_invalid_timestamp);
  importer_trace_time(reading->importer, TRACE_CLOCK_MONOTONIC, *ts, ts);
  return true;
}

static bool read_thread_counts(Reading *reading) {
  const Fields *fields = &reading->fields;
  Sequence *sequence = reading->state->sequence;
  bool time_delta = fields_has(fields, EVENT_THREAD_TIME_DELTA_US);
  bool count_delta = fields_has(fields, EVENT_INSTRUCTIONS_DELTA);
  if ((time_delta || count_delta) && sequence->running_ts == NO_INT) {
    return drop(reading, STAT_track_event_skipped_without_valid_state);
  }
  RunningTotals *totals = running_totals(sequence);
  if (fields->present & THREAD_TIME_FIELDS) {
    int64_t time = microseconds_to_ns(fields_int(
        fields, time_delta ? EVENT_THREAD_TIME_DELTA_US : EVENT_THREAD_TIME_ABSOLUTE_US));
    if (time_delta) time = totals->thread_time = add_clamped(totals->thread_time, time);
    note(reading, &time, sizeof time);
  }
  if (fields->present & INSTRUCTION_FIELDS) {
    int64_t count =
        fields_int(fields, count_delta ? EVENT_INSTRUCTIONS_DELTA : EVENT_INSTRUCTIONS_ABSOLUTE);
    if (count_delta) count = totals->instructions = add_clamped(totals->instructions, count);
    note(reading, &count, sizeof count);
  }
  return true;
}

// False if the uuid is not that of a counter.
static inline bool note_sample(Reading *reading, uint64_t uuid, double value) {
  Descriptor *counter = reading->defaults->last_counter;
  if (!counter || counter->uuid != uuid) {
    counter = reading->defaults->last_counter = descriptors_find(reading->importer->trackers, uuid);
  }
  if (!counter || counter->kind != DESCRIBES_COUNTER) return false;
  if (counter->multiplier > 0) value *= (double)counter->multiplier;
  if (counter->is_incremental) {
    Map *totals = &running_totals(reading->state->sequence)->counters;
    uint64_t *bits = map_find(totals, uuid);
    if (!bits) bits = map_slot(totals, uuid, 0);
    value += field_double(&(Field){.value = *bits});
    memcpy(bits, &value, sizeof value);
  }
  note(reading, &(NotedSample){counter->index, value}, sizeof(NotedSample));
  reading->sample_count++;
  return true;
}

// A value with no track to go on is lost by itself, and the event is kept.
static inline void read_extra_counters(Reading *reading, bool doubles) {
  const Fields *fields = &reading->fields;
  const EventDefaults *defaults = reading->defaults;
  const uint64_t *uuids = defaults->extra_uuids[doubles];
  size_t count = defaults->extra_counts[doubles];
  uint64_t own[MOST_EXTRA_COUNTERS];
  if (fields_has(fields, EXTRA_UUID_FIELDS[doubles])) {
    uuids = own;
    count = list_uuids(fields, EXTRA_UUID_FIELDS[doubles], own);
  }
  Repeated values = fields_each(fields, doubles ? EVENT_EXTRA_DOUBLE_VALUES : EVENT_EXTRA_VALUES);
  Field raw = {0};
  for (size_t i = 0; repeated_next(&values, doubles ? WIRE_FIXED64 : WIRE_VARINT, &raw.value);
       i++) {
    double value = doubles ? field_double(&raw) : (double)(int64_t)raw.value;
    if (i >= count || reading->sample_count == MOST_EXTRA_COUNTERS ||
        !note_sample(reading, uuids[i], value)) {
      drop(reading, STAT_track_event_counter_dropped);
    }
  }
}

static bool read_own_counter(Reading *reading) {
  const Fields *fields = &reading->fields;
  uint64_t uuid = event_track_uuid(fields, reading->defaults);
  bool integer = fields_has(fields, EVENT_COUNTER_VALUE);
  double value = integer ? (double)fields_int(fields, EVENT_COUNTER_VALUE)
                         : fields_double(fields, EVENT_DOUBLE_COUNTER_VALUE);
  bool has_value = integer || fields_has(fields, EVENT_DOUBLE_COUNTER_VALUE);
  return (has_value && note_sample(reading, uuid, value)) ||
         drop(reading, STAT_track_event_counter_dropped);
}

static bool read_fields(Reading *reading, const Packet *packet, int64_t *ts) {
  const Fields *fields = &reading->fields;
  if (!fields_decode(&reading->fields, packet->payload)) {
    importer_note_malformed(reading->importer, packet->payload);
    return false;
  }
  if (!fields->present) return drop(reading, STAT_track_event_parser_errors);
  if (!read_time(reading, packet, ts)) return false;
  if (fields_text(fields, EVENT_NAME).data) read_name(reading, fields_text(fields, EVENT_NAME));
  if (fields->present & (THREAD_TIME_FIELDS | INSTRUCTION_FIELDS) && !read_thread_counts(reading)) {
    return false;
  }
  if (fields_has(fields, EVENT_EXTRA_VALUES)) read_extra_counters(reading, false);
  if (fields_has(fields, EVENT_EXTRA_DOUBLE_VALUES)) read_extra_counters(reading, true);
  return fields_uint(fields, EVENT_TYPE) != TYPE_COUNTER || read_own_counter(reading);
}

// Whether it says nothing, beyond what has been read, but that a slice ends.
static inline bool is_plain_end(const Fields *fields) {
  uint64_t read = FIELD_BIT(EVENT_EXTRA_VALUES) | FIELD_BIT(EVENT_EXTRA_DOUBLE_VALUES);
  return (fields->present & ~read) == FIELD_BIT(EVENT_TYPE) &&
         fields_uint(fields, EVENT_TYPE) == TYPE_END;
}

static void read_event(Importer *importer, const Packet *packet) {
  Reading reading;  // Too large to zero for every event.
  reading.importer = importer;
  reading.state = packet->state;
  reading.defaults = event_defaults(packet->state);
  reading.note_length = reading.sample_count = 0;
  int64_t ts;
  if (!read_fields(&reading, packet, &ts)) return;
  importer_queue(importer, packet, QUEUE_TRACK_EVENTS, ts,
                 is_plain_end(&reading.fields) ? (Text){0} : packet->payload,
                 (Text){reading.note, reading.note_length});
}

const PacketHandler track_event_handler = {
    .fields = {TRACK_EVENT},
    .read = read_event,
    .apply = track_event_apply,
};
