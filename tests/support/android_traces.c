#include "tests/support/android_traces.h"

enum { PACKET_SYSTEM_INFO = 45, SYSTEM_INFO_SDK = 5, APP_DEADLINE_MISSED = 64 };

Builder *android_builder(int sdk) {
  Builder *b = builder_new();
  if (sdk) {
    Writer *packet = builder_packet(b, NO_INT, BUILDER_SYSTEM_SEQUENCE);
    writer_int(writer_begin(packet, PACKET_SYSTEM_INFO), SYSTEM_INFO_SDK, sdk);
  }
  builder_process(b, SYSTEM_SERVER, "system_server");
  builder_thread(b, SYSTEM_BINDER, SYSTEM_SERVER, "binder:100_1");
  builder_process(b, APP, "com.example.cam");
  builder_thread(b, APP_RENDER, APP, "RenderThread");
  builder_thread(b, APP_WORKER, APP, "cache-writer");
  builder_process(b, GRALLOC, "/vendor/bin/hw/android.hardware.graphics.allocator-V1-service");
  builder_thread(b, GRALLOC_BINDER, GRALLOC, "binder:300_1");
  builder_process(b, FLINGER, "/system/bin/surfaceflinger");
  return b;
}

void add_monitor_wait(Builder *builder, int64_t ts, int64_t dur) {
  builder_slice(
      builder, ts, dur, APP,
      "monitor contention with owner cache-writer (202) at void com.example.Cache.flush(int)"
      "(Cache.java:88) waiters=0 blocking from byte[] com.example.Cache.get()(Cache.java:41)");
  builder_slice(builder, ts + 1, dur - 2, APP,
                "Lock contention on a monitor lock (owner tid: 202)");
}

void add_gralloc_buffer(Builder *builder, int64_t ts, int32_t client, uint64_t inode,
                        int64_t size) {
  builder_binder_call(builder, ts - 2, 4, client, ts - 1, 2, GRALLOC_BINDER);
  builder_dmabuf(builder, ts, GRALLOC_BINDER, inode, size);
}

static Builder *one_second(void) {
  Builder *b = android_builder(34);
  builder_instant(b, MS(1000), FLINGER, "first");
  builder_instant(b, MS(2000), FLINGER, "last");
  return b;
}

static void add_launch(Builder *b) {
  builder_async_begin(b, MS(1010), SYSTEM_SERVER, "launchingActivity#3", 0);
  builder_slice(b, MS(1020), MS(400), APP, "bindApplication");
  builder_slice(b, MS(1021), MS(5), APP, "loadResources");
  builder_slice(b, MS(1030), MS(90), APP, "Analytics.init");
  builder_slice(b, MS(1120), MS(170), APP, "CrashReporter.init");
  builder_slice(b, MS(1290), MS(120), APP, "ImageLoader.init");
  builder_slice(b, MS(1430), MS(30), APP, "activityStart");
  builder_slice(b, MS(1470), MS(10), APP, "activityResume");
  builder_async_end(b, MS(1510), SYSTEM_SERVER, "launchingActivity#3", 0);
  builder_instant(b, MS(1511), SYSTEM_SERVER, "launchingActivity#3:completed-cold:com.example.cam");
}

static void add_frame(Builder *b, int64_t ts, int64_t dur, int token, int32_t jank) {
  BuilderFrame frame = {ts, MS(16), APP, .display_token = token + 100, token, "cam/Main#1"};
  builder_frame(b, frame);
  frame.actual = true;
  frame.dur = dur;
  frame.jank_type = jank;
  builder_frame(b, frame);
  char *prepare = xformat("Choreographer#doFrame %d", token),
       *draw = xformat("DrawFrames %d", token);
  builder_slice(b, ts, dur - MS(3), APP, prepare);
  builder_slice(b, ts + dur - MS(3), MS(2), APP_RENDER, draw);
  free(prepare);
  free(draw);
}

Builder *android_story(void) {
  Builder *b = one_second();
  add_launch(b);
  add_frame(b, MS(1520), MS(8), 11, 0);
  add_frame(b, MS(1600), MS(70), 12, APP_DEADLINE_MISSED);
  add_frame(b, MS(1700), MS(9), 13, 0);
  builder_run(b, MS(1015), MS(590), 0, APP, "S");
  add_monitor_wait(b, MS(1604), MS(60));
  builder_run(b, MS(1590), MS(75), 1, APP_WORKER, "S");
  builder_slice(b, MS(1591), MS(73), APP_WORKER, "flushCache");
  builder_waking(b, MS(1663), 1, APP_WORKER, APP);
  builder_run(b, MS(1663) + 1000, MS(137), 0, APP, "S");
  builder_binder_call(b, MS(1800), MS(40), APP, MS(1802), MS(36), SYSTEM_BINDER);
  builder_slice(b, MS(1803), MS(34), SYSTEM_BINDER, "AIDL::java::IPackageManager::getInfo::server");
  builder_run(b, MS(1801), MS(38), 2, SYSTEM_BINDER, "S");
  builder_binder_call(b, MS(1900), MS(4), APP_RENDER, MS(1901), MS(2), FLINGER);
  builder_slice(b, MS(1950), MS(1), SYSTEM_BINDER,
                "Lock contention on thread list lock (owner tid: 100)");
  return b;
}

Builder *dmabuf_story(void) {
  Builder *b = one_second();
  builder_earlier_dmabufs(b, MIB(30));
  builder_slice(b, MS(1099), MS(2), APP_RENDER, "dequeueBuffer");
  add_gralloc_buffer(b, MS(1100), APP_RENDER, 7, MIB(10));
  add_gralloc_buffer(b, MS(1200), APP_RENDER, 8, MIB(10));
  builder_dmabuf(b, MS(1300), FLINGER, 9, MIB(2));
  builder_dmabuf(b, MS(1400), FLINGER, 7, -MIB(10));
  builder_dmabuf(b, MS(1500), FLINGER, 5, -MIB(6));
  add_gralloc_buffer(b, MS(1600), SYSTEM_BINDER, 7, MIB(1));
  builder_dmabuf(b, MS(1700), FLINGER, 7, -MIB(1));
  return b;
}
