// The virtual table that streams the rows of a function that RETURNS TABLE.
#include "sql/engine/sql_function.h"

// Nothing is known of the body, so it is assumed dear enough to call as seldom as possible.
enum { ASSUMED_ROWS = 100, ASSUMED_COST = 100000 };

typedef struct {
  sqlite3_vtab base;
  SqlFunction *function;
} Vtab;

typedef struct {
  sqlite3_vtab_cursor base;
  SqlFunction *function;
  sqlite3_stmt *body;  // NULL after the last row.
  int64_t row;
} Cursor;

static const char *declared_type(ValueType type) {
  static const char *const names[] = {"", "BIGINT", "DOUBLE", "TEXT", "BLOB"};
  return names[type];
}

static int connect_function(sqlite3 *db, void *function, int count, const char *const *words,
                            sqlite3_vtab **result, char **message) {
  (void)count, (void)words;
  const Statement *definition = ((SqlFunction *)function)->definition;
  Buffer list = {0};
  for (size_t i = 0; i < definition->columns.count; i++) {
    if (i) buffer_add_byte(&list, ',');
    buffer_add_identifier(&list, definition->columns.items[i].name);
    buffer_format(&list, " %s", declared_type(definition->columns.items[i].type));
  }
  vtab_add_arguments(&list, definition->parameters.count);
  int status = vtab_declare(db, &list, message);
  if (status != SQLITE_OK) return status;
  Vtab *vtab = NEW(Vtab);
  vtab->function = function;
  *result = &vtab->base;
  return SQLITE_OK;
}

static int disconnect_function(sqlite3_vtab *vtab) {
  free(vtab);
  return SQLITE_OK;
}

static int best_index(sqlite3_vtab *vtab, sqlite3_index_info *info) {
  const Statement *definition = ((Vtab *)vtab)->function->definition;
  info->estimatedRows = ASSUMED_ROWS;
  info->estimatedCost = ASSUMED_COST;
  return vtab_take_arguments(info, (int)definition->columns.count,
                             (int)definition->parameters.count);
}

static int open_cursor(sqlite3_vtab *vtab, sqlite3_vtab_cursor **result) {
  Cursor *cursor = NEW(Cursor);
  cursor->function = ((Vtab *)vtab)->function;
  *result = &cursor->base;
  return SQLITE_OK;
}

static void end_body(Cursor *cursor) {
  sql_function_end(cursor->function, cursor->body);
  cursor->body = NULL;
}

static int close_cursor(sqlite3_vtab_cursor *cursor) {
  end_body((Cursor *)cursor);
  free(cursor);
  return SQLITE_OK;
}

static int next(sqlite3_vtab_cursor *base) {
  Cursor *cursor = (Cursor *)base;
  Error error;
  Step step = sql_function_step(cursor->function, cursor->body, &error);
  cursor->row++;
  if (step != STEP_ROW) end_body(cursor);
  return step == STEP_FAILED ? vtab_fail(base->pVtab, error.message) : SQLITE_OK;
}

static int filter(sqlite3_vtab_cursor *base, int plan, const char *unused, int count,
                  sqlite3_value **arguments) {
  (void)plan, (void)unused, (void)count;
  Cursor *cursor = (Cursor *)base;
  Error error;
  end_body(cursor);
  cursor->row = -1;
  cursor->body = sql_function_begin(cursor->function, arguments, &error);
  return cursor->body ? next(base) : vtab_fail(base->pVtab, error.message);
}

static int eof(sqlite3_vtab_cursor *cursor) { return !((Cursor *)cursor)->body; }

static int read_column(sqlite3_vtab_cursor *base, sqlite3_context *context, int column) {
  const Cursor *cursor = (Cursor *)base;
  if ((size_t)column < cursor->function->definition->columns.count) {
    sqlite3_result_value(context, sqlite3_column_value(cursor->body, column));
  }
  return SQLITE_OK;
}

static int read_rowid(sqlite3_vtab_cursor *cursor, sqlite3_int64 *rowid) {
  *rowid = ((Cursor *)cursor)->row;
  return SQLITE_OK;
}

const sqlite3_module sql_table_function_module = {
    .xConnect = connect_function,
    .xBestIndex = best_index,
    .xDisconnect = disconnect_function,
    .xOpen = open_cursor,
    .xClose = close_cursor,
    .xFilter = filter,
    .xNext = next,
    .xEof = eof,
    .xColumn = read_column,
    .xRowid = read_rowid,
};
