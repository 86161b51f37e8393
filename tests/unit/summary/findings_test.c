// Each kind of finding: that it says the right thing, and is silent just below its threshold.
#include "importers/builder/memory_dumps.h"
#include "model/summary/summary.h"
#include "tests/support/android_traces.h"
#include "tests/support/kill_story.h"
#include "tests/support/testing.h"
#include "tests/support/traces.h"

#define KIB(count) ((int64_t)(count) << 10)

// A line "kind: title" for each finding, and its detail if asked. It frees the builder. To free().
static char *findings_in(Builder *builder, Builder *base_builder, bool with_detail) {
  SummaryQuery query = {built_store(builder), base_builder ? built_store(base_builder) : NULL,
                        &WHOLE_TRACE, NULL};
  Head head;
  Verdict verdict = summarize(&query, &head, NULL);
  Buffer text = {0};
  VEC_EACH (finding, &verdict.findings) {
    if (finding->change) buffer_format(&text, "%s ", change_name(finding->change));
    buffer_format(&text, "%s: %s\n%s", finding_kind_name(finding->kind), finding->title,
                  with_detail ? finding->detail : "");
  }
  verdict_free(&verdict);
  head_free(&head);
  store_free(query.store);
  if (query.base) store_free(query.base);
  return buffer_take(&text);
}

static void assert_changes(Builder *builder, Builder *base, const char *expected) {
  char *found = findings_in(builder, base, false);
  assert_string_equal(found, expected);
  free(found);
}

static void assert_findings(Builder *builder, const char *expected) {
  assert_changes(builder, NULL, expected);
}

static void assert_says(Builder *builder, const char *part) {
  char *found = findings_in(builder, NULL, true);
  assert_contains(found, part);
  free(found);
}

static Builder *growing_heap(int64_t per_dump, int64_t cache) {
  Builder *b = android_builder(34);
  for (int64_t dump = 1; dump <= 8; dump++) {
    builder_heap_dump(b, MS(500) * dump, APP,
                      {.stack = "main;serve;remember", .allocated = dump * per_dump},
                      {.stack = "main;cache", .allocated = cache},
                      {.stack = "main;churn", .allocated = dump * MIB(9), .freed = dump * MIB(9)});
  }
  return b;
}

TEST(a_leak_has_its_function_and_rate) {
  assert_findings(growing_heap(MIB(1), MIB(100)),
                  "leak: remember leaks 2.0 MiB/s, and holds 8.0 MiB\n");
  assert_says(growing_heap(MIB(1), MIB(100)), "Called from serve < main.");
  assert_findings(growing_heap(0, MIB(100)), "");
}

TEST(a_small_leak_counts_only_in_a_small_heap) {
  assert_findings(growing_heap(KIB(32), MIB(100)), "");
  assert_findings(growing_heap(KIB(32), KIB(100)),
                  "leak: remember leaks 64.0 KiB/s, and holds 256 KiB\n");
}

TEST(buffers_are_charged_to_whoever_asked_for_them) {
  assert_findings(dmabuf_story(),
                  "dmabuf: com.example.cam still holds 10.0 MiB in 1 new buffer; all buffers "
                  "peaked at 52.0 MiB\n");
  Builder *b = android_builder(34);
  add_gralloc_buffer(b, MS(10), APP_RENDER, 7, MIB(10));
  builder_dmabuf(b, MS(20), FLINGER, 7, -MIB(10));
  assert_findings(b, "");
}

static Builder *growing_process(int64_t first, int64_t growth) {
  Builder *b = android_builder(34);
  builder_rss(b, MS(10), APP, 1, first);
  builder_rss(b, MS(900), APP, 1, first + growth);
  return b;
}

TEST(growth_is_large_or_a_large_part) {
  assert_findings(growing_process(MIB(500), MIB(16)),
                  "memory: com.example.cam (200) grew by 16.0 MiB, to 516 MiB\n");
  assert_findings(growing_process(MIB(500), MIB(15)), "");
  assert_findings(growing_process(MIB(20), MIB(5)),
                  "memory: com.example.cam (200) grew by 5.0 MiB, to 25.0 MiB\n");
  assert_findings(growing_process(MIB(2), MIB(3)), "");
}

static Builder *growing_renderer(void) {
  Builder *b = builder_new();
  builder_process(b, 10, "Renderer");
  for (int64_t i = 0; i < 2; i++) {
    Writer *dump = builder_memory_dump(b, MS(100 + 900 * i), 10, MEMORY_DETAILED);
    dump_node(dump, 1, "malloc", MIB(90 + i));
    dump_node(dump, 2, "v8", MIB(10 + 30 * i));
  }
  return b;
}

