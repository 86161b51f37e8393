// Modules and packages, the catalog, cancelling, and what the engine offers to extensions.
#include <sys/stat.h>

#include "sql/engine/catalog.h"
#include "sql/engine/extension.h"
#include "sql/engine/script_file.h"
#include "tests/support/sql.h"
#include "tests/support/testing.h"

#define gives(script, rows) assert_query(*state, script, rows)
#define fails(script, part) assert_query_fails(*state, script, part)

static void add_package(Engine *engine, const char *suffix) {
  mkdir(temporary_path("mine"), 0700);
  mkdir(temporary_path("mine/sub"), 0700);
  temporary_file(
      "mine/base.sql",
      TEXT(
          "\xEF\xBB\xBF-- The base.\r\n\r\n-- One\r\n-- number.\r\n"
          "CREATE PERFETTO TABLE one (\r\n  -- The number.\r\n  x LONG\r\n"
          ") AS SELECT 1 AS x; -- Trailing.\r\n"
          "CREATE PERFETTO FUNCTION next(\r\n-- Before.\r\nn LONG) RETURNS LONG AS SELECT $n + 1"));
  temporary_file("mine/sub/a.sql",
                 TEXT("INCLUDE PERFETTO MODULE mine.base;\n"
                      "CREATE PERFETTO VIEW two AS SELECT next(x) AS y FROM one;"));
  temporary_file("mine/sub/b.sql", TEXT("CREATE PERFETTO MACRO three() RETURNS Expr AS 3;"));
  temporary_file("mine/loop.sql", TEXT("INCLUDE PERFETTO MODULE mine.loop;"));
  temporary_file("mine/wrong.sql",
                 TEXT("CREATE PERFETTO TABLE fine AS SELECT 1 AS x;\nSELECT oops;"));
  Error error;
  char *folder = xformat("%s%s", temporary_path("mine"), suffix);
  assert_true(engine_add_package(engine, folder, &error));
  free(folder);
}

TEST(modules_run_once) {
  add_package(*state, "/");
  fails("SELECT * FROM one", "it needs INCLUDE PERFETTO MODULE mine.base");
  gives(
      "INCLUDE PERFETTO MODULE mine.sub.*; include perfetto module mine.base;"
      "SELECT x, y, three!() FROM one, two",
      "1|2|3");
  fails("CREATE PERFETTO TABLE one AS SELECT 2 AS x", "already exists, in the module mine.base");
  fails("INCLUDE PERFETTO MODULE mine.loop", "the module mine.loop includes itself");
  fails("INCLUDE PERFETTO MODULE yours.*", "no such module: yours.*");
  for (int attempt = 0; attempt < 2; attempt++) {
    fails("INCLUDE PERFETTO MODULE mine.wrong", "wrong.sql:2:8: no such column: oops");
  }
  fails("INCLUDE PERFETTO MODULE mine.wrong", "test:1:25: note: included here");
}

TEST(packages_can_be_renamed_and_must_exist) {
  add_package(*state, "@other");
  gives("INCLUDE PERFETTO MODULE other.sub.b; SELECT three!()", "3");
  Error error;
  assert_false(engine_add_package(*state, temporary_path("absent"), &error));
  assert_contains(error.message, "No such file");
  assert_false(engine_add_package(*state, temporary_path("mine/base.sql"), &error));
  assert_contains(error.message, "not a folder");
}

static const Entry *find_entry(const Catalog *catalog, const char *name) {
  const Entry *found = NULL;
  VEC_EACH (entry, &catalog->entries) found = strcmp(entry->name, name) == 0 ? entry : found;
  require(found);
  return found;
}

TEST(the_catalog_describes_what_is_not_included_yet) {
  add_package(*state, "");
  gives("CREATE PERFETTO TABLE made AS SELECT 'a' AS word; CREATE TEMP TABLE plain(z INT)", "");
  Catalog *catalog = engine_catalog(*state);
  const Entry *one = find_entry(catalog, "one"), *next = find_entry(catalog, "next");
  assert_false(one->available);
  assert_string_equal(one->module, "mine.base");
  assert_string_equal(one->description, "One number.");
  assert_string_equal(one->columns[0].description, "The number.");
  assert_string_equal(next->description, "");
  assert_string_equal(next->parameters[0].description, "Before.");
  assert_string_equal(next->returns, "LONG");
  assert_string_equal(find_entry(catalog, "mine.base")->description, "The base.");
  assert_string_equal(find_entry(catalog, "made")->columns[0].type, "STRING");
  assert_true(find_entry(catalog, "plain")->by_user);
  assert_null(find_entry(catalog, "thread_track")->module);
  assert_string_equal(find_entry(catalog, "raw")->alias_of, "ftrace_event");
  assert_string_equal(find_entry(catalog, "args")->columns[1].name, "arg_set_id");
  catalog_free(catalog);
}

