// sched, thread_state, and the lives and names of threads and processes.
#include "tests/support/sql.h"
#include "tests/support/testing.h"
#include "tests/support/traces.h"

#define STATES(tid)                                                                                \
  "SELECT ts, dur, state, (SELECT tid FROM thread w WHERE w.utid = waker_utid) FROM thread_state " \
  "JOIN thread USING (utid) WHERE tid = " #tid

static Store *woken_and_blocked(bool compact) {
  Builder *builder = builder_new();
  builder_compact_sched(builder, compact);
  builder_switch(builder, 1, 0, 0, "R", 0);
  builder_switch(builder, 1, 1, 0, "R", 0);
  builder_run(builder, 10, 10, 0, 5, "D");
  builder_blocked_reason(builder, 21, 5, true, "folio_wait_bit");
  builder_run(builder, 25, 50, 1, 6, "S");
  builder_waking(builder, 30, 1, 6, 5);
  builder_waking(builder, 32, 1, 6, 5);
  builder_run(builder, 40, 5, 0, 5, "R+");
  builder_run(builder, 50, 5, 0, 5, "S");
  builder_irq_waking(builder, 60, 0, 0, 5);
  return built_store(builder);
}

TEST(compact_and_full_events_give_the_same_states) {
  for (int compact = 0; compact < 2; compact++) {
    Store *store = woken_and_blocked(compact);
    assert_loaded_cleanly(store);
    assert_sql(store, STATES(5),
               "10|10|Running|NULL\n20|10|D|NULL\n30|10|R|6\n40|5|Running|NULL\n45|5|R+|NULL\n"
               "50|5|Running|NULL\n55|5|S|NULL\n60|-1|R|0");
    assert_sql(store,
               "SELECT ts, io_wait, blocked_function FROM thread_state WHERE io_wait NOT NULL",
               "20|1|folio_wait_bit");
    assert_sql(store,
               "SELECT s.ts, w.ts FROM thread_state s JOIN thread_state w ON w.id = s.waker_id",
               "30|25");
    assert_sql(store, "SELECT ts FROM spurious_sched_wakeup", "32");
    assert_sql(store, "SELECT irq_context FROM thread_state WHERE state = 'R'",
               compact ? "0\n1" : "NULL\nNULL");
    assert_sql(store, "SELECT ts, dur, ucpu, end_state FROM sched WHERE cpu = 1 AND ts > 1",
               "25|50|1|S\n75|-1|1|NULL");
    store_free(store);
  }
}

TEST(sched_wakeup_counts_only_without_sched_waking) {
  for (int has_waking = 0; has_waking < 2; has_waking++) {
    Builder *builder = builder_new();
    builder_run(builder, 10, 10, 0, 5, "S");
    builder_wakeup(builder, 30, 1, 6, 5);
    builder_run(builder, 40, 5, 0, 5, "S");
    if (has_waking) builder_waking(builder, 90, 1, 6, 7);
    Store *store = built_store(builder);
    assert_sql(store, STATES(5) " AND state != 'Running' AND ts < 40",
               has_waking ? "20|20|S|NULL" : "20|10|S|NULL\n30|10|R|6");
    store_free(store);
  }
}

TEST(state_bits_depend_on_the_kernel) {
  static const struct {
    const char *release, *states;
  } kernels[] = {{"4.4.1", "R,DK,K,W,I,R+,R,x"},
                 {"4.9.0", "R,DK,K,W,I,R,R+,x"},
                 {"5.10.1-android", "R,DI,I,R+,?,?,?,P"}};
  static const int bits[] = {0, 0x82, 0x80, 0x100, 0x402, 0x800, 0x1000, 0x40};
  for (size_t i = 0; i < COUNT_OF(kernels); i++) {
    Builder *builder = builder_new_bare();
    builder_system_info(builder, kernels[i].release, NULL);
    builder_switch(builder, 1, 0, 0, "R", 0);
    for (size_t k = 0; k < COUNT_OF(bits); k++) {
      writer_int(builder_ftrace(builder, 10 + (int64_t)k, 0, 0, 4), 4, bits[k]);
    }
    Store *store = built_store(builder);
    assert_sql(store, "SELECT group_concat(ifnull(end_state, '?')) FROM sched WHERE dur > 0",
               kernels[i].states);
    store_free(store);
  }
}

TEST(a_lost_switch_leaves_its_rows_open) {
  Builder *builder = builder_new();
  builder_run(builder, 1, 4, 0, 6, "S");
  builder_switch(builder, 10, 0, 0, "R", 5);
  builder_switch(builder, 20, 0, 6, "D", 0);
  Store *store = built_store(builder);
  assert_sql(store, "SELECT dur FROM sched WHERE ts = 10", "-1");
  assert_sql(store, STATES(6), "1|4|Running|NULL\n5|-1|S|NULL\n20|-1|D|NULL");
  assert_int_equal(stat_get(store, STAT_mismatched_sched_switch_tids), 1);
  store_free(store);
}

