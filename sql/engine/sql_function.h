// Functions written in SQL: CREATE PERFETTO FUNCTION.
#pragma once

#include "sql/engine/internal.h"

// It lasts as long as the engine.
typedef struct SqlFunction {
  Engine *engine;
  const Statement *definition;
  int *slots;  // By parameter: its number in the prepared body, or 0 if the body ignores it.
  VEC(sqlite3_stmt *) idle;  // A body that is running cannot serve a second call.
} SqlFunction;

bool create_function(Engine *engine, const Statement *statement, const Module *module,
                     Error *error);

// The body, with these arguments bound, to be given back with sql_function_end. NULL on failure.
sqlite3_stmt *sql_function_begin(SqlFunction *function, sqlite3_value **arguments, Error *error);
Step sql_function_step(SqlFunction *function, sqlite3_stmt *body, Error *error);
// Accepts NULL.
void sql_function_end(SqlFunction *function, sqlite3_stmt *body);
// Frees the idle bodies.
void sql_function_finalize(SqlFunction *function);

// Its client data is an SqlFunction that returns a table.
extern const sqlite3_module sql_table_function_module;
