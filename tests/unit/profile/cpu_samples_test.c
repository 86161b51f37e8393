#include "tests/support/profiles.h"
#include "tests/support/testing.h"

static void assert_stack(Store *store, Id callsite, const char *expected) {
  Buffer found = {0};
  describe_stack(&found, store, frame_chains(store), callsite);
  assert_string_equal(buffer_string(&found), expected);
  buffer_free(&found);
}

static Writer *raw_sample(Builder *builder, int64_t ts, uint32_t cpu) {
  Writer *out = writer_begin(builder_packet(builder, ts, RAW_SEQUENCE), 66);
  writer_uint(out, 1, cpu);
  return out;
}

TEST(a_perf_sample_has_its_thread_mode_and_stack) {
  Builder *b = builder_new();
  builder_process(b, 10, "app");
  builder_thread(b, 11, 10, "worker");
  writer_uint(builder_perf_sample(b, 200, 3, 11, "main;work"), 16, 6);
  builder_perf_sample(b, 100, 0, 10, NULL);
  Store *store = built_store(b);
  assert_int_equal(perf_sample_rows(store), 2);
  assert_int_equal(perf_sample_callsite_id(store, 0), NO_ID);
  assert_int_equal(perf_sample_unwind_error(store, 0), NO_STRING);
  assert_int_equal(perf_sample_ts(store, 1), 200);
  assert_int_equal(perf_sample_cpu(store, 1), 3);
  assert_int_equal(thread_tid(store, perf_sample_utid(store, 1)), 11);
  assert_string_equal(store_string(store, perf_sample_cpu_mode(store, 1)), "user");
  assert_string_equal(store_string(store, perf_sample_unwind_error(store, 1)),
                      "max_frames_exceeded");
  assert_stack(store, perf_sample_callsite_id(store, 1), "main;work");
  assert_loaded_cleanly(store);
  store_free(store);
}

TEST(losses_are_counted_and_skipped_samples_are_kept) {
  Builder *b = builder_new();
  writer_uint(raw_sample(b, 100, 2), 17, 40);
  writer_uint(writer_begin(raw_sample(b, 110, 0), 19), 1, 1);
  for (uint64_t reason = 1; reason <= 4; reason++) writer_uint(raw_sample(b, 120, 0), 18, reason);
  writer_uint(raw_sample(b, 130, 0), 4, 99);
  Store *store = built_store(b);
  assert_int_equal(perf_sample_rows(store), 5);
  assert_problems(store,
                  "stackprofile_invalid_callstack_id=1\nperf_cpu_lost_records[2]=40\n"
                  "perf_samples_skipped=2\nperf_samples_skipped_dataloss=1\n"
                  "perf_guardrail_stop_ts[0]=110\n");
  store_free(store);
}

TEST(counts_go_to_a_track_for_each_cpu_and_event) {
  Builder *b = builder_new();
  Writer *out = writer_begin(writer_begin(builder_packet(b, 1, RAW_SEQUENCE), 59), 12);
  writer_uint(writer_begin(out, 1), 4, 10);
  writer_uint(out, 12, 1);
  writer_end(out);
  writer_string(writer_begin(writer_begin(out, 4), 2), 1, "sched:sched_switch");
  for (uint32_t cpu = 0; cpu < 2; cpu++) {
    out = raw_sample(b, 100 + cpu, cpu);
    writer_uint(out, 6, 1000 + cpu);
    writer_uint(out, 7, 5);
    writer_uint(out, 7, 6);  // There is no second follower.
  }
  builder_perf_sample(b, 300, 0, 10, NULL);
  Store *store = built_store(b);
  Buffer found = {0};
  for (Id row = 0; row < counter_rows(store); row++) {
    Id track = counter_track_id(store, row);
    buffer_format(&found, "%s@%u=%g ", store_string(store, track_name(store, track)),
                  track_cpu(store, track), counter_value(store, row));
  }
  assert_string_equal(buffer_string(&found),
                      "cpu-cycles:u@0=1000 sched:sched_switch@0=5 cpu-cycles:u@1=1001 "
                      "sched:sched_switch@1=5 cpu-clock@0=300 ");
  assert_int_equal(perf_sample_perf_session_id(store, 1), 0);
  assert_int_equal(perf_sample_perf_session_id(store, 2), 1);
  buffer_free(&found);
  store_free(store);
}

TEST(frames_without_a_mapping_are_told_apart_by_their_lines) {
  Builder *b = builder_new();
  Writer *out = raw_definitions(b, 1);
  raw_string(out, 18, 1, "app.py");
  for (uint64_t id = 27; id <= 28; id++) {
    writer_uint(writer_begin(out, 6), 1, id);
    writer_uint(out, 2, 6);
    writer_uint(out, 5, 1);
    writer_uint(out, 6, id);
    writer_uint(out, 7, 3);
    writer_end(out);
  }
  raw_callstack(out, 7, 1, "a{|");
  writer_uint(raw_sample(b, 100, 0), 4, 1);
  Store *store = built_store(b);
  assert_stack(store, perf_sample_callsite_id(store, 0), "a;f(app.py:27);f(app.py:28)");
  assert_string_equal(store_string(store, stack_profile_frame_type(store, 2)), "interpreted");
  assert_loaded_cleanly(store);
  store_free(store);
}

static void stream(Builder *builder, const char *callstacks, const int64_t *deltas, size_t count) {
  Writer *out = writer_begin(builder_packet(builder, NO_INT, RAW_SEQUENCE), 54);
  for (; *callstacks; callstacks++) writer_int(out, 1, *callstacks - '0');
  for (size_t i = 0; i < count; i++) writer_int(out, 2, deltas[i]);
  writer_int(out, 3, 5);
}

TEST(streaming_samples_advance_the_threads_running_time) {
  Builder *b = builder_new_bare();
  builder_clock_snapshot(b, 7, 0, 0);
  Writer *out = raw_definitions(b, 1);
  raw_callstack(out, 7, 1, "ab");
  raw_callstack(out, 7, 2, "ac");
  out = writer_begin(builder_packet(b, NO_INT, RAW_SEQUENCE), 44);
  writer_int(out, 1, 10);
  writer_int(out, 2, 11);
  writer_int(out, 6, 100);
  stream(b, "12", (int64_t[]){1, 2, 30}, 3);
  stream(b, "12", (int64_t[]){4}, 1);
  stream(b, "1", (int64_t[]){INT64_MAX}, 1);
  Store *store = built_store(b);
  assert_int_equal(cpu_profile_stack_sample_rows(store), 3);
  assert_int_equal(cpu_profile_stack_sample_ts(store, 0), 101007);
  assert_int_equal(cpu_profile_stack_sample_ts(store, 1), 103007);
  assert_int_equal(cpu_profile_stack_sample_ts(store, 2), 137007);
  assert_int_equal(thread_tid(store, cpu_profile_stack_sample_utid(store, 1)), 11);
  assert_int_equal(cpu_profile_stack_sample_process_priority(store, 1), 5);
  assert_stack(store, cpu_profile_stack_sample_callsite_id(store, 1), "a;c");
  assert_problems(store, "stackprofile_parser_error=2\n");
  store_free(store);
}

RUN_TESTS(cmocka_unit_test(a_perf_sample_has_its_thread_mode_and_stack),
          cmocka_unit_test(losses_are_counted_and_skipped_samples_are_kept),
          cmocka_unit_test(counts_go_to_a_track_for_each_cpu_and_event),
          cmocka_unit_test(frames_without_a_mapping_are_told_apart_by_their_lines),
          cmocka_unit_test(streaming_samples_advance_the_threads_running_time))
