#include "tests/support/sql.h"

#include "sql/engine/extension.h"
#include "tests/support/testing.h"

static void add_value(Buffer *out, Value value) {
  switch (value.type) {
    case VALUE_NULL: buffer_add_string(out, "NULL"); break;
    case VALUE_INT: buffer_add_int(out, value.integer); break;
    case VALUE_REAL: buffer_add_real(out, value.real); break;
    default: buffer_add(out, value.text);
  }
}

char *sql_rows(Engine *engine, const char *script) {
  Error error;
  Buffer rows = {0};
  Query *query = engine_query(engine, script, "test", NULL, &error);
  Step step = STEP_FAILED;
  for (size_t row = 0; query && (step = query_step(query, &error)) == STEP_ROW; row++) {
    if (row) buffer_add_byte(&rows, '\n');
    for (size_t i = 0; i < query_column_count(query); i++) {
      if (i) buffer_add_byte(&rows, '|');
      add_value(&rows, query_value(query, i));
    }
  }
  query_close(query);
  if (step == STEP_FAILED) {
    buffer_truncate(&rows, 0);
    buffer_format(&rows, "error: %s", error.message);
  }
  return buffer_take(&rows);
}

static char *rows_from(Store *store, Engine *engine, const char *script) {
  Engine *own = engine ? NULL : engine_open(store);
  char *rows = sql_rows(engine ? engine : own, script);
  engine_close(own);
  return rows;
}

void check_sql(Store *store, Engine *engine, const char *script, const char *rows, const char *file,
               int line) {
  char *actual = rows_from(store, engine, script);
  if (strcmp(actual, rows) != 0) print_error("%s\n", script);
  _assert_string_equal(actual, rows, file, line);
  free(actual);
}

void check_sql_fails(Store *store, Engine *engine, const char *script, const char *part_of_message,
                     const char *file, int line) {
  char *actual = rows_from(store, engine, script);
  check_contains(actual, "error: ", true, file, line);
  check_contains(actual, part_of_message, true, file, line);
  free(actual);
}

int open_empty_engine(void **state) {
  Store *store = store_new();
  store_freeze(store);
  *state = engine_open(store);
  return 0;
}

int close_engine(void **state) {
  Store *store = engine_call(*state, NULL).store;
  engine_close(*state);
  store_free(store);
  return 0;
}
