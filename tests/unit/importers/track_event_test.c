#include "tests/support/sql.h"
#include "tests/support/testing.h"
#include "tests/support/traces.h"
#include "tests/support/track_events.h"

#define SLICES "SELECT ts, dur, name, depth FROM slice ORDER BY ts, depth"
#define COUNTERS \
  "SELECT ts, t.name, value FROM counter c JOIN track t ON t.id = c.track_id ORDER BY ts, c.id"

TEST(a_thread_shares_its_stack_with_atrace) {
  Builder *b = builder_new();
  builder_process_track(b, 1, 10, "app");
  builder_thread_track(b, 2, 11, 10, "worker");
  builder_track_slice(b, 100, 100, 2, "outer");
  builder_slice(b, 120, 10, 11, "atrace");
  builder_track_instant(b, 150, 2, "mark");
  Store *store = built_store(b);
  assert_loaded_cleanly(store);
  assert_sql(store, SLICES, "100|100|outer|0\n120|10|atrace|1\n150|0|mark|1");
  assert_sql(store,
             "SELECT t.name, p.name FROM thread t JOIN process p USING (upid) WHERE tid = 11",
             "worker|app");
  store_free(store);
}

TEST(fields_that_are_not_read_are_counted) {
  static const uint32_t fields[] = {22, 24, 55, 1001};  // A category, and three that are not read.
  Builder *b = builder_new();
  for (size_t i = 0; i < COUNT_OF(fields); i++) {
    Writer *event = open_track_event(b, 100 + (int64_t)i);
    writer_int(event, 9, 3);
    writer_string(event, fields[i], "");
  }
  writer_string(writer_begin(builder_packet(b, 90, 1), 43), 8, "label");
  Store *store = built_store(b);
  assert_loaded_cleanly(store);
  assert_int_equal(slice_rows(store), 4);
  assert_int_equal(stat_get(store, STAT_track_event_fields_skipped), 3);
  assert_int_equal(stat_get(store, STAT_process_labels_skipped), 1);
  store_free(store);
}

TEST(a_descriptor_may_follow_its_events) {
  Builder *b = builder_new();
  builder_track_slice(b, 100, 5, 3, "early");
  builder_track(b, 3, 2, "inner");
  builder_track(b, 2, 1, "outer");
  builder_process_track(b, 1, 10, "app");
  Store *store = built_store(b);
  assert_sql(
      store,
      "SELECT t.name, t.type, pid, parent.name FROM process_track t JOIN process USING (upid) "
      "LEFT JOIN track parent ON parent.id = t.parent_id ORDER BY 1",
      "inner|process_merged_track_event|10|outer\nouter|process_merged_track_event|10|NULL");
  store_free(store);
}

TEST(siblings_of_one_name_share_lanes_unless_told_not_to) {
  Builder *b = builder_new();
  for (uint64_t uuid = 1; uuid <= 3; uuid++) builder_track(b, uuid, 0, "net");
  writer_int(builder_track(b, 4, 0, "net"), 15, 2);
  builder_track_slice(b, 100, 20, 1, "a");
  builder_track_slice(b, 110, 20, 2, "overlaps a");
  builder_track_slice(b, 140, 20, 3, "reuses a's lane");
  builder_track_slice(b, 170, 20, 4, "apart");
  Store *store = built_store(b);
  assert_sql(store, "SELECT group_concat(name) FROM slice GROUP BY track_id ORDER BY min(ts)",
             "a,reuses a's lane\noverlaps a\napart");
  store_free(store);
}

TEST(a_second_uuid_means_a_reused_id) {
  Builder *b = builder_new();
  builder_thread_track(b, 1, 11, 10, "first");
  builder_thread_track(b, 2, 11, 10, "second");
  builder_thread_track(b, 1, 11, 10, "first");
  Store *store = built_store(b);
  assert_sql(store, "SELECT name FROM thread WHERE tid = 11 ORDER BY utid", "first\nsecond");
  store_free(store);
}

