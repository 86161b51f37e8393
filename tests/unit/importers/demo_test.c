#include "importers/demo/demo.h"

#include "importers/import.h"
#include "tests/support/sql.h"
#include "tests/support/testing.h"
#include "tests/support/traces.h"

static int load_demo(void **state) {
  Buffer bytes = {0};
  demo_trace(&bytes);
  Error error;
  *state = store_new();
  bool loaded = import_bytes(*state, buffer_text(&bytes), NULL, &error);
  buffer_free(&bytes);
  return !loaded;
}

static int free_demo(void **state) {
  store_free(*state);
  return 0;
}

TEST(it_is_the_same_every_time) {
  Buffer first = {0}, second = {0};
  demo_trace(&first);
  demo_trace(&second);
  assert_true(first.length > 0 && text_equal(buffer_text(&first), buffer_text(&second)));
  buffer_free(&first);
  buffer_free(&second);
}

TEST(it_loads_cleanly) { assert_loaded_cleanly(*state); }

TEST(its_schedule_is_one_that_a_kernel_could_make) {
  assert_sql(*state, "SELECT count(*) FROM spurious_sched_wakeup", "0");
  assert_sql(*state, "SELECT max(n) FROM (SELECT sum(dur = -1) n FROM thread_state GROUP BY utid)",
             "1");
  assert_sql(*state,
             "SELECT DISTINCT (SELECT state FROM thread_state WHERE utid = t.utid AND ts <= s.ts "
             "ORDER BY ts DESC LIMIT 1) FROM slice s JOIN thread_track t ON t.id = s.track_id "
             "WHERE s.id % 16 = 0",
             "Running");
}

TEST(it_has_something_for_every_view) {
  assert_sql(*state,
             "SELECT c.name FROM slice c JOIN slice p ON p.id = c.parent_id "
             "WHERE p.name = 'bindApplication' AND c.dur > 50e6 ORDER BY c.ts",
             "Analytics.init\nPhotoDatabase.open\nFilterCatalog.load");
  assert_sql(*state, "SELECT DISTINCT state FROM thread_state ORDER BY 1", "D\nR\nR+\nRunning\nS");
  assert_sql(*state, "SELECT DISTINCT jank_tag FROM actual_frame_timeline_slice ORDER BY 1",
             "No Jank\nOther Jank\nSelf Jank");
  assert_sql(*state, "SELECT count(DISTINCT ts) FROM heap_profile_allocation", "10");
  assert_sql(*state, "SELECT count(*) > 1000, count(*) = count(callsite_id) FROM perf_sample",
             "1|1");
  assert_sql(
      *state,
      "SELECT count(*) FROM stack_profile_frame WHERE symbol_set_id IS NOT NULL AND name = ''",
      "2");
  assert_sql(*state, "SELECT count(DISTINCT prio) FROM android_logs", "5");
  assert_sql(*state,
             "SELECT sum(dur = -1) > 10, sum(dur > 0) > 10 FROM slice s JOIN track t "
             "ON t.id = s.track_id WHERE t.name = 'mem.dma_buffer'",
             "1|1");
}

RUN_TESTS(cmocka_unit_test(it_is_the_same_every_time),
          cmocka_unit_test_setup_teardown(it_loads_cleanly, load_demo, free_demo),
          cmocka_unit_test_setup_teardown(its_schedule_is_one_that_a_kernel_could_make, load_demo,
                                          free_demo),
          cmocka_unit_test_setup_teardown(it_has_something_for_every_view, load_demo, free_demo))
