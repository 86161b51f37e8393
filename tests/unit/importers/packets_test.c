// Sequences, clocks, order, and what the recorder says about itself.
#include "tests/support/sql.h"
#include "tests/support/testing.h"
#include "tests/support/traces.h"

enum { CLEARED = 1, NEEDS_STATE = 2, REALTIME = 1, MONOTONIC = 3, MONOTONIC_RAW = 5, BOOTTIME = 6 };

#define SAMPLES "SELECT group_concat(ts || '=' || CAST(value AS INT), ' ') FROM counter"

// A packet that makes one counter sample. Its own fields may follow.
static Writer *sample(Builder *builder, int64_t ts, uint32_t sequence, int64_t value) {
  Writer *packet = builder_packet(builder, ts, sequence);
  writer_int(writer_begin(writer_begin(packet, 9), 1), 1, 42);
  writer_int(packet, 10, value);
  writer_end(packet);
  writer_end(packet);
  return packet;
}

static void sample_on_clock(Builder *builder, int64_t ts, uint32_t sequence, int clock,
                            int64_t value) {
  writer_int(sample(builder, ts, sequence, value), 58, clock);
}

// The clock's message stays open.
static Writer *add_clock(Writer *snapshot, int id, int64_t reading) {
  writer_int(writer_begin(snapshot, 1), 1, id);
  writer_int(snapshot, 2, reading);
  return snapshot;
}

// The second clock's message stays open.
static Writer *snapshot(Builder *builder, uint32_t sequence, int first, int64_t first_reading,
                        int second, int64_t second_reading) {
  Writer *writer = writer_begin(builder_packet(builder, NO_INT, sequence), 6);
  writer_end(add_clock(writer, first, first_reading));
  return add_clock(writer, second, second_reading);
}

static void add_event_name(Writer *packet, int iid, const char *name) {
  writer_int(writer_begin(writer_begin(packet, 12), 2), 1, iid);
  writer_string(packet, 2, name);
  writer_end(packet);
  writer_end(packet);
}

// An instant with an interned name. The packet stays open.
static Writer *instant(Builder *builder, int64_t ts, int flags, int iid) {
  Writer *packet = builder_packet(builder, ts, 1);
  writer_int(packet, 13, flags);
  writer_int(writer_begin(packet, 11), 9, 3);
  writer_int(packet, 10, iid);
  writer_end(packet);
  return packet;
}

TEST(a_packet_keeps_the_interned_data_of_its_place_in_the_file) {
  Builder *builder = builder_new_bare();
  add_event_name(instant(builder, 5, NEEDS_STATE, 1), 1, "before any clear");
  add_event_name(instant(builder, 40, CLEARED | NEEDS_STATE, 1), 1, "first");
  add_event_name(instant(builder, 41, NEEDS_STATE, 1), 1, "redefined");
  instant(builder, 42, NEEDS_STATE, 900000);
  add_event_name(builder_packet(builder, NO_INT, 1), 900000, "defined later");
  add_event_name(instant(builder, 10, CLEARED, 1), 1, "second");
  writer_int(instant(builder, 11, NEEDS_STATE, 1), 42, 1);
  instant(builder, 12, 0, 1);
  Store *store = built_store(builder);
  assert_sql(store, "SELECT ts, name FROM slice",
             "10|second\n12|second\n40|first\n41|first\n42|defined later");
  assert_int_equal(stat_get(store, STAT_packet_skipped_seq_needs_incremental_state_invalid), 2);
  assert_int_equal(stat_get(store, STAT_interned_data_skipped_incremental_state_invalid), 1);
  store_free(store);
}

TEST(a_reading_uses_the_last_snapshot_not_after_it) {
  Builder *builder = builder_new_bare();
  snapshot(builder, 1, BOOTTIME, 1000, MONOTONIC, 100);
  snapshot(builder, 1, BOOTTIME, 5000, MONOTONIC, 200);
  snapshot(builder, 1, MONOTONIC, 150, 200, 7);
  sample_on_clock(builder, 200, 1, MONOTONIC, 3);
  sample_on_clock(builder, 50, 1, MONOTONIC, 1);
  sample_on_clock(builder, 199, 1, MONOTONIC, 2);
  sample_on_clock(builder, 67, 1, 200, 4);
  sample(builder, NO_INT, 1, 5);
  Store *store = built_store(builder);
  assert_sql(store, SAMPLES, "950=1 1099=2 5000=3 5010=4 5010=5");
  assert_sql(store, "SELECT ts, clock_value FROM clock_snapshot WHERE clock_name = 'MONOTONIC'",
             "1000|100\n5000|200\n1050|150");
  store_free(store);
}