TEST(broken_descriptors_are_counted) {
  Builder *b = builder_new();
  builder_track(b, 1, 2, "loop");
  builder_track(b, 2, 1, "loop");
  builder_track(b, 3, 99, "orphan");
  builder_track(b, 3, 0, "conflict");
  writer_begin(builder_track(b, 4, 0, "no pid"), 3);
  builder_track_instant(b, 10, 1, "lost");
  builder_track_instant(b, 20, 3, "lost");
  builder_track_instant(b, 30, 50, "undescribed");
  builder_track_instant(b, 40, 0, "default");
  Store *store = built_store(b);
  assert_sql(store,
             "SELECT s.name, t.name FROM slice s JOIN track t ON t.id = track_id ORDER BY ts",
             "undescribed|undescribed\ndefault|Default Track");
  assert_int_equal(stat_get(store, STAT_track_event_invalid_track_hierarchy), 2);
  assert_int_equal(stat_get(store, STAT_track_descriptor_conflicting_reservation), 1);
  assert_int_equal(stat_get(store, STAT_track_descriptor_incomplete), 1);
  store_free(store);
}

TEST(chrome_types_name_what_has_no_name) {
  Builder *b = builder_new();
  writer_int(writer_begin(builder_process_track(b, 1, 10, NULL), 6), 1, 6);
  writer_int(writer_begin(builder_thread_track(b, 2, 11, 10, NULL), 7), 1, 9);
  writer_int(writer_begin(builder_thread_track(b, 3, 12, 10, "named"), 7), 1, 9);
  Store *store = built_store(b);
  assert_sql(store,
             "SELECT p.name, t.name FROM thread t JOIN process p USING (upid) WHERE tid > 10",
             "Gpu|VizCompositorThread\nGpu|named");
  store_free(store);
}

static Writer *add_instant(Builder *b, int64_t ts) {
  Writer *event = open_track_event(b, ts);
  writer_int(event, 9, 3);
  return event;
}

TEST(events_keep_the_interned_names_of_their_place_in_the_file) {
  Builder *b = builder_new();
  static const char *const NAMES[] = {"before", "after"};
  for (int i = 0; i < 2; i++) {
    clear_sequence(b);
    intern_on_sequence(b, 2, 1, NAMES[i]);
    intern_on_sequence(b, 1, 1, "gpu");
    Writer *event = add_instant(b, 200 - 100 * i);
    writer_int(event, 10, 1);
    writer_int(event, 3, 1);
    if (i) writer_string(event, 22, "viz");
  }
  writer_int(add_instant(b, 300), 3, 9);
  Store *store = built_store(b);
  assert_sql(store, "SELECT name, category FROM slice ORDER BY ts",
             "after|gpu,viz\nbefore|gpu\nNULL|unknown(9)");
  store_free(store);
}

TEST(deltas_run_from_the_thread_descriptor_until_a_loss) {
  Builder *b = builder_new_bare();
  builder_clock_snapshot(b, 1000000, 0, 0);
  start_thread_sequence(b, 11, 10, 50);
  for (int type = 1; type <= 2; type++) {
    Writer *event = open_track_event(b, NO_INT);
    writer_int(event, 9, type);
    writer_int(event, 1, 10);
    writer_int(event, 2, 3);
  }
  writer_int(builder_packet(b, NO_INT, TEST_SEQUENCE), 42, 1);
  writer_int(add_instant(b, NO_INT), 1, 10);
  Store *store = built_store(b);
  assert_sql(store, "SELECT ts, dur, thread_ts, thread_dur FROM slice", "1060000|10000|3000|3000");
  assert_int_equal(stat_get(store, STAT_track_event_skipped_without_valid_state), 1);
  store_free(store);
}

static void add_count(Builder *b, int64_t ts, uint64_t uuid, int64_t value) {
  Writer *event = open_track_event(b, ts);
  writer_int(event, 9, 4);
  writer_uint(event, 11, uuid);
  writer_int(event, 30, value);
}

TEST(incremental_counters_add_up_in_file_order_and_restart_at_a_clear) {
  Builder *b = builder_new();
  Writer *counter = builder_counter_track(b, 1, 0, "bytes read");
  writer_int(counter, 3, 3);
  writer_int(counter, 4, 1024);
  writer_int(counter, 5, true);
  clear_sequence(b);
  add_count(b, 20, 1, 1);
  add_count(b, 10, 1, 2);
  clear_sequence(b);
  add_count(b, 30, 1, -4);
  add_count(b, 40, 2, 1);
  Store *store = built_store(b);
  assert_sql(store, COUNTERS, "10|bytes read|3072.0\n20|bytes read|1024.0\n30|bytes read|-4096.0");
  assert_sql(store, "SELECT unit, type FROM counter_track", "bytes|global_counter_track_event");
  assert_int_equal(stat_get(store, STAT_track_event_counter_dropped), 1);
  store_free(store);
}

