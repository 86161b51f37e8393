#include "importers/android/jank.h"
#include "tests/support/sql.h"
#include "tests/support/testing.h"
#include "tests/support/traces.h"

TEST(log_lines_are_placed_by_the_wall_clock) {
  Builder *b = builder_new_bare();
  builder_clock_snapshot(b, 100, 100, 5000);
  builder_thread(b, 11, 10, "worker");
  builder_log(b, 5300, 11, 'E', "Camera", "second");
  builder_log(b, 5200, 11, 'V', "Camera", "first");
  Writer *event = writer_begin(writer_begin(builder_packet(b, NO_INT, 1), 39), 1);
  writer_int(event, 5, 5400);
  writer_string(writer_begin(event, 9), 1, "app");
  writer_string(event, 4, "mail");
  writer_end(event);
  writer_string(writer_begin(event, 9), 1, "load");
  writer_float(event, 3, 0.5f);
  Store *store = built_store(b);
  assert_sql(
      store,
      "SELECT ts, tid, prio, tag, msg FROM android_logs JOIN thread USING (utid) ORDER BY ts",
      "300|11|2|Camera|first\n400|11|6|Camera|second\n500|0|4|| app=\"mail\" load=0.500000");
  store_free(store);
}

TEST(log_lines_with_no_clock_are_counted) {
  Builder *b = builder_new_bare();
  builder_log(b, 5, 11, 'I', "tag", "lost");
  Store *store = built_store(b);
  assert_int_equal(android_logs_rows(store), 0);
  assert_int_equal(stat_get(store, STAT_clock_sync_failure), 1);
  store_free(store);
}

TEST(frames_are_slices_that_flow_into_their_display_frame) {
  Builder *b = builder_new();
  BuilderFrame app = {100, 16, .pid = 10, .display_token = 8, .surface_token = 7, .layer = "Main"};
  builder_frame(b, app);
  builder_frame(b, app);
  app.actual = true;
  app.dur = 30;
  app.jank_type = 64 | 8;
  builder_frame(b, app);
  builder_frame(b, (BuilderFrame){140, 5, .pid = 20, .actual = true, .display_token = 8});
  Store *store = built_store(b);
  assert_loaded_cleanly(store);
  assert_sql(store,
             "SELECT name, dur, layer_name, present_type, jank_type, jank_tag "
             "FROM actual_frame_timeline_slice ORDER BY ts",
             "7|30|Main|Late Present|Display HAL, App Deadline Missed|Self Jank\n"
             "8|5|NULL|On-time Present|None|No Jank");
  assert_sql(store, "SELECT name, dur FROM expected_frame_timeline_slice", "7|16");
  assert_sql(store,
             "SELECT extract_arg(o.arg_set_id, 'Jank tag'), i.name FROM flow "
             "JOIN slice o ON o.id = slice_out JOIN slice i ON i.id = slice_in",
             "Self Jank|8");
  store_free(store);
}

TEST(jank_is_blamed_on_whoever_caused_it) {
  assert_string_equal(jank_tag(true, 16, 2), "Other Jank");
  assert_string_equal(jank_tag(false, 16, 2), "Self Jank");
  assert_string_equal(jank_tag(false, 64, 2), "No Jank");
  assert_string_equal(jank_tag(true, 128, 2), "Buffer Stuffing");
  assert_string_equal(jank_tag(true, 1, 4), "Dropped Frame");
  assert_string_equal(jank_tag(false, 1024, 1), "Dropped Frame");
  assert_string_equal(jank_tag(true, 8192, 1), "Non-perceivable Jank");
}

TEST(a_frame_that_never_ends_does_not_stretch_the_trace) {
  Builder *b = builder_new();
  builder_frame(
      b, (BuilderFrame){100, INT64_MAX - 100, .pid = 10, .actual = true, .display_token = 1});
  Store *store = built_store(b);
  assert_sql(store, "SELECT dur FROM slice", "-1");
  assert_int_equal(store->end_ts, 101);
  store_free(store);
}

TEST(polled_counters_are_in_bytes_and_share_the_cpu_tracks) {
  Builder *b = builder_new();
  builder_meminfo(b, 10, 3, 2);
  builder_meminfo(b, 10, 39, 2);
  builder_cpu_frequency(b, 20, 1, 500);
  Writer *stats = writer_begin(builder_packet(b, 30, 1), 7);
  writer_int(stats, 11, 300);
  writer_int(stats, 11, 900);
  Store *store = built_store(b);
  assert_sql(store,
             "SELECT t.name, cpu, group_concat(value) FROM counter JOIN track t ON t.id = track_id "
             "LEFT JOIN cpu_counter_track c ON c.id = t.id "
             "GROUP BY t.id ORDER BY 2",
             "MemAvailable|NULL|2048.0\ncpufreq|0|300.0\ncpufreq|1|500.0,900.0");
  assert_int_equal(stat_get(store, STAT_meminfo_unknown_keys), 1);
  store_free(store);
}

TEST(battery_charge_and_power_are_derived_from_the_voltage) {
  Builder *b = builder_new();
  Writer *battery = writer_begin(builder_packet(b, 10, 1), 38);
  writer_int(battery, 3, -500000);
  writer_string(battery, 5, "main");
  writer_int(battery, 6, 8000000);
  writer_int(battery, 7, 4000000);
  writer_float(writer_begin(builder_packet(b, 20, 1), 38), 2, 87.5f);
  Store *store = built_store(b);
  assert_sql(store, "SELECT name, value FROM counter JOIN track t ON t.id = track_id ORDER BY 1",
             "batt.capacity_pct|87.5\nbatt.main.charge_uah|2000000.0\n"
             "batt.main.current_ua|-500000.0\nbatt.main.power_mw|2000.0\n"
             "batt.main.voltage_uv|4000000.0");
  store_free(store);
}

