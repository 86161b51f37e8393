#include "importers/ftrace/event_table.h"

#include "importers/ftrace/bundles.h"
#include "importers/ftrace/described.h"
#include "importers/ftrace/event_rows.h"
#include "importers/perfetto/merge.h"

enum { EVENTS_BETWEEN_CHECKS = 1 << 14 };

typedef struct {
  StringId key;  // NO_STRING for a gap.
  FieldKind kind;
} ArgSpec;

typedef struct {
  StringId name;
  VEC(ArgSpec) args;  // By field number.
} EventSpec;

// Who was last switched in, which a compact event leaves out.
typedef struct {
  Id utid;
  StringId comm;
  int64_t pid, prio;
} Occupant;

typedef struct {
  Store *store;
  Reader *reader;
  TidReplay tids;
  VEC(Occupant) occupants;
  VEC(EventSpec) specs;
  Map spec_of_number;
  ArgVec args;  // Of the present event.
} Builder;

static EventSpec catalog_spec(Store *store, uint32_t number) {
  EventSpec spec = {.name = store_intern_string(store, catalog_name(number))};
  vec_push(&spec.args, (ArgSpec){0});
  for (Text rest = catalog_fields(number); rest.length;) {
    FieldType field = catalog_next_field(&rest);
    vec_push(&spec.args, (ArgSpec){store_intern(store, field.name), field.kind});
  }
  return spec;
}

static EventSpec described_spec(Store *store, const DescribedEvent *event) {
  EventSpec spec = {0};
  if (!event) return spec;
  spec.name = store_intern(store, event->name);
  for (size_t i = 0; i < MAX_DESCRIBED_FIELDS; i++) {
    vec_push(&spec.args,
             (ArgSpec){store_intern(store, event->fields[i].name), event->fields[i].kind});
  }
  return spec;
}

// Its name is NO_STRING if nothing says what the event is.
static const EventSpec *spec_of(Builder *builder, Id machine, uint32_t number) {
  uint64_t key = pair_key(machine, number);
  const uint64_t *index = map_find(&builder->spec_of_number, key);
  if (index) return &builder->specs.items[*index];
  map_put(&builder->spec_of_number, key, builder->specs.count);
  Importer *importer = &builder->reader->importer;
  vec_push(&builder->specs,
           number < EVENT_FIRST_UNKNOWN
               ? catalog_spec(builder->store, number)
               : described_spec(builder->store, described_find(importer, machine, number)));
  return &vec_last(&builder->specs);
}

static Id utid_of(const Builder *builder, const Source *source, uint64_t tid) {
  return map_get_id(&builder->tids.utids, task_key(source->queue->machine, (uint32_t)tid));
}

static Occupant *occupant_of(Builder *builder, const Source *source) {
  Id cpu = unique_cpu(source->queue->machine, source->queue->cpu);
  while (builder->occupants.count <= cpu) vec_push(&builder->occupants, (Occupant){.utid = NO_ID});
  return &builder->occupants.items[cpu];
}

// Takes the arguments gathered. NO_ID if the store was loaded for another part of the trace.
static Id add_row(Builder *builder, const Source *source, StringId name, Id utid) {
  Store *store = builder->store;
  if (!store_holds_event(store, source->ts, utid)) return NO_ID;
  Id args = arg_sets_share(&store->event_args, builder->args.items, builder->args.count);
  EventRow row = {source->ts, name, args, source->queue->machine, .cpu = source->queue->cpu};
  return event_row_add(store, &row, utid);
}

static void add_text(Builder *builder, StringId key, StringId text) {
  if (text) vec_push(&builder->args, arg_of_string(key, text));
}

static void add_integer(Builder *builder, StringId key, int64_t integer) {
  vec_push(&builder->args, arg_of(key, ARG_INT, integer));
}

