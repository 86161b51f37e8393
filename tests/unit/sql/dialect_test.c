// PerfettoSQL's own statements.
#include "sql/engine/catalog.h"
#include "tests/support/sql.h"
#include "tests/support/testing.h"

#define gives(script, rows) assert_query(*state, script, rows)
#define fails(script, part) assert_query_fails(*state, script, part)

TEST(tables_keep_their_order_and_number_their_rows) {
  gives(
      "create perfetto table t (b STRING, -- any order\n a JOINID(slice.id)) as "
      "select 3 as a, 'x' as b union all select 1, null; select *, _auto_id from t",
      "3|x|0\n1|NULL|1");
  gives("CREATE PERFETTO TABLE r AS SELECT 1 AS x UNION ALL SELECT 2.5; SELECT * FROM r",
        "1.0\n2.5");
  gives("CREATE PERFETTO TABLE d(x DOUBLE) AS SELECT 1 AS x; SELECT * FROM d", "1.0");
  gives(
      "CREATE PERFETTO TABLE least AS SELECT -9223372036854775807 - 1 AS x UNION ALL SELECT NULL;"
      "SELECT x FROM least WHERE x < 0",
      "-9223372036854775808");
  gives(
      "CREATE PERFETTO TABLE same AS SELECT 1 AS x UNION ALL SELECT 1;"
      "SELECT DISTINCT x FROM same WHERE rowid % 2",
      "1");
  fails("INSERT INTO t VALUES (1, 'y')", "may not be modified");
}

TEST(tables_check_names_and_types) {
  fails("CREATE PERFETTO TABLE t AS SELECT 1 AS x UNION ALL SELECT 'a'", "mixes text and numbers");
  fails("CREATE PERFETTO TABLE t AS SELECT x'00' AS x", "cannot hold a blob");
  fails("CREATE PERFETTO TABLE t AS SELECT 1 + 1", "give it one with AS");
  fails("CREATE PERFETTO TABLE t AS SELECT 1 AS x, 2 AS X", "two columns are called");
  fails("CREATE PERFETTO TABLE t(y LONG) AS SELECT 1 AS x", "the select has no column y");
  fails("CREATE PERFETTO VIEW t(x LONG) AS SELECT 1 AS x, 2 AS y", "column y is not in the list");
  fails("CREATE PERFETTO TABLE t(x STRING) AS SELECT 1 AS x", "declared STRING, but holds numbers");
  fails("CREATE PERFETTO TABLE t(x NUMBER) AS SELECT 1 AS x", "no such type: NUMBER");
  fails("CREATE PERFETTO TABLE t AS CREATE TABLE u(x)", "expected a SELECT");
  fails("SELECT * FROM t", "no such table");
}

TEST(names_are_replaced_only_on_request) {
  gives(
      "CREATE PERFETTO TABLE t AS SELECT 1 AS x; CREATE PERFETTO VIEW v AS SELECT * FROM t;"
      "SELECT * FROM v",
      "1");
  fails("CREATE PERFETTO TABLE T AS SELECT 2 AS x", "already exists");
  fails("CREATE PERFETTO VIEW t AS SELECT 2 AS x", "already exists");
  fails("CREATE TABLE thread_track(x)", "already exists");
  fails("CREATE OR REPLACE PERFETTO TABLE slice AS SELECT 1 AS x", "built in");
  gives("CREATE TABLE IF NOT EXISTS slice(x); SELECT count(ts) FROM slice", "0");
  gives("CREATE OR REPLACE PERFETTO TABLE t AS SELECT x + 1 AS x, 5 AS y FROM t; SELECT * FROM v",
        "2|5");
  fails("CREATE OR REPLACE PERFETTO TABLE t AS SELECT nothing_at_all", "no such column");
  gives("SELECT * FROM t", "2|5");
  gives("CREATE OR REPLACE PERFETTO VIEW t AS SELECT 'view' AS z; SELECT * FROM v", "view");
}

