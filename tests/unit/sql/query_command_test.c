#include <sys/stat.h>

#include "tests/support/run.h"
#include "tests/support/testing.h"

static const char *trace_file(void) {
  static const char *path;
  if (!path) {
    path = temporary_path("demo.pftrace");
    assert_int_equal(run_tracedig("demo", path).status, 0);
  }
  return path;
}

TEST(the_last_statement_is_printed) {
  Run run = run_tracedig("query", trace_file(), "SELECT 0; SELECT 1 AS a, 'x,y' AS b, NULL AS c",
                         "--format", "csv");
  assert_int_equal(run.status, 0);
  assert_string_equal(run.out, "a,b,c\n1,\"x,y\",\n");
}

TEST(a_limit_ends_an_endless_query) {
  Run run = run_tracedig(
      "query", trace_file(), "--format", "csv", "--limit", "2",
      "WITH RECURSIVE r(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM r) SELECT i FROM r");
  assert_string_equal(run.out, "i\n1\n2\n");
}

TEST(the_table_form_counts_what_it_leaves_out) {
  Run run = run_tracedig("query", trace_file(), "SELECT ts FROM sched LIMIT 5000");
  assert_contains(run.out, "(4,900 more rows");
}

TEST(sql_comes_from_a_file_or_a_pipe) {
  mkdir(temporary_path("own"), 0700);
  temporary_file("own/numbers.sql", TEXT("CREATE PERFETTO MACRO seven() RETURNS Expr AS 7"));
  const char *script = temporary_file(
      "a.sql",
      TEXT("\xEF\xBB\xBFINCLUDE PERFETTO MODULE own.numbers;\r\nSELECT seven!() AS n; -- end"));
  const char *package = temporary_path("own");
  Run run = run_tracedig("query", trace_file(), "-f", script, "--add-sql-package", package,
                         "--format", "csv");
  assert_string_equal(run.out, "n\n7\n");
  run = run_with_input(script, (const char *[]){"query", trace_file(), "-f", "-", NULL});
  assert_int_equal(run.status, 1);
  assert_contains(run.err, "stdin:1:25: no such module: own.numbers");
  assert_string_equal(run.out, "");
}

TEST(wrong_usage_is_told_from_failure) {
  assert_int_equal(run_tracedig("query", trace_file()).status, 2);
  assert_int_equal(run_tracedig("query", trace_file(), "SELECT 1", "-f", "a.sql").status, 2);
  assert_int_equal(run_tracedig("query", "-", "-f", "-").status, 2);
  Run run = run_tracedig("query", trace_file(), "-f", temporary_path("absent.sql"));
  assert_int_equal(run.status, 1);
  assert_contains(run.err, "absent.sql: No such file");
}

RUN_TESTS(cmocka_unit_test(the_last_statement_is_printed),
          cmocka_unit_test(a_limit_ends_an_endless_query),
          cmocka_unit_test(the_table_form_counts_what_it_leaves_out),
          cmocka_unit_test(sql_comes_from_a_file_or_a_pipe),
          cmocka_unit_test(wrong_usage_is_told_from_failure))
