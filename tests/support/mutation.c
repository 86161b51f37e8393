#include "tests/support/mutation.h"

#include "importers/builder/writer.h"
#include "importers/import.h"
#include "importers/wire/wire.h"

enum { DEEPEST_MESSAGE = 8 };

typedef struct {
  Random *random;
  int64_t odds;  // One field in this many is changed.
  Writer out;
} Mutator;

static bool is_message(Text bytes) {
  Wire wire = wire_of(bytes);
  for (Field field; wire_next(&wire, &field);) {
    if (!field.number) return false;
  }
  return bytes.length && wire_done(wire);
}

static uint64_t odd_number(Random *random, uint64_t old) {
  static const uint64_t EDGES[] = {0,
                                   1,
                                   2,
                                   1023,
                                   1024,
                                   65536,
                                   INT32_MAX,
                                   1u << 31,
                                   UINT32_MAX,
                                   UINT64_C(1) << 32,
                                   UINT64_MAX,
                                   INT64_MAX,
                                   INT64_MAX - 1,
                                   UINT64_C(1) << 63,
                                   UINT64_C(1) << 62};
  switch (random_between(random, 0, 3)) {
    case 0: return EDGES[random_next(random) % COUNT_OF(EDGES)];
    case 1: return old + (uint64_t)random_between(random, -3, 3);
    case 2: return (uint64_t)random_between(random, 0, 127);
    default: return random_next(random) >> random_between(random, 0, 63);
  }
}

static void copy_message(Mutator *mutator, Text message, int depth);

static void copy_field(Mutator *mutator, const Field *field, int depth) {
  Writer *out = &mutator->out;
  if (field->type == WIRE_VARINT) {
    writer_uint(out, field->number, field->value);
  } else if (field->type == WIRE_FIXED64) {
    writer_fixed64(out, field->number, field->value);
  } else if (field->type == WIRE_FIXED32) {
    writer_varint(out, (uint64_t)field->number << 3 | WIRE_FIXED32);
    buffer_append(&out->bytes, &(uint32_t){htole32((uint32_t)field->value)}, sizeof(uint32_t));
  } else if (depth < DEEPEST_MESSAGE && is_message(field->bytes)) {
    writer_begin(out, field->number);
    copy_message(mutator, field->bytes, depth + 1);
    writer_end(out);
  } else {
    writer_bytes(out, field->number, field->bytes);
  }
}

static void change_field(Mutator *mutator, Field field, int depth) {
  Random *random = mutator->random;
  switch (random_between(random, 0, 9)) {
    case 0: return;
    case 1: copy_field(mutator, &field, depth); break;
    case 2: field.number = (uint32_t)random_between(random, 1, 80); break;
    case 3: field.type = field.type == WIRE_BYTES ? WIRE_VARINT : WIRE_BYTES; break;
    default:
      field.value = odd_number(random, field.value);
      field.bytes.length = (size_t)random_between(random, 0, (int64_t)field.bytes.length);
  }
  copy_field(mutator, &field, depth);
}

static void copy_message(Mutator *mutator, Text message, int depth) {
  Field field;
  for (Wire wire = wire_of(message); wire_next(&wire, &field);) {
    if (random_between(mutator->random, 0, mutator->odds)) {
      copy_field(mutator, &field, depth);
    } else {
      change_field(mutator, field, depth);
    }
  }
}

void mutate_fields(Random *random, Text trace, int changes, Buffer *out) {
  enum { BYTES_PER_FIELD = 5 };
  Mutator mutator = {random, .odds = (int64_t)trace.length / BYTES_PER_FIELD / changes};
  copy_message(&mutator, trace, 0);
  buffer_add(out, writer_text(&mutator.out));
  writer_free(&mutator.out);
}

void mutate_bytes(Random *random, Buffer *trace, int changes) {
  for (int i = 0; i < changes && trace->length; i++) {
    trace->data[random_next(random) % trace->length] = (char)random_next(random);
  }
  if (random_chance(random, 20)) {
    buffer_truncate(trace, (size_t)random_between(random, 0, (int64_t)trace->length));
  }
}