TEST(incremental_clocks_are_private_to_their_sequence) {
  Builder *builder = builder_new_bare();
  for (uint32_t sequence = 1; sequence <= 2; sequence++) {
    Writer *clock = snapshot(builder, sequence, BOOTTIME, 1000 * sequence, 64, 0);
    writer_int(clock, 3, true);
    writer_int(clock, 4, 10);
    writer_int(writer_begin(builder_packet(builder, NO_INT, sequence), 59), 58, 64);
  }
  sample(builder, 1, 1, 1);
  sample(builder, 5, 2, 3);
  writer_int(sample(builder, 50, 1, 9), 13, NEEDS_STATE);
  sample(builder, 2, 1, 2);
  Store *store = built_store(builder);
  assert_sql(store, SAMPLES, "1010=1 1030=2 2050=3");
  store_free(store);
}

TEST(a_packet_waits_for_its_clock) {
  Builder *builder = builder_new_bare();
  sample_on_clock(builder, 110, 1, MONOTONIC, 1);
  sample_on_clock(builder, 110, 1, 300, 2);
  snapshot(builder, 1, BOOTTIME, 1000, MONOTONIC, 100);
  Store *store = built_store(builder);
  assert_sql(store, SAMPLES, "1010=1");
  assert_int_equal(stat_get(store, STAT_clock_sync_failure), 1);
  store_free(store);
}

TEST(clocks_that_go_backwards_are_not_trusted) {
  Builder *builder = builder_new_bare();
  snapshot(builder, 1, BOOTTIME, 1000, REALTIME, 500);
  sample_on_clock(builder, 510, 1, REALTIME, 1);
  snapshot(builder, 1, BOOTTIME, 900, REALTIME, 600);
  snapshot(builder, 1, BOOTTIME, 1, BOOTTIME, 2);
  snapshot(builder, 1, BOOTTIME, 2000, REALTIME, 400);
  sample_on_clock(builder, 510, 1, REALTIME, 2);
  Store *store = built_store(builder);
  assert_sql(store, SAMPLES, "1010=1");
  assert_int_equal(stat_get(store, STAT_invalid_clock_snapshots), 2);
  assert_int_equal(stat_get(store, STAT_clock_sync_failure), 1);
  store_free(store);
}

// Compact switches that bring in threads 1, 2, 3 and so on. The bundle stays open.
static Writer *switches(Builder *builder, const int64_t *times, int count) {
  Writer *bundle = writer_begin(builder_packet(builder, NO_INT, 1), 1);
  writer_int(bundle, 1, 0);
  writer_string(writer_begin(bundle, 4), 5, "comm");
  static const uint32_t arrays[] = {1, 2, 3, 4, 6};
  for (size_t array = 0; array < COUNT_OF(arrays); array++) {
    writer_begin(bundle, arrays[array]);
    for (int i = 0; i < count; i++) {
      int64_t values[] = {times[i] - (i ? times[i - 1] : 0), 1, i + 1, 120, 0};
      writer_varint(bundle, (uint64_t)values[array]);
    }
    writer_end(bundle);
  }
  writer_end(bundle);
  return bundle;
}

#define SWITCHES "SELECT group_concat(ts || '=' || tid, ' ') FROM sched JOIN thread USING (utid)"

TEST(a_bundle_may_straddle_snapshots_and_go_backwards) {
  Builder *builder = builder_new_bare();
  snapshot(builder, 1, BOOTTIME, 1000, MONOTONIC_RAW, 100);
  snapshot(builder, 1, BOOTTIME, 5000, MONOTONIC_RAW, 200);
  writer_int(switches(builder, (int64_t[]){110, 150, 210, 220, 130, 140}, 6), 5, 4);
  Store *store = built_store(builder);
  assert_sql(store, SWITCHES, "1030=5 1040=6 1050=2 5010=3 5020=4");
  assert_sql(store, "SELECT group_concat(extract_arg(arg_set_id, 'next_pid')) FROM ftrace_event",
             "5,6,2,3,4");
  store_free(store);
}

TEST(a_bundle_may_carry_its_own_snapshot) {
  Builder *builder = builder_new_bare();
  Writer *bundle = switches(builder, (int64_t[]){10, 20}, 2);
  writer_int(bundle, 5, 2);
  writer_int(bundle, 6, 5);
  writer_int(bundle, 7, 705);
  writer_int(switches(builder, (int64_t[]){30}, 1), 5, 1);
  Store *store = built_store(builder);
  assert_sql(store, SWITCHES, "720=2");
  assert_int_equal(stat_get(store, STAT_ftrace_bundle_tokenizer_errors), 1);
  store_free(store);
}