TEST(chromes_allocator_that_grew_most_is_named) {
  assert_findings(growing_renderer(),
                  "memory: v8 in Renderer (10) grew by 30.0 MiB, to 40.0 MiB\n");
  Store *store = built_store(growing_renderer());
  Head head = head_of(store, &WHOLE_TRACE);
  assert_string_equal(head.facts[FACT_MEMORY].text, "131 MiB in allocators, up 31.0 MiB");
  head_free(&head);
  store_free(store);
}

TEST(a_kill_names_its_victim_and_who_had_grown) {
  assert_says(kill_story(40),
              "kill: com.example.mail was killed by lmkd: low on memory and swap; com.example.cam "
              "had grown by 40.0 MiB\n");
}

TEST(a_start_a_frame_a_lock_and_a_call_are_ranked) {
  assert_findings(
      android_story(),
      "startup: Cold start of com.example.cam took 500 ms, 170 ms of it in CrashReporter.init\n"
      "jank: com.example.cam missed 1 of 3 frames; it took 70.0 ms, 60.0 ms of it in a wait for a "
      "lock\n"
      "lock: cache-writer (202) held a lock that blocked com.example.cam's main thread for 60.0 "
      "ms\n"
      "binder: com.example.cam's main thread waited 40.0 ms for IPackageManager::getInfo in "
      "system_server\n");
  assert_says(android_story(), "Its main wait: 58.0 ms, lock held by cache-writer (202)");
}

static Builder *frames(int32_t jank_type, int count) {
  Builder *b = android_builder(34);
  for (int i = 0; i < 10; i++) {
    BuilderFrame frame = {MS(100 + 50 * i), MS(16), APP, .display_token = 100 + i, 1 + i, "cam"};
    builder_frame(b, frame);
    frame.actual = true;
    frame.dur = MS(i < count ? 20 + i : 9);
    frame.jank_type = i < count ? jank_type : 0;
    builder_frame(b, frame);
  }
  return b;
}

TEST(jank_needs_a_frames_worth_of_lateness_that_work_caused) {
  enum { PREDICTION_ERROR = 4, APP_DEADLINE_MISSED = 64 };
  assert_findings(frames(APP_DEADLINE_MISSED, 3),
                  "jank: com.example.cam missed 3 of 10 frames; the worst took 22.0 ms\n");
  assert_says(frames(APP_DEADLINE_MISSED, 3), "by cause: App Deadline Missed (3).");
  assert_findings(frames(APP_DEADLINE_MISSED, 1), "");
  assert_findings(frames(PREDICTION_ERROR, 10), "");
}

static Builder *one_task(int32_t tid, int64_t dur) {
  Builder *b = android_builder(34);
  builder_slice(b, MS(100), dur, tid, "onClick");
  builder_slice(b, MS(101), MS(60), tid, "parse");
  return b;
}

TEST(only_a_thread_that_draws_can_freeze) {
  assert_findings(one_task(APP, MS(100)),
                  "jank: com.example.cam's main thread froze for 100 ms, 60.0 ms of it in parse\n");
  assert_findings(one_task(APP, MS(99)), "");
  assert_findings(one_task(APP_WORKER, MS(900)), "");
  assert_findings(one_task(GRALLOC, MS(900)), "");
}

static Builder *lock_waits(int count, int64_t dur) {
  Builder *b = android_builder(34);
  for (int i = 0; i < count; i++) add_monitor_wait(b, MS(1000 + 1000 * i), dur);
  return b;
}

TEST(lock_waits_merge_and_name_the_owner) {
  assert_findings(lock_waits(3, MS(300)),
                  "lock: cache-writer (202) held a lock that blocked com.example.cam's main thread "
                  "for 300 ms\n");
  assert_says(lock_waits(3, MS(300)), "3 lock waits, of 900 ms in all");
  assert_says(lock_waits(4, MS(4)), "for 4.00 ms, the worst of 16.0 ms in all");
  assert_findings(lock_waits(1, MS(15)), "");
  assert_findings(lock_waits(100, MS(1) / 2), "");
}

TEST(a_wait_whose_end_was_lost_is_not_taken_for_a_deadlock) {
  for (int goes_on = 0; goes_on < 2; goes_on++) {
    Builder *b = android_builder(34);
    builder_begin(b, MS(100), APP_RENDER, "Lock contention on a mutex (owner tid: 202)");
    if (goes_on) builder_slice(b, MS(200), MS(1), APP_RENDER, "more work");
    builder_instant(b, MS(2100), FLINGER, "last");
    assert_findings(b, goes_on ? ""
                               : "lock: cache-writer (202) held a lock that blocked RenderThread "
                                 "(201) in com.example.cam for 2.00 s, until the trace ended\n");
  }
}

