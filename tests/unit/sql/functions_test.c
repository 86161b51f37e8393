// The built-in functions and the public tables.
#include "tests/support/sql.h"
#include "tests/support/testing.h"

#define gives(script, rows) assert_query(*state, script, rows)
#define fails(script, part) assert_query_fails(*state, script, part)

static bool fill_events(void *calls, Store *store, Progress *progress, Error *error) {
  (void)progress, (void)error;
  ++*(int *)calls;
  Id row = ftrace_event_add(store);
  Arg arg = {.key = store_intern_string(store, "next_pid"), .type = ARG_INT, .integer = 7};
  ftrace_event_set_name(store, row, store_intern_string(store, "sched_switch"));
  ftrace_event_set_arg_set_id(store, row, arg_sets_add(&store->event_args, &arg, 1));
  return true;
}

static void add_track(Store *store, bool is_counter, Id utid, Id upid, Id cpu) {
  Id track = track_add(store);
  track_set_is_counter(store, track, is_counter);
  track_set_utid(store, track, utid);
  track_set_upid(store, track, upid);
  track_set_cpu(store, track, cpu);
}

static Id add_args(Store *store) {
  Arg args[] = {{store_intern_string(store, "a[0]"), store_intern_string(store, "a"), ARG_UINT,
                 .integer = -1},
                {store_intern_string(store, "b"), NO_STRING, ARG_BOOL, .integer = 1},
                {store_intern_string(store, "p"), NO_STRING, ARG_POINTER, .integer = 255},
                {store_intern_string(store, "r"), NO_STRING, ARG_REAL, .real = 1.5},
                {store_intern_string(store, "s"), NO_STRING, ARG_STRING,
                 .string = store_intern_string(store, "x")},
                {store_intern_string(store, "n"), NO_STRING, ARG_NULL, .integer = 0}};
  return arg_sets_add(&store->args, args, COUNT_OF(args));
}

static void add_reading(Store *store, int64_t clock, int64_t ts, int64_t value) {
  Id row = clock_snapshot_add(store);
  clock_snapshot_set_clock_id(store, row, clock);
  clock_snapshot_set_ts(store, row, ts);
  clock_snapshot_set_clock_value(store, row, value);
}

// Slices 0 { 1 { 2 } 3 }, 4 { 5 } and 6, with flows 2 -> 4 and 5 -> 6.
static Store *small_store(int *event_fills) {
  static const Id parents[] = {NO_ID, 0, 1, 0, NO_ID, 4, NO_ID}, flows[][2] = {{2, 4}, {5, 6}};
  Store *store = store_new();
  for (size_t i = 0; i < COUNT_OF(parents); i++)
    slice_set_parent_id(store, slice_add(store), parents[i]);
  for (size_t i = 0; i < COUNT_OF(flows); i++) {
    Id flow = flow_add(store);
    flow_set_slice_out(store, flow, flows[i][0]);
    flow_set_slice_in(store, flow, flows[i][1]);
  }
  slice_set_arg_set_id(store, 0, add_args(store));
  slice_set_category(store, 1, store_intern_string(store, "gfx"));
  for (int is_counter = 0; is_counter < 2; is_counter++) {
    add_track(store, is_counter, 5, NO_ID, NO_ID);
    add_track(store, is_counter, NO_ID, 6, NO_ID);
    add_track(store, is_counter, NO_ID, NO_ID, 7);
  }
  Id run = sched_add(store), frame = timeline_frame_add(store);
  sched_set_ts(store, run, 10);
  sched_set_dur(store, run, 5);
  timeline_frame_set_slice_id(store, frame, 6);
  timeline_frame_set_is_actual(store, frame, 1);
  add_reading(store, 1, 100, INT64_C(1661546315000000000));
  add_reading(store, 3, 200, 60);
  add_reading(store, 3, 100, 50);
  store->start_ts = 10;
  store->end_ts = 25;
  store->event_source =
      (EventSource){.context = event_fills, .fill = event_fills ? fill_events : NULL};
  store_freeze(store);
  return store;
}

static int open_small_engine(void **state) {
  *state = engine_open(small_store(NULL));
  return 0;
}

#define COLUMNS_OF(table) "SELECT group_concat(name, ' ') FROM pragma_table_info('" table "')"