static Store *early_events(bool preserve) {
  Builder *builder = builder_new_bare();
  Writer *stats = writer_begin(builder_packet(builder, NO_INT, 1), 34);
  writer_int(stats, 1, 1);
  writer_int(stats, 8, preserve);
  Writer *bundle = switches(builder, (int64_t[]){10, 20, 30, 40, 50}, 5);
  writer_int(bundle, 10, 40);
  writer_int(bundle, 3, true);
  writer_int(switches(builder, NULL, 0), 10, 50);
  writer_int(writer_begin(builder_packet(builder, 20, 1), 69), 2, true);
  return built_store(builder);
}

TEST(early_kernel_events_are_dropped_or_only_listed) {
  Store *store = early_events(false);
  assert_sql(store, SWITCHES, "40=4 50=5");
  assert_sql(store, "SELECT group_concat(ts) FROM ftrace_event", "30,40,50");
  assert_sql(store, "SELECT * FROM trace_bounds", "30|50");
  assert_int_equal(stat_get(store, STAT_ftrace_packet_before_tracing_start), 1);
  assert_int_equal(stat_get_at(store, STAT_ftrace_cpu_has_data_loss, 0), 1);
  store_free(store);
  store = early_events(true);
  assert_sql(store, "SELECT group_concat(ts) FROM ftrace_event", "20,30,40,50");
  store_free(store);
}

TEST(joined_recordings_keep_all_their_kernel_events) {
  Builder *builder = builder_new_bare();
  for (int64_t start = 100; start <= 200; start += 100) {
    writer_int(writer_begin(builder_packet(builder, start, 1), 69), 2, 1);
    builder_slice(builder, start + 10, 5, 7, "recorded");
  }
  builder_slice(builder, 50, 5, 7, "stale");
  Store *store = built_store(builder);
  assert_sql(store, "SELECT group_concat(ts) FROM slice", "110,210");
  store_free(store);
}

TEST(the_clocks_of_many_sequences_meet_at_a_shared_one) {
  enum { SEQUENCES = 50000, PRIVATE = 64 };
  Builder *builder = builder_new_bare();
  for (uint32_t id = 1; id <= SEQUENCES; id++) {
    snapshot(builder, id, MONOTONIC, 1000, PRIVATE, id);
    sample_on_clock(builder, id + 1, id, PRIVATE, 0);
  }
  snapshot(builder, 1, MONOTONIC, 1000, BOOTTIME, 5000);
  Store *store = built_store(builder);
  assert_sql(store, "SELECT ts, count(*) FROM counter GROUP BY 1", "5001|50000");
  store_free(store);
}

TEST(padded_pages_and_hypervisor_events_are_no_damage) {
  Builder *builder = builder_new_bare();
  Writer *stats = writer_begin(builder_packet(builder, NO_INT, 1), 34);
  writer_int(stats, 1, 2);
  writer_int(stats, 9, 12);
  Writer *bundle = writer_begin(builder_packet(builder, NO_INT, 1), 1);
  writer_int(bundle, 1, 0);
  writer_int(writer_begin(bundle, 2), 1, 70);
  writer_begin(bundle, 476);
  Store *store = built_store(builder);
  assert_loaded_cleanly(store);
  assert_sql(store, "SELECT ts, name, utid FROM ftrace_event", "70|hyp_enter|0");
  assert_int_equal(stat_get_at(store, STAT_ftrace_event_only_listed, 476), 1);
  store_free(store);
}

TEST(losses_are_summed_by_buffer) {
  Builder *builder = builder_new_bare();
  for (int i = 0; i < 3; i++) writer_int(sample(builder, 10 + i, 7, 0), 42, 1);
  writer_int(sample(builder, 20, 8, 0), 13, NEEDS_STATE);
  for (int repeat = 0; repeat < 2; repeat++) {
    Writer *stats = writer_begin(builder_packet(builder, NO_INT, 1), 35);
    writer_int(writer_begin(stats, 1), 6, 4);
    writer_end(stats);
    for (int sequence = 7; sequence <= 8; sequence++) {
      writer_int(writer_begin(stats, 18), 1, sequence);
      writer_int(stats, 4, 1);
      writer_end(stats);
    }
  }
  writer_begin(builder_packet(builder, 5, 1), 200);
  Store *store = built_store(builder);
  assert_sql(store, "SELECT name, idx, value FROM stats WHERE value AND idx NOT NULL ORDER BY 1",
             "packet_type_not_imported|200|1\ntraced_buf_incremental_sequences_dropped|1|1\n"
             "traced_buf_patches_failed|0|4\ntraced_buf_sequence_packet_loss|1|2");
  store_free(store);
}

