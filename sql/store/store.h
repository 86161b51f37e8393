// Everything imported from one trace. An importer fills it and freezes it; from then on any thread
// reads it without locks.
//
// schema.def generates, for each table and column:
//   Id slice_rows(store)       Id slice_add(store)        a new row of NULLs
//   slice_ts(store, row)       slice_set_ts(store, row, value)
//   TABLE_slice                COLUMN_slice_ts            indexes, for generic code
// NULL reads as NO_INT, NO_ID, NaN or NO_STRING.
#pragma once

#include "sql/base/error.h"
#include "sql/base/progress.h"
#include "sql/store/args.h"
#include "sql/store/narrowing.h"
#include "sql/store/stats.h"
#include "sql/store/table.h"

typedef enum {
#define TABLE(name, description) TABLE_##name,
#define COLUMN(...)
#define END_TABLE(name)
#include "sql/store/schema.def"
  TABLE_COUNT
} TableId;

#define TABLE(name, description) enum {
#define COLUMN(table, name, ...) COLUMN_##table##_##name,
#define END_TABLE(name) \
  }                     \
  ;
#include "sql/store/schema.def"

typedef struct Store Store;

// How the importer fills `ftrace_event` and `event_args` when they are first needed.
typedef struct {
  void *context;
  bool (*fill)(void *context, Store *store, Progress *progress, Error *error);
  void (*free)(void *context);
} EventSource;

struct Store {
  Table tables[TABLE_COUNT];
  StringPool strings;
  ArgSets args;
  ArgSets event_args;  // Of ftrace_event. Their ids follow those of `args`.
  Stats stats;
  int64_t start_ts, end_ts;           // The trace's bounds.
  Narrowing *narrowing;               // NULL if it holds the whole trace.
  Numbering numberings[TABLE_COUNT];  // The ids that the rows have in a whole load.
  struct Sieve *sieve;
  EventSource event_source;
  pthread_mutex_t events_lock;
  bool events_filled;
  struct Derived *derived;
  pthread_mutex_t derived_lock;
};

Store *store_new(void);
void store_freeze(Store *store);
void store_free(Store *store);

// Fills `ftrace_event`, unless that is done. After a failure it is empty and may be tried again.
bool store_require_events(Store *store, Progress *progress, Error *error);

// Something computed from a frozen store and kept with it: an index, a summary, an analysis.
typedef struct {
  void *(*build)(Store *store);
  void (*free)(void *result);
} Derivation;

// The result of `derivation`, built by the first thread to ask while others that ask wait.
const void *store_derive(Store *store, const Derivation *derivation);

// Frees every such result. No other thread may be using the store.
void store_forget_derived(Store *store);

// Whether the store has all that touches these times and processes. NULL means every process.
bool store_holds(const Store *store, int64_t from, int64_t to, const bool *processes);
// Whether something that a thread did at `ts` belongs in the store.
bool store_holds_event(const Store *store, int64_t ts, Id utid);

// How many rows the table has in a whole load.
static inline Id store_whole_rows(const Store *store, TableId table) {
  return numbering_id(&store->numberings[table], store->tables[table].rows);
}

// The id that users know a slice by, which is its row in a whole load. NO_ID gives NO_ID.
static inline Id slice_public_id(const Store *store, Id slice) {
  return slice == NO_ID ? NO_ID : numbering_id(&store->numberings[TABLE_slice], slice);
}

// NO_ID if the store has no such slice.
static inline Id slice_from_public_id(const Store *store, int64_t id) {
  if (id < 0 || id >= store_whole_rows(store, TABLE_slice)) return NO_ID;
  return numbering_place(&store->numberings[TABLE_slice], (Id)id);
}

enum { LONGEST_STRING = 4 << 20 };

// The start of a text that is longer than that, up to a whole character. It counts the cut.
Text store_shorten(Store *store, Text text);

static inline StringId store_intern(Store *store, Text text) {
  return strings_intern(&store->strings,
                        text.length > LONGEST_STRING ? store_shorten(store, text) : text);
}

static inline StringId store_intern_string(Store *store, const char *string) {
  return store_intern(store, text_of(string));
}

// NO_STRING if no row can hold this string.
static inline StringId store_find_string(Store *store, const char *string) {
  return strings_find(&store->strings, text_of(string));
}

// NULL for NO_STRING.
static inline const char *store_string(const Store *store, StringId id) {
  return strings_get(&store->strings, id);
}

static inline const char *store_string_or(const Store *store, StringId id, const char *fallback) {
  return id ? store_string(store, id) : fallback;
}

static inline Text store_text(const Store *store, StringId id) {
  return strings_text(&store->strings, id);
}

ArgCursor store_args(const Store *store, Id arg_set_id);
bool store_find_arg(const Store *store, Id arg_set_id, StringId key, Arg *found);

// The first row of `metadata` with this name, or NO_ID.
Id store_find_metadata(Store *store, Text name);

// When a slice, state or run that starts at `ts` ends. One that never did lasts to the trace's end.
static inline int64_t store_span_end(const Store *store, int64_t ts, int64_t dur) {
  return dur < 0 ? MAX(ts, store->end_ts) : add_clamped(ts, dur);
}

#define ACCESSORS_INT(table, name) ACCESSORS(table, name, int64_t, int)
#define ACCESSORS_ID(table, name) ACCESSORS(table, name, Id, id)
#define ACCESSORS_REAL(table, name) ACCESSORS(table, name, double, real)
#define ACCESSORS_STRING(table, name) ACCESSORS(table, name, StringId, string)
#define ACCESSORS(table, name, Type, codec)                                       \
  static inline Type table##_##name(const Store *store, Id row) {                 \
    return codec##_from_cell(                                                     \
        table_cell(&store->tables[TABLE_##table], COLUMN_##table##_##name, row)); \
  }                                                                               \
  static inline void table##_set_##name(Store *store, Id row, Type value) {       \
    table_set_cell(&store->tables[TABLE_##table], COLUMN_##table##_##name, row,   \
                   codec##_to_cell(value));                                       \
  }

#define TABLE(name, description)                                                                \
  static inline Id name##_rows(const Store *store) { return store->tables[TABLE_##name].rows; } \
  static inline Id name##_add(Store *store) { return table_add_row(&store->tables[TABLE_##name]); }
#define COLUMN(table, name, type, description) ACCESSORS_##type(table, name)
#define END_TABLE(name)
#include "sql/store/schema.def"
