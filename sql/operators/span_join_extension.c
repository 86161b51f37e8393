// SPAN_JOIN, SPAN_LEFT_JOIN and SPAN_OUTER_JOIN as virtual tables. A statement's first read of one
// may be its only one, so it joins just the rows that pass its tests, as they are fetched. A second
// read joins all that pass the constant tests and keeps them, for the engine to index.
#include <strings.h>

#include "sql/operators/span_join.h"
#include "sql/vtab/relation.h"

enum { EVERY_ROW };  // The first of the relation's plans, which tests nothing.

typedef struct {
  uint64_t used;
  char *filters[2];
  bool begun;      // This statement has read it once.
  Contents *rows;  // NULL until it does so again.
} Reading;

typedef struct {
  sqlite3_vtab base;
  SpanJoin join;
  Relation *relation;
  sqlite3_vtab *server;  // The relation's own virtual table.
  VEC(Reading) readings;
  uint64_t epoch;
  bool starting;
} JoinTable;

typedef struct {
  sqlite3_vtab_cursor base;
  sqlite3_vtab_cursor *served;
  Contents *rows;    // That `served` reads.
  Joining *joining;  // Gives more when those run out, if it is set.
} JoinCursor;

static int disconnect(sqlite3_vtab *base) {
  JoinTable *table = (JoinTable *)base;
  if (table->server) relation_module.xDisconnect(table->server);
  VEC_EACH (reading, &table->readings) {
    contents_release(reading->rows);
    free(reading->filters[0]);
    free(reading->filters[1]);
  }
  vec_free(&table->readings);
  relation_free(table->relation);
  span_join_free(&table->join);
  free(table);
  return SQLITE_OK;
}

// `words` are the module's name, the database's and the table's, then the arguments.
static int connect(sqlite3 *db, void *engine, int count, const char *const *words,
                   sqlite3_vtab **result, char **message) {
  JoinTable *table = NEW(JoinTable);
  table->relation = relation_new(engine, words[2]);
  table->relation->changes = true;
  static const Plan every_row;
  vec_push(&table->relation->plans, &every_row);
  table->join.kept[0] = strcasecmp(words[0], "span_join") != 0;
  table->join.kept[1] = strcasecmp(words[0], "span_outer_join") == 0;
  Error error;
  Call call = engine_call(engine, &error);
  int status = SQLITE_ERROR;
  if (span_join_define(&table->join, &call, words + 3, (size_t)count - 3)) {
    for (size_t i = 0; i < table->join.columns.count; i++) {
      vec_push(&table->relation->columns,
               (RelationColumn){table->join.columns.items[i], "", COLUMN_INT, .source = (int)i,
                                .untyped = i >= table->join.sides[0].first_column});
    }
    status = relation_module.xConnect(db, table->relation, count, words, &table->server, message);
  } else {
    *message = sqlite3_mprintf("%s", error.message);
  }
  if (status == SQLITE_OK) {
    *result = &table->base;
  } else {
    disconnect(&table->base);
  }
  return status;
}

static const char *operator_sql(unsigned char op) {
  switch (op) {
    case SQLITE_INDEX_CONSTRAINT_EQ: return "=";
    case SQLITE_INDEX_CONSTRAINT_NE: return "!=";
    case SQLITE_INDEX_CONSTRAINT_LT: return "<";
    case SQLITE_INDEX_CONSTRAINT_LE: return "<=";
    case SQLITE_INDEX_CONSTRAINT_GT: return ">";
    case SQLITE_INDEX_CONSTRAINT_GE: return ">=";
    case SQLITE_INDEX_CONSTRAINT_GLOB: return "GLOB";
    case SQLITE_INDEX_CONSTRAINT_LIKE: return "LIKE";
    default: return NULL;
  }
}

// Appends " AND column op value". The cast makes it pass a number spelt as text, as the statement's
// own test may.
static void add_test(Buffer *filter, const char *column, const char *op, sqlite3_value *operand,
                     bool casts) {
  Value value = value_from_sqlite(operand);
  if (value.type != VALUE_INT && value.type != VALUE_TEXT) return;
  if (value.type == VALUE_TEXT && strlen(value.text.data) != value.text.length) return;
  char *test =
      value.type == VALUE_TEXT
          ? sqlite3_mprintf(" AND \"%w\" %s %Q", column, op, value.text.data)
          : sqlite3_mprintf(casts ? " AND \"%w\" %s CAST(%lld AS INT)" : " AND \"%w\" %s %lld",
                            column, op, (long long)value.integer);
  buffer_add_string(filter, test);
  sqlite3_free(test);
}

