// The simulated phone: its threads, and the parts of the story that they act out.
#pragma once

#include "importers/demo/simulator.h"

// The trace starts about an hour after boot.
#define TRACE_START (3725000 * MS)
#define TRACE_END (TRACE_START + 6000 * MS)

#define GALLERY "com.example.gallery"
enum { GALLERY_PID = 4211, GALLERY_UID = 10213, ZYGOTE_PID = 712 };

// The ends of frames, for stacks.
#define LIBC "@/apex/com.android.runtime/lib64/bionic/libc.so"
#define LIBART "@/apex/com.android.art/lib64/libart.so"
#define LIBHWUI "@/system/lib64/libhwui.so"
#define LIBSQLITE "@/system/lib64/libsqlite.so"
#define LIBJPEG "@/system/lib64/libjpeg.so"
#define FRAMEWORK "@/system/framework/arm64/boot-framework.oat"
#define APP_CODE "@/data/app/" GALLERY "-1/oat/arm64/base.odex"
#define LIBTHUMBS "@/data/app/" GALLERY "-1/lib/arm64/libthumbs.so"

#define THREAD_STACK "__start_thread" LIBC ";_ZL15__pthread_startPv" LIBC
#define MAIN_STACK                                                \
  "__libc_init" LIBC ";android.app.ActivityThread.main" FRAMEWORK \
  ";android.os.Looper.loop" FRAMEWORK
#define RENDER_STACK \
  THREAD_STACK ";_ZN7android10uirenderer12renderthread12RenderThread10threadLoopEv" LIBHWUI
#define DECODER_STACK THREAD_STACK ";_ZN6thumbs7Decoder3runEv" LIBTHUMBS
#define DECODE_FRAME "_ZN6thumbs7Decoder6decodeERKNS_7RequestE" LIBTHUMBS

// An app that draws.
typedef struct {
  Actor *main, *render;
  const char *layer;
  bool animating, drawing;
  int64_t frame_count;
} Window;

typedef struct FrameInFlight FrameInFlight;

typedef struct {
  Simulator sim;
  Actor *zygote, *lmkd, *kswapd, *kworker, *rcu, *allocator, *composer, *scanners[4];
  Actor *flinger, *flinger_vsync, *flinger_binder;
  Actor *input, *activity_manager, *package_manager, *server_binders[3];
  Actor *database, *decoders[2], *collector, *gallery_binder;
  Window launcher, gallery;
  Monitor packages_lock, photos_lock;
  int64_t last_inode, last_token, thumbnail_count;
  VEC(FrameInFlight *) queued_frames;
} Phone;

static inline Script *phone_script(Phone *phone) { return script_new(&phone->sim.arena); }

// Adds a two-way binder call that `server` answers with `body`, which is used up, in a slice named
// for `method`.
void phone_call(Phone *phone, Script *script, Actor *server, const char *method,
                const Script *body);
// The same, where the server only computes for `dur`.
void phone_quick_call(Phone *phone, Script *script, Actor *server, const char *method, int64_t dur);
// Adds a call to gralloc for a graphics buffer, and returns its inode.
int64_t phone_allocate_buffer(Phone *phone, Script *script, int64_t size);
// Adds a step that starts or stops the window's frames.
void phone_animate(Script *script, Window *window, bool animating);

// Each of these schedules its part of the story.
void plan_launch(Phone *phone);
void plan_frames(Phone *phone);
// The gallery's heap dumps, and everyone's memory counters.
void write_memory(Phone *phone);
// A browser's processes, and snapshots of their memory.
void write_browser(Builder *builder);