TEST(reused_ids_get_new_rows) {
  Builder *builder = builder_new();
  builder_process(builder, 1, "init");
  builder_fork(builder, 10, 1, 50, "first");
  builder_new_thread(builder, 11, 50, 51, "worker");
  builder_print(builder, 12, 51, "I|50|old");
  builder_exit(builder, 20, 50);
  builder_fork(builder, 30, 1, 50, "second");
  builder_print(builder, 31, 51, "I|50|new");
  builder_print(builder, 32, 51, "I|60|elsewhere");
  builder_print(builder, 33, 51, "I|50|back");
  builder_print(builder, 34, 51, "I|0|still");
  Store *store = built_store(builder);
  assert_sql(store, "SELECT name, start_ts, end_ts, parent_upid FROM process WHERE pid = 50",
             "first|10|20|1\nsecond|30|NULL|1");
  assert_sql(store,
             "SELECT s.name, dense_rank() OVER (ORDER BY utid), pid, p.name FROM slice s "
             "JOIN thread_track t ON t.id = track_id JOIN thread USING (utid) "
             "JOIN process p USING (upid) ORDER BY ts",
             "old|1|50|first\nnew|2|50|second\nelsewhere|3|60|NULL\nback|2|50|second\n"
             "still|2|50|second");
  assert_sql(store, "SELECT count(DISTINCT utid) FROM ftrace_event WHERE ts IN (12, 31)", "2");
  store_free(store);
}

TEST(a_tid_goes_back_to_an_older_thread_that_outlives_the_newer) {
  Builder *builder = builder_new();
  for (int pid = 100; pid < 400; pid++) builder_thread_at(builder, pid, 7, pid, "shared");
  builder_thread_at(builder, 500, 7, 150, "again");
  builder_exit(builder, 501, 150);
  builder_print(builder, 502, 7, "I|0|after");
  Store *store = built_store(builder);
  assert_sql(store, "SELECT count(*) FROM thread WHERE tid = 7", "300");
  assert_sql(store,
             "SELECT pid FROM ftrace_event e JOIN thread USING (utid) JOIN process USING (upid) "
             "WHERE e.name = 'print'",
             "399");
  store_free(store);
}

TEST(links_are_filled_in_once_the_process_is_known) {
  Builder *builder = builder_new();
  builder_new_thread(builder, 10, 71, 72, "child");
  builder_new_thread(builder, 11, 72, 73, "grandchild");
  builder_fork(builder, 12, 71, 80, "forked");
  builder_rss(builder, 13, 71, 1, 4096);
  builder_rss(builder, 14, 99, 1, 8192);
  builder_thread_at(builder, 20, 73, 70, "named");
  Store *store = built_store(builder);
  assert_sql(store, "SELECT tid FROM thread JOIN process USING (upid) WHERE pid = 70 ORDER BY 1",
             "70\n71\n72\n73");
  assert_sql(store, "SELECT p.pid FROM process c JOIN process p ON p.upid = c.parent_upid", "70");
  assert_sql(
      store, "SELECT type, name, value FROM counter JOIN track ON track.id = track_id",
      "process_memory|mem.rss.anon|4096.0\nprocess_memory_thread_fallback|mem.rss.anon|8192.0");
  assert_sql(store, STATES(72), "10|-1|R|71");
  store_free(store);
}

TEST(a_rename_is_newer_than_proc_but_does_not_shorten_a_name) {
  Builder *builder = builder_new();
  builder_process(builder, 10, "com.example.gallery:remote");
  builder_thread(builder, 11, 10, "pool-1");
  builder_process(builder, 20, "sh");
  builder_rename(builder, 5, 10, ".gallery:remote");
  builder_rename(builder, 6, 11, "decoder");
  builder_rename(builder, 7, 20, "ps");
  Store *store = built_store(builder);
  assert_sql(
      store,
      "SELECT t.name, p.name FROM thread t JOIN process p USING (upid) WHERE tid >= 10 ORDER BY "
      "tid",
      ".gallery:remote|com.example.gallery:remote\ndecoder|com.example.gallery:remote\nps|ps");
  store_free(store);
}

TEST(process_names_come_from_command_lines) {
  Builder *builder = builder_new();
  builder_process_at(builder, 1, 10, 1, 1010123, "chrome --type=renderer");
  builder_process_at(builder, 1, 11, 2, -1, "kworker/u8:2-events");
  builder_process_at(builder, 2, 10, 11, -1, "chrome --type=renderer");
  Store *store = built_store(builder);
  assert_sql(
      store,
      "SELECT p.name, p.cmdline, p.android_user_id, p.android_appid, parent.pid FROM process p "
      "JOIN process parent ON parent.upid = p.parent_upid",
      "chrome|chrome --type=renderer|10|10123|1\nkworker/u8:2|kworker/u8:2|NULL|NULL|2");
  assert_int_equal(stat_get(store, STAT_process_tracker_parent_pid_changed), 1);
  store_free(store);
}

RUN_TESTS(cmocka_unit_test(compact_and_full_events_give_the_same_states),
          cmocka_unit_test(sched_wakeup_counts_only_without_sched_waking),
          cmocka_unit_test(state_bits_depend_on_the_kernel),
          cmocka_unit_test(a_lost_switch_leaves_its_rows_open),
          cmocka_unit_test(reused_ids_get_new_rows),
          cmocka_unit_test(a_tid_goes_back_to_an_older_thread_that_outlives_the_newer),
          cmocka_unit_test(links_are_filled_in_once_the_process_is_known),
          cmocka_unit_test(a_rename_is_newer_than_proc_but_does_not_shorten_a_name),
          cmocka_unit_test(process_names_come_from_command_lines))
