#include "sql/analysis/contention.h"

#include "tests/support/android_traces.h"
#include "tests/support/sql.h"
#include "tests/support/testing.h"
#include "tests/support/traces.h"

#define MODULE "INCLUDE PERFETTO MODULE android.monitor_contention; "
#define assert_text(text, expected) assert_true(text_equal(text, TEXT(expected)))

static const char *const awkward =
    "monitor contention with owner pool (io) #2 (77) at boolean a.B.c(int, x.Y)(:gms@22 "
    "(190-44):12) "
    "waiters=3 blocking from void a.D$1.run()(D.java:-2)";

TEST(brackets_in_names_and_sources_stay_whole) {
  Contention parsed;
  assert_true(contention_parse(text_of(awkward), &parsed));
  assert_text(parsed.owner_name, "pool (io) #2");
  assert_int_equal(parsed.owner_tid, 77);
  assert_int_equal(parsed.waiters, 3);
  assert_text(parsed.owner.method, "boolean a.B.c(int, x.Y)");
  assert_text(parsed.owner.short_method, "a.B.c");
  assert_text(parsed.owner.source, ":gms@22 (190-44):12");
  assert_text(parsed.waiter.short_method, "a.D$1.run");
  assert_text(parsed.waiter.source, "D.java:-2");
}

TEST(an_owner_may_have_no_method_or_be_unknown) {
  Contention parsed;
  contention_parse(
      TEXT("monitor contention with owner main (5) waiters=0 blocking from void a.B.c()(B.java:1)"),
      &parsed);
  assert_text(parsed.owner_name, "main");
  assert_true(parsed.owner_tid == 5 && !parsed.owner.method.data);
  contention_parse(TEXT("Lock contention on thread list lock (owner tid: 18446744073709551615)"),
                   &parsed);
  assert_text(parsed.lock, "thread list lock");
  assert_true(parsed.owner_tid == NO_INT && !parsed.is_monitor);
  assert_false(contention_parse(TEXT("binder reply"), &parsed));
}

TEST(a_name_cut_short_gives_the_right_tid_or_none) {
  size_t prefix = strlen("monitor contention with owner ");
  for (size_t length = prefix; length <= strlen(awkward); length++) {
    char *cut = memcpy(xmalloc(length), awkward, length);
    Contention parsed;
    assert_true(contention_parse((Text){cut, length}, &parsed));
    assert_true(parsed.owner_tid == 77 || parsed.owner_tid == NO_INT);
    free(cut);
  }
}

TEST(the_owner_is_the_thread_that_had_the_tid_then) {
  Builder *b = android_builder(0);
  add_monitor_wait(b, 100, 50);
  builder_exit(b, 200, APP_WORKER);
  builder_new_thread(b, 300, APP, APP_WORKER, "second life");
  add_monitor_wait(b, 400, 50);
  for (int64_t ts = 1000; ts < 5000; ts += 100) {
    builder_exit(b, ts, APP_WORKER);
    builder_new_thread(b, ts + 10, APP, APP_WORKER, ts == 4000 ? "late life" : "other life");
    if (ts == 4000) add_monitor_wait(b, ts + 20, 50);
  }
  Store *store = built_store(b);
  assert_int_equal(contention_slices(store)->count, 3);
  assert_sql(store,
             MODULE
             "SELECT c.ts, t.name FROM android_monitor_contention c JOIN thread t ON t.utid = "
             "blocking_utid ORDER BY 1",
             "100|cache-writer\n400|second life\n4020|late life");
  store_free(store);
}

TEST(the_module_gives_each_whole_wait) {
  Builder *b = android_builder(0);
  builder_binder_call(b, 10, 200, SYSTEM_SERVER, 20, 180, APP);
  builder_slice(b, 90, 70, APP, "cache_lock_acquire");
  add_monitor_wait(b, 100, 50);
  builder_slice(b, 170, 5, APP, "cache_lock_held");
  builder_begin(b, 300, APP, awkward);
  Store *store = built_store(b);
  assert_sql(store,
             MODULE
             "SELECT dur, short_blocking_method, blocked_method, blocking_src, waiter_count, "
             "blocking_thread_name, "
             "blocking_tid, blocked_thread_tid, is_blocked_thread_main, binder_reply_ts, pid, "
             "lock_name FROM android_monitor_contention",
             "50|com.example.Cache.flush|byte[] "
             "com.example.Cache.get()|Cache.java:88|0|cache-writer|202|200|1|20|200|cache");
  assert_sql(
      store,
      MODULE
      "SELECT android_extract_android_monitor_contention_blocking_tid(name), "
      "android_extract_android_monitor_contention_blocked_src(name) FROM slice WHERE ts = 300",
      "77|D.java:-2");
  store_free(store);
}

TEST(a_chain_links_a_wait_to_its_owners_wait) {
  static const char *const for_render =
      "monitor contention with owner RenderThread (201) at void a.B.c()(B.java:1) "
      "waiters=0 blocking from void a.B.d()(B.java:2)";
  Builder *b = android_builder(0);
  builder_slice(b, 50, 80, APP_WORKER, for_render);
  add_monitor_wait(b, 100, 50);
  add_monitor_wait(b, 200, 50);
  Store *store = built_store(b);
  assert_sql(store,
             MODULE
             "SELECT ts, (SELECT ts FROM slice WHERE id = c.parent_id), (SELECT ts FROM slice "
             "WHERE id = c.child_id) "
             "FROM android_monitor_contention_chain c ORDER BY ts",
             "50|NULL|100\n100|50|NULL\n200|NULL|NULL");
  store_free(store);
}

static int64_t owner_tid_of(Store *store, Id slice) {
  Contention wait;
  assert_true(contention_of_slice(store, slice, &wait));
  Id owner = contention_owner(store, slice, &wait);
  return owner == NO_ID ? wait.owner_tid : thread_tid(store, owner);
}

TEST(arts_own_thread_number_is_not_taken_for_a_tid) {
  Builder *b = android_builder(0);
  builder_run(b, 1, 1, 0, 22, "S");
  builder_slice(b, 10, 9, APP, "monitor contention with owner renamed (22) waiters=0");
  builder_slice(b, 11, 7, APP, "Lock contention on a monitor lock (owner tid: 201)");
  builder_slice(b, 20, 9, APP, "monitor contention with owner cache-writer (22) waiters=0");
  builder_slice(b, 30, 9, APP, "monitor contention with owner stranger (22) waiters=0");
  Store *store = built_store(b);
  assert_int_equal(owner_tid_of(store, 0), APP_RENDER);
  assert_int_equal(owner_tid_of(store, 1), APP_RENDER);
  assert_int_equal(owner_tid_of(store, 2), APP_WORKER);
  assert_int_equal(owner_tid_of(store, 3), NO_INT);
  store_free(store);
}

RUN_TESTS(cmocka_unit_test(arts_own_thread_number_is_not_taken_for_a_tid),
          cmocka_unit_test(brackets_in_names_and_sources_stay_whole),
          cmocka_unit_test(an_owner_may_have_no_method_or_be_unknown),
          cmocka_unit_test(a_name_cut_short_gives_the_right_tid_or_none),
          cmocka_unit_test(the_owner_is_the_thread_that_had_the_tid_then),
          cmocka_unit_test(the_module_gives_each_whole_wait),
          cmocka_unit_test(a_chain_links_a_wait_to_its_owners_wait))
