// How C code offers tables and functions to SQL. Each file sql/**/NAME_extension.c defines
// `const Extension NAME_extension`; the build lists them and every engine installs them.
//
// What an extension offers exists without an INCLUDE, so give it a name that begins with `_` and
// let a module publish it. A module does that at no cost, with every index and with the names and
// order of the table's own columns, by:
//   CREATE PERFETTO TABLE public_name (...) AS SELECT * FROM _private_name;
#pragma once

#include "sql/engine/engine.h"
#include "sql/vtab/table_builder.h"

struct sqlite3;

// What a callback works with. One that fails sets `error` and returns false or NULL. Long work
// polls call_cancelled().
typedef struct {
  Engine *engine;
  Store *store;
  Progress *progress;  // Of the running query. May be NULL.
  Error *error;
  uint64_t unread;  // For a table function, a bit for each column that it may leave NULL.
} Call;

static inline bool call_cancelled(const Call *call) {
  return progress_cancelled(call->progress) && !FAIL(call->error, "cancelled");
}

// A table that is made when a query first reads it. SQL sees the spec's name and columns.
typedef struct {
  const TableSpec *spec;
  bool has_id;  // Puts a column `id`, the row number, before the spec's.
  // Set one: `get` lends a table that outlives the engine, as store_derive gives; `fill` adds rows
  // to an empty one that the engine owns.
  const Table *(*get)(const Call *call);
  bool (*fill)(const Call *call, Table *out);
} LazyTable;

// The engine checks that an argument is NULL or of its parameter's type. A REAL takes an integer.
typedef enum {
  PARAMETER_INT,
  PARAMETER_REAL,
  PARAMETER_TEXT,
  PARAMETER_ANY,
  // Rows, passed as `(SELECT _rows(a, b, ...) FROM anything)`, so a macro's argument can name a CTE
  // of its caller. Column types are those of a TableBuilder. With no rows it has no columns.
  PARAMETER_ROWS,
} ParameterType;

typedef struct {
  const char *name;
  ParameterType type;
  const char *description;
} Parameter;

// `rows` is set, and never NULL, for PARAMETER_ROWS. Both last until the callback returns.
typedef struct {
  Value value;
  const Table *rows;
} Argument;

// Called as `FROM name(x, y)`. The result depends only on the arguments: the engine keeps it, and
// indexes it for joins, while they stay the same.
typedef struct {
  const TableSpec *spec;
  const Parameter *parameters;
  size_t parameter_count;
  // Set one. `fill_any` ignores the spec's column types and takes them from the values.
  bool (*fill)(const Call *call, const Argument *arguments, Table *out);
  bool (*fill_any)(const Call *call, const Argument *arguments, TableBuilder *out);
} TableFunction;

typedef struct {
  const char *name, *description;
  const Parameter *parameters;
  size_t parameter_count;
  const char *returns;  // A type, as CREATE PERFETTO FUNCTION spells it.
  // `result` starts as NULL. Its text is copied, and may lie in `scratch`, which starts empty.
  // NULL for a function that `install` registers, which is then only described here.
  bool (*call)(const Call *call, const Argument *arguments, Value *result, Buffer *scratch);
} ScalarFunction;

// Set the members that apply, as `.tables = tables, .table_count = COUNT_OF(tables)`.
typedef struct {
  const LazyTable *tables;
  size_t table_count;
  const TableFunction *table_functions;
  size_t table_function_count;
  const ScalarFunction *functions;
  size_t function_count;
  // Registers anything else, such as a module for CREATE VIRTUAL TABLE, with SQLite itself.
  void (*install)(Engine *engine, struct sqlite3 *db);
} Extension;

// For code that SQLite calls directly: the running query's context.
Call engine_call(Engine *engine, Error *error);

// Changes with each statement that the user runs, and so whenever any table may have.
uint64_t engine_epoch(const Engine *engine);

// Nested SQL is engine_query(call->engine, sql, "a name for errors", call->progress, call->error).
// A macro hands a piece of SQL to a function as text with `_stringify!($piece)`, in which a `$name`
// that is not the macro's own survives.

// Makes a query start again, without preparing it again. Its tables are read afresh.
void query_rewind(Query *query);
// Sets the parameter `?number` (from 1) of a query that is new or rewound. Text is copied.
void query_bind(Query *query, int number, Value value);

// A name under which nested SQL reads rows that its caller made.
typedef struct Loan Loan;
// Columns are called `names`, and have whatever types the rows turn out to have.
Loan *loan_open(Engine *engine, const char *const *names, size_t count);
// Unique, and needs no quoting.
const char *loan_name(const Loan *loan);
// Replaces the rows. Queries that read the loan must be new or rewound. `rows` must last,
// unchanged, until they are rewound or closed.
void loan_set(Loan *loan, const Table *rows);
void loan_close(Loan *loan);