// The thread waits twice inside one slice.
static Builder *disk_waits(int32_t tid, int64_t each, bool is_io) {
  Builder *b = android_builder(34);
  int64_t ts = MS(100);
  builder_begin(b, ts, tid, "loadSettings");
  for (int i = 0; i < 2; i++, ts += MS(1) + each) {
    builder_run(b, ts, MS(1), 0, tid, "D");
    builder_waking(b, ts + MS(1) + each, 1, 0, tid);
    builder_blocked_reason(b, ts + MS(1) + each, tid, is_io, "filemap_fault");
  }
  builder_run(b, ts + 1, MS(1), 0, tid, "S");
  builder_end(b, ts + 2, tid);
  return b;
}

TEST(io_is_16_ms_in_all_on_an_apps_main_thread) {
  assert_says(disk_waits(APP, MS(8) + 1, true),
              "io: com.example.cam's main thread waited 16.0 ms on disk, in loadSettings\n");
  assert_says(disk_waits(APP, MS(9), true), "in the kernel's filemap_fault");
  assert_findings(disk_waits(APP, MS(8) - 10, true), "");
  assert_findings(disk_waits(APP, MS(30), false), "");
  assert_findings(disk_waits(APP_WORKER, MS(30), true), "");
  assert_findings(disk_waits(GRALLOC, MS(30), true), "");
}

typedef enum { BY_EVENTS, BY_MARKERS, BY_WAKEUPS, BY_WAKEUPS_UNASKED } Recording;

static Builder *binder_calls_of(Recording recording, int count, int64_t period) {
  Builder *b = android_builder(34);
  for (int64_t ts = MS(100), i = 0; i < count; i++, ts += period) {
    builder_slice(b, ts, MS(5), APP, "poll");
    if (recording == BY_EVENTS) {
      builder_binder_call(b, ts + MS(1), MS(3), APP, ts + MS(2), MS(1), SYSTEM_BINDER);
    } else if (recording == BY_MARKERS) {
      builder_slice(b, ts + MS(1), MS(3), APP, "AIDL::java::IPower::isOn::client");
    } else {
      builder_run(b, ts - 1, MS(2), 0, APP, "S");
      if (recording == BY_WAKEUPS) builder_waking(b, ts + MS(1), 0, APP, SYSTEM_BINDER);
      builder_run(b, ts + MS(2), MS(2), 1, SYSTEM_BINDER, "S");
      builder_waking(b, ts + MS(3), 1, SYSTEM_BINDER, APP);
      builder_run(b, ts + MS(4), MS(2), 0, APP, "S");
    }
  }
  return b;
}

TEST(a_flood_is_found_however_it_was_recorded) {
  for (Recording recording = BY_EVENTS; recording <= BY_WAKEUPS; recording++) {
    assert_findings(
        binder_calls_of(recording, 120, MS(16)),
        "binder: com.example.cam's main thread made 120 binder calls in 1.91 s, all from poll\n");
    assert_findings(binder_calls_of(recording, 99, MS(16)), "");
    assert_findings(binder_calls_of(recording, 120, MS(100)), "");
  }
  assert_says(binder_calls_of(BY_MARKERS, 120, MS(16)), "All went to IPower::isOn.");
  assert_findings(binder_calls_of(BY_WAKEUPS_UNASKED, 120, MS(16)), "");
}

// In a trace of ten seconds, a thread runs for `percent` of each of some 10 ms.
static Builder *busy_thread(int periods, int percent) {
  Builder *b = android_builder(34);
  for (int i = 0; i < 100; i++) builder_run(b, MS(100) * i + 1, MS(1), 1, FLINGER, "S");
  for (int i = 0; i < periods; i++)
    builder_run(b, MS(4000 + 10 * i), MS(percent) / 10, 0, APP_WORKER, "S");
  return b;
}

TEST(a_hog_runs_for_most_of_a_second) {
  assert_findings(busy_thread(200, 90),
                  "cpu: cache-writer (202) in com.example.cam used 90% of a CPU for 2.00 s\n");
  assert_findings(busy_thread(100, 90), "");
  assert_findings(busy_thread(400, 70), "");
}

