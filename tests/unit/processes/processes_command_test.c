#include "tests/support/json_values.h"
#include "tests/support/kill_story.h"
#include "tests/support/testing.h"
#include "tests/support/traces.h"

TEST(a_process_has_its_cpu_time_and_each_measure_with_peak_and_growth) {
  const char *path = built_file(kill_story(1));
  assert_values(json_of("processes", path), "pid", "100 200 600 300 400 500");
  const char *json = json_of("processes", path, "--process", "cam");
  assert_values(json, "cpu_time", "5000000000");
  assert_values(json, "rss", "53477376");
  assert_values(json, "rss_peak", "54525952");
  assert_values(json, "rss_growth", "1048576");
  assert_values(json, "footprint", "44040192");
  assert_values(json, "swap", "1048576");
  assert_values(json, "shmem", "null");
  assert_values(json, "dmabuf", "null");
}

TEST(a_range_clips_cpu_time_and_growth) {
  const char *path = built_file(kill_story(1));
  assert_values(json_of("processes", path, "--process", "cam", "--from", "2s", "--to", "3500ms"),
                "cpu_time", "2000000000");
  assert_values(json_of("processes", path, "--process", "cam", "--from", "15s"), "rss_growth",
                "-1048576");
  assert_lacks(json_of("processes", path, "--from", "25s"), "com.example.mail");
}

TEST(a_killed_process_keeps_the_size_that_it_died_with) {
  const char *path = built_file(kill_story(100)), *json = json_of("processes", path, "--killed");
  assert_values(json, "rss", "41943040");
  assert_values(json, "killed_ts", "21000000000");
  assert_contains(output_of(run_tracedig("processes", path)),
                  "Killed at 20.000 s: com.example.mail (600), low on memory and swap");
  json = json_of("processes", path, "--list", "kills");
  assert_values(json, "grower_pid", "200");
  assert_values(json, "available", "62914560");
  assert_values(json_of("processes", path, "--kill", "600"), "footprint_growth", "104857600");
  assert_contains(run_tracedig("processes", path, "--kill", "7").err, "no kill '7'");
}

TEST(the_system_list_has_each_counter_whatever_the_process) {
  const char *json =
      json_of("processes", built_file(kill_story(1)), "--list", "system", "--process", "cam");
  assert_values(json, "name", "\"MemTotal\" \"MemAvailable\"");
  assert_values(json, "lowest", "2147483648 62914560");
}

static const char *workers(int32_t first_pid, int count, int64_t rss_kb, const char *other) {
  Builder *b = builder_new();
  for (int32_t pid = first_pid; pid <= first_pid + count; pid++) {
    builder_process(b, pid, pid == first_pid ? other : "worker");
    builder_process_stats(b, 10, pid, (BuilderProcessStats){.rss_kb = rss_kb});
  }
  return built_file(b);
}

TEST(a_base_matches_processes_by_name_and_sorts_by_the_size_of_the_change) {
  const char *now = workers(10, 3, 2, "fresh"), *base = workers(50, 1, 5, "retired");
  const char *json = json_of("processes", now, "--base", base);
  assert_values(json, "process", "\"retired\" \"fresh\" \"worker\"");
  assert_values(json, "rss", "-5120 2048 1024");
  assert_values(json, "presence", "\"gone\" \"new\" null");
  assert_values(json, "pid", "null 10 11");
  assert_values(json, "before", "5120 0 5120");
  assert_values(json_of("processes", now, "--base", now), "process", "");
  assert_values(json_of("processes", now, "--base", base, "--process", "worker"), "rss", "1024");
}

TEST(a_measure_that_only_one_trace_recorded_makes_no_row) {
  Builder *b = builder_new();
  builder_process(b, 10, "app");
  builder_process_stats(b, 10, 10, (BuilderProcessStats){.rss_kb = 2});
  builder_dmabuf(b, 20, 10, 1, 4096);
  assert_values(json_of("processes", built_file(b), "--base", workers(10, 0, 2, "app")), "pid", "");
}

