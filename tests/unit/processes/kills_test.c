#include "sql/analysis/kills.h"

#include "model/processes/growers.h"
#include "tests/support/kill_story.h"
#include "tests/support/sql.h"
#include "tests/support/testing.h"
#include "tests/support/traces.h"

enum { LOWMEMORY_KILL = 35, MARK_VICTIM = 334 };

static void assert_lmk_events(Builder *builder, const char *rows) {
  Store *store = built_store(builder);
  assert_sql(store,
             "INCLUDE PERFETTO MODULE android.memory.lmk; SELECT ts, pid, process_name, "
             "oom_score_adj, kill_reason FROM android_lmk_events",
             rows);
  store_free(store);
}

static void mark_victim(Builder *b, int64_t ts, int32_t tid) {
  writer_int(builder_ftrace(b, ts, 0, FLINGER, MARK_VICTIM), 1, tid);
}

TEST(each_encoding_reports_a_kill) {
  Builder *b = android_builder(0);
  builder_oom_score(b, 5, APP, 700);
  builder_counter(b, 10, LMKD, "kill_one_process", APP);
  builder_counter(b, 11, LMKD, "kill_one_process", 0);
  builder_begin(b, 20, LMKD, "lmk,100,4,900,800");
  builder_print(b, 30, LMKD, "N|500|lowmemorykiller|lmk,400,1001,-17");
  builder_print(b, 40, LMKD, "N|500|lowmemorykiller|lmk,nonsense");
  assert_lmk_events(b,
                    "10|200|com.example.cam|700|UNKNOWN\n"
                    "20|100|system_server|900|LOW_MEM_AND_THRASHING\n"
                    "30|400|/system/bin/surfaceflinger|-17|VENDOR_REASON");
}

TEST(a_kill_that_is_reported_in_every_way_counts_once) {
  Builder *b = android_builder(0);
  builder_counter(b, 10, LMKD, "kill_one_process", APP);
  builder_slice(b, 20, 5, LMKD, "lmk,200,1,900");
  builder_print(b, 30, LMKD, "N|500|lowmemorykiller|lmk,200,1,900");
  mark_victim(b, 40, APP_RENDER);
  Store *store = built_store(b);
  assert_int_equal(kills(store)->count, 1);
  const Kill *kill = kills(store)->items;
  assert_true(kill->ts == 30 && kill->killer == KILLER_LMKD && kill->reason == 1);
  store_free(store);
}

TEST(the_kernels_killers_name_the_process_and_only_one_is_an_lmk) {
  Builder *b = android_builder(0);
  mark_victim(b, 10, APP_RENDER);
  mark_victim(b, 11, APP_WORKER);
  Writer *event = builder_ftrace(b, 20, 0, FLINGER, LOWMEMORY_KILL);
  writer_string(event, 1, "old.app");
  writer_int(event, 2, 777);
  Store *store = built_store(b);
  const Kill *kill = kills(store)->items;
  assert_int_equal(kills(store)->count, 2);
  assert_true(kill[0].killer == KILLER_OOM && kill[0].pid == APP);
  assert_int_equal(kill[1].killer, KILLER_KERNEL_LMK);
  assert_sql(store,
             "INCLUDE PERFETTO MODULE android.memory.lmk; SELECT pid, process_name FROM "
             "android_lmk_events",
             "777|old.app");
  store_free(store);
}

TEST(the_victim_is_whoever_last_had_the_pid) {
  Builder *b = android_builder(0);
  builder_exit(b, 10, APP);
  builder_slice(b, 20, 5, LMKD, "lmk,200,8,900");
  builder_fork(b, 100, SYSTEM_SERVER, APP, "second");
  builder_process_at(b, 110, APP, SYSTEM_SERVER, -1, "com.example.second");
  builder_slice(b, 200, 5, LMKD, "lmk,200,8,950");
  assert_lmk_events(b,
                    "20|200|com.example.cam|900|LOW_MEM\n200|200|com.example.second|950|LOW_MEM");
}

TEST(only_growth_just_before_a_kill_is_blamed) {
  Store *store = built_store(kill_story(100));
  Growers growers = growers_before_kill(store, kills(store)->items);
  assert_int_equal(growers.count, 1);
  assert_int_equal(process_pid(store, growers.items[0].upid), APP);
  assert_int_equal(growers.items[0].footprint.growth, MIB(100));
  vec_free(&growers);
  growers = process_growers(store, &WHOLE_TRACE);
  assert_int_equal(process_pid(store, growers.items[0].upid), SYSTEM_SERVER);
  vec_free(&growers);
  store_free(store);
}

TEST(reports_of_two_holders_of_a_pid_are_two_kills) {
  Builder *b = android_builder(0);
  builder_slice(b, 10, 5, LMKD, "lmk,200,8,900");
  builder_exit(b, 20, APP);
  builder_fork(b, 100, SYSTEM_SERVER, APP, "second");
  builder_print(b, 200, LMKD, "N|500|lowmemorykiller|lmk,200,8,950");
  assert_lmk_events(b, "10|200|com.example.cam|900|LOW_MEM\n200|200|second|950|LOW_MEM");
}

RUN_TESTS(cmocka_unit_test(reports_of_two_holders_of_a_pid_are_two_kills),
          cmocka_unit_test(each_encoding_reports_a_kill),
          cmocka_unit_test(a_kill_that_is_reported_in_every_way_counts_once),
          cmocka_unit_test(the_kernels_killers_name_the_process_and_only_one_is_an_lmk),
          cmocka_unit_test(the_victim_is_whoever_last_had_the_pid),
          cmocka_unit_test(only_growth_just_before_a_kill_is_blamed))
