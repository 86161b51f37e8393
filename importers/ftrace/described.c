#include "importers/ftrace/described.h"

#include <system.pb-c.h>

#include "importers/trackers/counter.h"
#include "importers/trackers/process.h"
#include "importers/trackers/slice.h"
#include "importers/trackers/track.h"

// Of FieldDescriptorProto.
enum { TYPE_UINT64 = 4, TYPE_STRING = 9, TYPE_UINT32 = 13, TYPE_SINT32 = 17, TYPE_SINT64 = 18 };

typedef struct {
  Arena arena;
  VEC(DescribedEvent) events;
  Map index_of_number;
  Map custom_scopes;  // Numbers the values of `scope_` fields.
} Descriptors;

static void free_descriptors(void *state) {
  Descriptors *descriptors = state;
  arena_free(&descriptors->arena);
  vec_free(&descriptors->events);
  map_free(&descriptors->index_of_number);
  map_free(&descriptors->custom_scopes);
}

static Descriptors *descriptors_of(Importer *importer) {
  static const StateSpec spec = {sizeof(Descriptors), free_descriptors};
  return states_get(&importer->states, &spec);
}

static Text keep(Descriptors *descriptors, ProtobufCBinaryData name) {
  return (Text){arena_copy(&descriptors->arena, text_of_binary(name)), name.len};
}

static void note_role(DescribedEvent *event, uint32_t number, bool is_text) {
  Text name = event->fields[number].name;
  if (is_text) {
    if (text_equal(name, TEXT("slice_name"))) event->slice_name = number;
    if (text_equal(name, TEXT("track_name"))) event->track_name = number;
  } else {
    if (text_equal(name, TEXT("track_event_type"))) event->phase = number;
    if (text_equal(name, TEXT("counter_value"))) event->value = number;
    if (text_starts_with(name, TEXT("scope_"))) event->scope = number;
  }
}

static bool add_descriptor(Descriptors *descriptors, uint64_t key,
                           const System__GenericDescriptor__Message *message) {
  if (!message) return false;
  if (map_find(&descriptors->index_of_number, key)) return true;
  for (size_t i = 0; i < message->n_field; i++) {
    if (message->field[i]->number >= MAX_DESCRIBED_FIELDS) return false;
  }
  DescribedEvent event = {.name = keep(descriptors, message->name)};
  for (size_t i = 0; i < message->n_field; i++) {
    uint32_t number = message->field[i]->number, type = message->field[i]->type;
    FieldKind kind = type == TYPE_UINT32 || type == TYPE_UINT64   ? FIELD_UNSIGNED
                     : type == TYPE_SINT32 || type == TYPE_SINT64 ? FIELD_ZIGZAG
                                                                  : FIELD_SIGNED;
    event.fields[number] = (FieldType){keep(descriptors, message->field[i]->name), kind};
    note_role(&event, number, type == TYPE_STRING);
  }
  map_put(&descriptors->index_of_number, key, descriptors->events.count);
  vec_push(&descriptors->events, event);
  return true;
}

void described_read_bundle(Importer *importer, Text bundle) {
  enum { GENERIC_DESCRIPTORS = 11 };
  Field field;
  for (Wire wire = wire_of(bundle); wire_next(&wire, &field);) {
    if (field.number != GENERIC_DESCRIPTORS) continue;
    const System__GenericDescriptor *descriptor =
        unpack_message(&importer->scratch, &system__generic_descriptor__descriptor, field.bytes);
    if (!descriptor || !add_descriptor(descriptors_of(importer),
                                       pair_key(importer->trackers->machine, descriptor->field_id),
                                       descriptor->event_descriptor)) {
      stat_count(importer->store, STAT_ftrace_generic_descriptor_errors);
    }
  }
}

const DescribedEvent *described_find(Importer *importer, Id machine, uint32_t number) {
  const Descriptors *descriptors = descriptors_of(importer);
  const uint64_t *index = map_find(&descriptors->index_of_number, pair_key(machine, number));
  return index ? &descriptors->events.items[*index] : NULL;
}

