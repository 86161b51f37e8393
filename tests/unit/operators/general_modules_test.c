#include "model/schema.h"
#include "tests/support/sql.h"
#include "tests/support/testing.h"
#include "tests/support/traces.h"

static int set_up(void **state) {
  Builder *builder = builder_new();
  builder_process(builder, 10, "app");
  builder_thread(builder, 11, 10, "worker");
  builder_run(builder, 100, 900, 2, 11, "S");
  builder_slice(builder, 110, 20, 11, "work");
  builder_slice(builder, 112, 5, 11, "part");
  builder_async_begin(builder, 120, 11, "load", 1);
  builder_async_end(builder, 150, 11, "load", 1);
  const int64_t values[] = {1, 5, 5, 5, 5, 2};
  for (size_t i = 0; i < COUNT_OF(values); i++)
    builder_counter(builder, 200 + 100 * (int64_t)i, 11, "n", values[i]);
  *state = built_store(builder);
  return 0;
}

static int tear_down(void **state) {
  store_free(*state);
  return 0;
}

#define SCAN(edges, init, step)                                                                    \
  "INCLUDE PERFETTO MODULE graphs.scan; WITH RECURSIVE e(source_node_id, dest_node_id) AS (" edges \
  "), "                                                                                            \
  "i(id, n) AS (" init ") SELECT * FROM _graph_aggregating_scan!(e, i, (n), (" step "))"
#define SUM "SELECT id, sum(n) AS n FROM $table GROUP BY id"

TEST(a_scan_gives_each_node_all_of_its_inputs_at_once) {
  assert_sql(*state,
             SCAN("VALUES (1, 2), (2, 4), (1, 4), (3, 4), (8, 9)", "VALUES (1, 10), (3, 1), (7, 0)",
                  SUM) " ORDER BY id",
             "1|10\n2|10\n3|1\n4|21\n7|0");
  assert_sql(
      *state,
      SCAN("VALUES (1, 2)", "VALUES (1, 'a'), (2, 'b')", "SELECT id, n || '!' AS n FROM $table"),
      "1|a\n2|b\n2|a!");
  assert_sql(*state, SCAN("VALUES (1, 2)", "SELECT 1, 1 WHERE 0", SUM), "");
}

TEST(a_scan_follows_a_very_long_chain) {
  assert_sql(*state,
             SCAN("SELECT 0, 1 UNION ALL SELECT dest_node_id, dest_node_id + 1 FROM e LIMIT 20000",
                  "VALUES (0, 0)", "SELECT id, n + 1 AS n FROM $table") " WHERE id = 20000",
             "20000|20000");
}

TEST(a_plain_scan_steps_until_nothing_is_sent) {
  assert_sql(*state,
             "INCLUDE PERFETTO MODULE graphs.scan; WITH e(source_node_id, dest_node_id) AS (VALUES "
             "(-5, 70), (70, -5)) "
             "SELECT * FROM _graph_scan!(e, (SELECT 70 AS id, 0 AS n), (n), (SELECT id, n + 1 AS n "
             "FROM $table WHERE n < 3))",
             "70|0\n-5|1\n70|2\n-5|3");
}

TEST(slices_have_their_times) {
  assert_sql(*state,
             "INCLUDE PERFETTO MODULE slices.*; SELECT name, self_dur, cpu_time FROM "
             "slice_self_dur JOIN thread_slice_cpu_time USING (id)",
             "work|15|20\npart|5|5");
  assert_sql(*state,
             "INCLUDE PERFETTO MODULE slices.time_in_state; SELECT name, state, dur FROM "
             "thread_slice_time_in_state",
             "work|Running|20\npart|Running|5");
}

TEST(a_state_whose_end_was_lost_counts_for_nothing) {
  Builder *builder = builder_new();
  builder_waking(builder, 50, 0, 10, 11);
  builder_slice(builder, 60, 40, 11, "work");
  builder_switch(builder, 90, 1, 11, "S", 0);
  Store *store = built_store(builder);
  assert_sql(store,
             "INCLUDE PERFETTO MODULE slices.time_in_state; SELECT state, dur FROM "
             "thread_slice_time_in_state",
             "S|10");
  store_free(store);
}

TEST(states_have_words) {
  assert_sql(*state,
             "INCLUDE PERFETTO MODULE sched.states; SELECT "
             "sched_state_io_to_human_readable_string(column1, column2) FROM (VALUES ('D', 1), "
             "('t', 0), ('Running', NULL))",
             "Uninterruptible Sleep (IO)\nTraced (non-IO)\nRunning");
}