TEST(flags_that_do_not_apply_are_refused) {
  const char *path = built_file(kill_story(1));
  assert_int_equal(run_tracedig("processes", path, "--list", "kills", "--killed").status, 2);
  assert_int_equal(run_tracedig("processes", path, "--kill", "600", "--measure", "rss").status, 2);
  assert_int_equal(run_tracedig("processes", path, "--sort", "colour").status, 2);
}

TEST(without_scheduling_the_threads_own_clocks_give_cpu_time) {
  const char *path =
      temporary_file("clocks.json", TEXT("[{\"ph\":\"X\",\"name\":\"a\",\"pid\":7,\"tid\":8,\"ts\":"
                                         "0,\"dur\":50,\"tts\":100,\"tdur\":20},"
                                         "{\"ph\":\"X\",\"name\":\"b\",\"pid\":7,\"tid\":8,\"ts\":"
                                         "70,\"dur\":9,\"tts\":125,\"tdur\":5}]"));
  assert_values(json_of("processes", path), "cpu_time", "30000");
  assert_contains(output_of(run_tracedig("summary", path)), "pid 7 30.0 us");
}

TEST(a_cpus_last_run_counts_and_one_that_lost_its_end_does_not) {
  const char *path = temporary_file(
      "runs.txt",
      TEXT("# tracer: nop\n"
           " <idle>-0 (0) [000] .... 1.0: sched_switch: prev_comm=swapper prev_pid=0 prev_prio=120 "
           "prev_state=R ==> next_comm=lost next_pid=7 next_prio=120\n"
           " lost-7 (7) [000] .... 1.5: tracing_mark_write: B|7|work\n"
           " <idle>-0 (0) [000] .... 2.0: sched_switch: prev_comm=swapper prev_pid=0 prev_prio=120 "
           "prev_state=R ==> next_comm=hog next_pid=8 next_prio=120\n"
           " lost-7 (7) [001] .... 4.0: tracing_mark_write: E|7\n"
           " lost-7 (7) [001] .... 4.0: sched_switch: prev_comm=lost prev_pid=7 prev_prio=120 "
           "prev_state=S ==> next_comm=swapper next_pid=0 next_prio=120\n"
           " hog-8 (8) [000] .... 5.0: tracing_mark_write: C|8|turns|1\n"));
  assert_values(run_tracedig("processes", path, "--format", "json").out, "cpu_time",
                "3000000000 0");
  assert_values(
      run_tracedig("processes", path, "--process", "hog", "--from", "3s", "--format", "json").out,
      "cpu_time", "1000000000");
  const char *slices = run_tracedig("slices", path, "--format", "json").out;
  assert_values(slices, "running", "0");
  assert_values(slices, "unknown", "2500000000");
}

TEST(a_victim_of_no_known_process_goes_by_its_threads_name) {
  const char *path = temporary_file(
      "kill.txt",
      TEXT("# tracer: nop\n"
           " com.example.app-20 [000] .... 1.0: cpu_idle: state=1 cpu_id=0\n"
           " lmkd-7 [000] .... 2.0: tracing_mark_write: N|7|lowmemorykiller|lmk,20,3,905\n"));
  assert_values(json_of("processes", path, "--list", "kills"), "process", "\"com.example.app\"");
}

RUN_TESTS(cmocka_unit_test(a_measure_that_only_one_trace_recorded_makes_no_row),
          cmocka_unit_test(a_victim_of_no_known_process_goes_by_its_threads_name),
          cmocka_unit_test(a_cpus_last_run_counts_and_one_that_lost_its_end_does_not),
          cmocka_unit_test(without_scheduling_the_threads_own_clocks_give_cpu_time),
          cmocka_unit_test(a_process_has_its_cpu_time_and_each_measure_with_peak_and_growth),
          cmocka_unit_test(a_range_clips_cpu_time_and_growth),
          cmocka_unit_test(a_killed_process_keeps_the_size_that_it_died_with),
          cmocka_unit_test(the_system_list_has_each_counter_whatever_the_process),
          cmocka_unit_test(a_base_matches_processes_by_name_and_sorts_by_the_size_of_the_change),
          cmocka_unit_test(flags_that_do_not_apply_are_refused))