static Builder *waiting_thread(int32_t rival) {
  Builder *b = android_builder(34);
  builder_run(b, MS(10), MS(1), 1, FLINGER, "S");
  builder_switch(b, MS(100), 0, 0, "R", APP);
  builder_switch(b, MS(110), 0, APP, "R", rival);
  builder_switch(b, MS(410), 0, rival, rival ? "S" : "R", APP);
  builder_switch(b, MS(420), 0, APP, "S", 0);
  builder_run(b, MS(5000), MS(1), 1, FLINGER, "S");
  return b;
}

TEST(a_thread_starves_only_if_its_cpu_was_busy) {
  assert_findings(
      waiting_thread(APP_WORKER),
      "cpu: com.example.cam's main thread starved: it waited for a CPU for 300 ms out of 300 ms\n");
  assert_says(waiting_thread(APP_WORKER), "most often held by cache-writer (202)");
  assert_findings(waiting_thread(0), "");
}

static Builder *samples(const char *commonest) {
  Builder *b = android_builder(34);
  for (int i = 0; i < 40; i++)
    builder_perf_sample(b, MS(10 + i), 0, APP, i % 4 ? commonest : "main;draw");
  return b;
}

TEST(the_hottest_function_is_neither_idle_nor_the_tracer) {
  assert_findings(samples("main;decode"),
                  "cpu: decode is the hottest function, with 75% of 40 CPU samples\n");
  assert_findings(samples("cpuidle_enter"),
                  "cpu: draw is the hottest function, with 25% of 40 CPU samples\n");
}

TEST(a_lost_switch_makes_no_hog_and_weakens_what_rests_on_scheduling) {
  Builder *b = disk_waits(APP, MS(30), true);
  builder_switch(b, MS(200), 2, 0, "R", APP_WORKER);
  builder_switch(b, MS(3000), 2, FLINGER, "S", 0);
  builder_run(b, MS(3100), MS(1), 2, APP_WORKER, "S");
  assert_findings(
      b,
      "io: com.example.cam's main thread waited 60.0 ms on disk, in loadSettings\n"
      "data-loss: Context switches are missing in 1 place, which weakens the findings on io\n");
}

TEST(many_subjects_make_few_findings_and_the_rest_are_named) {
  Builder *b = builder_new();
  for (int32_t pid = 1; pid <= 6; pid++) {
    char *name = xformat("app%d", pid);
    builder_process(b, pid, name);
    builder_slice(b, MS(10), MS(100 * pid), pid, "Lock contention on a mutex (owner tid: 0)");
    free(name);
  }
  assert_says(b,
              "app4's main thread for 400 ms\nThe wait began at 0.000 s. The lock: a "
              "mutex.\nLikewise app3 (300 ms), app2 (200 ms), app1 (100 ms).\n");
}

#define BLOCKED \
  "lock: cache-writer (202) held a lock that blocked com.example.cam's main thread for "

TEST(a_base_tells_what_changed) {
  assert_changes(lock_waits(1, MS(300)), lock_waits(0, 0), "new " BLOCKED "300 ms\n");
  assert_changes(lock_waits(1, MS(300)), lock_waits(1, MS(100)), "worse " BLOCKED "300 ms\n");
  assert_changes(lock_waits(1, MS(100)), lock_waits(1, MS(300)), "better " BLOCKED "100 ms\n");
  assert_changes(lock_waits(1, MS(2)), lock_waits(1, MS(300)), "gone " BLOCKED "300 ms\n");
  assert_changes(lock_waits(1, MS(310)), lock_waits(1, MS(300)), "same " BLOCKED "310 ms\n");
}

TEST(just_crossing_a_threshold_is_no_change) {
  assert_changes(lock_waits(1, MS(16)), lock_waits(1, MS(15)), "same " BLOCKED "16.0 ms\n");
  assert_changes(lock_waits(1, MS(15)), lock_waits(1, MS(16)), "");
}

TEST(the_largest_change_comes_first) {
  Builder *builders[2];
  for (int i = 0; i < 2; i++) {
    builders[i] = lock_waits(1, MS(i ? 2000 : 2400));
    builder_slice(builders[i], MS(5000), MS(i ? 100 : 700), APP, "onClick");
  }
  assert_changes(
      builders[0], builders[1],
      "worse jank: com.example.cam's main thread froze for 700 ms, in onClick\nworse " BLOCKED
      "2.40 s\n");
}

