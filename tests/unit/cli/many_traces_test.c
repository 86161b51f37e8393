// Commands over several traces, and over two.
#include "sql/base/buffer.h"
#include "tests/support/run.h"
#include "tests/support/testing.h"
#include "tests/support/traces.h"

static const char *const count_sql = "SELECT name, count(*) AS n FROM slice GROUP BY 1";

// `draws` slices of 10 ns called draw, and one of `length` called `other`, in process `pid`.
static const char *write_trace(const char *file, int pid, int draws, const char *other,
                               int length) {
  Builder *b = builder_new();
  builder_process(b, pid, "app");
  builder_slice(b, 1000, length, pid, other);
  for (int i = 0; i < draws; i++) builder_slice(b, 5000 + i * 100, 10, pid, "draw");
  const char *path = temporary_file(file, builder_bytes(b));
  builder_free(b);
  return path;
}

static void assert_formatted(const char *text, char *expected) {
  assert_string_equal(text, expected);
  free(expected);
}

TEST(rows_come_in_the_order_of_the_traces_and_pass_a_bad_one) {
  const char *a = write_trace("a", 10, 2, "load", 50), *b = write_trace("b", 10, 0, "=1+1", 50);
  const char *bad = temporary_file("bad", TEXT("no trace at all\n"));
  Run run = run_with_input(
      temporary_file("sql", text_of(count_sql)),
      (const char *[]){"query", "-f", "-", a, bad, b, "/no/file", a, "--format", "csv", NULL});
  assert_formatted(
      run.out, xformat("trace,name,n\n%s,draw,2\n%s,load,1\n%s,'=1+1,1\n%s,draw,2\n%s,load,1\n", a,
                       a, b, a, a));
  assert_contains(run.err, bad);
  assert_contains(run.err, "/no/file: ");
  assert_int_equal(run.status, 1);
}

TEST(json_is_one_array_within_one_limit) {
  const char *a = write_trace("a", 10, 2, "load", 50);
  Run run = run_tracedig("query", a, a, count_sql, "--format", "json", "--limit", "3");
  assert_formatted(
      run.out,
      xformat("[\n{\"trace\":\"%s\",\"name\":\"draw\",\"n\":2},\n{\"trace\":\"%s\",\"name\":"
              "\"load\",\"n\":1},\n{\"trace\":\"%s\",\"name\":\"draw\",\"n\":2}\n]\n",
              a, a, a));
  assert_int_equal(run.status, 0);
  assert_string_equal(run_tracedig("query", "/no/a", "/no/b", count_sql, "--format", "json").out,
                      "");
}

TEST(a_query_that_fails_half_way_gives_none_of_that_traces_rows) {
  const char *a = write_trace("a", 10, 2, "load", 50), *b = write_trace("b", 10, 1, "load", 50);
  Run run = run_tracedig("query", a, b,
                         "SELECT abs(iif(id < 2, id, -9223372036854775808)) AS x FROM slice",
                         "--format", "csv");
  assert_formatted(run.out, xformat("trace,x\n%s,0\n%s,1\n", b, b));
  assert_contains(run.err, a);
  assert_contains(run.err, "overflow");
}

TEST(sql_without_its_quotes_is_wrong_usage) {
  const char *a = write_trace("a", 10, 2, "load", 50);
  assert_int_equal(run_tracedig("query", a, "select", "1").status, 2);
}

TEST(slices_by_name_are_compared_by_process_name_largest_change_first) {
  const char *now = write_trace("now", 10, 3, "parse", 50),
             *base = write_trace("base", 77, 1, "load", 900);
  Run run = run_tracedig("slices", now, "--by", "name", "--base", base, "--process", "10",
                         "--format", "csv");
  const char *gone = strstr(run.out, "\nload,-1,-900,"), *added = strstr(run.out, "\nparse,1,50,"),
             *more = strstr(run.out, "\ndraw,2,20,");
  assert_true(gone && gone < added && added < more);
  assert_string_equal(
      run_tracedig("slices", now, "--by", "name", "--base", now, "--format", "json").out, "[]\n");
  assert_int_equal(run_tracedig("slices", now, "--base", base).status, 2);
}

RUN_TESTS(cmocka_unit_test(rows_come_in_the_order_of_the_traces_and_pass_a_bad_one),
          cmocka_unit_test(json_is_one_array_within_one_limit),
          cmocka_unit_test(a_query_that_fails_half_way_gives_none_of_that_traces_rows),
          cmocka_unit_test(sql_without_its_quotes_is_wrong_usage),
          cmocka_unit_test(slices_by_name_are_compared_by_process_name_largest_change_first))