static StringId comm_of(Builder *builder, const FtraceCursor *cursor, size_t column) {
  Comm *comm = ftrace_cursor_comm(cursor, column);
  if (comm && !comm->token) comm->token = store_intern(builder->store, comm->text);
  return comm ? comm->token : NO_STRING;
}

enum { PREV_COMM = 1, PREV_PID, PREV_PRIO, PREV_STATE, NEXT_COMM, NEXT_PID, NEXT_PRIO };

static void add_compact_switch(Builder *builder, const Source *source) {
  const uint64_t *values = source->ftrace.values;
  Occupant *occupant = occupant_of(builder, source), prev = *occupant;
  StringId comm = comm_of(builder, &source->ftrace, SWITCH_COMM);
  if (!comm) return;
  *occupant = (Occupant){utid_of(builder, source, values[SWITCH_PID]), comm,
                         (int32_t)values[SWITCH_PID], (int32_t)values[SWITCH_PRIO]};
  if (prev.utid == NO_ID) return;
  const EventSpec *spec = spec_of(builder, 0, EVENT_sched_switch);
  const ArgSpec *args = spec->args.items;
  add_text(builder, args[PREV_COMM].key, prev.comm);
  add_integer(builder, args[PREV_PID].key, prev.pid);
  add_integer(builder, args[PREV_PRIO].key, prev.prio);
  add_integer(builder, args[PREV_STATE].key, (int64_t)values[SWITCH_STATE]);
  add_text(builder, args[NEXT_COMM].key, comm);
  add_integer(builder, args[NEXT_PID].key, occupant->pid);
  add_integer(builder, args[NEXT_PRIO].key, occupant->prio);
  add_row(builder, source, spec->name, prev.utid);
}

static void add_compact_waking(Builder *builder, const Source *source) {
  enum { COMM = 1, PID, PRIO, TARGET_CPU = 5 };
  const uint64_t *values = source->ftrace.values;
  Id waker = occupant_of(builder, source)->utid;
  if (waker == NO_ID) return;
  const EventSpec *spec = spec_of(builder, 0, EVENT_sched_waking);
  const ArgSpec *args = spec->args.items;
  add_text(builder, args[COMM].key, comm_of(builder, &source->ftrace, WAKING_COMM));
  add_integer(builder, args[PID].key, (int32_t)values[WAKING_PID]);
  add_integer(builder, args[PRIO].key, (int32_t)values[WAKING_PRIO]);
  add_integer(builder, args[TARGET_CPU].key, (int32_t)values[WAKING_CPU]);
  Id row = add_row(builder, source, spec->name, waker);
  if (row != NO_ID)
    ftrace_event_set_common_flags(builder->store, row, (uint16_t)values[WAKING_FLAGS]);
}

static void add_field(Builder *builder, const Source *source, ArgSpec spec, const Field *field) {
  StringId text = store_intern(builder->store, field->bytes);
  if (!text && spec.kind == FIELD_SYMBOL) {
    const SequenceState *state = builder->reader->sequences.states.items[source->entry.state];
    text = kernel_symbol(builder->store, state, field->value);
  }
  ArgType type = spec.kind == FIELD_UNSIGNED || spec.kind == FIELD_SYMBOL ? ARG_UINT : ARG_INT;
  vec_push(&builder->args, text ? arg_of_string(spec.key, text)
                                : arg_of(spec.key, type, field_integer(spec.kind, field->value)));
}

// The older kind of generic event spells out its name and those of its fields. Gives the former.
static StringId add_spelled_out(Builder *builder, const Source *source, Text payload) {
  enum { NAME = 1, FIELD = 2 };
  StringId name = NO_STRING;
  Field field, part;
  for (Wire wire = wire_of(payload); wire_next(&wire, &field);) {
    if (field.number == NAME) name = store_intern(builder->store, field.bytes);
    if (field.number != FIELD || !wire_find(field.bytes, NAME, &part)) continue;
    ArgSpec spec = {store_intern(builder->store, part.bytes), FIELD_SIGNED};
    for (Wire parts = wire_of(field.bytes); spec.key && wire_next(&parts, &part);) {
      if (part.number != NAME) add_field(builder, source, spec, &part);
    }
  }
  return name;
}