TEST(the_head_has_the_device_and_where_time_and_memory_went) {
  Builder *b = android_builder(34);
  builder_system_info(b, "6.1.75-android14", "acme/p/cam:14/UQ1A.1/7:user/keys");
  builder_run(b, MS(1000), MS(300), 0, APP, "S");
  builder_run(b, MS(1500), MS(200), 0, APP_WORKER, "S");
  builder_run(b, MS(1900), MS(100), 1, FLINGER, "S");
  builder_meminfo(b, MS(1000), 3, 900 << 10);
  builder_meminfo(b, MS(1500), 3, 700 << 10);
  Store *store = built_store(b);
  Head head = head_of(store, &WHOLE_TRACE);
  assert_contains(head.facts[FACT_DEVICE].text, "acme cam · Android 14 UQ1A.1 · Linux 6.1.75");
  assert_contains(head.facts[FACT_CPU].text, "30% of 2 CPUs, peak 50%");
  assert_string_equal(head.facts[FACT_BUSIEST].text,
                      "com.example.cam 500 ms, surfaceflinger 100 ms");
  assert_string_equal(head.facts[FACT_MEMORY].text, "700 MiB available, down 200 MiB");
  head_free(&head);
  head = head_of(store, &(Scope){MS(1200), MS(1600), NULL});
  assert_string_equal(head.facts[FACT_BUSIEST].text, "com.example.cam 200 ms");
  head_free(&head);
  store_free(store);
}

TEST(no_fact_has_the_name_of_a_kind_of_finding) {
  for (FactKind fact = 0; fact < FACT_COUNT; fact++) {
    KindSet kinds = 0;
    Error error;
    assert_false(parse_kinds(fact_name(fact), &kinds, &error));
  }
}

TEST(fewer_calls_are_a_flood_if_they_take_a_tenth_of_the_time) {
  for (int count = 29; count <= 30; count++) {
    Builder *b = android_builder(34);
    for (int64_t ts = MS(100), i = 0; i < count; i++, ts += MS(50))
      builder_binder_call(b, ts, MS(10), APP, ts + MS(1), MS(8), SYSTEM_BINDER);
    assert_findings(
        b,
        count < 30 ? "" : "binder: com.example.cam's main thread made 30 binder calls in 1.46 s\n");
  }
}

TEST(two_threads_that_share_a_cpu_starve) {
  const int32_t tids[] = {APP_WORKER, FLINGER};
  Builder *b = android_builder(34);
  for (int i = 0; i <= 600; i++)
    builder_switch(b, MS(10 + 5 * i), 0, i ? tids[(i + 1) % 2] : 0, "R", tids[i % 2]);
  assert_says(b, "cache-writer (202) in com.example.cam starved: it waited for a CPU for 1.50 s");
}

RUN_TESTS(cmocka_unit_test(two_threads_that_share_a_cpu_starve),
          cmocka_unit_test(fewer_calls_are_a_flood_if_they_take_a_tenth_of_the_time),
          cmocka_unit_test(a_leak_has_its_function_and_rate),
          cmocka_unit_test(a_small_leak_counts_only_in_a_small_heap),
          cmocka_unit_test(buffers_are_charged_to_whoever_asked_for_them),
          cmocka_unit_test(growth_is_large_or_a_large_part),
          cmocka_unit_test(chromes_allocator_that_grew_most_is_named),
          cmocka_unit_test(a_kill_names_its_victim_and_who_had_grown),
          cmocka_unit_test(a_start_a_frame_a_lock_and_a_call_are_ranked),
          cmocka_unit_test(jank_needs_a_frames_worth_of_lateness_that_work_caused),
          cmocka_unit_test(only_a_thread_that_draws_can_freeze),
          cmocka_unit_test(lock_waits_merge_and_name_the_owner),
          cmocka_unit_test(a_wait_whose_end_was_lost_is_not_taken_for_a_deadlock),
          cmocka_unit_test(io_is_16_ms_in_all_on_an_apps_main_thread),
          cmocka_unit_test(a_flood_is_found_however_it_was_recorded),
          cmocka_unit_test(a_hog_runs_for_most_of_a_second),
          cmocka_unit_test(a_thread_starves_only_if_its_cpu_was_busy),
          cmocka_unit_test(the_hottest_function_is_neither_idle_nor_the_tracer),
          cmocka_unit_test(a_lost_switch_makes_no_hog_and_weakens_what_rests_on_scheduling),
          cmocka_unit_test(many_subjects_make_few_findings_and_the_rest_are_named),
          cmocka_unit_test(a_base_tells_what_changed),
          cmocka_unit_test(just_crossing_a_threshold_is_no_change),
          cmocka_unit_test(the_largest_change_comes_first),
          cmocka_unit_test(the_head_has_the_device_and_where_time_and_memory_went),
          cmocka_unit_test(no_fact_has_the_name_of_a_kind_of_finding))