TEST(dropping_frees_a_name) {
  gives(
      "CREATE PERFETTO TABLE t AS SELECT 1 AS x; CREATE PERFETTO TABLE same AS SELECT * FROM t;"
      "DROP TABLE t; DROP TABLE IF EXISTS t; CREATE PERFETTO VIEW t AS SELECT 2 AS x;"
      "SELECT * FROM t, same",
      "2|1");
  gives("DROP VIEW t; CREATE TABLE t(x); INSERT INTO t VALUES (3); SELECT * FROM t", "3");
  gives(
      "SELECT * FROM slices; DROP VIEW IF EXISTS slices; CREATE VIEW slices AS SELECT 4;"
      "SELECT * FROM slices",
      "4");
  fails("DROP TABLE slice", "cannot be dropped");
  gives(
      "BEGIN; CREATE PERFETTO TABLE undone AS SELECT 1 AS x; SELECT * FROM instant; ROLLBACK;"
      "CREATE PERFETTO TABLE undone AS SELECT count(*) AS x FROM instant; SELECT * FROM undone",
      "0");
}

TEST(indexes_are_checked) {
  gives(
      "CREATE PERFETTO TABLE t AS SELECT 1 AS x; CREATE PERFETTO INDEX i ON t(x);"
      "CREATE OR REPLACE PERFETTO INDEX i ON t(x); SELECT x FROM t WHERE x = 1",
      "1");
  fails("CREATE PERFETTO INDEX i ON t(x)", "already exists");
  fails("CREATE PERFETTO INDEX j ON t(y)", "no such column: y");
  fails("CREATE TABLE plain(x); CREATE PERFETTO INDEX j ON plain(x)", "not a PERFETTO TABLE");
  gives("DROP PERFETTO INDEX i ON t", "");
  fails("DROP PERFETTO INDEX i ON t", "has no index");
}

TEST(scalar_functions_give_one_value) {
  gives(
      "CREATE PERFETTO FUNCTION twice(x LONG, unused STRING) RETURNS LONG AS SELECT $x * 2 WHERE "
      "$x;"
      "SELECT twice(4, 'a'), twice(0, NULL), twice(twice(1, NULL), NULL)",
      "8|NULL|4");
  fails("SELECT twice('4', NULL)", "x must be LONG, not text");
  gives(
      "CREATE PERFETTO FUNCTION factorial(n LONG) RETURNS LONG AS "
      "SELECT iif($n < 2, 1, $n * factorial($n - 1)); SELECT factorial(20)",
      "2432902008176640000");
  fails("CREATE PERFETTO FUNCTION two() RETURNS LONG AS SELECT 1 UNION SELECT 2; SELECT two()",
        "at most one row");
  fails("CREATE PERFETTO FUNCTION f() RETURNS LONG AS SELECT 1, 2", "one column");
  fails("CREATE PERFETTO FUNCTION f(a LONG) RETURNS LONG AS SELECT $b", "no parameter b");
  fails("SELECT f(1)", "function");
  fails("CREATE PERFETTO FUNCTION two() RETURNS LONG AS SELECT 2", "already exists");
  gives("CREATE OR REPLACE PERFETTO FUNCTION two() RETURNS LONG AS SELECT 2; SELECT two()", "2");
  fails("CREATE OR REPLACE PERFETTO FUNCTION two() RETURNS LONG AS SELECT wrong", "no such column");
  gives("SELECT two()", "2");
}

TEST(functions_see_tables_that_were_replaced) {
  gives(
      "CREATE PERFETTO TABLE t AS SELECT 1 AS x;"
      "CREATE PERFETTO FUNCTION f() RETURNS LONG AS SELECT x FROM t; SELECT f()",
      "1");
  gives("CREATE OR REPLACE PERFETTO TABLE t AS SELECT 0 AS w, 2 AS x; SELECT f()", "2");
  fails("DROP TABLE t; SELECT f()", "no such table");
}

TEST(table_functions_take_arguments_from_the_left) {
  gives(
      "CREATE PERFETTO FUNCTION upto(n LONG) RETURNS TABLE(n LONG, label STRING) AS "
      "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < $n) "
      "SELECT n, 'of ' || $n AS label FROM r;"
      "SELECT b.* FROM upto(2) a, upto(a.n) b",
      "1|of 1\n1|of 2\n2|of 2");
  gives("SELECT * FROM upto(NULL)", "1|NULL");
  gives("SELECT n FROM upto(9) WHERE n = 2 OR label = 'x' OR n = 7", "2\n7");
  fails("SELECT * FROM upto()", "upto() takes 1 argument");
  fails("CREATE PERFETTO FUNCTION f() RETURNS TABLE(a LONG, b LONG) AS SELECT 1 AS b, 2 AS a",
        "a is column 1 here, but column 2");
  gives(
      "CREATE OR REPLACE PERFETTO FUNCTION upto(n LONG) RETURNS TABLE(m LONG) AS SELECT -$n AS m;"
      "SELECT * FROM upto(2)",
      "-2");
}

