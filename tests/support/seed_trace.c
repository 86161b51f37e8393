#include "importers/builder/memory_dumps.h"
#include "tests/support/mutation.h"
#include "tests/support/track_events.h"

static void add_system(Builder *b) {
  builder_system_info(b, "5.10.0", "a/b/c:13/TP1A/1:user/keys");
  builder_trace_config(b, "linux.ftrace android.log", "sched/sched_switch", "gfx");
  builder_process_at(b, 0, 10, 1, 10001, "com.example.app");
  builder_thread(b, 11, 10, "RenderThread");
  builder_process(b, 20, "/vendor/bin/hw/android.hardware.graphics.allocator-V1-service");
  builder_package(b, "com.example.app", 10001, 1);
  builder_process_stats(b, 50, 10, (BuilderProcessStats){.rss_kb = 4, .anon_kb = 2});
  builder_meminfo(b, 50, 2, 100);
  builder_log(b, 60, 11, 'W', "tag", "message");
  for (int actual = 0; actual < 2; actual++) {
    builder_frame(b, (BuilderFrame){100, 50, 10, actual, 8, .surface_token = 7, .layer = "main"});
    builder_frame(b, (BuilderFrame){160, 20, 20, actual, 8, .jank_type = 16});
  }
}

static void add_scheduling(Builder *b, int64_t start) {
  builder_run(b, start, 100, 0, 10, "D");
  builder_run(b, start + 50, 150, 1, 11, "R+");
  builder_blocked_reason(b, start + 120, 10, true, "filemap_fault");
  builder_waking(b, start + 130, 1, 11, 10);
  builder_wakeup(b, start + 131, 1, 11, 10);
  builder_run(b, start + 140, 100, 0, 10, "S");
}

static void add_kernel_events(Builder *b) {
  builder_slice(b, 110, 300, 10, "outer");
  builder_instant(b, 115, 10, "mark");
  builder_async_begin(b, 120, 10, "async", 1);
  builder_async_end(b, 220, 10, "async", 1);
  builder_print(b, 130, 11, "G|10|track|name|3");
  builder_print(b, 140, 11, "H|10|track|3");
  builder_counter(b, 150, 10, "queue", 3);
  builder_binder_call(b, 200, 100, 10, 220, 50, 20);
  builder_binder_received(b, 330, 20, builder_binder_send(b, 320, 11, 20, true));
  builder_dmabuf(b, 230, 20, 7, 4096);
  builder_dmabuf(b, 430, 11, 7, -4096);
  builder_ion(b, 240, 20, 1, 8192);
  builder_irq(b, 250, 5, 0, 11, "timer");
  builder_softirq(b, 260, 5, 0, 1);
  builder_cpu_frequency(b, 270, 1, 300000);
  builder_cpu_idle(b, 280, 1, -1);
  builder_rss(b, 290, 11, 1, 4096);
  builder_oom_score(b, 295, 10, 900);
  builder_fork(b, 500, 10, 30, "child");
  builder_new_thread(b, 510, 30, 31, "thread");
  builder_rename(b, 520, 31, "renamed");
  builder_exit(b, 530, 30);
}

static void add_track_events(Builder *b) {
  builder_process_track(b, 1, 10, "app");
  builder_thread_track(b, 2, 11, 10, "render");
  builder_track(b, 3, 1, "group");
  builder_track(b, 4, 3, NULL);
  Writer *counter = builder_counter_track(b, 5, 2, NULL);
  writer_int(counter, 1, 1);
  writer_int(counter, 5, true);
  builder_track_counter(b, 600, 5, 1.5);
  builder_track_slice(b, 600, 50, 4, "nested");
  Writer *event = builder_track_begin(b, 610, 2, "annotated");
  builder_add_flow(event, 9, false);
  writer_int(event, 31, 5);
  writer_int(event, 12, 20);
  builder_annotate_int(event, "n", 1);
  writer_string(writer_begin(event, 4), 10, "json");
  writer_string(event, 9, "{\"a\":[1,2.5,\"\\u00e9\"],\"b\":true}");
  event = builder_track_end(b, 620, 2);
  builder_add_flow(event, 9, true);
  writer_string(writer_begin(event, 4), 10, "list");
  writer_string(writer_begin(writer_begin(event, 12), 8), 8, "old");
}