TEST(slice_names_lose_what_varies) {
  assert_sql(*state,
             "INCLUDE PERFETTO MODULE android.slices; SELECT "
             "android_standardize_slice_name(column1) FROM (VALUES "
             "('work'), (NULL), ('DrawFrames 812'), ('load 0xfe face 3 a12'), ('Lock contention on "
             "a lock (owner tid: 7)'), ('a.b.Handler: c.D42$1'))",
             "work\nNULL\nDrawFrames\nload 0x<num> face 3 <num>\nLock contention on a lock "
             "<...>\nHandler: c.<num>");
}

TEST(a_gap_takes_the_last_value_in_its_frame) {
  assert_sql(*state,
             "SELECT last_non_null(column1) OVER (ROWS 1 PRECEDING) FROM (VALUES (NULL), ('a'), "
             "(NULL), (NULL), (2), (3))",
             "NULL\na\na\nNULL\n2\n3");
}

TEST(a_wrong_scan_is_explained) {
  assert_sql_fails(*state, SCAN("VALUES (1, 2), (2, 1)", "VALUES (1, 1)", SUM), "has a cycle");
  assert_sql_fails(*state, SCAN("VALUES (1, 2)", "VALUES (1, 1)", "SELECT id, 1 AS m FROM $table"),
                   "must give n as column 2, not m");
  assert_sql_fails(*state, SCAN("VALUES (1, 2)", "VALUES (1, 1)", "SELECT 1 AS id, n FROM $table"),
                   "comes before its batch");
}

TEST(slices_and_runs_have_their_context) {
  assert_sql(
      *state,
      "INCLUDE PERFETTO MODULE slices.with_context; SELECT name, thread_name, pid FROM "
      "thread_slice "
      "UNION ALL SELECT name, track_name, pid FROM process_slice UNION ALL SELECT name, "
      "tid, process_name FROM thread_or_process_slice",
      "work|worker|10\npart|worker|10\nload|load|10\nwork|11|app\npart|11|app\nload|NULL|app");
  assert_sql(*state,
             "INCLUDE PERFETTO MODULE sched.with_context; SELECT cpu, dur, process_name FROM "
             "sched_with_thread_process "
             "WHERE thread_name = 'worker'",
             "2|900|app");
}

TEST(counters_become_intervals) {
  assert_sql(
      *state,
      "INCLUDE PERFETTO MODULE counters.intervals; SELECT ts, dur, value, next_value, delta_value "
      "FROM counter_leading_intervals!(counter)",
      "200|100|1.0|5.0|NULL\n300|100|5.0|5.0|4.0\n400|200|5.0|5.0|0.0\n600|100|5.0|2.0|0.0\n700|"
      "300|2.0|NULL|-3.0");
}

TEST(times_convert) {
  assert_sql(
      *state,
      "INCLUDE PERFETTO MODULE time.conversion; SELECT time_from_min(2), time_to_ms(2999999), "
      "time_to_hours(time_from_days(2))",
      "120000000000|2|48");
}

// To mend a failure: build/tracedig schema > docs/sql-reference.md
TEST(the_reference_page_is_current) {
  Buffer generated = {0}, committed = {0};
  write_sql_reference(&generated);
  require(buffer_add_file(&committed, TRACEDIG_SOURCE_DIR "/docs/sql-reference.md"));
  assert_contains(generated.data, "| `blocked_function` | STRING |");
  assert_true(text_equal(buffer_text(&generated), buffer_text(&committed)));
  buffer_free(&generated);
  buffer_free(&committed);
}

#define WITH_STORE(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

RUN_TESTS(WITH_STORE(a_scan_gives_each_node_all_of_its_inputs_at_once),
          WITH_STORE(a_scan_follows_a_very_long_chain), WITH_STORE(a_wrong_scan_is_explained),
          WITH_STORE(slices_and_runs_have_their_context), WITH_STORE(counters_become_intervals),
          WITH_STORE(a_plain_scan_steps_until_nothing_is_sent), WITH_STORE(slices_have_their_times),
          WITH_STORE(states_have_words),
          cmocka_unit_test(a_state_whose_end_was_lost_counts_for_nothing),
          WITH_STORE(slice_names_lose_what_varies),
          WITH_STORE(a_gap_takes_the_last_value_in_its_frame), WITH_STORE(times_convert),
          cmocka_unit_test(the_reference_page_is_current))