static bool find_integer(const DescribedEvent *event, Text payload, uint32_t number,
                         int64_t *value) {
  Field field;
  if (!wire_find(payload, number, &field)) return false;
  *value = field_integer(event->fields[number].kind, field.value);
  return true;
}

// Gives the spec another owner than the emitting thread.
static void set_scope(Importer *importer, Text field_name, int64_t scope, TrackSpec *spec) {
  if (text_equal(field_name, TEXT("scope_tgid"))) {
    spec->scope = TRACK_PROCESS;
    spec->owner = processes_lookup(importer->trackers, scope);
  } else if (text_equal(field_name, TEXT("scope_cpu"))) {
    spec->scope = TRACK_CPU;
    spec->owner = (Id)scope;
  } else {
    Map *scopes = &descriptors_of(importer)->custom_scopes;
    spec->scope = TRACK_GLOBAL;
    spec->key |= *map_slot(scopes, (uint64_t)scope, scopes->count) << 32;
  }
}

// NO_ID if the event lacks a field that its descriptor promised.
static Id track_of(Importer *importer, const DescribedEvent *event, Text payload, Id utid,
                   bool is_counter) {
  static const char *const types[][2] = {
      [TRACK_GLOBAL] = {"kernel_trackevent_custom_slice", "kernel_trackevent_custom_counter"},
      [TRACK_THREAD] = {"kernel_trackevent_thread_slice", "kernel_trackevent_thread_counter"},
      [TRACK_PROCESS] = {"kernel_trackevent_process_slice", "kernel_trackevent_process_counter"},
      [TRACK_CPU] = {"kernel_trackevent_cpu_slice", "kernel_trackevent_cpu_counter"}};
  StringId name = store_intern(importer->store, event->name);
  TrackSpec spec = {NULL, name, TRACK_THREAD, utid, .key = name, .is_counter = is_counter};
  Field track_name;
  int64_t scope;
  if (event->track_name) {
    if (!wire_find(payload, event->track_name, &track_name)) return NO_ID;
    spec.name = store_intern(importer->store, track_name.bytes);
  }
  if (event->scope) {
    if (!find_integer(event, payload, event->scope, &scope)) return NO_ID;
    set_scope(importer, event->fields[event->scope].name, scope, &spec);
  }
  spec.type = types[spec.scope][is_counter];
  return tracks_lookup(importer->trackers, &spec);
}

static bool apply_slice(Importer *importer, const DescribedEvent *event, Text payload,
                        SliceEvent slice) {
  int64_t phase;
  Field name;
  if (!find_integer(event, payload, event->phase, &phase)) return false;
  if (phase == 'E') {
    slices_end(importer->trackers, &slice);
    return true;
  }
  if ((phase != 'B' && phase != 'I') || !wire_find(payload, event->slice_name, &name)) return false;
  slice.name = store_intern(importer->store, name.bytes);
  if (phase == 'B') {
    slices_begin(importer->trackers, &slice);
  } else {
    slices_complete(importer->trackers, &slice, 0);
  }
  return true;
}

void described_apply(Importer *importer, int64_t ts, Id utid, uint32_t number, Text payload) {
  const DescribedEvent *event = described_find(importer, importer->trackers->machine, number);
  if (!event) {
    stat_count(importer->store, STAT_ftrace_generic_descriptor_errors);
    return;
  }
  bool is_slice = event->phase && event->slice_name;
  if (!is_slice && !event->value) return;
  Id track = track_of(importer, event, payload, utid, !is_slice);
  int64_t value;
  bool sound = track != NO_ID &&
               (is_slice ? apply_slice(importer, event, payload, (SliceEvent){ts, .track = track})
                         : find_integer(event, payload, event->value, &value));
  if (!sound) {
    stat_count(importer->store, STAT_kernel_trackevent_format_error);
  } else if (!is_slice) {
    counters_push(importer->trackers, ts, track, (double)value);
  }
}