// Built-in tables and functions are made only when they are used, so only this finds their
// mistakes.
TEST(everything_built_in_compiles) {
  gives("INCLUDE PERFETTO MODULE *", "");
  Catalog *catalog = engine_catalog(*state);
  VEC_EACH (entry, &catalog->entries) {
    bool is_function = entry->kind == ENTRY_FUNCTION || entry->kind == ENTRY_TABLE_FUNCTION;
    if (entry->kind == ENTRY_MODULE || entry->kind == ENTRY_MACRO) continue;
    if (is_function && !entry->module) continue;
    Buffer sql = {0};
    buffer_format(&sql, "SELECT %s%s%s", entry->kind == ENTRY_FUNCTION ? "" : "* FROM ",
                  entry->name, is_function ? "(" : "");
    for (size_t i = 0; i < entry->parameter_count; i++)
      buffer_add_string(&sql, i ? ", NULL" : "NULL");
    char *rows = sql_rows(*state, is_function ? (buffer_add_byte(&sql, ')'), sql.data) : sql.data);
    assert_lacks(rows, "error: ");
    free(rows);
    buffer_free(&sql);
  }
  catalog_free(catalog);
}

static void *cancel(void *progress) {
  progress_cancel(progress);
  return NULL;
}

TEST(cancelling_stops_a_query_inside_a_function) {
  Progress progress = {0};
  Error error;
  Query *query = engine_query(*state,
                              "CREATE PERFETTO FUNCTION forever() RETURNS LONG AS WITH RECURSIVE "
                              "r(i) AS (SELECT 1 UNION ALL SELECT i FROM r) SELECT count(*) FROM r;"
                              "SELECT forever()",
                              "test", &progress, &error);
  require(query);
  pthread_t thread;
  pthread_create(&thread, NULL, cancel, &progress);
  assert_int_equal(query_step(query, &error), STEP_FAILED);
  pthread_join(thread, NULL);
  assert_string_equal(error.message, "cancelled");
  query_close(query);
  gives("SELECT 1", "1");
}

TEST(a_loan_is_read_afresh_after_a_rewind) {
  Error error;
  TableBuilder *rows = table_builder_new(&engine_call(*state, &error).store->strings, NULL, 1);
  Loan *loan = loan_open(*state, (const char *[]){"x"}, 1);
  char *sql = xformat("SELECT count(*) FROM %s WHERE x = ?1", loan_name(loan));
  Query *query = engine_query(*state, sql, "test", NULL, &error);
  require(query);
  Value values[] = {value_int(4), value_string("four")};
  for (int round = 0; round < 2; round++) {
    query_rewind(query);
    table_builder_clear(rows);
    for (int i = 0; i < 30 + round; i++)
      assert_true(table_builder_add(rows, &values[round], &error));
    loan_set(loan, &rows->table);
    query_bind(query, 1, values[round]);
    assert_int_equal(query_step(query, &error), STEP_ROW);
    assert_int_equal(query_value(query, 0).integer, 30 + round);
  }
  query_close(query);
  loan_close(loan);
  fails(sql, "no such table");
  free(sql);
  table_builder_free(rows);
}

TEST(script_files_are_decoded) {
  Error error;
  char *text = script_file_read(temporary_file("wide.sql", TEXT("\xFF\xFE"
                                                                "1\0\xE9\0\x3D\xD8\x00\xDE")),
                                &error);
  assert_string_equal(text, "1é\xF0\x9F\x98\x80");
  free(text);
  assert_null(script_file_read(temporary_file("binary.sql", TEXT("SELECT 1\0;")), &error));
  assert_contains(error.message, "NUL byte");
}

// Running the body for each row on the left would take ten billion steps.
TEST(a_join_keeps_and_searches_a_table_functions_rows) {
  assert_query(
      *state,
      "CREATE PERFETTO FUNCTION upto(n LONG) RETURNS TABLE(i LONG, word STRING, mixed LONG) AS "
      "WITH c(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM c LIMIT $n) SELECT i, 'w' || (i / 2) AS "
      "word, iif(i = 1, 1.0, i) AS mixed FROM c;"
      "SELECT count(*), sum(b.i) FROM upto(100000) a LEFT JOIN upto(100000) b ON b.i = a.i * 2",
      "100000|2499950000");
  assert_query(*state, "SELECT group_concat(b.i) FROM upto(4) a LEFT JOIN upto(3) b USING (word)",
               "0,1,0,1,2,2");
  assert_query(*state,
               "SELECT group_concat(b.mixed) FROM upto(3) a LEFT JOIN upto(3) b ON b.mixed = a.i",
               "0,1.0,2");
  assert_query(*state, "SELECT group_concat(b.i) FROM upto(8) a LEFT JOIN upto(a.i / 3) b",
               "0,0,0,0,1,0,1");
}

TEST(a_sort_may_outgrow_its_cache) {
  assert_query(*state,
               "WITH c(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM c LIMIT 20000) "
               "SELECT count(*), min(n), max(n) FROM (SELECT count(*) AS n FROM c GROUP BY "
               "format('%400d', i % 5000))",
               "5000|4|4");
}

TEST(a_metric_is_named_as_missing) {
  assert_query_fails(*state, "SELECT RUN_METRIC('android/android_cpu.sql')",
                     "there are no metrics");
}

RUN_TESTS(WITH_ENGINE(a_metric_is_named_as_missing),
          WITH_ENGINE(a_join_keeps_and_searches_a_table_functions_rows),
          WITH_ENGINE(a_sort_may_outgrow_its_cache), WITH_ENGINE(modules_run_once),
          WITH_ENGINE(packages_can_be_renamed_and_must_exist),
          WITH_ENGINE(the_catalog_describes_what_is_not_included_yet),
          WITH_ENGINE(everything_built_in_compiles),
          WITH_ENGINE(cancelling_stops_a_query_inside_a_function),
          WITH_ENGINE(a_loan_is_read_afresh_after_a_rewind),
          cmocka_unit_test(script_files_are_decoded))