static char *constant_filter(const SpanJoin *join, int side, sqlite3_index_info *info) {
  Buffer filter = {0};
  for (int i = 0; i < info->nConstraint; i++) {
    int column = info->aConstraint[i].iColumn;
    const char *op = operator_sql(info->aConstraint[i].op);
    sqlite3_value *constant;
    if (op && info->aConstraint[i].usable && column >= 0 &&
        span_join_may_filter(join, side, (size_t)column) && compares_bytes(info, i) &&
        sqlite3_vtab_rhs_value(info, i, &constant) == SQLITE_OK) {
      add_test(&filter, join->columns.items[column], op, constant, false);
    }
  }
  return buffer_take(&filter);
}

// The position in `readings` of one like this, whose filters it takes over.
static size_t find_reading(JoinTable *table, Reading wanted) {
  VEC_EACH (reading, &table->readings) {
    if (reading->used != wanted.used || strcmp(reading->filters[0], wanted.filters[0]) != 0 ||
        strcmp(reading->filters[1], wanted.filters[1]) != 0) {
      continue;
    }
    free(wanted.filters[0]);
    free(wanted.filters[1]);
    return (size_t)(reading - table->readings.items);
  }
  vec_push(&table->readings, wanted);
  return table->readings.count - 1;
}

static int best_index(sqlite3_vtab *base, sqlite3_index_info *info) {
  JoinTable *table = (JoinTable *)base;
  relation_plan(table->relation, info);
  Reading wanted = {
      .used = info->colUsed,
      .filters = {constant_filter(&table->join, 0, info), constant_filter(&table->join, 1, info)}};
  info->idxStr = sqlite3_mprintf("%lld", (long long)find_reading(table, wanted));
  info->needToFreeIdxStr = true;
  return info->idxStr ? SQLITE_OK : SQLITE_NOMEM;
}

static void forget_earlier_statements(JoinTable *table) {
  uint64_t epoch = engine_epoch(table->relation->engine);
  if (table->epoch == epoch) return;
  table->epoch = epoch;
  VEC_EACH (reading, &table->readings) {
    contents_release(reading->rows);
    reading->rows = NULL;
    reading->begun = false;
  }
}

// Adds the equalities whose values only the running statement knows.
static void add_running_tests(const SpanJoin *join, int side, const Plan *plan,
                              sqlite3_value **operands, Buffer *filter) {
  for (unsigned i = 0; i < plan->term_count; i++) {
    Term term = plan->terms[i];
    if (term.op == SQLITE_INDEX_CONSTRAINT_EQ && !term.literal && !term.list && term.column >= 0 &&
        span_join_may_filter(join, side, (size_t)term.column)) {
      add_test(filter, join->columns.items[term.column], "=", operands[i], true);
    }
  }
}

static Joining *start(JoinTable *table, Reading reading, const Plan *plan, sqlite3_value **operands,
                      const Call *call) {
  if (table->starting) {
    error_set(call->error, "the span join %s reads itself", table->relation->name);
    return NULL;
  }
  Buffer filters[2] = {{0}};
  for (int side = 0; side < 2; side++) {
    buffer_add_string(&filters[side], reading.filters[side]);
    add_running_tests(&table->join, side, plan, operands, &filters[side]);
  }
  table->starting = true;
  Joining *joining =
      joining_start(&table->join, call,
                    (Text[]){buffer_text(&filters[0]), buffer_text(&filters[1])}, reading.used);
  table->starting = false;
  buffer_free(&filters[0]);
  buffer_free(&filters[1]);
  return joining;
}

static int serve(JoinCursor *cursor, Contents *rows, int plan, sqlite3_value **operands) {
  Relation *relation = ((JoinTable *)cursor->base.pVtab)->relation;
  cursor->rows = relation->contents = rows;
  int status = relation_module.xFilter(cursor->served, plan, NULL, 0, operands);
  relation->contents = NULL;
  return status;
}

static int serve_next_batch(JoinCursor *cursor) {
  Error error;
  Call call = engine_call(((JoinTable *)cursor->base.pVtab)->relation->engine, &error);
  TableBuilder *batch = joining_next(cursor->joining, &call, BLOCK_ROWS);
  if (!batch) return vtab_fail(cursor->base.pVtab, error.message);
  Contents *rows = contents_own(batch);
  int status = serve(cursor, rows, EVERY_ROW, NULL);
  contents_release(rows);
  return status;
}

