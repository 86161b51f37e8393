#include "sql/store/store.h"

#include "sql/store/sieve.h"

#define TABLE(name, description) static const ColumnSpec name##_columns[] = {
#define COLUMN(table, name, type, description) {#name, COLUMN_##type, description},
#define END_TABLE(name) \
  }                     \
  ;
#include "sql/store/schema.def"

static const TableSpec specs[] = {
#define TABLE(name, description) {#name, description, name##_columns, COUNT_OF(name##_columns)},
#define COLUMN(...)
#define END_TABLE(name)
#include "sql/store/schema.def"
};

typedef struct Derived {
  struct Derived *next;
  const Derivation *derivation;
  void *result;
  pthread_mutex_t building;
} Derived;

Store *store_new(void) {
  Store *store = NEW(Store);
  strings_init(&store->strings);
  for (size_t i = 0; i < TABLE_COUNT; i++)
    table_init(&store->tables[i], &specs[i], &store->strings);
  pthread_mutex_init(&store->stats.lock, NULL);
  pthread_mutex_init(&store->events_lock, NULL);
  pthread_mutex_init(&store->derived_lock, NULL);
  return store;
}

Text store_shorten(Store *store, Text text) {
  enum { MOST_CONTINUATIONS = 3 };
  stat_count(store, STAT_string_too_long);
  text.length = LONGEST_STRING;
  for (int i = 0; i < MOST_CONTINUATIONS && (text.data[text.length] & 0xC0) == 0x80; i++)
    text.length--;
  return text;
}

void store_freeze(Store *store) {
  stats_write_table(store);
  store->event_args.numbering.next_old = (Id)store->args.ends.count;
  store->strings.shared = true;
}

void store_forget_derived(Store *store) {
  for (Derived *derived = store->derived, *next; derived; derived = next) {
    next = derived->next;
    if (derived->result) derived->derivation->free(derived->result);
    pthread_mutex_destroy(&derived->building);
    free(derived);
  }
  store->derived = NULL;
}

static void narrowing_free(Narrowing *narrowing) {
  if (!narrowing) return;
  free(narrowing->processes);
  vec_free(&narrowing->checkpoints);
  map_free(&narrowing->hidden.places);
  vec_free(&narrowing->hidden.times);
  free(narrowing);
}

void store_free(Store *store) {
  if (!store) return;
  store_forget_derived(store);
  sieve_stop(store);
  narrowing_free(store->narrowing);
  for (size_t i = 0; i < TABLE_COUNT; i++) numbering_free(&store->numberings[i]);
  if (store->event_source.free) store->event_source.free(store->event_source.context);
  for (size_t i = 0; i < TABLE_COUNT; i++) table_free(&store->tables[i]);
  for (size_t i = 0; i < STAT_COUNT; i++) map_free(&store->stats.indexed[i]);
  arg_sets_free(&store->args);
  arg_sets_free(&store->event_args);
  strings_free(&store->strings);
  pthread_mutex_destroy(&store->stats.lock);
  pthread_mutex_destroy(&store->events_lock);
  pthread_mutex_destroy(&store->derived_lock);
  free(store);
}

bool store_require_events(Store *store, Progress *progress, Error *error) {
  const EventSource *source = &store->event_source;
  pthread_mutex_lock(&store->events_lock);
  bool filled = store->events_filled || !source->fill ||
                source->fill(source->context, store, progress, error);
  if (!filled) {
    table_free(&store->tables[TABLE_ftrace_event]);
    table_init(&store->tables[TABLE_ftrace_event], &specs[TABLE_ftrace_event], &store->strings);
    arg_sets_free(&store->event_args);
    store->event_args.numbering.next_old = (Id)store->args.ends.count;
  }
  store->events_filled = filled;
  pthread_mutex_unlock(&store->events_lock);
  return filled;
}

static Derived *find_derived(Store *store, const Derivation *derivation) {
  pthread_mutex_lock(&store->derived_lock);
  Derived *derived = store->derived;
  while (derived && derived->derivation != derivation) derived = derived->next;
  if (!derived) {
    derived = NEW(Derived);
    *derived = (Derived){.next = store->derived, .derivation = derivation};
    pthread_mutex_init(&derived->building, NULL);
    store->derived = derived;
  }
  pthread_mutex_unlock(&store->derived_lock);
  return derived;
}

const void *store_derive(Store *store, const Derivation *derivation) {
  Derived *derived = find_derived(store, derivation);
  pthread_mutex_lock(&derived->building);
  if (!derived->result) derived->result = derivation->build(store);
  pthread_mutex_unlock(&derived->building);
  return derived->result;
}

bool store_holds(const Store *store, int64_t from, int64_t to, const bool *processes) {
  const Narrowing *held = store->narrowing;
  if (!held) return true;
  if (MAX(from, store->start_ts) < held->from || MIN(to, store->end_ts) > held->to) return false;
  for (Id upid = 0; held->processes && upid < process_rows(store); upid++) {
    if (!processes || (processes[upid] && !held->processes[upid])) return false;
  }
  return true;
}

bool store_holds_event(const Store *store, int64_t ts, Id utid) {
  const Narrowing *held = store->narrowing;
  if (!held) return true;
  if (ts < held->from || ts > held->to) return false;
  Id upid = utid == NO_ID ? NO_ID : thread_upid(store, utid);
  return !held->processes || (upid != NO_ID && held->processes[upid]);
}

ArgCursor store_args(const Store *store, Id arg_set_id) {
  bool imported = arg_set_id < numbering_id(&store->args.numbering, (Id)store->args.ends.count);
  return arg_sets_read(imported ? &store->args : &store->event_args, arg_set_id);
}

bool store_find_arg(const Store *store, Id arg_set_id, StringId key, Arg *found) {
  for (ArgCursor cursor = store_args(store, arg_set_id); arg_next(&cursor, found);) {
    if (found->key == key) return true;
  }
  return false;
}

Id store_find_metadata(Store *store, Text name) {
  StringId wanted = strings_find(&store->strings, name);
  for (Id row = 0; wanted && row < metadata_rows(store); row++) {
    if (metadata_name(store, row) == wanted) return row;
  }
  return NO_ID;
}
