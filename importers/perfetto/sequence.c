#include "importers/perfetto/sequence.h"

#include "importers/wire/wire.h"

enum { ENTRY_IID = 1, ENTRY_STRING = 2, DEFAULTS_CLOCK = 58, DENSE_SLACK = 64 };

typedef struct {
  Interned entry;
  uint64_t iid;
} SparseEntry;

// Writers usually count their iids from 1, so most entries need no map.
typedef struct InternTable {
  uint32_t field;
  size_t count;
  VEC(Interned) dense;
  VEC(SparseEntry) sparse;
  size_t guess;  // Entries tend to be used in the order in which they were defined.
  Map sparse_index;
} InternTable;

static InternTable *table_of(const Generation *generation, uint32_t field) {
  VEC_EACH (table, &generation->tables) {
    if (table->field == field) return table;
  }
  return NULL;
}

static Interned *find_dense(const InternTable *table, uint64_t iid) {
  return iid < table->dense.count && table->dense.items[iid].data ? &table->dense.items[iid] : NULL;
}

static Interned *find_sparse(InternTable *table, uint64_t iid) {
  if (table->guess >= table->sparse.count || table->sparse.items[table->guess].iid != iid) {
    const uint64_t *index = map_find(&table->sparse_index, iid);
    if (!index) return NULL;
    table->guess = (size_t)*index;
  }
  return &table->sparse.items[table->guess++].entry;
}

Interned *interned_find(const Generation *generation, uint32_t field, uint64_t iid) {
  InternTable *table = table_of(generation, field);
  if (!table) return NULL;
  Interned *entry = find_dense(table, iid);
  return entry ? entry : find_sparse(table, iid);
}

static Text string_of(const Interned *entry) {
  Field string;
  bool found = wire_find(interned_bytes(entry), ENTRY_STRING, &string) && string.bytes.data;
  return found ? string.bytes : TEXT("");
}

StringId interned_string(Store *store, const Generation *generation, uint32_t field, uint64_t iid) {
  enum { IIDS_AHEAD = 2 };
  Interned *entry = interned_find(generation, field, iid);
  if (!entry) return NO_STRING;
  if (entry->memo) return entry->memo;
  // Writers number strings as they first use them, so the next to be wanted is known.
  const Interned *coming = interned_find(generation, field, iid + IIDS_AHEAD);
  if (coming) strings_prefetch(&store->strings, string_of(coming));
  return entry->memo = store_intern(store, string_of(entry));
}

static void define(InternTable *table, uint64_t iid, Text bytes) {
  if (find_dense(table, iid) || map_find(&table->sparse_index, iid)) return;
  Interned entry = {bytes.data, (uint32_t)bytes.length, 0};
  if (iid < 2 * ++table->count + DENSE_SLACK) {
    if (iid >= table->dense.count) vec_resize(&table->dense, (size_t)iid + 1);
    table->dense.items[iid] = entry;
  } else {
    map_put(&table->sparse_index, iid, table->sparse.count);
    vec_push(&table->sparse, (SparseEntry){entry, iid});
  }
}

bool sequence_intern(Sequence *sequence, Text interned_data) {
  enum { LAST_KNOWN_FIELD = INTERNED_ANNOTATION_STRINGS };
  Generation *generation = sequence->current->generation;
  Wire wire = wire_of(interned_data);
  bool sound = true;
  for (Field field, iid; wire_next(&wire, &field);) {
    if (field.number > LAST_KNOWN_FIELD) continue;
    if (field.bytes.length > UINT32_MAX || !wire_find(field.bytes, ENTRY_IID, &iid)) {
      sound = false;
      continue;
    }
    InternTable *table = table_of(generation, field.number);
    if (!table) {
      vec_push(&generation->tables, (InternTable){.field = field.number});
      table = &vec_last(&generation->tables);
    }
    define(table, iid.value, field.bytes);
  }
  return sound && wire_done(wire);
}

static SequenceState *add_state(Sequences *sequences, Sequence *sequence, Generation *generation) {
  SequenceState *state = arena_alloc(&sequences->arena, sizeof *state);
  *state = (SequenceState){sequence, generation, .index = (Id)sequences->states.count};
  vec_push(&sequences->states, state);
  return sequence->current = state;
}

static Generation *add_generation(Sequences *sequences, Sequence *sequence) {
  Generation *generation = arena_zeroed(&sequences->arena, sizeof *generation);
  vec_push(&sequences->generations, generation);
  add_state(sequences, sequence, generation);
  return generation;
}

Sequence *sequences_find(const Sequences *sequences, Id machine, uint32_t id) {
  const uint64_t *index = map_find(&sequences->index_of_id, pair_key(machine, id));
  return index ? sequences->sequences.items[*index] : NULL;
}

Sequence *sequences_add(Sequences *sequences, Id machine, uint32_t id) {
  Sequence *sequence = arena_alloc(&sequences->arena, sizeof *sequence);
  *sequence = (Sequence){.id = id, .machine = machine, .running_ts = NO_INT};
  map_put(&sequences->index_of_id, pair_key(machine, id), sequences->sequences.count);
  vec_push(&sequences->sequences, sequence);
  add_generation(sequences, sequence);
  return sequence;
}

void sequence_lose_packets(Sequence *sequence) {
  sequence->valid = false;
  sequence->breaks++;
  sequence->running_ts = NO_INT;
}

void sequence_clear(Sequences *sequences, Sequence *sequence) {
  const Generation *old = sequence->current->generation;
  Generation *generation = add_generation(sequences, sequence);
  *generation = (Generation){.has_thread = old->has_thread, .pid = old->pid, .tid = old->tid};
  sequence_lose_packets(sequence);
  sequence->valid = true;
}

void sequence_set_defaults(Sequences *sequences, Sequence *sequence, Text defaults) {
  if (text_equal(defaults, sequence->current->defaults)) return;
  SequenceState *state = add_state(sequences, sequence, sequence->current->generation);
  state->defaults = (Text){arena_copy(&sequences->arena, defaults), defaults.length};
  Field clock;
  if (wire_find(defaults, DEFAULTS_CLOCK, &clock)) state->default_clock = (uint32_t)clock.value;
}

static void free_generation(Generation *generation) {
  VEC_EACH (table, &generation->tables) {
    vec_free(&table->dense);
    vec_free(&table->sparse);
    map_free(&table->sparse_index);
  }
  vec_free(&generation->tables);
  states_free(&generation->states);
}

void sequences_free(Sequences *sequences) {
  VEC_EACH (state, &sequences->states) states_free(&(*state)->states);
  VEC_EACH (generation, &sequences->generations) free_generation(*generation);
  VEC_EACH (sequence, &sequences->sequences) states_free(&(*sequence)->states);
  vec_free(&sequences->states);
  vec_free(&sequences->generations);
  vec_free(&sequences->sequences);
  map_free(&sequences->index_of_id);
  arena_free(&sequences->arena);
}
