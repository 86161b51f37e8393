// The methods through which SQLite reads a Relation.
#include "sql/vtab/relation.h"

enum { ROWS_AHEAD = 12 };

typedef struct {
  sqlite3_vtab base;
  Relation *relation;
  struct Cursor *spare;  // A correlated subquery or a function opens a cursor for each call.
} Vtab;

typedef struct Cursor {
  sqlite3_vtab_cursor base;
  const RelationColumn *columns;
  size_t column_count;
  Contents *contents;
  Scan scan;
  Fold fold;
  bool skips_repeats;
  Map seen;  // The values of the plan's distinct column so far.
} Cursor;

static int connect_relation(sqlite3 *db, void *data, int count, const char *const *words,
                            sqlite3_vtab **result, char **message) {
  (void)count, (void)words;
  Relation *relation = data;
  Buffer columns = {0};
  VEC_EACH (column, &relation->columns) {
    if (columns.length) buffer_add_byte(&columns, ',');
    buffer_add_identifier(&columns, column->name);
    buffer_format(&columns, " %s%s", column->untyped ? "" : sqlite_type(column->type),
                  column->hidden ? " HIDDEN" : "");
  }
  if (relation->function) vtab_add_arguments(&columns, relation->function->parameter_count);
  int status = vtab_declare(db, &columns, message);
  if (status != SQLITE_OK) return status;
  Vtab *vtab = NEW(Vtab);
  vtab->relation = relation;
  *result = &vtab->base;
  return SQLITE_OK;
}

static void free_cursor(Cursor *cursor) {
  if (!cursor) return;
  scan_free(&cursor->scan);
  fold_free(&cursor->fold);
  free(cursor);
}

static int disconnect_relation(sqlite3_vtab *vtab) {
  free_cursor(((Vtab *)vtab)->spare);
  free(vtab);
  return SQLITE_OK;
}

static int best_index(sqlite3_vtab *vtab, sqlite3_index_info *info) {
  Relation *relation = ((Vtab *)vtab)->relation;
  Error error;
  if (!relation_require(relation, &error)) return vtab_fail(vtab, error.message);
  if (relation->function) {
    int status = vtab_take_arguments(info, (int)relation->columns.count,
                                     (int)relation->function->parameter_count);
    if (status != SQLITE_OK) return status;
  }
  relation_plan(relation, info);
  return SQLITE_OK;
}

static int open_cursor(sqlite3_vtab *base, sqlite3_vtab_cursor **result) {
  Vtab *vtab = (Vtab *)base;
  Cursor *cursor = vtab->spare ? vtab->spare : NEW(Cursor);
  vtab->spare = NULL;
  cursor->columns = vtab->relation->columns.items;
  cursor->column_count = vtab->relation->columns.count;
  *result = &cursor->base;
  return SQLITE_OK;
}

static int close_cursor(sqlite3_vtab_cursor *base) {
  Cursor *cursor = (Cursor *)base;
  Vtab *vtab = (Vtab *)base->pVtab;
  contents_release(cursor->contents);
  cursor->contents = NULL;
  if (cursor->seen.entries) map_free(&cursor->seen);
  if (vtab->spare || cursor->scan.gathered.capacity > BLOCK_ROWS) {
    free_cursor(cursor);
  } else {
    vtab->spare = cursor;
  }
  return SQLITE_OK;
}

static int filter(sqlite3_vtab_cursor *base, int number, const char *unused, int count,
                  sqlite3_value **operands) {
  (void)unused, (void)count;
  Cursor *cursor = (Cursor *)base;
  Relation *relation = ((Vtab *)base->pVtab)->relation;
  const Plan *plan = relation->plans.items[number];

  Error error;
  if (relation->function) {
    if (!relation_call(relation, operands, plan->unread, &cursor->contents, &error)) {
      return vtab_fail(base->pVtab, error.message);
    }
    operands += relation->function->parameter_count;
  } else if (cursor->contents != relation->contents) {
    contents_release(cursor->contents);
    cursor->contents = contents_share(relation->contents);
  }
  cursor->skips_repeats = plan->distinct;
  if (!plan->folds && scan_start_quickly(&cursor->scan, cursor->contents, plan, operands))
    return SQLITE_OK;
  if (plan->distinct) map_free(&cursor->seen);
  if (progress_cancelled(engine_call(relation->engine, &error).progress)) return SQLITE_INTERRUPT;
  scan_start(&cursor->scan, cursor->contents, plan, operands, !relation->changes);
  if (plan->folds)
    fold_run(&cursor->fold, &cursor->scan, plan, relation->figures.items, relation->figures.count);
  return SQLITE_OK;
}

