#include <glob.h>
#include <sqlite3.h>
#include <sys/resource.h>
#include <unistd.h>

#include "sql/base/buffer.h"
#include "tests/support/run.h"
#include "tests/support/testing.h"
#include "tests/support/traces.h"

static const char *small_trace(void) {
  Builder *builder = builder_new();
  builder_process(builder, 10, "app");
  builder_run(builder, 100, 900, 0, 10, "S");
  builder_slice(builder, 110, 20, 10, "it's \"work\"");
  builder_dmabuf(builder, 120, 10, 77, 4096);
  return built_file(builder);
}

static void assert_refused(Run run, int status, const char *cause) {
  assert_contains(run.err, cause);
  assert_int_equal(run.status, status);
  assert_string_equal(run.out, "");
  assert_string_equal(strchr(run.err, '\n'), "\n");
}

TEST(a_file_that_is_no_trace_gets_one_line) {
  assert_refused(run_tracedig(temporary_path("absent")), 1, "No such file");
  assert_refused(run_tracedig("summary", temporary_file("empty", TEXT(""))), 1, "empty");
  assert_refused(run_tracedig("heap", temporary_file("words", TEXT("just some words\n"))), 1,
                 "words: ");
}

TEST(wrong_usage_exits_with_2) {
  const char *trace = small_trace();
  assert_refused(run_tracedig("hepa", trace), 2, "no command is called 'hepa'");
  assert_refused(run_tracedig("slices"), 2, "needs TRACE");
  assert_refused(run_tracedig("slices", trace, "--limit", "-1"), 2, "whole number");
  assert_refused(run_tracedig("slices", trace, "--from", "5"), 2, "with its unit");
  assert_refused(run_tracedig("slices", trace, "--from", "2s", "--to", "1s"), 2, "later than");
  assert_refused(run_tracedig("slices", trace, "--format"), 2, "needs a value");
  assert_refused(run_tracedig("slices", trace, "--bogus"), 2, "unknown option '--bogus'");
  assert_refused(run_tracedig(trace, "--view", "nothing"), 2, "no view is called");
  assert_refused(run_tracedig("slices", trace, "--process", "nobody"), 1, "no process");
}

TEST(flags_go_anywhere_and_sql_may_begin_with_a_comment) {
  Run run = run_tracedig("--format", "csv", "query", "--limit=1", small_trace(),
                         "-- all\nSELECT name FROM slice");
  assert_string_equal(run.out, "name\n\"it's \"\"work\"\"\"\n");
}

TEST(without_a_terminal_the_explorer_prints) {
  const char *trace = small_trace();
  assert_contains(run_with_input(trace, (const char *[]){"-", NULL}).out, "Recorded ");
  assert_contains(run_tracedig(trace, "--view", "dmabuf", "--format", "json").out, "\"inode\":77");
}

TEST(the_demo_is_the_same_from_a_file) {
  const char *demo = temporary_path("demo");
  assert_int_equal(run_tracedig("demo", demo).status, 0);
  assert_refused(run_tracedig("demo", demo), 1, "--force");
  assert_string_equal(run_tracedig("heap", "demo").out, run_tracedig("heap", demo).out);
}

TEST(a_damaged_trace_loads_with_a_warning) {
  Buffer bytes = {0};
  require(buffer_add_file(&bytes, small_trace()));
  const char *cut = temporary_file("cut", (Text){bytes.data, bytes.length - 3});
  buffer_free(&bytes);
  Run run = run_tracedig("query", cut, "SELECT name FROM process WHERE pid = 10");
  assert_int_equal(run.status, 0);
  assert_contains(run.out, "app");
  assert_contains(run.err, "warning");
  assert_contains(run_tracedig("summary", cut).out, "FROM stats");
}

static void assert_database_gives(const char *path, const char *sql, const char *expected) {
  sqlite3 *db;
  sqlite3_stmt *statement;
  assert_int_equal(sqlite3_open_v2(path, &db, SQLITE_OPEN_READONLY, NULL), SQLITE_OK);
  assert_int_equal(sqlite3_prepare_v2(db, sql, -1, &statement, NULL), SQLITE_OK);
  assert_int_equal(sqlite3_step(statement), SQLITE_ROW);
  assert_string_equal(sqlite3_column_text(statement, 0), expected);
  sqlite3_finalize(statement);
  sqlite3_close(db);
}

TEST(an_export_opens_in_plain_sqlite) {
  const char *out = temporary_path("out.db");
  assert_int_equal(run_tracedig("export", small_trace(), out).status, 0);
  assert_database_gives(out, "PRAGMA integrity_check", "ok");
  assert_database_gives(out,
                        "SELECT s.name || tid FROM slices s JOIN thread_track t ON t.id = track_id "
                        "JOIN thread USING (utid)",
                        "it's \"work\"10");
  assert_database_gives(
      out, "SELECT int_value FROM ftrace_event JOIN args USING (arg_set_id) WHERE key = 'inode'",
      "77");
  assert_database_gives(out, "SELECT max(dur) FROM sched_slice", "900");
}

TEST(an_export_replaces_nothing_unasked) {
  const char *trace = small_trace(), *link_path = temporary_path("link"),
             *other = temporary_file("other", TEXT("mine"));
  require(symlink(trace, link_path) == 0);
  assert_refused(run_tracedig("export", link_path, trace, "--force"), 1, "the trace itself");
  assert_refused(run_with_input(trace, (const char *[]){"export", "-", trace, "--force", NULL}), 1,
                 "the trace itself");
  assert_refused(run_tracedig("export", trace, other), 1, "--force");
  assert_int_equal(run_tracedig("export", trace, other, "--force").status, 0);
  assert_database_gives(other, "SELECT count(*) FROM slice WHERE dur = 20", "1");
}

TEST(an_export_that_runs_out_of_room_leaves_nothing) {
  const char *trace = small_trace();
  struct rlimit before;
  getrlimit(RLIMIT_FSIZE, &before);
  setrlimit(RLIMIT_FSIZE, &(struct rlimit){40000, before.rlim_max});
  Run run = run_tracedig("export", trace, temporary_path("full.db"));
  setrlimit(RLIMIT_FSIZE, &before);
  assert_refused(run, 1, "cannot write");
  assert_int_equal(access(temporary_path("full.db"), F_OK), -1);
  glob_t found;
  assert_int_equal(glob(temporary_path(".tracedig*"), 0, NULL, &found), GLOB_NOMATCH);
}

RUN_TESTS(cmocka_unit_test(a_file_that_is_no_trace_gets_one_line),
          cmocka_unit_test(wrong_usage_exits_with_2),
          cmocka_unit_test(flags_go_anywhere_and_sql_may_begin_with_a_comment),
          cmocka_unit_test(without_a_terminal_the_explorer_prints),
          cmocka_unit_test(the_demo_is_the_same_from_a_file),

          cmocka_unit_test(a_damaged_trace_loads_with_a_warning),
          cmocka_unit_test(an_export_opens_in_plain_sqlite),
          cmocka_unit_test(an_export_replaces_nothing_unasked),
          cmocka_unit_test(an_export_that_runs_out_of_room_leaves_nothing))
