#include "sql/vtab/arguments.h"

#include "sql/vtab/values.h"

static const char rows_pointer_type[] = "tracedig rows";

typedef struct {
  StringPool *strings;
  int64_t made;
} Collector;

typedef struct {
  TableBuilder *builder;
  int64_t serial;  // Tells it from an earlier one at the same address.
  Value values[];
} Collection;

static Collection *collection_of(sqlite3_context *context, int count) {
  Collection **slot = sqlite3_aggregate_context(context, sizeof *slot);
  if (!slot) out_of_memory();
  if (!*slot) {
    Collector *collector = sqlite3_user_data(context);
    *slot = xmalloc(sizeof **slot + (size_t)count * sizeof(Value));
    (*slot)->builder = table_builder_new(collector->strings, NULL, (size_t)count);
    (*slot)->serial = ++collector->made;
  }
  return *slot;
}

static void collection_free(void *collection) {
  table_builder_free(((Collection *)collection)->builder);
  free(collection);
}

static void collect_row(sqlite3_context *context, int count, sqlite3_value **values) {
  Collection *collection = collection_of(context, count);
  Error error;
  for (int i = 0; i < count; i++) collection->values[i] = value_from_sqlite(values[i]);
  if (!table_builder_add(collection->builder, collection->values, &error)) {
    sqlite3_result_error(context, error.message, -1);
  }
}

static void finish_collection(sqlite3_context *context) {
  sqlite3_result_pointer(context, collection_of(context, 0), rows_pointer_type, collection_free);
}

void install_rows_aggregate(sqlite3 *db, Store *store) {
  Collector *collector = NEW(Collector);
  collector->strings = &store->strings;
  sqlite3_create_function_v2(db, "_rows", -1, SQLITE_UTF8, collector, NULL, collect_row,
                             finish_collection, free);
}

static bool read_argument(ParameterType type, sqlite3_value *given, Argument *argument) {
  Value value = value_from_sqlite(given);
  *argument = (Argument){.value = value};
  switch (type) {
    case PARAMETER_INT: return value.type == VALUE_NULL || value.type == VALUE_INT;
    case PARAMETER_REAL:
      if (value.type == VALUE_INT) argument->value = value_real((double)value.integer);
      return value.type != VALUE_TEXT && value.type != VALUE_BLOB;
    case PARAMETER_TEXT: return value.type == VALUE_NULL || value.type == VALUE_TEXT;
    case PARAMETER_ANY: return true;
    default: {
      const Collection *collection = sqlite3_value_pointer(given, rows_pointer_type);
      if (collection) {
        *argument = (Argument){value_int(collection->serial), &collection->builder->table};
      }
      return collection != NULL;
    }
  }
}

bool arguments_read(const char *function, const Parameter *parameters, size_t count,
                    sqlite3_value **values, Argument *arguments, Error *error) {
  static const char *const wanted[] = {"an integer", "a number", "text", "", "a result of _rows()"};
  for (size_t i = 0; i < count; i++) {
    if (!read_argument(parameters[i].type, values[i], &arguments[i])) {
      return FAIL(error, "%s(): %s must be %s, not %s", function, parameters[i].name,
                  wanted[parameters[i].type], value_type_phrase(arguments[i].value.type));
    }
  }
  return true;
}

void arguments_sign(const Argument *arguments, size_t count, Buffer *signature) {
  for (const Argument *argument = arguments; argument < arguments + count; argument++) {
    const Value *value = &argument->value;
    buffer_add_byte(signature, (char)value->type);
    if (value->type == VALUE_TEXT || value->type == VALUE_BLOB) {
      buffer_append(signature, &value->text.length, sizeof value->text.length);
      buffer_add(signature, value->text);
    } else if (value->type != VALUE_NULL) {
      buffer_append(signature, &value->integer, sizeof value->integer);
    }
  }
}

const char *parameter_type_name(ParameterType type) {
  static const char *const names[] = {"LONG", "DOUBLE", "STRING", "ANY", "ROWS"};
  return names[type];
}