TEST(power_rails_are_named_and_keep_their_own_times) {
  static const char *const NAMES[] = {"S4M_VDD_CPUCL0", "L9S_MYSTERY", NULL};
  Builder *b = builder_new();
  Writer *rails = writer_begin(builder_packet(b, 10, 1), 40);
  for (int64_t i = 0; i < 3; i++) {
    writer_int(writer_begin(rails, 2), 1, i);
    writer_nonzero(rails, 2, i);
    writer_int(rails, 3, 100 + i);
    writer_end(rails);
    if (!NAMES[i]) continue;
    writer_int(writer_begin(rails, 1), 1, i);
    writer_string(rails, 2, NAMES[i]);
    writer_end(rails);
  }
  Store *store = built_store(b);
  assert_sql(store,
             "SELECT ts, name, value FROM counter JOIN track t ON t.id = track_id ORDER BY 1",
             "10|power.rails.cpu.little|100.0\n1000000|power.L9S_MYSTERY_uws|101.0");
  assert_int_equal(stat_get(store, STAT_power_rail_unknown_index), 1);
  store_free(store);
}

TEST(the_first_entry_of_a_package_stands) {
  Builder *b = builder_new();
  builder_package(b, "com.example.mail", 10001, 3);
  builder_package(b, "com.example.mail", 10002, 4);
  Store *store = built_store(b);
  assert_sql(store, "SELECT package_name, uid, version_code FROM package_list",
             "com.example.mail|10001|3");
  store_free(store);
}

TEST(the_fingerprint_gives_the_api_level) {
  static const char *const CASES[][2] = {{"a/b/c:10/QP1A/77:user/keys", "77\n29"},
                                         {"a/b/c:14/UQ1A/77:user/keys", "77\n34"},
                                         {"a/b/c:Tiramisu/TP1A/77:user/keys", "77\n33"},
                                         {"a/b/c:8.1.0/OPM1/77:user/keys", "77"},
                                         {"nonsense", ""}};
  for (size_t i = 0; i < COUNT_OF(CASES); i++) {
    Builder *b = builder_new_bare();
    builder_system_info(b, "5.10.1", CASES[i][0]);
    Store *store = built_store(b);
    assert_sql(store,
               "SELECT coalesce(int_value, str_value) FROM metadata WHERE name IN "
               "('android_incremental_build', 'android_sdk_version') ORDER BY name",
               CASES[i][1]);
    store_free(store);
  }
}

TEST(the_config_lists_what_was_asked_for_once) {
  Builder *b = builder_new_bare();
  builder_trace_config(b, "linux.ftrace android.log linux.ftrace", "sched/sched_switch", "gfx");
  Store *store = built_store(b);
  assert_sql(store, "SELECT name, str_value FROM metadata WHERE name GLOB 'config_*' ORDER BY 1, 2",
             "config_atrace_category|gfx\n"
             "config_buffer_source|0 android.log\nconfig_buffer_source|0 "
             "linux.ftrace\nconfig_data_source|android.log\n"
             "config_data_source|linux.ftrace\nconfig_ftrace_event|sched/sched_switch\n"
             "config_symbolize_ksyms|NULL");
  store_free(store);
}

TEST(overwriting_is_loss_only_in_a_streamed_trace) {
  const struct {
    bool write_into_file;
    int64_t period_ms;
    const char *problems;
  } cases[] = {{true, 0, "long_trace_mode_bytes_overwritten[0]=2048\n"},
               {true, 86400000, ""},
               {false, 0, ""}};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    Builder *b = builder_new_bare();
    Writer *config = writer_begin(builder_packet(b, NO_INT, 1), 33);
    writer_int(config, 8, cases[i].write_into_file);
    writer_int(config, 9, cases[i].period_ms);
    writer_int(writer_begin(writer_begin(builder_packet(b, NO_INT, 1), 35), 1), 13, 2048);
    Store *store = built_store(b);
    char *problems = store_problems(store);
    assert_string_equal(problems, cases[i].problems);
    free(problems);
    store_free(store);
  }
}

RUN_TESTS(cmocka_unit_test(overwriting_is_loss_only_in_a_streamed_trace),
          cmocka_unit_test(log_lines_are_placed_by_the_wall_clock),
          cmocka_unit_test(log_lines_with_no_clock_are_counted),
          cmocka_unit_test(frames_are_slices_that_flow_into_their_display_frame),
          cmocka_unit_test(jank_is_blamed_on_whoever_caused_it),
          cmocka_unit_test(a_frame_that_never_ends_does_not_stretch_the_trace),
          cmocka_unit_test(polled_counters_are_in_bytes_and_share_the_cpu_tracks),
          cmocka_unit_test(battery_charge_and_power_are_derived_from_the_voltage),
          cmocka_unit_test(power_rails_are_named_and_keep_their_own_times),
          cmocka_unit_test(the_first_entry_of_a_package_stands),
          cmocka_unit_test(the_fingerprint_gives_the_api_level),
          cmocka_unit_test(the_config_lists_what_was_asked_for_once))
