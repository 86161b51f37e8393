#include "sql/analysis/binder.h"
#include "tests/support/android_traces.h"
#include "tests/support/sql.h"
#include "tests/support/testing.h"
#include "tests/support/traces.h"

#define MODULE "INCLUDE PERFETTO MODULE android.binder; "

static void add_one_way(Builder *b, int64_t ts, int32_t client, int32_t server) {
  builder_binder_received(b, ts + 5, server, builder_binder_send(b, ts, client, server, true));
}

TEST(a_call_and_its_reply_lead_to_each_other) {
  Builder *b = android_builder(0);
  builder_binder_call(b, 100, 50, APP, 110, 30, SYSTEM_BINDER);
  builder_slice(b, 200, 10, APP, "other");
  builder_binder_send(b, 300, APP, SYSTEM_BINDER, false);
  Store *store = built_store(b);
  assert_int_equal(binder_reply_of(store, 0), 1);
  assert_int_equal(binder_call_of(store, 1), 0);
  assert_true(binder_reply_of(store, 2) == NO_ID && !binder_find_call(store, 2));
  assert_true(binder_find_call(store, 3)->reply == NO_ID);
  assert_sql(store,
             MODULE
             "SELECT client_ts, client_dur, client_tid, is_main_thread, server_ts, server_dur, "
             "server_thread, server_process, is_sync FROM android_binder_txns",
             "100|50|200|1|110|30|binder:100_1|system_server|1");
  assert_sql(
      store,
      MODULE
      "SELECT pid, slice_name, event_count FROM android_binder_metrics_by_process ORDER BY 1",
      "100|binder reply|1\n200|binder transaction|2");
  store_free(store);
}

TEST(methods_come_from_the_servers_aidl_and_hidl_slices) {
  Builder *b = android_builder(0);
  builder_binder_call(b, 100, 50, APP, 110, 30, SYSTEM_BINDER);
  builder_slice(b, 115, 20, SYSTEM_BINDER, "AIDL::cpp::IPower::boost::cppServer");
  add_one_way(b, 200, APP, SYSTEM_BINDER);
  add_one_way(b, 300, APP, SYSTEM_BINDER);
  builder_slice(b, 310, 7, SYSTEM_BINDER, "HIDL::IComposer::onVsync::server");
  add_one_way(b, 400, APP, SYSTEM_BINDER);
  builder_binder_call(b, 500, 50, APP, 510, 30, SYSTEM_BINDER);
  builder_slice(b, 515, 20, SYSTEM_BINDER, "AIDL::java::IWindow::show::server");
  Store *store = built_store(b);
  assert_sql(store,
             MODULE
             "SELECT client_ts, is_sync, interface, method_name, aidl_dur FROM android_binder_txns",
             "100|1|IPower|boost|20\n200|0|NULL|NULL|NULL\n300|0|IComposer|onVsync|7\n400|0|NULL|"
             "NULL|NULL\n500|1|IWindow|show|20");
  store_free(store);
}

TEST(each_end_has_its_oom_score_and_package) {
  Builder *b = builder_new();
  builder_process_at(b, 1, 10, 1, 10050, "com.shop.app:sync");
  builder_process_at(b, 1, 20, 1, 10060, "renamed");
  builder_package(b, "com.shop", 10050, 1);
  builder_package(b, "com.shop.app", 10050, 2);
  builder_package(b, "com.maps", 10060, 3);
  builder_oom_score(b, 50, 10, 900);
  builder_oom_score(b, 100, 10, 200);
  builder_oom_score(b, 120, 20, 0);
  builder_binder_call(b, 100, 50, 10, 110, 30, 20);
  Store *store = built_store(b);
  assert_sql(store,
             MODULE
             "SELECT client_oom_score, server_oom_score, client_package_version_code, "
             "server_package_version_code FROM android_binder_txns",
             "200|NULL|2|3");
  store_free(store);
}

TEST(monotonic_durations_leave_out_time_suspended) {
  Builder *b = android_builder(0);
  builder_binder_call(b, 100, 1000, APP, 110, 30, SYSTEM_BINDER);
  builder_clock_snapshot(b, 1000, 200, 1000);
  Store *store = built_store(b);
  assert_sql(store,
             MODULE "SELECT client_monotonic_dur, server_monotonic_dur FROM android_binder_txns",
             "200|30");
  store_free(store);
}

RUN_TESTS(cmocka_unit_test(monotonic_durations_leave_out_time_suspended),
          cmocka_unit_test(a_call_and_its_reply_lead_to_each_other),
          cmocka_unit_test(methods_come_from_the_servers_aidl_and_hidl_slices),
          cmocka_unit_test(each_end_has_its_oom_score_and_package))
