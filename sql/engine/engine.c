#include "sql/engine/allocator.h"
#include "sql/engine/internal.h"
#include "sql/engine/scratch_files.h"
#include "sql/engine/sql_function.h"
#include "sql/vtab/arguments.h"

enum { DEEPEST_NESTING = 300, STEPS_BETWEEN_POLLS = 4000 };

struct Query {
  Engine *engine;
  Source *source;
  Progress *progress;
  Prepared prepared;  // Has no statement if the script's last gave no columns.
  bool finished;
};

static int poll_cancelled(void *engine) { return progress_cancelled(((Engine *)engine)->progress); }

static void configure_sqlite(void) {
  sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);  // Counting memory takes a lock for each allocation.
  install_allocator();
  register_scratch_vfs();
}

static sqlite3 *open_database(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, configure_sqlite);
  sqlite3 *db;
  if (sqlite3_open_v2(":memory:", &db,
                      SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX,
                      SCRATCH_VFS) ||
      sqlite3_exec(db, "PRAGMA temp_store = FILE", NULL, NULL, NULL)) {
    die("cannot start SQLite");
  }
  return db;
}

Engine *engine_open(Store *store) {
  Engine *engine = NEW(Engine);
  engine->store = store;
  engine->db = open_database();
  sqlite3_progress_handler(engine->db, STEPS_BETWEEN_POLLS, poll_cancelled, engine);
  install_rows_aggregate(engine->db, store);
  install_trace_tables(engine);
  install_extensions(engine);
  install_table_listing(engine);
  add_builtin_modules(engine);
  VEC_EACH (module, &engine->modules) {
    Error error;
    if (module_is_prelude(*module) && !module_include(engine, *module, &error)) die(error.message);
  }
  return engine;
}

void engine_close(Engine *engine) {
  if (!engine) return;
  VEC_EACH (function, &engine->functions) sql_function_finalize(*function);
  sqlite3_finalize(engine->find_in_schema);
  sqlite3_close(engine->db);
  VEC_EACH (source, &engine->sources) sql_source_free(*source);
  map_free(&engine->objects_by_hash);
  vec_free(&engine->objects);
  vec_free(&engine->modules);
  vec_free(&engine->sources);
  vec_free(&engine->functions);
  arena_free(&engine->arena);
  free(engine);
}

Call engine_call(Engine *engine, Error *error) {
  return (Call){engine, engine->store, engine->progress, .error = error};
}

uint64_t engine_epoch(const Engine *engine) { return engine->epoch; }

bool engine_descend(Engine *engine, Error *error) {
  if (engine->depth == DEEPEST_NESTING) {
    return FAIL(error, "calls nest more than %d deep; does a function call itself without end?",
                DEEPEST_NESTING);
  }
  engine->depth++;
  return true;
}

bool engine_execute(Engine *engine, const char *sql, Error *error) {
  if (sqlite3_exec(engine->db, sql, NULL, NULL, NULL) == SQLITE_OK) return true;
  return FAIL(error, "%s", sqlite3_errmsg(engine->db));
}

void engine_keep_source(Engine *engine, Source *source) {
  if (!source->kept) vec_push(&engine->sources, source);
  source->kept = true;
}

// Makes the query the one whose progress is polled, and returns the progress to put back.
static Progress *enter(const Query *query) {
  Progress *outer = query->engine->progress;
  if (query->progress) query->engine->progress = query->progress;
  return outer;
}

static void leave(const Query *query, Progress *outer, bool failed, Error *error) {
  if (failed && progress_cancelled(query->engine->progress)) error_set(error, "cancelled");
  query->engine->progress = outer;
}

Query *engine_query(Engine *engine, const char *script, const char *source, Progress *progress,
                    Error *error) {
  Query *query = NEW(Query);
  *query =
      (Query){.engine = engine, .source = sql_source_new(source, script), .progress = progress};
  Progress *outer = enter(query);
  bool ok = run_source(engine, query->source, NULL, &query->prepared, error);
  leave(query, outer, !ok, error);
  if (ok) return query;
  query_close(query);
  return NULL;
}

size_t query_column_count(const Query *query) {
  return (size_t)sqlite3_column_count(query->prepared.statement);
}

const char *query_column_name(const Query *query, size_t column) {
  return sqlite3_column_name(query->prepared.statement, (int)column);
}

Step query_step(Query *query, Error *error) {
  if (!query->prepared.statement || query->finished) return STEP_DONE;
  Progress *outer = enter(query);
  Step step = engine_step(query->engine, query->prepared.statement,
                          tokens_of(&query->prepared.tokens), error);
  leave(query, outer, step == STEP_FAILED, error);
  query->finished = step != STEP_ROW;
  return step;
}

Value query_value(const Query *query, size_t column) {
  return value_from_sqlite(sqlite3_column_value(query->prepared.statement, (int)column));
}

void query_rewind(Query *query) {
  sqlite3_reset(query->prepared.statement);
  query->finished = false;
}

void query_bind(Query *query, int number, Value value) {
  sqlite3_stmt *statement = query->prepared.statement;
  switch (value.type) {
    case VALUE_NULL: sqlite3_bind_null(statement, number); break;
    case VALUE_INT: sqlite3_bind_int64(statement, number, value.integer); break;
    case VALUE_REAL: sqlite3_bind_double(statement, number, value.real); break;
    case VALUE_TEXT:
      sqlite3_bind_text64(statement, number, value.text.data, value.text.length, SQLITE_TRANSIENT,
                          SQLITE_UTF8);
      break;
    case VALUE_BLOB:
      sqlite3_bind_blob64(statement, number, value.text.data, value.text.length, SQLITE_TRANSIENT);
  }
}

void query_close(Query *query) {
  if (!query) return;
  prepared_free(&query->prepared);
  if (!query->source->kept) sql_source_free(query->source);
  free(query);
}
