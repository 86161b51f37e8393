// The phone's processes, and what they do in the background.
#include "importers/demo/demo.h"

#include "importers/demo/phone.h"

enum { SYSTEM_UID = 1000, KTHREADD = 2 };

void phone_call(Phone *phone, Script *script, Actor *server, const char *method,
                const Script *body) {
  Script *job = phone_script(phone);
  script_begin(job, arena_format(job->arena, "AIDL::%s::server", method));
  job->last->next = body->first;
  job->last = body->last;
  script_end(job);
  script_send(script, STEP_BINDER_CALL, server, job);
}

void phone_quick_call(Phone *phone, Script *script, Actor *server, const char *method,
                      int64_t dur) {
  Script *body = phone_script(phone);
  script_work(body, dur, NULL);
  phone_call(phone, script, server, method, body);
}

int64_t phone_allocate_buffer(Phone *phone, Script *script, int64_t size) {
  Script *body = phone_script(phone);
  script_work(body, 150 * US + size / 16, NULL);
  script_dmabuf(body, ++phone->last_inode, size);
  script_work(body, 60 * US, NULL);
  script_begin(script, "allocateHelper");
  phone_call(phone, script, phone->allocator, "ndk::IAllocator::allocate", body);
  script_end(script);
  return phone->last_inode;
}

// Returns the main thread, which the kernel names by the end of the process's name.
static Actor *add_process(Phone *phone, int32_t pid, int32_t ppid, int32_t uid, int32_t priority,
                          const char *name) {
  enum { COMM_LENGTH = 15 };
  builder_process_at(phone->sim.builder, TRACE_START, pid, ppid, uid, name);
  if (ppid == ZYGOTE_PID && uid != SYSTEM_UID) builder_package(phone->sim.builder, name, uid, 34);
  const char *comm = path_basename(name);
  if (ppid == KTHREADD) comm = name;
  if (strlen(comm) > COMM_LENGTH) comm += strlen(comm) - COMM_LENGTH;
  return simulator_thread(&phone->sim, pid, pid, priority, comm);
}

static void add_native_processes(Phone *phone) {
  Simulator *sim = &phone->sim;
  add_process(phone, 1, 0, 0, 120, "/system/bin/init");
  add_process(phone, KTHREADD, 0, 0, 120, "kthreadd");
  phone->rcu = add_process(phone, 14, KTHREADD, 0, 98, "rcu_preempt");
  phone->kswapd = add_process(phone, 91, KTHREADD, 0, 120, "kswapd0");
  phone->kworker = add_process(phone, 188, KTHREADD, 0, 120, "kworker/u8:2");
  phone->lmkd = add_process(phone, 431, 1, 1069, 98, "/system/bin/lmkd");
  add_process(phone, 564, 1, SYSTEM_UID, 120,
              "/vendor/bin/hw/android.hardware.graphics.allocator-V1-service");
  phone->allocator = simulator_thread(sim, 590, 564, 110, "binder:564_1");
  add_process(phone, 571, 1, SYSTEM_UID, 97,
              "/vendor/bin/hw/android.hardware.composer.hwc3-service");
  phone->composer = simulator_thread(sim, 633, 571, 97, "binder:571_1");
  phone->flinger = add_process(phone, 598, 1, SYSTEM_UID, 97, "/system/bin/surfaceflinger");
  phone->flinger->stack = "__libc_init" LIBC ";main@/system/bin/surfaceflinger";
  phone->flinger_vsync = simulator_thread(sim, 655, 598, 97, "app");
  phone->flinger_binder = simulator_thread(sim, 641, 598, 110, "binder:598_1");
  phone->zygote = add_process(phone, ZYGOTE_PID, 1, 0, 120, "zygote64");
}

static void add_java_processes(Phone *phone) {
  Simulator *sim = &phone->sim;
  add_process(phone, 1204, ZYGOTE_PID, SYSTEM_UID, 118, "system_server");
  phone->activity_manager = simulator_thread(sim, 1263, 1204, 118, "ActivityManager");
  phone->package_manager = simulator_thread(sim, 1311, 1204, 120, "PackageManager");
  phone->input = simulator_thread(sim, 1402, 1204, 112, "InputDispatcher");
  for (int32_t i = 0; i < (int32_t)COUNT_OF(phone->server_binders); i++) {
    const char *name = arena_format(&sim->arena, "binder:1204_%d", i + 1);
    phone->server_binders[i] = simulator_thread(sim, 1221 + i, 1204, 110, name);
  }
  phone->launcher =
      (Window){.main = add_process(phone, 2380, ZYGOTE_PID, 10148, 110, "com.android.launcher3"),
               .render = simulator_thread(sim, 2455, 2380, 110, "RenderThread"),
               .layer = "TX - com.android.launcher3/.QuickstepLauncher#84"};
  add_process(phone, 2917, ZYGOTE_PID, 10171, 120, "com.android.providers.media");
  for (int32_t i = 0; i < (int32_t)COUNT_OF(phone->scanners); i++) {
    const char *name = arena_format(&sim->arena, "MediaScanner-%d", i + 1);
    phone->scanners[i] = simulator_thread(sim, 2960 + i, 2917, 120, name);
  }
  add_process(phone, 3544, ZYGOTE_PID, 10190, 130, "com.example.weather");
}

static Actor *add_gallery_thread(Phone *phone, int32_t offset, int32_t priority, const char *name,
                                 const char *stack) {
  Actor *actor =
      simulator_future_thread(&phone->sim, GALLERY_PID + offset, GALLERY_PID, priority, name);
  actor->stack = stack;
  return actor;
}

