#include "sql/export/database.h"

#include <sqlite3.h>

#include "sql/engine/internal.h"

// The engine attaches the file and inserts the rows. All else goes through a plain connection,
// which shows whether a view works without the engine.
typedef struct {
  Engine *engine;
  const char *path;
  sqlite3 *db;
  Progress *progress;
  Error *error;
} Export;

static bool check(const Export *export, sqlite3 *db, int status) {
  if (status == SQLITE_OK) return true;
  if (status == SQLITE_INTERRUPT) return FAIL(export->error, "cancelled");
  int cause = sqlite3_system_errno(db);
  return FAIL(export->error, "%s",
              (status & 0xFF) == SQLITE_IOERR && cause ? strerror(cause) : sqlite3_errmsg(db));
}

static bool run(const Export *export, sqlite3 *db, const char *sql) {
  return check(export, db, sqlite3_exec(db, sql, NULL, NULL, NULL));
}

// Runs `sql` and frees it.
static bool execute(const Export *export, sqlite3 *db, Buffer *sql) {
  bool ran = run(export, db, buffer_string(sql));
  buffer_free(sql);
  return ran;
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
  return execute(export, export->db, &sql);
}

static void add_select(Buffer *sql, const Entry *entry, const char *from) {
  for (size_t i = 0; i < entry->column_count; i++) {
    buffer_format(sql, "%s\"%s\"", i ? ", " : "SELECT ", entry->columns[i].name);
  }
  buffer_format(sql, " FROM \"%s\"", from);
}

// Preparing a read of a table or view makes it, if that was put off.
static bool make_entry(const Export *export, const Entry *entry) {
  Buffer select = {0};
  add_select(&select, entry, entry->name);
  Query *query =
      engine_query(export->engine, select.data, "export", export->progress, export->error);
  query_close(query);
  buffer_free(&select);
  return query != NULL;
}

static bool copy_table(const Export *export, const Entry *entry) {
  if (!make_entry(export, entry) || !create_table(export, entry)) return false;
  // While the file is attached its tables hide the engine's, so that is only for the insert.
  char *sql = sqlite3_mprintf(
      "ATTACH %Q AS exported; PRAGMA exported.journal_mode = OFF; PRAGMA exported.synchronous = "
      "OFF; PRAGMA exported.cache_size = 256; INSERT INTO exported.%Q SELECT * FROM main.%Q",
      export->path, entry->name, entry->name);
  bool copied = run(export, export->engine->db, sql);
  sqlite3_exec(export->engine->db, "DETACH exported", NULL, NULL, NULL);
  sqlite3_free(sql);
  return copied;
}

// Appends the statement that made the view.
static void add_definition(const Export *export, const Entry *entry, Buffer *sql) {
  if (!make_entry(export, entry)) return;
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
  if (execute(export, export->db, &sql)) return true;
  buffer_format(&sql, "DROP VIEW IF EXISTS \"%s\"", entry->name);
  return execute(export, export->db, &sql) && copy_table(export, entry);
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

static int poll_cancelled(void *progress) { return progress_cancelled(progress); }

// Only the last step waits for the disk.
static bool write_entries(const Export *export) {
  Catalog *catalog = engine_catalog(export->engine);
  bool written = run(export, export->db,
                     "PRAGMA page_size = 16384; PRAGMA journal_mode = OFF; PRAGMA synchronous = "
                     "OFF; PRAGMA cache_size = 256") &&
                 copy_entries(export, catalog, false) && copy_entries(export, catalog, true) &&
                 run(export, export->db,
                     "PRAGMA synchronous = FULL; CREATE INDEX args_by_set ON args(arg_set_id)");
  catalog_free(catalog);
  return written;
}

bool write_database(Engine *engine, const char *path, Progress *progress, Error *error) {
  Export export = {engine, path, NULL, progress, error};
  int status = sqlite3_open_v2(path, &export.db, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL);
  bool written = check(&export, export.db, status);
  if (written) {
    sqlite3_progress_handler(export.db, 4000, poll_cancelled, progress);
    engine->progress = progress;
    written = write_entries(&export);
    engine->progress = NULL;
  }
  sqlite3_close(export.db);
  return written;
}