TEST(another_machine_has_its_own_pids_cpus_and_time) {
  Builder *builder = builder_new_bare();
  Writer *sync = builder_packet(builder, NO_INT, 1);
  writer_int(sync, 98, 77);
  writer_begin(sync, 107);
  for (int round = 0; round < 2; round++) {
    writer_begin(sync, 1);
    writer_end(add_clock(writer_begin(sync, 2), BOOTTIME, 1000 + 20 * round));
    writer_end(sync);
    writer_end(add_clock(writer_begin(sync, 3), BOOTTIME, 10 + 20 * round));
    writer_end(sync);
    writer_end(sync);
  }
  switches(builder, (int64_t[]){10, 20, 40}, 3);
  Writer *remote = switches(builder, (int64_t[]){1015, 1030}, 2);
  writer_end(remote);
  writer_int(remote, 98, 77);
  Store *store = built_store(builder);
  assert_sql(store,
             "SELECT ts, dur, cpu, ucpu, tid, machine_id FROM sched JOIN thread USING (utid)",
             "20|20|0|0|2|0\n30|-1|0|1024|2|1\n40|-1|0|0|3|0");
  store_free(store);
}

TEST(bounds_are_never_empty_around_a_row) {
  Builder *builder = builder_new();
  builder_process(builder, 5, "only named");
  Store *store = built_store(builder);
  assert_sql(store, "SELECT * FROM trace_bounds", "0|0");
  store_free(store);
  builder = builder_new();
  sample(builder, 70, 1, 0);
  store = built_store(builder);
  assert_sql(store, "SELECT * FROM trace_bounds", "70|71");
  store_free(store);
}

// Each sample's value is its place in the file.
static void check_random_order(uint64_t seed) {
  enum { COUNT = 3000 };
  Random random = {seed};
  int64_t span = INT64_C(1) << random_between(&random, 3, 60), times[COUNT], ts = 0;
  int jumps = (int)random_between(&random, 1, 100);
  bool is_packet[COUNT];
  Builder *builder = builder_new_bare();
  for (int i = 0; i < COUNT; i++) {
    ts = random_chance(&random, jumps) ? random_between(&random, 0, span)
                                       : ts + random_between(&random, 0, span / COUNT + 1);
    times[i] = ts;
    is_packet[i] = random_chance(&random, 30);
    if (is_packet[i]) {
      sample(builder, ts, 1, i);
      continue;
    }
    Writer *bundle = writer_begin(builder_packet(builder, NO_INT, 1), 1);
    writer_int(bundle, 1, random_between(&random, 0, 9));
    writer_int(writer_begin(bundle, 2), 1, ts);
    writer_int(bundle, 2, 0);
    writer_int(writer_begin(bundle, 11), 1, i);
  }
  Store *store = built_store(builder);
  require(counter_rows(store) == COUNT);
  int last_packet = -1;
  for (Id row = 0; row < COUNT; row++) {
    int place = (int)counter_value(store, row);
    assert_int_equal(counter_ts(store, row), times[place]);
    if (row) assert_true(counter_ts(store, row - 1) <= counter_ts(store, row));
    if (!is_packet[place]) continue;
    if (last_packet >= 0 && times[last_packet] == times[place]) assert_true(last_packet < place);
    last_packet = place;
  }
  assert_sql(store, "SELECT count(DISTINCT value) FROM counter", "3000");
  store_free(store);
}

TEST(any_file_order_is_applied_in_time_order) {
  for (uint64_t seed = 1; seed <= 40; seed++) check_random_order(seed);
}

RUN_TESTS(cmocka_unit_test(a_packet_keeps_the_interned_data_of_its_place_in_the_file),
          cmocka_unit_test(a_reading_uses_the_last_snapshot_not_after_it),
          cmocka_unit_test(incremental_clocks_are_private_to_their_sequence),
          cmocka_unit_test(a_packet_waits_for_its_clock),
          cmocka_unit_test(clocks_that_go_backwards_are_not_trusted),
          cmocka_unit_test(a_bundle_may_straddle_snapshots_and_go_backwards),
          cmocka_unit_test(a_bundle_may_carry_its_own_snapshot),
          cmocka_unit_test(early_kernel_events_are_dropped_or_only_listed),
          cmocka_unit_test(joined_recordings_keep_all_their_kernel_events),
          cmocka_unit_test(the_clocks_of_many_sequences_meet_at_a_shared_one),
          cmocka_unit_test(padded_pages_and_hypervisor_events_are_no_damage),
          cmocka_unit_test(losses_are_summed_by_buffer),
          cmocka_unit_test(another_machine_has_its_own_pids_cpus_and_time),
          cmocka_unit_test(bounds_are_never_empty_around_a_row),
          cmocka_unit_test(any_file_order_is_applied_in_time_order))
