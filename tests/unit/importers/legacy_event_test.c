#include "tests/support/sql.h"
#include "tests/support/testing.h"
#include "tests/support/traces.h"
#include "tests/support/track_events.h"

#define SLICES "SELECT ts, dur, name, depth FROM slice ORDER BY ts, depth"
#define FLOWS                                                         \
  "SELECT o.name, i.name FROM flow JOIN slice o ON o.id = slice_out " \
  "JOIN slice i ON i.id = slice_in ORDER BY i.ts"

static Builder *on_a_thread(void) {
  Builder *b = builder_new();
  start_thread_sequence(b, 11, 10, 0);
  return b;
}

static void add_with_id(Builder *b, int64_t ts, char phase, const char *name, int64_t id) {
  writer_int(open_legacy_event(b, ts, phase, name), 6, id);
}

static Writer *add_complete(Builder *b, int64_t ts, int64_t dur_us, const char *name) {
  Writer *legacy = open_legacy_event(b, ts, 'X', name);
  writer_int(legacy, 3, dur_us);
  return legacy;
}

TEST(thread_phases_nest) {
  Builder *b = on_a_thread();
  open_legacy_event(b, 1000, 'B', "outer");
  add_complete(b, 2000, 3, "whole");
  open_legacy_event(b, 3000, 'I', "mark");
  add_complete(b, 6000, -1, "negative");
  open_legacy_event(b, 7000, 'E', "another");
  open_legacy_event(b, 9000, 'E', "outer");
  Store *store = built_store(b);
  assert_sql(store, SLICES, "1000|8000|outer|0\n2000|3000|whole|1\n3000|0|mark|2");
  assert_int_equal(stat_get(store, STAT_track_event_parser_errors), 1);
  store_free(store);
}

TEST(scopes_and_overrides_choose_the_track) {
  Builder *b = on_a_thread();
  writer_int(open_legacy_event(b, 1, 'i', "global"), 14, 1);
  writer_int(open_legacy_event(b, 2, 'i', "process"), 14, 2);
  writer_int(open_legacy_event(b, 3, 'i', "other thread"), 19, 12);
  writer_int(open_legacy_event(b, 4, 'n', "local"), 10, 1);
  Store *store = built_store(b);
  assert_sql(store,
             "SELECT s.name, tid, pid FROM slice s LEFT JOIN thread_track t ON t.id = track_id "
             "LEFT JOIN process_track pt ON pt.id = track_id LEFT JOIN thread USING (utid) "
             "LEFT JOIN process p ON p.upid = pt.upid ORDER BY ts",
             "global|NULL|NULL\nprocess|NULL|10\nother thread|12|NULL\nlocal|NULL|10");
  store_free(store);
}

TEST(a_step_keeps_its_lane_and_the_end_frees_it) {
  Builder *b = on_a_thread();
  add_with_id(b, 10, 'S', "load", 1);
  add_with_id(b, 20, 'T', "load", 1);
  add_with_id(b, 30, 'S', "load", 2);
  add_with_id(b, 40, 'F', "load", 1);
  add_with_id(b, 50, 'F', "load", 2);
  add_with_id(b, 60, 'S', "load", 3);
  Store *store = built_store(b);
  assert_sql(store, SLICES, "10|30|load|0\n20|0|load|1\n30|20|load|0\n60|-1|load|0");
  assert_int_equal(track_rows(store), 2);
  store_free(store);
}

TEST(nestable_events_of_one_id_nest_whatever_their_names) {
  Builder *b = on_a_thread();
  add_with_id(b, 10, 'b', "request", 1);
  add_with_id(b, 20, 'b', "headers", 1);
  add_with_id(b, 30, 'e', "headers", 1);
  add_with_id(b, 40, 'e', "request", 1);
  Store *store = built_store(b);
  assert_sql(store, SLICES, "10|30|request|0\n20|10|headers|1");
  store_free(store);
}

TEST(a_reused_flow_id_starts_afresh) {
  Builder *b = on_a_thread();
  static const char *const NAMES[][2] = {{"post 1", "run 1"}, {"post 2", "run 2"}};
  for (int64_t i = 0; i < 2; i++) {
    int64_t start = 10000 * (i + 1);
    add_complete(b, start, 1, NAMES[i][0]);
    add_with_id(b, start + 1, 's', "task", 5);
    add_with_id(b, start + 2000, 'f', "task", 5);
    add_complete(b, start + 3000, 1, NAMES[i][1]);
  }
  Store *store = built_store(b);
  assert_loaded_cleanly(store);
  assert_sql(store, FLOWS, "post 1|run 1\npost 2|run 2");
  store_free(store);
}

TEST(bound_flows_follow_their_direction) {
  Builder *b = on_a_thread();
  static const char *const NAMES[] = {"out", "through", "in"};
  static const int DIRECTIONS[] = {2, 3, 1};
  for (int64_t i = 0; i < 3; i++) {
    Writer *legacy = add_complete(b, 10000 * (i + 1), 1, NAMES[i]);
    writer_int(legacy, 8, 77);
    writer_int(legacy, 13, DIRECTIONS[i]);
  }
  Store *store = built_store(b);
  assert_sql(store, FLOWS, "out|through\nthrough|in");
  store_free(store);
}

TEST(metadata_names_and_counters_count) {
  Builder *b = on_a_thread();
  Writer *event = open_legacy_event(b, 1, 'M', "thread_name");
  writer_end(event);
  builder_annotate_string(event, "name", "Compositor");
  event = open_legacy_event(b, 2, 'C', "memory");
  writer_end(event);
  builder_annotate_int(event, "used", 12);
  open_legacy_event(b, 3, 'N', "object");
  Store *store = built_store(b);
  assert_sql(store, "SELECT name FROM thread WHERE tid = 11", "Compositor");
  assert_sql(store, "SELECT name, value FROM counter JOIN track t ON t.id = track_id",
             "memory used|12.0");
  assert_int_equal(stat_get(store, STAT_track_event_legacy_phase_skipped), 1);
  store_free(store);
}

RUN_TESTS(cmocka_unit_test(thread_phases_nest),
          cmocka_unit_test(scopes_and_overrides_choose_the_track),
          cmocka_unit_test(a_step_keeps_its_lane_and_the_end_frees_it),
          cmocka_unit_test(nestable_events_of_one_id_nest_whatever_their_names),
          cmocka_unit_test(a_reused_flow_id_starts_afresh),
          cmocka_unit_test(bound_flows_follow_their_direction),
          cmocka_unit_test(metadata_names_and_counters_count))