TEST(tables_have_exactly_their_public_columns) {
  gives(COLUMNS_OF("slice"),
        "id ts dur track_id category name depth parent_id arg_set_id thread_ts thread_dur "
        "thread_instruction_count thread_instruction_delta cat slice_id");
  gives(COLUMNS_OF("thread"),
        "id utid tid name start_ts end_ts upid is_main_thread is_idle machine_id arg_set_id");
  gives(COLUMNS_OF("track"),
        "id name type dimension_arg_set_id parent_id source_arg_set_id machine_id track_group_id");
  gives(COLUMNS_OF("thread_track"), "id name type parent_id source_arg_set_id machine_id utid");
  gives(COLUMNS_OF("sched_slice"), "id ts dur cpu utid end_state priority ucpu");
  gives("SELECT slice_id FROM slice WHERE cat = 'gfx'", "1");
  gives("SELECT ts_end FROM sched WHERE ts_end > 14", "15");
  gives("SELECT *, trace_dur() FROM trace_bounds", "10|25|15");
}

TEST(subsets_keep_the_ids_of_their_table) {
  gives(
      "SELECT t.id, utid, p.id, upid, c.id, cpu FROM thread_track t, process_track p, cpu_track c",
      "0|5|1|6|2|7");
  gives(
      "SELECT t.id, utid, p.id, upid, c.id, cpu "
      "FROM thread_counter_track t, process_counter_track p, cpu_counter_track c",
      "3|5|4|6|5|7");
  gives("SELECT id FROM counter_track", "3\n4\n5");
  gives(
      "SELECT id, (SELECT count(*) FROM expected_frame_timeline_slice) "
      "FROM actual_frame_timeline_slice",
      "6|0");
}

TEST(arguments_keep_their_types) {
  gives(
      "SELECT id, flat_key, key, int_value, string_value, real_value, value_type, display_value "
      "FROM args WHERE arg_set_id = 0",
      "0|a|a[0]|-1|NULL|NULL|uint|18446744073709551615\n1|b|b|1|NULL|NULL|bool|true\n"
      "2|p|p|255|NULL|NULL|pointer|0xff\n3|r|r|NULL|NULL|1.5|real|1.5\n"
      "4|s|s|NULL|x|NULL|string|x\n5|n|n|NULL|NULL|NULL|null|NULL");
  gives(
      "SELECT extract_arg(0, 'a[0]'), extract_arg(0, 'a'), extract_arg(0, 'r'), "
      "extract_arg(0, 's'), extract_arg(NULL, 's'), extract_arg(-1, 's'), extract_arg(9, 's')",
      "-1|NULL|1.5|x|NULL|NULL|NULL");
  gives("SELECT extract_arg(0, key) FROM args WHERE key IN ('b', 'p')", "1\n255");
  fails("SELECT extract_arg('0', 's')", "must be an integer");
  fails("SELECT extract_arg(0, 1)", "must be text");
}

TEST(kernel_events_are_built_only_when_read) {
  int fills = 0;
  Store *store = small_store(&fills);
  assert_sql(store, "SELECT key FROM slice JOIN args USING (arg_set_id) WHERE int_value = 255",
             "p");
  assert_int_equal(fills, 0);
  assert_sql(store, "SELECT count(*) FROM args", "7");
  assert_sql(
      store,
      "SELECT name, key, extract_arg(arg_set_id, 'next_pid') FROM raw JOIN args USING (arg_set_id)",
      "sched_switch|next_pid|7");
  assert_int_equal(fills, 1);
  store_free(store);
}

TEST(slices_have_relatives) {
  gives("SELECT id, category FROM ancestor_slice(2)", "0|NULL\n1|gfx");
  gives("SELECT id FROM descendant_slice(0)", "1\n2\n3");
  gives(
      "SELECT s.id, count(d.id) FROM slice s LEFT JOIN descendant_slice(s.id) d "
      "WHERE s.id IN (0, 3, 4) GROUP BY 1",
      "0|3\n3|0\n4|1");
  gives("SELECT a.id, b.id FROM descendant_slice(0) a, descendant_slice(a.id) b", "1|2");
  gives("SELECT * FROM ancestor_slice(NULL)", "");
  gives("SELECT slice_is_ancestor(0, 2), slice_is_ancestor(2, 0), slice_is_ancestor(2, 2)",
        "1|0|0");
  fails("SELECT * FROM descendant_slice(7)", "slice has no row with the id 7");
  fails("SELECT * FROM ancestor_slice", "ancestor_slice() takes 1 argument");
}

TEST(flows_are_followed) {
  gives("SELECT slice_out, slice_in FROM directly_connected_flow(4)", "2|4");
  gives("SELECT slice_in FROM following_flow(0)", "4\n6");
  gives("SELECT slice_out FROM preceding_flow(6)", "5\n2");
}

TEST(times_convert_to_other_clocks) {
  gives(
      "SELECT to_monotonic(90), to_monotonic(105), to_monotonic(150), to_monotonic(201), "
      "to_monotonic(NULL)",
      "40|55|60|61|NULL");
  gives("SELECT to_realtime(101), abs_time_str(99)",
        "1661546315000000001|2022-08-26T20:38:34.999999999");
}