TEST(the_old_functions_define_and_include) {
  gives(
      "SELECT IMPORT('time.conversion');"
      "SELECT CREATE_FUNCTION('ADD_MS(ns LONG, ms INT)', 'LONG', 'SELECT $ns + "
      "time_from_ms($ms);');"
      "SELECT CREATE_VIEW_FUNCTION('NAMED(x INT)', 'x INT, name STRING', 'SELECT $x AS x, ''a'' AS "
      "name');"
      "SELECT add_ms(x, 1), name FROM named(5)",
      "1000005|a");
  fails("SELECT CREATE_FUNCTION('F()', 'INT', 'SELECT wrong')", "test:1:8: note: called here");
}

TEST(macros_replace_text) {
  gives(
      "CREATE PERFETTO MACRO plus(a Expr, b Expr) RETURNS Expr AS $a + $b;"
      "SELECT plus!(1, 2) * 10, plus !(plus!(1, max(2, 3)), length(',)') /* , */), 1 != 2",
      "21|6|1");
  gives("CREATE PERFETTO MACRO minus(x Expr) RETURNS Expr AS -$x; SELECT minus!(-1 -- why\n)", "1");
  gives(
      "CREATE PERFETTO MACRO total(t TableOrSubquery) RETURNS TableOrSubquery AS "
      "(SELECT sum(x) AS s FROM $t); WITH mine(x) AS (VALUES (1), (2)) SELECT * FROM total!(mine)",
      "3");
  gives("CREATE PERFETTO TABLE t AS total!((SELECT 5 AS x)); SELECT s FROM t", "5");
  gives("CREATE PERFETTO FUNCTION f(n LONG) RETURNS LONG AS SELECT plus!($n, 1); SELECT f(1)", "2");
  gives("SELECT cast_int!(-2.9), cast_double!(2), cast_string!(3) || '', 'plus!(1)'",
        "-2|2.0|3|plus!(1)");
  gives("SELECT _each!(plus, (1, 2, 3), (10, 20)), _stringify!(plus!($table, 'it''s'))",
        "11|22|$table + 'it''s'");
  fails("SELECT plus!(1)", "takes 2 arguments, not 1");
  fails("SELECT plus!(1, 2", "never closed");
  fails("CREATE PERFETTO MACRO plus() RETURNS Expr AS 1", "already exists");
}

TEST(runaway_recursion_is_refused) {
  fails("CREATE PERFETTO MACRO m() RETURNS Expr AS m!(); SELECT m!()", "does m! call itself?");
  fails(
      "CREATE PERFETTO MACRO d(x Expr) RETURNS Expr AS $x $x $x $x $x $x $x $x;"
      "SELECT d!(d!(d!(d!(d!(d!(d!(d!(d!(d!(1))))))))))",
      "more than 2000000 tokens");
  fails("CREATE PERFETTO FUNCTION f(n LONG) RETURNS LONG AS SELECT f($n + 1); SELECT f(0)",
        "calls nest more than");
  fails(
      "CREATE PERFETTO FUNCTION g(n LONG) RETURNS TABLE(x LONG) AS SELECT x FROM g($n + 1);"
      "SELECT * FROM g(0)",
      "calls nest more than");
  char brackets[1002] = {0};
  fails(memset(brackets, '(', sizeof brackets - 1),
        "test:1:1001: brackets nest more than 1000 deep");
  gives("SELECT 1", "1");
}