// The table that a column of this name refers to, or TABLE_COUNT.
static TableId referent(TableId table, const char *column) {
  static const struct {
    const char *column;
    TableId table;
  } REFERENCES[] = {{"utid", TABLE_thread},
                    {"waker_utid", TABLE_thread},
                    {"upid", TABLE_process},
                    {"parent_upid", TABLE_process},
                    {"track_id", TABLE_track},
                    {"slice_id", TABLE_slice},
                    {"slice_out", TABLE_slice},
                    {"slice_in", TABLE_slice},
                    {"waker_id", TABLE_thread_state},
                    {"callsite_id", TABLE_stack_profile_callsite},
                    {"frame_id", TABLE_stack_profile_frame},
                    {"mapping", TABLE_stack_profile_mapping}};
  for (size_t i = 0; i < COUNT_OF(REFERENCES); i++) {
    if (strcmp(column, REFERENCES[i].column) == 0) return REFERENCES[i].table;
  }
  return strcmp(column, "parent_id") == 0 ? table : TABLE_COUNT;
}

static bool are_args_sound(const Store *store, Id arg_set_id) {
  Arg arg;
  for (ArgCursor cursor = store_args(store, arg_set_id); arg_next(&cursor, &arg);) {
    if (!arg.key || arg.key >= store->strings.count) return false;
    if (arg.type == ARG_STRING && arg.string >= store->strings.count) return false;
  }
  return true;
}

// These are not sorted by the times that they hold, which another clock may put before zero.
static bool converts_own_times(TableId id) {
  return id == TABLE_clock_snapshot || id == TABLE_heap_profile ||
         id == TABLE_heap_profile_allocation;
}

// JSON keeps its negative times.
static bool is_json(const Store *store) {
  for (Id row = 0; row < metadata_rows(store); row++) {
    if (text_equal(store_text(store, metadata_name(store, row)), TEXT("trace_type"))) {
      return text_equal(store_text(store, metadata_str_value(store, row)), TEXT("json"));
    }
  }
  return false;
}

static const char *column_fault(const Store *store, TableId id, size_t column) {
  const Table *table = &store->tables[id];
  const ColumnSpec *spec = &table->spec->columns[column];
  TableId target = referent(id, spec->name);
  bool holds_args = strcmp(spec->name, "arg_set_id") == 0, is_dur = strcmp(spec->name, "dur") == 0;
  bool is_ts = strcmp(spec->name, "ts") == 0;
  for (Id row = 0; row < table->rows; row++) {
    Value value = table_value(table, column, row);
    if ((is_ts || is_dur) && value.type != VALUE_INT) return "a time is NULL";
    if (value.type != VALUE_INT) continue;
    if (target != TABLE_COUNT && value.integer >= store->tables[target].rows) {
      return "a row refers to one that does not exist";
    }
    if (is_ts && value.integer < 0 && !converts_own_times(id) && !is_json(store))
      return "a time is negative";
    if (is_dur && value.integer < -1) return "a duration is below -1";
    if (holds_args && !are_args_sound(store, (Id)value.integer)) return "arguments are corrupt";
  }
  return NULL;
}

static const char *slice_fault(const Store *store, Id slice) {
  Id parent = slice_parent_id(store, slice);
  if (slice_track_id(store, slice) == NO_ID) return "a slice has no track";
  if (slice && slice_ts(store, slice) < slice_ts(store, slice - 1))
    return "slices are out of order";
  if (slice_dur(store, slice) > INT64_MAX - MAX(slice_ts(store, slice), 0))
    return "a slice's end overflows";
  if (parent == NO_ID) return slice_depth(store, slice) ? "a root slice has a depth" : NULL;
  bool nested = parent < slice && slice_depth(store, slice) == slice_depth(store, parent) + 1 &&
                slice_track_id(store, slice) == slice_track_id(store, parent);
  return nested ? NULL : "a slice is not under its parent";
}

bool is_store_sound(const Store *store, Error *error) {
  for (TableId id = 0; id < TABLE_COUNT; id++) {
    const TableSpec *spec = store->tables[id].spec;
    for (size_t column = 0; column < spec->column_count; column++) {
      const char *fault = column_fault(store, id, column);
      if (fault) return FAIL(error, "%s.%s: %s", spec->name, spec->columns[column].name, fault);
    }
  }
  for (Id slice = 0; slice < slice_rows(store); slice++) {
    const char *fault = slice_fault(store, slice);
    if (fault) return FAIL(error, "%s", fault);
  }
  return store->start_ts <= store->end_ts || FAIL(error, "the trace ends before it starts");
}

bool imports_soundly(Text trace, Error *fault) {
  Store *store = store_new();
  Error refusal = {""};
  bool loaded =
      import_bytes(store, trace, NULL, &refusal) && store_require_events(store, NULL, &refusal);
  bool sound = loaded ? is_store_sound(store, fault)
                      : refusal.message[0] || FAIL(fault, "it was refused with no message");
  store_free(store);
  return sound;
}
