// Checks of SQL against a frozen store. Rows are compared as text: values joined by `|`, rows by a
// newline, none after the last; NULL is `NULL`, and a real has a point or an exponent.
#pragma once

#include "sql/engine/engine.h"

// The rows of the script's last statement, or "error: " and the message. To free().
char *sql_rows(Engine *engine, const char *script);

// These two open an engine for the one script.
#define assert_sql(store, script, rows) check_sql(store, NULL, script, rows, __FILE__, __LINE__)
#define assert_sql_fails(store, script, part_of_message) \
  check_sql_fails(store, NULL, script, part_of_message, __FILE__, __LINE__)

// These two use the caller's, so one script can build on another.
#define assert_query(engine, script, rows) check_sql(NULL, engine, script, rows, __FILE__, __LINE__)
#define assert_query_fails(engine, script, part_of_message) \
  check_sql_fails(NULL, engine, script, part_of_message, __FILE__, __LINE__)

void check_sql(Store *store, Engine *engine, const char *script, const char *rows, const char *file,
               int line);
void check_sql_fails(Store *store, Engine *engine, const char *script, const char *part_of_message,
                     const char *file, int line);

// Lists a test whose `*state` is a new Engine over an empty store.
#define WITH_ENGINE(test) cmocka_unit_test_setup_teardown(test, open_empty_engine, close_engine)
int open_empty_engine(void **state);
// Frees the engine's store too.
int close_engine(void **state);
