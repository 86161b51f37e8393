// Scalar functions that read the trace.
#include <inttypes.h>

#include "sql/functions/describe.h"
#include "sql/vtab/values.h"

SCALAR(trace_start) {
  *result = value_int(call->store->start_ts);
  return true;
}

SCALAR(trace_end) {
  *result = value_int(call->store->end_ts);
  return true;
}

SCALAR(trace_dur) {
  *result = value_int(subtract_clamped(call->store->end_ts, call->store->start_ts));
  return true;
}

static bool is_slice(const Store *store, Argument id) {
  return !is_null(id) && (uint64_t)id.value.integer < slice_rows(store);
}

SCALAR(slice_is_ancestor) {
  const Store *store = call->store;
  if (!is_slice(store, arguments[0]) || !is_slice(store, arguments[1])) return true;
  Id ancestor = (Id)arguments[0].value.integer, slice = (Id)arguments[1].value.integer;
  bool possible = slice_track_id(store, ancestor) == slice_track_id(store, slice);
  do slice = slice_parent_id(store, slice);
  while (possible && slice != NO_ID && slice != ancestor);
  *result = value_int(slice == ancestor);
  return true;
}

SCALAR(whole_slice_id) {
  if (is_slice(call->store, arguments[0])) {
    *result = value_int(slice_public_id(call->store, (Id)arguments[0].value.integer));
  }
  return true;
}

SCALAR(extract_metadata) {
  Store *store = call->store;
  Id row = is_null(arguments[0]) ? NO_ID : store_find_metadata(store, arguments[0].value.text);
  if (row == NO_ID) return true;
  StringId text = metadata_str_value(store, row);
  *result =
      text ? value_text(store_text(store, text)) : value_optional(metadata_int_value(store, row));
  return true;
}

SCALAR(to_timecode) {
  if (is_null(arguments[0])) return true;
  int64_t ts = arguments[0].value.integer;
  uint64_t ns = ts < 0 ? 0 - (uint64_t)ts : (uint64_t)ts, seconds = ns / 1000000000;
  buffer_format(scratch, "%s%02" PRIu64 ":%02u:%02u %03u %03u %03u", ts < 0 ? "-" : "",
                seconds / 3600, (unsigned)(seconds / 60 % 60), (unsigned)(seconds % 60),
                (unsigned)(ns / 1000000 % 1000), (unsigned)(ns / 1000 % 1000),
                (unsigned)(ns % 1000));
  *result = value_text(buffer_text(scratch));
  return true;
}

// The key's id, which SQLite keeps for us while the argument is a constant. A key that is absent is
// not kept, since reading kernel events may yet bring it.
static StringId key_id(sqlite3_context *context, Store *store, sqlite3_value *key) {
  StringId id = (StringId)(uintptr_t)sqlite3_get_auxdata(context, 1);
  if (id) return id;
  id = strings_find(&store->strings, value_from_sqlite(key).text);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): it is only ever turned back into the id.
  if (id) sqlite3_set_auxdata(context, 1, (void *)(uintptr_t)id, NULL);
  return id;
}

static void extract_arg(sqlite3_context *context, int count, sqlite3_value **arguments) {
  (void)count;
  int type = sqlite3_value_type(arguments[0]);
  if (type == SQLITE_NULL) return;
  if (type != SQLITE_INTEGER || sqlite3_value_type(arguments[1]) != SQLITE_TEXT) {
    sqlite3_result_error(context,
                         type != SQLITE_INTEGER ? "extract_arg(): arg_set_id must be an integer"
                                                : "extract_arg(): key must be text",
                         -1);
    return;
  }
  Error error;
  Call call = engine_call(sqlite3_user_data(context), &error);
  uint64_t set = (uint64_t)sqlite3_value_int64(arguments[0]);
  if (set >= NO_ID) return;
  if (set >= call.store->args.ends.count &&
      !store_require_events(call.store, call.progress, &error)) {
    sqlite3_result_error(context, error.message, -1);
    return;
  }
  Arg arg;
  StringId key = key_id(context, call.store, arguments[1]);
  if (key && store_find_arg(call.store, (Id)set, key, &arg)) {
    result_pooled(context, arg_value(&call.store->strings, &arg));
  }
}

static void install(Engine *engine, sqlite3 *db) {
  sqlite3_create_function(db, "extract_arg", 2, SQLITE_UTF8 | SQLITE_DETERMINISTIC, engine,
                          extract_arg, NULL, NULL);
}

static const ScalarFunction functions[] = {
    {"trace_start", "When the trace begins.", NO_PARAMETERS, "TIMESTAMP", trace_start},
    {"trace_end", "When the trace ends.", NO_PARAMETERS, "TIMESTAMP", trace_end},
    {"trace_dur", "How long the trace lasts.", NO_PARAMETERS, "DURATION", trace_dur},
    {"extract_arg", "The value of an argument, in its own type; NULL if the set lacks it.",
     PARAMETERS({"arg_set_id", PARAMETER_INT, "The set, as slice.arg_set_id gives it."},
                {"key", PARAMETER_TEXT, "The argument's key, array indexes included."}),
     "ANY", NULL},
    {"extract_metadata", "The value of the first row of metadata with this name.",
     PARAMETERS({"name", PARAMETER_TEXT, "The fact's name."}), "ANY", extract_metadata},
    {"slice_is_ancestor", "Whether one slice lies inside another, at any depth.",
     PARAMETERS({"ancestor_id", PARAMETER_INT, "The outer slice."},
                {"descendant_id", PARAMETER_INT, "The inner slice."}),
     "BOOL", slice_is_ancestor},
    {"whole_slice_id",
     "The id that commands know a slice by. It differs only under --from, --to or --process.",
     PARAMETERS({"id", PARAMETER_INT, "The slice."}), "LONG", whole_slice_id},
    {"to_timecode", "A time as HH:MM:SS mmm uuu nnn.",
     PARAMETERS({"ts", PARAMETER_INT, "Nanoseconds."}), "STRING", to_timecode},
};

const Extension trace_extension = {
    .functions = functions, .function_count = COUNT_OF(functions), .install = install};
