#include "sql/export/database.h"

#include <sqlite3.h>

#include "sql/engine/catalog.h"
#include "sql/engine/extension.h"

// Rows go in this many to a statement, which takes a third of the time of one each.
enum { BATCH_ROWS = 32 };

typedef struct {
  Engine *engine;
  sqlite3 *db;
  Progress *progress;
  Error *error;
} Export;

static bool check(const Export *export, int status) {
  if (status == SQLITE_OK || status == SQLITE_DONE) return true;
  int cause = sqlite3_system_errno(export->db);
  return FAIL(
      export->error, "%s",
      (status & 0xFF) == SQLITE_IOERR && cause ? strerror(cause) : sqlite3_errmsg(export->db));
}

// Runs `sql` and frees it.
static bool execute(const Export *export, Buffer *sql) {
  int status = sqlite3_exec(export->db, buffer_string(sql), NULL, NULL, NULL);
  buffer_free(sql);
  return check(export, status);
}

static const char *declared_type(const char *type) {
  return strcmp(type, "STRING") == 0   ? "TEXT"
         : strcmp(type, "DOUBLE") == 0 ? "REAL"
         : *type                       ? "INTEGER"
                                       : "";
}

static bool create_table(const Export *export, const Entry *entry) {
  Buffer sql = {0};
  buffer_format(&sql, "CREATE TABLE \"%s\"(", entry->name);
  for (size_t i = 0; i < entry->column_count; i++) {
    const Member *column = &entry->columns[i];
    buffer_format(&sql, "%s\"%s\" %s%s", i ? ", " : "", column->name, declared_type(column->type),
                  strcmp(column->name, "id") == 0 ? " PRIMARY KEY" : "");
  }
  buffer_add_byte(&sql, ')');
  return execute(export, &sql);
}

static void add_select(Buffer *sql, const Entry *entry, const char *from) {
  for (size_t i = 0; i < entry->column_count; i++) {
    buffer_format(sql, "%s\"%s\"", i ? ", " : "SELECT ", entry->columns[i].name);
  }
  buffer_format(sql, " FROM \"%s\"", from);
}

static sqlite3_stmt *prepare_insert(const Export *export, const Entry *entry) {
  Buffer sql = {0};
  buffer_format(&sql, "INSERT INTO \"%s\" SELECT * FROM (VALUES ", entry->name);
  for (size_t row = 0; row < BATCH_ROWS; row++) {
    for (size_t i = 0; i < entry->column_count; i++)
      buffer_add_string(&sql, i ? ",?" : row ? "),(?" : "(?");
  }
  buffer_add_string(&sql, ")) LIMIT ?");
  sqlite3_stmt *insert = NULL;
  check(export, sqlite3_prepare_v2(export->db, sql.data, -1, &insert, NULL));
  buffer_free(&sql);
  return insert;
}

static void bind(sqlite3_stmt *insert, int number, Value value, Arena *texts) {
  switch (value.type) {
    case VALUE_NULL: sqlite3_bind_null(insert, number); break;
    case VALUE_INT: sqlite3_bind_int64(insert, number, value.integer); break;
    case VALUE_REAL: sqlite3_bind_double(insert, number, value.real); break;
    default:
      sqlite3_bind_text64(insert, number, arena_copy(texts, value.text), value.text.length,
                          SQLITE_STATIC, SQLITE_UTF8);
  }
}

static bool copy_rows(const Export *export, Query *query, sqlite3_stmt *insert) {
  int columns = (int)query_column_count(query);
  Arena texts = {0};
  Step step = STEP_ROW;
  while (step == STEP_ROW) {
    int rows = 0;
    for (; rows < BATCH_ROWS && (step = query_step(query, export->error)) == STEP_ROW; rows++) {
      for (int i = 0; i < columns; i++)
        bind(insert, rows * columns + i + 1, query_value(query, (size_t)i), &texts);
    }
    sqlite3_bind_int(insert, BATCH_ROWS * columns + 1, rows);
    if (step != STEP_FAILED && !check(export, sqlite3_step(insert))) step = STEP_FAILED;
    sqlite3_reset(insert);
    sqlite3_clear_bindings(insert);
    arena_reset(&texts);
  }
  arena_free(&texts);
  return step == STEP_DONE;
}

static Query *read_entry(const Export *export, const Entry *entry) {
  Buffer select = {0};
  add_select(&select, entry, entry->name);
  Query *query =
      engine_query(export->engine, select.data, "export", export->progress, export->error);
  buffer_free(&select);
  return query;
}

static bool copy_table(const Export *export, const Entry *entry) {
  Query *query = create_table(export, entry) ? read_entry(export, entry) : NULL;
  sqlite3_stmt *insert = query ? prepare_insert(export, entry) : NULL;
  bool copied = insert && copy_rows(export, query, insert);
  sqlite3_finalize(insert);
  query_close(query);
  return copied;
}

// Appends the statement that made the view, once reading it has made it.
static void add_definition(const Export *export, const Entry *entry, Buffer *sql) {
  query_close(read_entry(export, entry));
  Query *query = engine_query(export->engine, "SELECT sql FROM main.sqlite_master WHERE name = ?",
                              "export", export->progress, export->error);
  if (!query) return;
  query_bind(query, 1, value_string(entry->name));
  if (query_step(query, export->error) == STEP_ROW) buffer_add(sql, query_value(query, 0).text);
  query_close(query);
}

// A view that needs anything outside the file is copied as a table instead.
static bool copy_view(const Export *export, const Entry *entry) {
  Buffer sql = {0};
  if (entry->alias_of) {
    buffer_format(&sql, "CREATE VIEW \"%s\" AS ", entry->name);
    add_select(&sql, entry, entry->alias_of);
  } else {
    add_definition(export, entry, &sql);
  }
  buffer_format(&sql, "; SELECT * FROM \"%s\" LIMIT 0", entry->name);
  if (execute(export, &sql)) return true;
  buffer_format(&sql, "DROP VIEW IF EXISTS \"%s\"", entry->name);
  return execute(export, &sql) && copy_table(export, entry);
}

static bool is_exported(const Entry *entry) {
  return (entry->kind == ENTRY_TABLE || entry->kind == ENTRY_VIEW) && !entry->module &&
         entry->name[0] != '_' && strcmp(entry->name, "perfetto_tables") != 0;
}

static bool copy_entries(const Export *export, const Catalog *catalog, bool views) {
  VEC_EACH (entry, &catalog->entries) {
    if (!is_exported(entry) || (entry->kind == ENTRY_VIEW || entry->alias_of) != views) continue;
    if (!(views ? copy_view : copy_table)(export, entry)) return false;
  }
  return true;
}

static bool run(const Export *export, const char *sql) {
  return check(export, sqlite3_exec(export->db, sql, NULL, NULL, NULL));
}

bool write_database(Engine *engine, const char *path, Progress *progress, Error *error) {
  Export export = {engine, NULL, progress, error};
  Catalog *catalog = engine_catalog(engine);
  int status = sqlite3_open_v2(path, &export.db, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL);
  bool written =
      check(&export, status) &&
      run(&export,
          "PRAGMA page_size = 16384; PRAGMA cache_size = 256; PRAGMA journal_mode = OFF; BEGIN") &&
      copy_entries(&export, catalog, false) && copy_entries(&export, catalog, true) &&
      run(&export, "CREATE INDEX args_by_set ON args(arg_set_id); COMMIT");
  sqlite3_close(export.db);
  catalog_free(catalog);
  return written;
}