static void add_legacy_events(Builder *b) {
  start_thread_sequence(b, 12, 10, 1);
  intern_on_sequence(b, 2, 1, "thread_name");
  intern_on_sequence(b, 4, 1, "file.cc");
  intern_on_sequence(b, 20, 1, "log body");
  for (const char *phase = "BsXtfiEbneSTFCM"; *phase; phase++) {
    Writer *event = open_legacy_event(b, NO_INT, *phase, "legacy");
    writer_int(event, 3, 1);
    writer_int(event, *phase == 'n' ? 10 : 6, 4);
    writer_end(event);
    writer_int(event, 1, 2);
    writer_int(event, 2, 1);
    builder_annotate_int(event, "value", 3);
    if (*phase == 'M') writer_int(event, 10, 1);
    if (*phase != 'i') continue;
    writer_int(writer_begin(event, 21), 1, 1);
    writer_int(event, 2, 1);
  }
}

static void add_profiles(Builder *b) {
  for (int64_t dump = 1; dump <= 4; dump++) {
    BuilderHeapSample samples[] = {{"main;leak;malloc@/lib/libc.so", .allocated = 64 * dump},
                                   {"main;churn", .allocated = 32 * dump, .freed = 16 * dump}};
    BuilderHeapDump header = {700 + dump, dump % 2 ? 10 : 20, .in_packet = dump % 2};
    builder_heap_samples(b, header, samples, COUNT_OF(samples));
  }
  builder_perf_sample(b, 800, 0, 11, "main;draw");
  builder_symbols(b, "leak", (BuilderLine[]){{"inner", "a.cc", 1}, {"leak", "a.cc", 9}}, 2);
}

static void add_memory_dumps(Builder *b) {
  for (int64_t i = 1; i <= 2; i++) {
    Writer *dump = builder_memory_dump(b, 800 + i, 10, MEMORY_DETAILED);
    dump_node(dump, 1, "malloc", 4096 * i);
    dump_number(dump, "object_count", 7, false);
    dump_node(dump, 2, "malloc/allocated_objects", 2048);
    dump_node(dump, 3, "v8/heap", 1024);
    dump_string(dump, "url", "about:blank");
    dump_node(dump, 4, "global/1f", 512);
    dump_weak(dump);
    dump_edge(dump, 3, 2, 0);
    dump_edge(dump, 2, 4, 2);
  }
}

static void add_android(Builder *b) {
  builder_process(b, 40, "system_server");
  builder_async_begin(b, 90, 40, "launching: com.example.app", 1);
  builder_async_end(b, 450, 40, "launching: com.example.app", 1);
  builder_slice(b, 160, 20, 10, "bindApplication");
  builder_slice(b, 185, 10, 10, "activityResume");
  builder_slice(b, 340, 30, 10, "Choreographer#doFrame 7");
  builder_slice(b, 375, 10, 10,
                "monitor contention with owner RenderThread (11) at void A.b()(A.java:1) waiters=0 "
                "blocking from void C.d()(C.java:2)");
}

void seed_trace(Buffer *out) {
  Builder *b = builder_new();
  add_system(b);
  add_scheduling(b, 100);
  builder_compact_sched(b, true);
  add_scheduling(b, 400);
  add_kernel_events(b);
  add_android(b);
  builder_flush(b);
  add_track_events(b);
  add_legacy_events(b);
  add_profiles(b);
  add_memory_dumps(b);
  buffer_add(out, builder_bytes(b));
  builder_free(b);
}
