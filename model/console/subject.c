#include "model/console/subject.h"

#include <strings.h>

#include "sql/dialect/token.h"

typedef enum { OF_NOTHING, OF_SLICE, OF_CALLSITE, OF_THREAD, OF_PROCESS } IdKind;

static bool ends_with(const char *name, const char *suffix) {
  return strlen(name) >= strlen(suffix) &&
         strcasecmp(name + strlen(name) - strlen(suffix), suffix) == 0;
}

// What a plain `id` numbers: the rows of the first table after FROM.
static IdKind kind_of_plain_id(const char *statement) {
  Source *source = sql_source_new("", statement);
  Token token;
  const char *at = source->text, *table = "";
  for (bool after_from = false; !*table && token_read(source, &at, &token);
       after_from = token_is(&token, "from")) {
    if (after_from && token.kind != TOKEN_SYMBOL) table = token_name(&token);
  }
  bool is_slice =
      (ends_with(table, "slice") || ends_with(table, "slices")) && !ends_with(table, "sched_slice");
  IdKind kind = is_slice                           ? OF_SLICE
                : ends_with(table, "callsite")     ? OF_CALLSITE
                : strcasecmp(table, "thread") == 0 ? OF_THREAD
                                                   : OF_NOTHING;
  sql_source_free(source);
  return kind;
}

static IdKind kind_of_column(const Result *result, size_t column) {
  const char *name = result->names.items[column];
  if (ends_with(name, "slice_id") || ends_with(name, "slice_in") || ends_with(name, "slice_out") ||
      ends_with(name, "binder_txn_id") || ends_with(name, "binder_reply_id")) {
    return OF_SLICE;
  }
  if (ends_with(name, "callsite_id")) return OF_CALLSITE;
  if (ends_with(name, "utid")) return OF_THREAD;
  if (ends_with(name, "upid")) return OF_PROCESS;
  return strcasecmp(name, "id") == 0 ? kind_of_plain_id(result->statement) : OF_NOTHING;
}

// False unless the value is a row of that kind.
static bool take_id(RowSubject *subject, const Store *store, IdKind kind, Value value) {
  Id *const ids[] = {NULL, &subject->slice, &subject->callsite, &subject->utid, &subject->upid};
  const Id rows[] = {0, slice_rows(store), stack_profile_callsite_rows(store), thread_rows(store),
                     process_rows(store)};
  if (!ids[kind] || value.type != VALUE_INT || value.integer < 0 || value.integer >= rows[kind])
    return false;
  if (*ids[kind] == NO_ID) *ids[kind] = (Id)value.integer;
  return true;
}

static int64_t integer_named(const Result *result, const Value *values, const char *name) {
  for (size_t i = 0; i < result->names.count; i++) {
    if (strcasecmp(result->names.items[i], name) == 0 && values[i].type == VALUE_INT)
      return values[i].integer;
  }
  return NO_INT;
}

RowSubject row_subject(const Store *store, const Result *result, size_t row, size_t chosen) {
  Value *values = NEW_ARRAY(Value, result->names.count);
  result_row(result, row, values);
  RowSubject subject = {
      NO_ID,
      NO_ID,
      NO_ID,
      NO_ID,
      integer_named(result, values, "ts"),
      integer_named(result, values, "dur"),
      !heap_profile_allocation_rows(store) || strcasestr(result->statement, "_sample")};
  if (!take_id(&subject, store, kind_of_column(result, chosen), values[chosen])) {
    for (size_t i = 0; i < result->names.count; i++)
      take_id(&subject, store, kind_of_column(result, i), values[i]);
  }
  // A slice that only says so by its time, as through a CTE or a table of the user's own.
  int64_t id = integer_named(result, values, "id");
  bool has_subject = subject.slice != NO_ID || subject.callsite != NO_ID ||
                     kind_of_column(result, chosen) > OF_SLICE;
  if (!has_subject && id >= 0 && id < slice_rows(store) && slice_ts(store, (Id)id) == subject.ts &&
      slice_dur(store, (Id)id) == subject.dur) {
    subject.slice = (Id)id;
  }
  free(values);
  return subject;
}
