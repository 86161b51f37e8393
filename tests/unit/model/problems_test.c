#include "model/problems.h"

#include "model/unshown.h"
#include "tests/support/inputs.h"
#include "tests/support/testing.h"
#include "tests/support/traces.h"

static void assert_said(Store *store, unsigned kinds, bool advice, const char *expected) {
  Buffer line = {0};
  problems_describe(store, kinds, advice, &line);
  assert_string_equal(buffer_string(&line), expected);
  buffer_free(&line);
}

TEST(a_cut_is_told_with_its_offset_and_touches_everything) {
  Buffer trace = slices_from(100, 100);
  char *expected =
      xformat("the file is cut short at byte %zu,%03zu", trace.length / 1000, trace.length % 1000);
  buffer_add(&trace, TEXT("\x0a\x7f\x40\x01"));
  Store *store = loaded_store(buffer_text(&trace));
  assert_said(store, DATA_LOGS, false, expected);
  free(expected);
  store_free(store);
  buffer_free(&trace);
}

TEST(lost_kernel_events_are_told_once_and_leave_the_heap_alone) {
  Store *store = store_new();
  for (int64_t cpu = 1; cpu <= 3; cpu += 2) {
    stat_set_at(store, STAT_ftrace_cpu_has_data_loss, cpu, 1);
    stat_set_at(store, STAT_ftrace_cpu_overrun_delta, cpu, 500);
  }
  stat_set(store, STAT_slice_negative_duration, 1200);
  store_freeze(store);
  assert_said(
      store, DATA_DMABUF, true,
      "the kernel lost events on CPUs 1, 3; raise buffer_size_kb or lower drain_period_ms in "
      "ftrace_config, or record fewer events");
  assert_said(store, DATA_SLICES, false,
              "the kernel lost events on CPUs 1, 3 (and 1 more problem)");
  assert_said(store, DATA_HEAP, false, "");
  Problems problems = trace_problems(store);
  assert_string_equal(vec_last(&problems).words,
                      "slices dropped because their duration is negative (1,200)");
  vec_free(&problems);
  store_free(store);
}

static void add_source(Writer *config, const char *name, int64_t buffer) {
  writer_string(writer_begin(writer_begin(config, 2), 1), 1, name);
  writer_int(config, 2, buffer);
  writer_end(config);
  writer_end(config);
}

TEST(a_wrapped_buffer_touches_only_what_was_sent_to_it) {
  enum { TRACE_CONFIG = 33, TRACE_STATS = 35, BYTES_OVERWRITTEN = 13 };
  Builder *builder = builder_new();
  Writer *config = writer_begin(builder_packet(builder, NO_INT, 0), TRACE_CONFIG);
  add_source(config, "linux.ftrace", 0);
  add_source(config, "android.log", 1);
  Writer *stats = writer_begin(builder_packet(builder, NO_INT, 0), TRACE_STATS);
  for (int64_t buffer = 0; buffer < 2; buffer++) {
    writer_int(writer_begin(stats, 1), BYTES_OVERWRITTEN, buffer * 4096);
    writer_end(stats);
  }
  Store *store = built_store(builder);
  assert_said(store, DATA_LOGS, false, "ring buffer 1 wrapped, so the oldest data is gone");
  assert_said(store, DATA_ALL & ~(unsigned)DATA_LOGS, false, "");
  store_free(store);
}

TEST(what_is_not_shown_is_listed) {
  enum { TRACE_UUID = 89, PROTOLOG = 104, NEWER = 200 };
  static const uint32_t fields[] = {TRACE_UUID, NEWER, PROTOLOG, PROTOLOG};
  Builder *builder = builder_new();
  for (size_t i = 0; i < COUNT_OF(fields); i++)
    writer_begin(builder_packet(builder, 1, 0), fields[i]);
  Store *store = built_store(builder);
  UnshownList list = trace_unshown(store);
  require(list.count == 2);
  assert_string_equal(list.items[0].what, "ProtoLog messages (for Winscope)");
  assert_int_equal(list.items[0].count, 2);
  assert_string_equal(list.items[1].what, "packets with field 200");
  vec_free(&list);
  store_free(store);
}

RUN_TESTS(cmocka_unit_test(a_cut_is_told_with_its_offset_and_touches_everything),
          cmocka_unit_test(lost_kernel_events_are_told_once_and_leave_the_heap_alone),
          cmocka_unit_test(a_wrapped_buffer_touches_only_what_was_sent_to_it),
          cmocka_unit_test(what_is_not_shown_is_listed))
