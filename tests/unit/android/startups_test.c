#include "sql/analysis/startups.h"

#include "tests/support/android_traces.h"
#include "tests/support/sql.h"
#include "tests/support/testing.h"
#include "tests/support/traces.h"

#define MODULE "INCLUDE PERFETTO MODULE android.startup.startups; "
#define STARTUPS                                                                    \
  MODULE                                                                            \
  "SELECT startup_id, ts, dur, dur_without_trampoline, package, startup_type FROM " \
  "android_startups"

static void add_async(Builder *b, int64_t ts, int64_t dur, const char *name) {
  builder_async_begin(b, ts, SYSTEM_SERVER, name, 0);
  builder_async_end(b, ts + dur, SYSTEM_SERVER, name, 0);
}

TEST(android_13_reports_each_launch_and_its_type) {
  Builder *b = android_builder(33);
  add_async(b, 100, 100, "launchingActivity#5");
  add_async(b, 110, 20, "launching: com.example.door");
  add_async(b, 140, 55, "launching: com.example.cam");
  builder_slice(b, 150, 10, APP, "activityResume");
  builder_instant(b, 201, SYSTEM_SERVER, "launchingActivity#5:completed-warm:com.example.cam");
  add_async(b, 300, 50, "launchingActivity#6");
  builder_instant(b, 351, SYSTEM_SERVER,
                  "launchingActivity#6:completed-same-process:com.example.cam");
  builder_async_begin(b, 400, SYSTEM_SERVER, "launchingActivity#7", 0);
  builder_async_begin(b, 410, SYSTEM_SERVER, "launching: com.example.cam", 0);
  builder_slice(b, 420, 10, APP, "bindApplication");
  Store *store = built_store(b);
  assert_sql(store, STARTUPS, "5|100|100|55|com.example.cam|warm");
  assert_sql(store, MODULE "SELECT startup_id, pid FROM android_startup_processes", "5|200");
  assert_int_equal(startups(store)->count, 3);
  const Startup *unfinished = &startups(store)->items[2];
  assert_true(!unfinished->is_confirmed && unfinished->dur == -1);
  assert_int_equal(thread_tid(store, unfinished->main_thread), APP);
  store_free(store);
}

TEST(android_10_runs_from_the_intent_and_needs_a_finish) {
  Builder *b = android_builder(29);
  builder_slice(b, 100, 1, SYSTEM_SERVER, "MetricsLogger:launchObserverNotifyIntentStarted");
  add_async(b, 110, 90, "launching: com.example.cam");
  builder_slice(b, 120, 10, APP, "bindApplication");
  builder_slice(b, 140, 10, APP, "activityStart");
  builder_slice(b, 160, 10, APP, "activityResume");
  builder_slice(b, 205, 1, SYSTEM_SERVER,
                "MetricsLogger:launchObserverNotifyActivityLaunchFinished");
  builder_slice(b, 300, 1, SYSTEM_SERVER, "MetricsLogger:launchObserverNotifyIntentStarted");
  add_async(b, 310, 10, "launching: com.example.aborted");
  Store *store = built_store(b);
  assert_sql(store, STARTUPS, "0|100|100|100|com.example.cam|cold");
  assert_int_equal(startups(store)->count, 2);
  store_free(store);
}

TEST(android_9_has_hot_starts_that_end_with_the_apps_own_frame) {
  Builder *b = android_builder(28);
  add_async(b, 100, 100, "launching: com.example.cam");
  builder_slice(b, 120, 10, APP, "activityStart");
  builder_slice(b, 140, 10, APP, "activityResume");
  builder_slice(b, 300, 10, APP, "activityResume");
  builder_slice(b, 311, 2, SYSTEM_SERVER, "Choreographer#doFrame");
  builder_slice(b, 312, 2, SYSTEM_BINDER, "DrawFrame");
  builder_slice(b, 320, 10, APP, "Choreographer#doFrame");
  builder_slice(b, 328, 12, APP_RENDER, "DrawFrame");
  Store *store = built_store(b);
  assert_sql(store, STARTUPS,
             "0|100|100|100|com.example.cam|warm\n1|300|40|40|com.example.cam|hot");
  store_free(store);
}

TEST(the_slices_of_a_start_up_can_be_summed) {
  Store *store = built_store(android_story());
  assert_sql(store,
             MODULE
             "SELECT android_sum_dur_for_startup_and_slice(3, '*.init') / 1000000, "
             "android_sum_dur_on_main_thread_for_startup_and_slice(3, 'activity*') / 1000000",
             "380|40");
  assert_sql(store,
             MODULE "SELECT slice_name FROM android_slices_for_startup_and_slice_name(3, 'bind*')",
             "bindApplication");
  assert_sql(store, MODULE "SELECT tid FROM android_startup_threads ORDER BY 1", "200\n201\n202");
  assert_sql(store, MODULE "SELECT count(*) FROM android_class_loading_for_startup", "0");
  store_free(store);
}

RUN_TESTS(cmocka_unit_test(android_13_reports_each_launch_and_its_type),
          cmocka_unit_test(android_10_runs_from_the_intent_and_needs_a_finish),
          cmocka_unit_test(android_9_has_hot_starts_that_end_with_the_apps_own_frame),
          cmocka_unit_test(the_slices_of_a_start_up_can_be_summed))
