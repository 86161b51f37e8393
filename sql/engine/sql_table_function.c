// The virtual table that streams the rows of a function that RETURNS TABLE.
#include "sql/engine/replay.h"
#include "sql/engine/sql_function.h"
#include "sql/vtab/arguments.h"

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
  Buffer signature, last_signature;  // Of the arguments of this call, and of the one before.
  bool ran_to_end;
  bool replays, follows_chain;  // Then `row` is one of `replay`, or past them.
  Replay replay;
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

// Asks for the value that a join compares a column with. The plan is that column's number plus one.
static void take_join_key(sqlite3_index_info *info, const Statement *definition) {
  for (int i = 0; i < info->nConstraint; i++) {
    const struct sqlite3_index_constraint *test = &info->aConstraint[i];
    sqlite3_value *constant;
    if (!test->usable || test->op != SQLITE_INDEX_CONSTRAINT_EQ ||
        (size_t)test->iColumn >= definition->columns.count || sqlite3_vtab_in(info, i, -1) ||
        !compares_bytes(info, i) || sqlite3_vtab_rhs_value(info, i, &constant) == SQLITE_OK) {
      continue;
    }
    info->aConstraintUsage[i].argvIndex = (int)definition->parameters.count + 1;
    info->idxNum = test->iColumn + 1;
    return;
  }
}

static int best_index(sqlite3_vtab *vtab, sqlite3_index_info *info) {
  const Statement *definition = ((Vtab *)vtab)->function->definition;
  info->estimatedRows = ASSUMED_ROWS;
  info->estimatedCost = ASSUMED_COST;
  take_join_key(info, definition);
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

static int close_cursor(sqlite3_vtab_cursor *base) {
  Cursor *cursor = (Cursor *)base;
  end_body(cursor);
  buffer_free(&cursor->signature);
  buffer_free(&cursor->last_signature);
  replay_free(&cursor->replay);
  free(cursor);
  return SQLITE_OK;
}

static int next(sqlite3_vtab_cursor *base) {
  Cursor *cursor = (Cursor *)base;
  cursor->row = cursor->follows_chain ? cursor->replay.nexts.items[cursor->row] : cursor->row + 1;
  if (cursor->replays) return SQLITE_OK;
  Error error;
  Step step = sql_function_step(cursor->function, cursor->body, &error);
  cursor->ran_to_end = step == STEP_DONE;
  if (step != STEP_ROW) end_body(cursor);
  return step == STEP_FAILED ? vtab_fail(base->pVtab, error.message) : SQLITE_OK;
}

static bool repeats_call(Cursor *cursor, sqlite3_value **arguments) {
  Buffer spare = cursor->last_signature;
  cursor->last_signature = cursor->signature;
  cursor->signature = spare;
  buffer_truncate(&cursor->signature, 0);
  for (size_t i = 0; i < cursor->function->definition->parameters.count; i++) {
    arguments_sign(&(Argument){.value = value_from_sqlite(arguments[i])}, 1, &cursor->signature);
  }
  return text_equal(buffer_text(&cursor->signature), buffer_text(&cursor->last_signature));
}

// A body that ended once will end again, so a second call with the same arguments keeps its rows.
static int call(Cursor *cursor, sqlite3_value **arguments) {
  bool keeps = repeats_call(cursor, arguments) && cursor->ran_to_end;
  if (keeps && cursor->replays) return SQLITE_OK;
  Error error;
  end_body(cursor);
  replay_free(&cursor->replay);
  cursor->replays = false;
  cursor->row = -1;
  cursor->body = sql_function_begin(cursor->function, arguments, &error);
  int status = cursor->body ? next(&cursor->base) : vtab_fail(cursor->base.pVtab, error.message);
  for (; keeps && cursor->body; status = next(&cursor->base))
    replay_add(&cursor->replay, cursor->body);
  cursor->replays = keeps;
  return status;
}

static int filter(sqlite3_vtab_cursor *base, int plan, const char *unused, int count,
                  sqlite3_value **arguments) {
  (void)unused;
  Cursor *cursor = (Cursor *)base;
  cursor->follows_chain = false;
  int status = call(cursor, arguments);
  if (!cursor->replays) return status;
  Id first;
  cursor->follows_chain = plan && replay_find(&cursor->replay, (size_t)plan - 1,
                                              value_from_sqlite(arguments[count - 1]), &first);
  cursor->row = cursor->follows_chain ? first : 0;
  return status;
}

static int eof(sqlite3_vtab_cursor *base) {
  const Cursor *cursor = (Cursor *)base;
  return cursor->replays ? cursor->row >= cursor->replay.rows : !cursor->body;
}

static int read_column(sqlite3_vtab_cursor *base, sqlite3_context *context, int column) {
  const Cursor *cursor = (Cursor *)base;
  size_t columns = cursor->function->definition->columns.count;
  if ((size_t)column >= columns) return SQLITE_OK;
  if (cursor->replays) {
    result_copy(context,
                cursor->replay.values.items[(size_t)cursor->row * columns + (size_t)column]);
  } else {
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