TEST(extra_counters_outlive_a_zero_and_give_thread_time) {
  Builder *b = builder_new();
  builder_thread_track(b, 1, 11, 10, "worker");
  builder_counter_track(b, 2, 1, "faults");
  writer_int(builder_counter_track(b, 3, 1, NULL), 1, 1);
  Writer *defaults = writer_begin(writer_begin(clear_sequence(b), 59), 11);
  writer_int(defaults, 11, 1);
  writer_int(defaults, 31, 2);
  writer_int(defaults, 31, 3);
  Writer *event = open_track_event(b, 100);
  writer_int(event, 9, 1);
  writer_int(event, 12, 0);
  writer_int(event, 12, 40);
  event = open_track_event(b, 200);
  writer_int(event, 9, 2);
  writer_bytes(event, 12, TEXT("\x05\x46\x01"));  // Packed, with one value too many.
  Store *store = built_store(b);
  assert_sql(store, COUNTERS,
             "100|faults|0.0\n100|thread_time|40.0\n200|faults|5.0\n200|thread_time|70.0");
  assert_sql(store, "SELECT dur, thread_ts, thread_dur FROM slice", "100|40|30");
  assert_int_equal(stat_get(store, STAT_track_event_counter_dropped), 1);
  store_free(store);
}

TEST(a_flow_chains_its_slices_until_it_terminates) {
  Builder *b = builder_new();
  static const char *const NAMES[] = {"a", "b", "c", "d", "e"};
  for (uint64_t i = 0; i < COUNT_OF(NAMES); i++) {
    builder_add_flow(builder_track_instant(b, (int64_t)i + 1, i + 1, NAMES[i]), 42, i == 2);
  }
  Store *store = built_store(b);
  assert_sql(store,
             "SELECT o.name || i.name, trace_id FROM flow JOIN slice o ON o.id = slice_out "
             "JOIN slice i ON i.id = slice_in ORDER BY 1",
             "ab|42\nbc|42\nde|42");
  store_free(store);
}

TEST(a_state_lasts_until_another_or_none) {
  Builder *b = builder_new();
  writer_begin(builder_track(b, 1, 0, "power"), 18);
  static const char *const STATES[] = {"on", "on", "off", NULL, "on"};
  for (size_t i = 0; i < COUNT_OF(STATES); i++) {
    Writer *event = open_track_event(b, 10 * ((int64_t)i + 1));
    writer_int(event, 9, 5);
    writer_int(event, 11, 1);
    writer_string(event, 23, STATES[i]);
  }
  Store *store = built_store(b);
  assert_sql(store, "SELECT ts, dur, value FROM track_state", "10|20|on\n30|10|off\n50|-1|on");
  assert_int_equal(slice_rows(store), 0);
  store_free(store);
}

RUN_TESTS(cmocka_unit_test(a_thread_shares_its_stack_with_atrace),
          cmocka_unit_test(fields_that_are_not_read_are_counted),
          cmocka_unit_test(a_descriptor_may_follow_its_events),
          cmocka_unit_test(siblings_of_one_name_share_lanes_unless_told_not_to),
          cmocka_unit_test(a_second_uuid_means_a_reused_id),
          cmocka_unit_test(broken_descriptors_are_counted),
          cmocka_unit_test(chrome_types_name_what_has_no_name),
          cmocka_unit_test(events_keep_the_interned_names_of_their_place_in_the_file),
          cmocka_unit_test(deltas_run_from_the_thread_descriptor_until_a_loss),
          cmocka_unit_test(incremental_counters_add_up_in_file_order_and_restart_at_a_clear),
          cmocka_unit_test(extra_counters_outlive_a_zero_and_give_thread_time),
          cmocka_unit_test(a_flow_chains_its_slices_until_it_terminates),
          cmocka_unit_test(a_state_lasts_until_another_or_none))