TEST(text_is_split_and_converted) {
  gives(
      "SELECT str_split('a,,b', ',', 1), str_split('a::b', '::', 1), str_split('a', ',', 1), "
      "str_split(NULL, ',', 0), str_split(12, '1', 0)",
      "|b|NULL|NULL|NULL");
  fails("SELECT str_split('a', ',', -1)", "0 or more");
  gives("SELECT demangle('_ZN1a1bEi'), demangle('main'), reverse('aéb'), unhex('0xFF')",
        "a::b(int)|NULL|béa|255");
  fails("SELECT unhex('0x1ffffffffffffffff')", "64 bits");
  gives("SELECT base64_encode('fo'), base64_encode(x'fbff00'), base64_decode('Zm8=')",
        "Zm8=|+/8A|fo");
  gives("SELECT hash('a'), to_timecode(3723004005006)",
        "-5808556873153909620|01:02:03 004 005 006");
}

TEST(expressions_match_anywhere) {
  gives(
      "SELECT 'abc' REGEXP 'b+', regexp('B', 'abc'), regexp('B', 'abc', 'ci'), regexp('\\d', 12), "
      "regexp(NULL, 'a')",
      "1|0|1|1|NULL");
  gives("SELECT regexp(column1, 'ab') FROM (VALUES ('^a'), ('^b'))", "1\n0");
  gives(
      "SELECT regexp_extract('pid=42', '=(\\d+)'), regexp_extract('ab', 'b'), "
      "regexp_extract('ab', 'c'), regexp_replace_simple('a1b22', '\\d+', '$0')",
      "42|b|NULL|a$0b$0");
  fails("SELECT regexp('(', 'a')", "1:8: regexp(): bad regular expression");
}

TEST(percentiles_interpolate) {
  gives(
      "CREATE TABLE n(x); INSERT INTO n VALUES (10), (NULL), (1), (2);"
      "SELECT percentile(x, 75), percentile(x, 0), percentile(x, 100), median(x), "
      "percentile_disc(x, 0.75) FROM n",
      "6.0|1.0|10.0|2.0|2.0");
  gives("SELECT percentile(x, 50) FROM n WHERE 0", "NULL");
  gives("SELECT median(x) OVER (ORDER BY rowid ROWS 1 PRECEDING) FROM n", "10.0\n10.0\n1.0\n1.5");
  gives(
      "WITH RECURSIVE r(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM r WHERE i < 1000) "
      "SELECT percentile(i * 37 % 1001, 90), percentile(i % 2, 50) FROM r",
      "900.0|0.0");
  gives("SELECT value_at_max_ts(coalesce(x, 0), rowid) FROM n", "1");
  fails("SELECT percentile(x, 101) FROM n", "from 0 to 100");
  fails("SELECT percentile(x, rowid) FROM n", "the same on every row");
  fails("SELECT percentile('a', 50)", "finite numbers");
}

TEST(newer_sqlite_syntax_is_understood) {
  gives("SELECT concat('a', NULL, 1), concat_ws('-', 'a', NULL, ''), octet_length('é'), 1_0.5",
        "a1|a-|2|10.5");
  gives("SELECT iif(0, 1), if(0, 'a', iif(1, 1), 'b', 'c'), if(0, 1, 2), iif(1, 2, 3)",
        "NULL|b|2|2");
  gives(
      "CREATE TABLE t(x, k); INSERT INTO t VALUES ('b', 2), ('a', NULL), (3, 1.5), ('b', 9), "
      "(NULL, 0);"
      "SELECT group_concat(x ORDER BY k), group_concat(x, ';' ORDER BY k DESC), "
      "group_concat(DISTINCT x ORDER BY x), string_agg(x, '' ORDER BY k NULLS LAST, x), "
      "string_agg(x, '+') FROM t",
      "a,3,b,b|b;b;3;a|3,a,b|3bba|b+a+3+b");
}

#define WITH_TRACE(test) cmocka_unit_test_setup_teardown(test, open_small_engine, close_engine)

RUN_TESTS(WITH_TRACE(tables_have_exactly_their_public_columns),
          WITH_TRACE(subsets_keep_the_ids_of_their_table), WITH_TRACE(arguments_keep_their_types),
          cmocka_unit_test(kernel_events_are_built_only_when_read),
          WITH_TRACE(slices_have_relatives), WITH_TRACE(flows_are_followed),
          WITH_TRACE(times_convert_to_other_clocks), WITH_ENGINE(text_is_split_and_converted),
          WITH_ENGINE(expressions_match_anywhere), WITH_ENGINE(percentiles_interpolate),
          WITH_ENGINE(newer_sqlite_syntax_is_understood))