// A compact event may follow a full switch.
static void note_full_switch(Builder *builder, const Source *source, const EventSpec *spec) {
  Occupant next = {0};
  VEC_EACH (arg, &builder->args) {
    if (arg->key == spec->args.items[NEXT_PID].key) next.pid = arg->integer;
    if (arg->key == spec->args.items[NEXT_PRIO].key) next.prio = arg->integer;
    if (arg->key == spec->args.items[NEXT_COMM].key && arg->type == ARG_STRING)
      next.comm = arg->string;
  }
  next.utid = utid_of(builder, source, (uint64_t)next.pid);
  *occupant_of(builder, source) = next;
}

static void add_full_event(Builder *builder, const Source *source, bool early) {
  FullEvent event = ftrace_event_split(source->ftrace.body, source->ftrace.rest.end);
  const EventSpec *spec = spec_of(builder, source->queue->machine, event.number);
  if (!event_is_whole(event.number, event.has_tid) || !spec->name ||
      (early && event.number == EVENT_sched_switch))
    return;
  StringId name = spec->name;
  if (event.number == EVENT_generic) name = add_spelled_out(builder, source, event.payload);
  Field field;
  for (Wire wire = wire_of(event.payload); wire_next(&wire, &field);) {
    if (field.number >= spec->args.count || !spec->args.items[field.number].key) continue;
    add_field(builder, source, spec->args.items[field.number], &field);
  }
  if (event.number == EVENT_sched_switch) note_full_switch(builder, source, spec);
  add_row(builder, source, name ? name : spec->name, utid_of(builder, source, event.tid));
}

static void add_event(Builder *builder, const Source *source) {
  tid_replay_until(&builder->tids, source->ts);
  Thresholds thresholds =
      ftrace_thresholds(&builder->reader->machines.items[source->queue->machine]);
  if (source->ts < thresholds.discard) return;
  builder->args.count = 0;
  switch (source->queue->kind) {
    case QUEUE_OF_SWITCHES: add_compact_switch(builder, source); break;
    case QUEUE_OF_WAKINGS: add_compact_waking(builder, source); break;
    default: add_full_event(builder, source, source->ts < thresholds.incomplete);
  }
}

static void add_events(Store *store, Reader *reader, const TidHistory *history) {
  Builder builder = {store, reader, .tids.history = history};
  Merge merge;
  merge_init(&merge, reader, true);
  const Source *source;
  for (uint64_t done = 1; (source = merge_next(&merge)); done++) {
    add_event(&builder, source);
    if (done % EVENTS_BETWEEN_CHECKS) continue;
    if (progress_cancelled(reader->importer.progress)) break;
    reader_passed(reader, source->ts, done);
  }
  merge_free(&merge);
  VEC_EACH (spec, &builder.specs) vec_free(&spec->args);
  vec_free(&builder.specs);
  vec_free(&builder.occupants);
  vec_free(&builder.args);
  map_free(&builder.spec_of_number);
  map_free(&builder.tids.utids);
}

static bool fill(void *context, Store *store, Progress *progress, Error *error) {
  const KeptInput *kept = context;
  Store *discarded = store_new();  // Takes the counts and metadata that `store` has already.
  Reader *reader = reader_new(discarded, progress, &bundles_handler);
  bool read = reader_read(reader, &kept->input, error);
  if (read) add_events(store, reader, &kept->history);
  read = read && reader_check(reader, error);
  reader_free(reader);
  store_free(discarded);
  return read || (!progress_cancelled(progress) &&
                  FAIL(error, "cannot read the kernel events: %s", error->message));
}

EventSource event_table_source(Input input, TidHistory history) {
  KeptInput *kept = NEW(KeptInput);
  *kept = (KeptInput){input, history};
  return (EventSource){kept, fill, kept_input_free};
}