static int filter(sqlite3_vtab_cursor *base, int plan, const char *reading, int count,
                  sqlite3_value **operands) {
  (void)count;
  JoinCursor *cursor = (JoinCursor *)base;
  JoinTable *table = (JoinTable *)base->pVtab;
  forget_earlier_statements(table);
  joining_free(cursor->joining);
  cursor->joining = NULL;
  size_t index = strtoul(reading, NULL, 10);
  Reading before = table->readings.items[index];
  if (before.rows) return serve(cursor, before.rows, plan, operands);

  Error error;
  Call call = engine_call(table->relation->engine, &error);
  table->readings.items[index].begun = true;
  Joining *joining =
      start(table, before, table->relation->plans.items[before.begun ? EVERY_ROW : plan], operands,
            &call);
  if (joining && !before.begun) {
    cursor->joining = joining;
    return serve_next_batch(cursor);
  }
  TableBuilder *all = joining ? joining_next(joining, &call, NO_ID) : NULL;
  joining_free(joining);
  if (!all) return vtab_fail(&table->base, error.message);
  table->readings.items[index].rows = contents_own(all);
  return serve(cursor, table->readings.items[index].rows, plan, operands);
}

static int open_cursor(sqlite3_vtab *base, sqlite3_vtab_cursor **result) {
  JoinTable *table = (JoinTable *)base;
  JoinCursor *cursor = NEW(JoinCursor);
  relation_module.xOpen(table->server, &cursor->served);
  cursor->served->pVtab = table->server;
  *result = &cursor->base;
  return SQLITE_OK;
}

static int close_cursor(sqlite3_vtab_cursor *base) {
  JoinCursor *cursor = (JoinCursor *)base;
  int status = relation_module.xClose(cursor->served);
  joining_free(cursor->joining);
  free(cursor);
  return status;
}

static int eof(sqlite3_vtab_cursor *cursor) {
  return relation_module.xEof(((JoinCursor *)cursor)->served);
}

static int next(sqlite3_vtab_cursor *base) {
  JoinCursor *cursor = (JoinCursor *)base;
  relation_module.xNext(cursor->served);
  return cursor->joining && eof(base) ? serve_next_batch(cursor) : SQLITE_OK;
}

static int read_column(sqlite3_vtab_cursor *cursor, sqlite3_context *context, int number) {
  return relation_module.xColumn(((JoinCursor *)cursor)->served, context, number);
}

// SQLite reads a table once for each side of an OR, and drops the rowids that it has seen. So a row
// needs the same one however the sides were filtered: a hash of its cells, plus the number of equal
// rows before it.
static uint64_t *identify_rows(const Table *table) {
  uint64_t *rowids = NEW_ARRAY(uint64_t, table->rows);
  Map equals = {0};
  for (Id row = 0; row < table->rows; row++) {
    if (row && table_cell(table, JOIN_TS, row) != table_cell(table, JOIN_TS, row - 1))
      map_free(&equals);
    uint64_t hash = 0;
    for (size_t column = 0; column < table->spec->column_count; column++) {
      hash = (hash ^ table_cell(table, column, row)) * UINT64_C(0x9E3779B97F4A7C15);
      hash ^= hash >> 29;
    }
    rowids[row] = hash + (*map_slot(&equals, hash, 0))++;
  }
  map_free(&equals);
  return rowids;
}

static int read_rowid(sqlite3_vtab_cursor *base, sqlite3_int64 *rowid) {
  JoinCursor *cursor = (JoinCursor *)base;
  relation_module.xRowid(cursor->served, rowid);
  Contents *rows = cursor->rows;
  if (!rows->rowids) rows->rowids = identify_rows(rows->table);
  *rowid = (sqlite3_int64)rows->rowids[*rowid];
  return SQLITE_OK;
}

static void install(Engine *engine, sqlite3 *db) {
  static const sqlite3_module module = {
      .xCreate = connect,
      .xConnect = connect,
      .xBestIndex = best_index,
      .xDisconnect = disconnect,
      .xDestroy = disconnect,
      .xOpen = open_cursor,
      .xClose = close_cursor,
      .xFilter = filter,
      .xNext = next,
      .xEof = eof,
      .xColumn = read_column,
      .xRowid = read_rowid,
  };
  static const char *const names[] = {"span_join", "span_left_join", "span_outer_join"};
  for (size_t i = 0; i < COUNT_OF(names); i++) sqlite3_create_module(db, names[i], &module, engine);
}

const Extension span_join_extension = {.install = install};