static void add_gallery(Phone *phone) {
  builder_package(phone->sim.builder, GALLERY, GALLERY_UID, 2041);
  phone->gallery =
      (Window){.main = add_gallery_thread(phone, 0, 110, "example.gallery", MAIN_STACK),
               .render = add_gallery_thread(phone, 19, 110, "RenderThread", RENDER_STACK),
               .layer = "TX - " GALLERY "/.GridActivity#91"};
  phone->collector = add_gallery_thread(phone, 6, 124, "HeapTaskDaemon", THREAD_STACK);
  phone->gallery_binder = add_gallery_thread(phone, 10, 120, "binder:4211_1", THREAD_STACK);
  phone->database = add_gallery_thread(phone, 16, 120, "DatabaseWorker", THREAD_STACK);
  phone->decoders[0] = add_gallery_thread(phone, 23, 120, "ThumbDecoder-1", DECODER_STACK);
  phone->decoders[1] = add_gallery_thread(phone, 24, 120, "ThumbDecoder-2", DECODER_STACK);
}

static void repeat(Phone *phone, Actor *actor, const Script *script, int64_t period) {
  for (int64_t ts = TRACE_START + period / 3; ts < TRACE_END; ts += period) {
    int64_t late = simulator_random(&phone->sim, 0, period / 4);
    simulator_at(&phone->sim, ts + late, "arch_timer", actor, script);
  }
}

// The scanner fills every CPU, so that whoever else wants one has to wait.
static void plan_media_scan(Phone *phone, int64_t ts, int files) {
  Script *scan = phone_script(phone);
  script_begin(scan, "scanDirectory");
  for (int i = 0; i < files; i++) {
    script_begin(scan, "scanFile");
    script_read(scan, 1, 400 * US, "folio_wait_bit_common");
    script_slice(scan, "extractMetadata", 9 * MS, NULL);
    script_end(scan);
  }
  script_end(scan);
  script_log(scan, 'D', "MediaProvider", "Finished scanning /storage/emulated/0/DCIM");
  for (size_t i = 0; i < COUNT_OF(phone->scanners); i++) {
    simulator_at(&phone->sim, ts + (int64_t)i * MS, "arch_timer", phone->scanners[i], scan);
  }
}

static void end_weather_app(void *context, Actor *actor) {
  (void)actor;
  Simulator *sim = context;
  builder_exit(sim->builder, simulator_stamp(sim), 3544);
}

// The gallery's leaks leave the phone short of memory.
static void plan_memory_pressure(Phone *phone, int64_t ts) {
  Script *kill = phone_script(phone);
  script_slice(kill, "lmk,3544,3,905,900", 400 * US, NULL);
  script_log(kill, 'I', "lowmemorykiller",
             "Kill 'com.example.weather' (3544), uid 10190, oom_score_adj 905 to free 96412kB rss");
  script_sleep(kill, 12 * MS);
  script_callback(kill, end_weather_app, &phone->sim);
  Script *reclaim = phone_script(phone);
  for (int i = 0; i < 12; i++) {
    script_work(reclaim, 7 * MS, NULL);
    script_sleep(reclaim, 9 * MS);
  }
  script_send(reclaim, STEP_POST, phone->lmkd, kill);
  simulator_at(&phone->sim, ts, "arch_timer", phone->kswapd, reclaim);
}

static void plan_background(Phone *phone) {
  Script *chore = phone_script(phone);
  script_work(chore, 90 * US, NULL);
  repeat(phone, phone->rcu, chore, 24 * MS);
  repeat(phone, phone->kworker, chore, 37 * MS);

  Script *adjust = phone_script(phone);
  script_slice(adjust, "updateOomAdj_activityChange", 1400 * US, NULL);
  script_log(adjust, 'V', "ActivityManager", "Updated oom_adj of 41 processes");
  repeat(phone, phone->activity_manager, adjust, 700 * MS);

  plan_media_scan(phone, TRACE_START + 690 * MS, 16);
  plan_media_scan(phone, TRACE_START + 3600 * MS, 22);
  plan_memory_pressure(phone, TRACE_START + 5100 * MS);
}

static void describe_device(Builder *builder) {
  builder_clock_snapshot(builder, TRACE_START, TRACE_START, TRACE_START);
  builder_system_info(builder, "6.1.75-android14",
                      "example/demo/demo:14/UQ1A.240205.002/11224170:userdebug/test-keys");
  builder_trace_config(builder,
                       "linux.ftrace linux.process_stats linux.sys_stats linux.perf android.log "
                       "android.heapprofd android.packages_list "
                       "android.surfaceflinger.frametimeline",
                       "sched/sched_switch sched/sched_waking sched/sched_blocked_reason "
                       "sched/sched_process_free task/task_newtask power/cpu_frequency "
                       "power/cpu_idle dmabuf_heap/dma_heap_stat",
                       "am aidl binder_driver dalvik gfx input irq view wm");
}

void demo_trace(Buffer *out) {
  Builder *builder = builder_new_bare();
  describe_device(builder);
  Phone phone = {.last_inode = 7000, .last_token = 48200};
  simulator_init(&phone.sim, builder, TRACE_START);
  add_native_processes(&phone);
  add_java_processes(&phone);
  add_gallery(&phone);
  plan_background(&phone);
  plan_launch(&phone);
  plan_frames(&phone);
  simulator_run(&phone.sim, TRACE_END);
  write_memory(&phone);
  write_browser(builder);
  buffer_add(out, builder_bytes(builder));
  vec_free(&phone.queued_frames);
  simulator_free(&phone.sim);
  builder_free(builder);
}
