#include "model/logs.h"

#include "tests/support/run.h"
#include "tests/support/testing.h"
#include "tests/support/traces.h"

static Builder *chatty_trace(void) {
  Builder *b = builder_new();
  builder_process(b, 10, "camera");
  builder_thread(b, 11, 10, "decoder");
  builder_process(b, 20, "system_server");
  builder_log(b, 5000, 20, 'E', "ActivityManager", "ANR in camera");
  builder_log(b, 1000, 10, 'V', "Cam", "opening\n");
  builder_log(b, 2000, 11, 'W', "CamDecoder", "slow frame [7]");
  builder_log(b, 3000, 10, 'I', "Cam", "two\nlines \x1b[31m");
  builder_log(b, 4000, 20, 'D', "Wifi", "scan");
  return b;
}

// The times, in microseconds, of the messages that pass.
static void check_times(Store *store, LogFilter filter, const char *wanted) {
  IdVec rows = logs_select(store, &filter, NULL);
  Buffer times = {0};
  VEC_EACH (row, &rows) buffer_add_int(&times, android_logs_ts(store, *row) / 1000);
  assert_string_equal(buffer_string(&times), wanted);
  buffer_free(&times);
  vec_free(&rows);
}

TEST(filters_by_level_tag_text_thread_process_and_time) {
  Store *store = built_store(chatty_trace());
  check_times(store, (LogFilter){WHOLE_TRACE, .tid = NO_INT}, "12345");
  check_times(store, (LogFilter){WHOLE_TRACE, LOG_INFO, .tid = NO_INT}, "235");
  check_times(store, (LogFilter){WHOLE_TRACE, .tag = "Cam", .tid = NO_INT}, "13");
  check_times(store, (LogFilter){WHOLE_TRACE, .tag = "cam|wifi", .tid = NO_INT}, "1234");
  check_times(store, (LogFilter){WHOLE_TRACE, .text = "[7]", .tid = NO_INT}, "2");
  check_times(store, (LogFilter){WHOLE_TRACE, .text = "anr|wifi", .tid = NO_INT}, "45");
  check_times(store, (LogFilter){WHOLE_TRACE, .tid = 11}, "2");
  LogFilter narrow = {{2000, 4000, NULL}, .tid = NO_INT};
  check_times(store, narrow, "234");
  Error error;
  assert_true(scope_set_process(&narrow.scope, store, "camera", &error));
  check_times(store, narrow, "23");
  scope_free(&narrow.scope);
  store_free(store);
}

TEST(counts_tags) {
  Store *store = built_store(chatty_trace());
  IdVec rows = logs_select(store, &(LogFilter){WHOLE_TRACE, .tid = NO_INT}, NULL);
  LogTags tags = logs_tags(store, &rows);
  require(tags.count == 4);
  assert_string_equal(tags.items[0].name, "Cam");
  assert_int_equal(tags.items[0].count, 2);
  assert_string_equal(tags.items[1].name, "ActivityManager");
  vec_free(&tags);
  vec_free(&rows);
  store_free(store);
}

TEST(tid_zero_is_no_writer) {
  Builder *b = builder_new();
  builder_log(b, 1000, 0, 'I', "logd", "started");
  Store *store = built_store(b);
  assert_int_equal(log_writer(store, 0), NO_ID);
  store_free(store);
}

TEST(the_command_prints_what_passes) {
  const char *path = built_file(chatty_trace());
  Run run =
      run_tracedig("logs", path, "--level", "warn", "--process", "camera", "--format", "json");
  assert_int_equal(run.status, 0);
  assert_string_equal(run.out,
                      "[\n{\"ts\":2000,\"pid\":10,\"process\":\"camera\",\"tid\":11,\"prio\":5,"
                      "\"level\":\"warn\",\"tag\":\"CamDecoder\",\"msg\":\"slow frame [7]\"}\n]\n");
  run = run_tracedig("logs", path, "--tag", "Cam", "--grep", "lines");
  assert_contains(run.out, "two\\nlines \\x1b[31m");
  assert_lacks(run.out, "opening");
  assert_int_equal(run_tracedig("logs", path, "--level", "loud").status, 2);
}

RUN_TESTS(cmocka_unit_test(filters_by_level_tag_text_thread_process_and_time),
          cmocka_unit_test(counts_tags), cmocka_unit_test(tid_zero_is_no_writer),
          cmocka_unit_test(the_command_prints_what_passes))
