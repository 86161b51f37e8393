#include "sql/base/buffer.h"
#include "tests/support/android_traces.h"
#include "tests/support/run.h"
#include "tests/support/testing.h"
#include "tests/support/traces.h"

static const char *waits_for(int64_t dur) {
  Builder *b = android_builder(34);
  add_monitor_wait(b, MS(100), dur);
  return built_file(b);
}

TEST(the_demo_has_every_kind_but_a_loss_of_data) {
  const char *out = run_tracedig("summary", "demo", "--format", "csv").out;
  const char *kinds[] = {"\nleak,", "\ndmabuf,", "\nmemory,", "\nkill,",   "\nstartup,",
                         "\njank,", "\nlock,",   "\nio,",     "\nbinder,", "\ncpu,"};
  for (size_t i = 0; i < COUNT_OF(kinds); i++) assert_contains(out, kinds[i]);
  assert_lacks(out, "\ndata-loss,");
}

TEST(every_row_has_one_shape) {
  const char *trace = waits_for(MS(300));
  const char *csv = run_tracedig("summary", trace, "--format", "csv").out;
  assert_contains(csv,
                  "kind,title,detail,command,rank,severity,subject,size,unit,count,ts,pid\nlock,");
  const char *json = run_tracedig("summary", trace, "--format", "json").out;
  assert_contains(json,
                  "\"rank\":1,\"severity\":\"medium\",\"subject\":\"com.example.cam\",\"size\":"
                  "300000000,\"unit\":\"ns\",\"count\":1,\"ts\":100000000,\"pid\":200}");
  assert_contains(json, "{\"kind\":\"verdict\",\"title\":\"1 finding\"");
}

TEST(a_healthy_trace_says_so) {
  const char *out = run_tracedig("summary", waits_for(MS(1))).out;
  assert_contains(out, "No findings. Healthy");
  assert_contains(out, "Looked for, and not found: jank, lock, data-loss.");
}

TEST(fail_on_exits_with_3_for_its_kinds_alone) {
  const char *slow = waits_for(MS(300));
  Run run = run_tracedig("summary", slow, "--fail-on", "leak,lock");
  assert_int_equal(run.status, 3);
  assert_contains(run.out, "held a lock");
  assert_contains(run.err, "findings of kind lock");
  assert_int_equal(run_tracedig("summary", slow, "--fail-on", "lock", "--fail-on", "io").status, 3);
  assert_int_equal(run_tracedig("summary", slow, "--fail-on", "leak,data-loss").status, 0);
  assert_int_equal(run_tracedig("summary", waits_for(MS(1)), "--fail-on", "lock").status, 0);
  assert_int_equal(run_tracedig("summary", waits_for(MS(1)), slow, "--fail-on", "lock").status, 3);
}

TEST(an_unknown_kind_is_wrong_usage) {
  const char *kinds[] = {"leaks", "", "leak,,lock", "verdict"};
  for (size_t i = 0; i < COUNT_OF(kinds); i++) {
    Run run = run_tracedig("summary", "demo", "--fail-on", kinds[i]);
    assert_int_equal(run.status, 2);
    assert_contains(run.err, "there are leak, dmabuf");
  }
}

TEST(symbols_that_cannot_be_read_do_not_pass_for_no_leak) {
  Run run =
      run_tracedig("summary", "demo", "--symbols", temporary_path("absent"), "--fail-on", "leak");
  assert_int_equal(run.status, 1);
  assert_contains(run.err, "absent");
}

TEST(against_a_base_only_a_regression_fails) {
  const char *slow = waits_for(MS(300)), *slower = waits_for(MS(600));
  Run run = run_tracedig("summary", slower, "--base", slow, "--fail-on", "lock");
  assert_int_equal(run.status, 3);
  assert_contains(run.out, "worse    +300 ms lock");
  assert_int_equal(run_tracedig("summary", slow, "--base", slower, "--fail-on", "lock").status, 0);
  assert_int_equal(run_tracedig("summary", slow, "--base", slow, "--fail-on", "lock").status, 0);
}

TEST(a_finding_that_is_gone_does_not_have_its_kind) {
  const char *csv =
      run_tracedig("summary", waits_for(MS(1)), "--base", waits_for(MS(300)), "--format", "csv")
          .out;
  assert_contains(csv, ",base_size,change\ngone,");
  assert_contains(csv, ",300000000,gone\n");
  assert_lacks(csv, "\nlock,");
}

TEST(the_scope_narrows_the_findings_and_their_commands) {
  const char *out = run_tracedig("summary", "demo", "--from", "4s", "--to", "5s").out;
  assert_contains(out, "held a lock");
  assert_contains(out, "--from 4000000000ns --to 5000000000ns");
  assert_lacks(out, "Cold start");
  out = run_tracedig("summary", "demo", "--process", "system_server").out;
  assert_contains(out, "PackageManager (1311) held a lock");
  assert_lacks(out, "PixelPool");
}

TEST(a_line_that_only_the_base_has_still_has_a_command) {
  const char *scheduled = temporary_file(
      "scheduled.txt",
      TEXT("# tracer: nop\n"
           " <idle>-0 [000] .... 1.0: sched_switch: prev_comm=swapper prev_pid=0 prev_prio=120 "
           "prev_state=R ==> next_comm=a next_pid=7 next_prio=120\n"
           " a-7 [000] .... 1.01: tracing_mark_write: C|7|turns|1\n"));
  const char *csv =
      run_tracedig("summary", scheduled, "--base", waits_for(MS(1)), "--format", "csv").out;
  assert_contains(csv, "--view slices --by name");
}

TEST(a_trace_of_snapshots_alone_has_a_chart_of_them) {
  Buffer json = {0};
  for (int i = 1; i <= 2; i++) {
    buffer_format(&json,
                  "%c{\"ph\":\"v\",\"pid\":7,\"ts\":%d,\"id\":\"%d\",\"args\":{\"dumps\":{"
                  "\"allocators\":{\"malloc\":{\"guid\":\"a\",\"attrs\":{\"size\":{"
                  "\"type\":\"scalar\",\"units\":\"bytes\",\"value\":\"%d000\"}}}}}}}",
                  i > 1 ? ',' : '[', i * 1000, i, i);
  }
  buffer_add_byte(&json, ']');
  const char *out = run_tracedig("summary", temporary_file("dumps.json", buffer_text(&json))).out;
  assert_contains(out, "  8.0 KiB in allocators");
  assert_lacks(out, "▁  8.0 KiB in allocators");
  buffer_free(&json);
}

RUN_TESTS(cmocka_unit_test(a_trace_of_snapshots_alone_has_a_chart_of_them),
          cmocka_unit_test(a_line_that_only_the_base_has_still_has_a_command),
          cmocka_unit_test(symbols_that_cannot_be_read_do_not_pass_for_no_leak),
          cmocka_unit_test(the_demo_has_every_kind_but_a_loss_of_data),
          cmocka_unit_test(every_row_has_one_shape), cmocka_unit_test(a_healthy_trace_says_so),
          cmocka_unit_test(fail_on_exits_with_3_for_its_kinds_alone),
          cmocka_unit_test(an_unknown_kind_is_wrong_usage),
          cmocka_unit_test(against_a_base_only_a_regression_fails),
          cmocka_unit_test(a_finding_that_is_gone_does_not_have_its_kind),
          cmocka_unit_test(the_scope_narrows_the_findings_and_their_commands))
