// SPAN_JOIN, SPAN_LEFT_JOIN and SPAN_OUTER_JOIN as virtual tables. A statement joins the sides once
// for each way that it reads the table, with its constant tests applied first, and a Relation
// serves the result, so further tests and joins get the engine's indexes.
#include <strings.h>

#include "sql/operators/span_join.h"
#include "sql/vtab/relation.h"

typedef struct {
  uint64_t used;
  char *filters[2];
  Contents *rows;  // NULL until this statement has read it.
} Reading;

typedef struct {
  sqlite3_vtab base;
  SpanJoin join;
  Relation *relation;
  sqlite3_vtab *server;  // The relation's own virtual table.
  VEC(Reading) readings;
  uint64_t epoch;
  bool joining;
} JoinTable;

typedef struct {
  sqlite3_vtab_cursor base;
  sqlite3_vtab_cursor *served;
} JoinCursor;

static int disconnect(sqlite3_vtab *base) {
  JoinTable *table = (JoinTable *)base;
  if (table->server) relation_module.xDisconnect(table->server);
  VEC_EACH(reading, &table->readings) {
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
static int connect(sqlite3 *db, void *engine, int count, const char *const *words, sqlite3_vtab **result,
                   char **message) {
  JoinTable *table = NEW(JoinTable);
  table->relation = relation_new(engine, words[2]);
  table->relation->changes = true;
  table->join.kept[0] = strcasecmp(words[0], "span_join") != 0;
  table->join.kept[1] = strcasecmp(words[0], "span_outer_join") == 0;
  Error error;
  Call call = engine_call(engine, &error);
  int status = SQLITE_ERROR;
  if (span_join_define(&table->join, &call, words + 3, (size_t)count - 3)) {
    for (size_t i = 0; i < table->join.columns.count; i++) {
      vec_push(&table->relation->columns, (RelationColumn){table->join.columns.items[i], "", COLUMN_INT,
                   .source = (int)i, .untyped = i >= table->join.sides[0].first_column});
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

// Appends " AND column op constant", if the constraint is of that form.
static void add_filter(Buffer *filter, const char *column, sqlite3_index_info *info, int index) {
  const char *op = operator_sql(info->aConstraint[index].op);
  sqlite3_value *constant;
  if (!op || sqlite3_vtab_rhs_value(info, index, &constant) != SQLITE_OK ||
      strcasecmp(sqlite3_vtab_collation(info, index), "BINARY") != 0) {
    return;
  }
  Value value = value_from_sqlite(constant);
  if (value.type != VALUE_INT && value.type != VALUE_TEXT) return;
  char *test = value.type == VALUE_INT
                   ? sqlite3_mprintf(" AND \"%w\" %s %lld", column, op, (long long)value.integer)
                   : sqlite3_mprintf(" AND \"%w\" %s %Q", column, op, value.text.data);
  buffer_add_string(filter, test);
  sqlite3_free(test);
}

static char *filter_for(const SpanJoin *join, int side, sqlite3_index_info *info) {
  Buffer filter = {0};
  for (int i = 0; i < info->nConstraint; i++) {
    int column = info->aConstraint[i].iColumn;
    if (info->aConstraint[i].usable && column >= 0 && span_join_may_filter(join, side, (size_t)column)) {
      add_filter(&filter, join->columns.items[column], info, i);
    }
  }
  return buffer_take(&filter);
}

// The position in `readings` of the one that this plan needs.
static size_t find_reading(JoinTable *table, sqlite3_index_info *info) {
  Reading wanted = {info->colUsed, {filter_for(&table->join, 0, info), filter_for(&table->join, 1, info)}, NULL};
  VEC_EACH(reading, &table->readings) {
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
  info->idxStr = sqlite3_mprintf("%lld", (long long)find_reading(table, info));
  info->needToFreeIdxStr = true;
  return info->idxStr ? SQLITE_OK : SQLITE_NOMEM;
}

static void forget_earlier_statements(JoinTable *table) {
  uint64_t epoch = engine_epoch(table->relation->engine);
  if (table->epoch == epoch) return;
  table->epoch = epoch;
  VEC_EACH(reading, &table->readings) {
    contents_release(reading->rows);
    reading->rows = NULL;
  }
}

static Contents *rows_for(JoinTable *table, size_t index, Error *error) {
  forget_earlier_statements(table);
  Reading reading = table->readings.items[index];
  if (reading.rows) return reading.rows;
  if (table->joining) {
    error_set(error, "the span join %s reads itself", table->relation->name);
    return NULL;
  }
  Call call = engine_call(table->relation->engine, error);
  const Text filters[] = {text_of(reading.filters[0]), text_of(reading.filters[1])};
  table->joining = true;
  TableBuilder *rows = span_join_rows(&table->join, &call, filters, reading.used);
  table->joining = false;
  return table->readings.items[index].rows = rows ? contents_own(rows) : NULL;
}

static int filter(sqlite3_vtab_cursor *cursor, int plan, const char *reading, int count, sqlite3_value **operands) {
  JoinTable *table = (JoinTable *)cursor->pVtab;
  Error error;
  Contents *rows = rows_for(table, strtoul(reading, NULL, 10), &error);
  if (!rows) return vtab_fail(&table->base, error.message);
  table->relation->contents = rows;
  int status = relation_module.xFilter(((JoinCursor *)cursor)->served, plan, NULL, count, operands);
  table->relation->contents = NULL;
  return status;
}

static int open_cursor(sqlite3_vtab *base, sqlite3_vtab_cursor **result) {
  JoinTable *table = (JoinTable *)base;
  JoinCursor *cursor = NEW(JoinCursor);
  relation_module.xOpen(table->server, &cursor->served);
  cursor->served->pVtab = table->server;
  *result = &cursor->base;
  return SQLITE_OK;
}

static sqlite3_vtab_cursor *served(sqlite3_vtab_cursor *cursor) { return ((JoinCursor *)cursor)->served; }

static int close_cursor(sqlite3_vtab_cursor *cursor) {
  int status = relation_module.xClose(served(cursor));
  free(cursor);
  return status;
}

static int next(sqlite3_vtab_cursor *cursor) { return relation_module.xNext(served(cursor)); }

static int eof(sqlite3_vtab_cursor *cursor) { return relation_module.xEof(served(cursor)); }

static int read_column(sqlite3_vtab_cursor *cursor, sqlite3_context *context, int number) {
  return relation_module.xColumn(served(cursor), context, number);
}

static int read_rowid(sqlite3_vtab_cursor *cursor, sqlite3_int64 *rowid) {
  return relation_module.xRowid(served(cursor), rowid);
}

static void install(Engine *engine, sqlite3 *db) {
  static const sqlite3_module module = {
      .xCreate = connect, .xConnect = connect, .xBestIndex = best_index, .xDisconnect = disconnect,
      .xDestroy = disconnect, .xOpen = open_cursor, .xClose = close_cursor, .xFilter = filter,
      .xNext = next, .xEof = eof, .xColumn = read_column, .xRowid = read_rowid,
  };
  static const char *const names[] = {"span_join", "span_left_join", "span_outer_join"};
  for (size_t i = 0; i < COUNT_OF(names); i++) sqlite3_create_module(db, names[i], &module, engine);
}

const Extension span_join_extension = {.install = install};