static uint64_t distinct_key(const Cursor *cursor) {
  return key_at(cursor->contents->table, cursor->scan.plan->distinct_column,
                scan_row(&cursor->scan));
}

static int next(sqlite3_vtab_cursor *base) {
  Cursor *cursor = (Cursor *)base;
  if (cursor->skips_repeats) map_put(&cursor->seen, distinct_key(cursor), true);
  do scan_next(&cursor->scan);
  while (cursor->skips_repeats && !scan_done(&cursor->scan) &&
         map_find(&cursor->seen, distinct_key(cursor)));
  return SQLITE_OK;
}

static int eof(sqlite3_vtab_cursor *cursor) { return scan_done(&((Cursor *)cursor)->scan); }

static const void *cell_address(const Column *column, Id row) {
  if (row >> BLOCK_BITS >= column->packed.count) return NULL;
  const Block *block = &column->packed.items[row >> BLOCK_BITS];
  return block->width ? (char *)block->cells + (size_t)(row % BLOCK_ROWS) * block->width : NULL;
}

static int read_figure(const Cursor *cursor, sqlite3_context *context,
                       const RelationColumn *column) {
  Value value;
  if (!fold_value(&cursor->fold, cursor->contents->table, scan_row(&cursor->scan), column->figure,
                  (FoldColumn){column->fold, column->source}, &value)) {
    return vtab_fail(cursor->base.pVtab, "integer overflow");
  }
  result_copy(context, value);
  return SQLITE_OK;
}

static int read_column(sqlite3_vtab_cursor *base, sqlite3_context *context, int number) {
  const Cursor *cursor = (Cursor *)base;
  if ((size_t)number >= cursor->column_count) return SQLITE_OK;
  const RelationColumn *column = &cursor->columns[number];
  const Table *table = cursor->contents->table;
  Id row = scan_row(&cursor->scan);
  if (column->fold >= FOLD_ROWS) return read_figure(cursor, context, column);
  if (column->compute) {
    result_copy(context, column->compute(table, row));
    return SQLITE_OK;
  }
  if (column->source == ROW_NUMBER) {
    sqlite3_result_int64(context, row);
    return SQLITE_OK;
  }
  const Column *cells = &table->columns[column->source];
  Span ready = cursor->scan.ready;
  // Rows from an index or a sort are scattered, and waiting for each would take most of the time.
  if (ready.rows && span_size(ready) > ROWS_AHEAD) {
    __builtin_prefetch(cell_address(cells, ready.rows[ready.first + ROWS_AHEAD]));
  }
  uint64_t cell = column_get(cells, row);
  ColumnType type = key_type(table, column->source);
  if (cell && type == COLUMN_INT) {
    sqlite3_result_int64(context, int_from_cell(cell));
  } else if (cell && type == COLUMN_ID) {
    sqlite3_result_int64(context, id_from_cell(cell));
  } else if (cell || table->least_ints.count) {
    result_pooled(context, table_value(table, (size_t)column->source, row));
  }
  return SQLITE_OK;
}

static int read_rowid(sqlite3_vtab_cursor *cursor, sqlite3_int64 *rowid) {
  ((Cursor *)cursor)->skips_repeats = false;  // The plan could not know that this is read.
  *rowid = scan_row(&((Cursor *)cursor)->scan);
  return SQLITE_OK;
}

const sqlite3_module relation_module = {
    .xCreate = connect_relation,
    .xConnect = connect_relation,
    .xBestIndex = best_index,
    .xDisconnect = disconnect_relation,
    .xDestroy = disconnect_relation,
    .xOpen = open_cursor,
    .xClose = close_cursor,
    .xFilter = filter,
    .xNext = next,
    .xEof = eof,
    .xColumn = read_column,
    .xRowid = read_rowid,
};
