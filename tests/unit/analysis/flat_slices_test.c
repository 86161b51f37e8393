#include "tests/support/random_threads.h"
#include "tests/support/sql.h"
#include "tests/support/testing.h"
#include "tests/support/traces.h"

#define FLAT "INCLUDE PERFETTO MODULE slices.flat_slices;"
#define STATES "INCLUDE PERFETTO MODULE sched.thread_state_flattened;"

TEST(a_child_that_starts_with_its_parent_keeps_its_time) {
  Builder *b = builder_new();
  builder_process(b, 10, "app");
  builder_slice(b, 1000, 100, 10, "root");
  builder_slice(b, 1010, 50, 10, "child");
  builder_slice(b, 1010, 20, 10, "grandchild");
  builder_instant(b, 1070, 10, "instant");
  builder_slice(b, 1080, 20, 10, "last");
  Store *store = built_store(b);
  assert_sql(store, FLAT "SELECT name, ts, dur, depth, root_id, tid, pid FROM _slice_flattened",
             "root|1000|10|0|0|10|10\ngrandchild|1010|20|2|0|10|10\nchild|1030|30|1|0|10|10\n"
             "root|1060|20|0|0|10|10\nlast|1080|20|1|0|10|10");
  store_free(store);
}

static Store *unfinished_work(void) {
  Builder *b = builder_new();
  builder_process(b, 10, "app");
  builder_process(b, 20, "other");
  builder_begin(b, 1000, 10, "root");
  builder_run(b, 1010, 20, 0, 10, "D");
  builder_slice(b, 1020, 50, 10, "read");
  builder_blocked_reason(b, 1031, 10, true, "filemap_fault");
  builder_waking(b, 1050, 1, 20, 10);
  builder_run(b, 1055, 25, 0, 10, "D");
  builder_waking(b, 1090, 1, 20, 10);
  builder_run(b, 1090, 10, 0, 10, "S");
  builder_run(b, 1190, 10, 1, 20, "S");
  return built_store(b);
}

TEST(what_never_ended_lasts_to_the_end_of_the_trace) {
  Store *store = unfinished_work();
  assert_sql(store, FLAT "SELECT name, ts, dur FROM _slice_flattened",
             "root|1000|20\nread|1020|50\nroot|1070|130");
  assert_sql(
      store,
      STATES
      "SELECT slice_name, running, runnable, sleeping, uninterruptible_sleep_io,"
      " uninterruptible_sleep_nonio, dur FROM _get_flattened_thread_state_aggregated(0, NULL)",
      "root|30|NULL|100|NULL|10|140\nread|25|5|NULL|20|NULL|50");
  assert_sql(store, STATES "SELECT * FROM slice_state_times",
             "0|55|5|100|20|10|0|10\n1|25|5|0|20|0|0|0");
  store_free(store);
}

TEST(arguments_pick_a_slice_or_a_thread) {
  Store *store = unfinished_work();
  assert_sql(store,
             STATES
             "SELECT ts, dur, state, blocked_function FROM _get_flattened_thread_state(1, NULL)",
             "1020|10|Running|NULL\n1030|20|D|filemap_fault\n1050|5|R|NULL\n1055|15|Running|NULL");
  assert_sql(store,
             STATES
             "SELECT tid, sum(f.dur) FROM thread t, _get_flattened_thread_state(NULL, t.utid) f"
             " GROUP BY 1",
             "10|190");
  assert_sql(store, STATES "SELECT count(*) FROM _get_flattened_thread_state(1, 0)", "0");
  assert_sql(store, STATES "SELECT count(*) FROM _get_flattened_thread_state(99, NULL)", "0");
  store_free(store);
}

TEST(the_modules_agree_with_each_other) {
  Store *store = random_threads(7);
  assert_sql(store,
             STATES
             "SELECT count(*) > 500, sum(running + runnable + sleeping + io + blocked + other !="
             " (SELECT coalesce(sum(dur), 0) FROM _get_flattened_thread_state(t.slice_id, NULL)))"
             " FROM slice_state_times t",
             "1|0");
  store_free(store);
}

RUN_TESTS(cmocka_unit_test(a_child_that_starts_with_its_parent_keeps_its_time),
          cmocka_unit_test(what_never_ended_lasts_to_the_end_of_the_trace),
          cmocka_unit_test(arguments_pick_a_slice_or_a_thread),
          cmocka_unit_test(the_modules_agree_with_each_other))