TEST(errors_show_their_place) {
  gives("SELECT 1;\r\nSELECT 'é',\tnmae FROM slice",
        "error: test:2:13: no such column: nmae; the nearest is name, of slice\n"
        "  SELECT 'é', nmae FROM slice\n"
        "              ^");
  gives("CREATE PERFETTO MACRO m(x Expr) RETURNS Expr AS\n$x + FROM;\nSELECT m!(1)",
        "error: test:2:6: near \"FROM\": syntax error\n"
        "  $x + FROM;\n"
        "       ^\n"
        "test:3:8: note: in the macro m!, called here\n"
        "  SELECT m!(1)\n"
        "         ^");
  gives(
      "CREATE PERFETTO FUNCTION f(s STRING) RETURNS STRING AS\nSELECT str_split($s, '', 0);\n"
      "SELECT 1, f('a')",
      "error: test:2:8: str_split(): the separator must not be empty\n"
      "  SELECT str_split($s, '', 0);\n"
      "         ^\n"
      "test:3:11: note: called here\n"
      "  SELECT 1, f('a')\n"
      "            ^");
  fails("SELECT 'open", "test:1:8: unrecognized token");
  fails("SELECT 1 +", "test:1:10: incomplete input");
  fails("CREATE PERFETTO TABLE t SELECT 1", "test:1:25: expected AS, not \"SELECT\"");
}

TEST(missing_names_come_with_the_nearest) {
  fails("SELECT * FROM thread_trak",
        "1:15: no such table: thread_trak; the nearest is thread_track");
  fails("SELECT extract_args(1, 'a')",
        "1:8: no such function: extract_args; the nearest is extract_arg");
  fails("SELECT coalesec(1, 2)", "the nearest is coalesce");
  fails("SELECT cast_integer!(1)", "no such macro: cast_integer; the nearest is cast_int");
  fails("INCLUDE PERFETTO MODULE slices.flat_slice", "the nearest is slices.flat_slices");
  fails("SELECT * FROM _slice_flattened", "it needs INCLUDE PERFETTO MODULE slices.flat_slices");
  fails("SELECT s.utid FROM slice s, thread_track", "no such column: s.utid; thread_track has one");
}

TEST(scripts_are_read_as_people_save_them) {
  gives("\xEF\xBB\xBF-- first\r\nSELECT 1;;\r\nSELECT\xC2\xA0';', 1_000 -- last", ";|1000");
  gives("SELECT 2; -- trailing\n/* open", "2");
  gives("-- nothing", "");
  gives(
      "CREATE TABLE a(x); CREATE TABLE b(x); CREATE TRIGGER copy AFTER INSERT ON a BEGIN "
      "INSERT INTO b VALUES (CASE WHEN 1 THEN new.x END); END; INSERT INTO a VALUES (7);"
      "SELECT * FROM b",
      "7");
  assert_true(script_is_complete("SELECT 1; -- done"));
  assert_false(script_is_complete("SELECT ';"));
  assert_false(script_is_complete("SELECT 1; SELECT 2"));
  assert_false(script_is_complete(" ; "));
}

TEST(the_schema_lists_every_table) {
  gives(
      "CREATE PERFETTO TABLE mine AS SELECT 1 AS x;"
      "SELECT name FROM sqlite_master WHERE name IN ('slice', 'mine', 'cpu_track') ORDER BY 1",
      "cpu_track\nmine\nslice");
  gives("SELECT count(*) FROM perfetto_tables WHERE name = 'thread_track'", "1");
  gives("SELECT name FROM pragma_table_info('trace_bounds')", "start_ts\nend_ts");
}

RUN_TESTS(WITH_ENGINE(tables_keep_their_order_and_number_their_rows),
          WITH_ENGINE(tables_check_names_and_types),
          WITH_ENGINE(names_are_replaced_only_on_request), WITH_ENGINE(dropping_frees_a_name),
          WITH_ENGINE(indexes_are_checked), WITH_ENGINE(scalar_functions_give_one_value),
          WITH_ENGINE(functions_see_tables_that_were_replaced),
          WITH_ENGINE(table_functions_take_arguments_from_the_left),
          WITH_ENGINE(the_old_functions_define_and_include), WITH_ENGINE(macros_replace_text),
          WITH_ENGINE(runaway_recursion_is_refused), WITH_ENGINE(errors_show_their_place),
          WITH_ENGINE(missing_names_come_with_the_nearest),
          WITH_ENGINE(scripts_are_read_as_people_save_them),
          WITH_ENGINE(the_schema_lists_every_table))
