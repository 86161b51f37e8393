// Frames, from vsync through the app and its RenderThread to SurfaceFlinger, and the work that
// scrolling the gallery sets off.
#include <inttypes.h>

#include "importers/demo/phone.h"

#define VSYNC_PERIOD INT64_C(16666667)
#define DO_FRAME "android.view.Choreographer.doFrame" FRAMEWORK ";"
#define BIND_VIEW                                                                      \
  DO_FRAME "androidx.recyclerview.widget.RecyclerView.scrollStep" APP_CODE ";" GALLERY \
           ".GridAdapter.onBindViewHolder" APP_CODE
#define DRAW_FRAME "_ZN7android10uirenderer12renderthread13CanvasContext4drawEv" LIBHWUI

enum { JANK_FLINGER_CPU = 16, JANK_APP_DEADLINE = 64 };

struct FrameInFlight {
  Phone *phone;
  Window *window;  // NULL for a display frame.
  int64_t token, start, end;
  bool slow;  // Of a display frame: its composition takes too long.
};

static void start_animating(void *window, Actor *actor) {
  (void)actor;
  ((Window *)window)->animating = true;
}

static void stop_animating(void *window, Actor *actor) {
  (void)actor;
  ((Window *)window)->animating = false;
}

void phone_animate(Script *script, Window *window, bool animating) {
  script_callback(script, animating ? start_animating : stop_animating, window);
}

static FrameInFlight *new_frame(Phone *phone, Window *window) {
  FrameInFlight *frame = arena_alloc(&phone->sim.arena, sizeof *frame);
  *frame = (FrameInFlight){.phone = phone,
                           .window = window,
                           .token = ++phone->last_token,
                           .start = simulator_stamp(&phone->sim)};
  return frame;
}

static void begin_numbered(Script *script, const char *name, const FrameInFlight *frame) {
  script_begin(script, arena_format(script->arena, "%s %" PRId64, name, frame->token));
}

// Decodes a photo into a graphics buffer. Every third is never released.
static void request_thumbnail(Phone *phone, Script *caller) {
  static const int64_t SIZES[] = {1024 * 768 * 4, 512 * 512 * 4, 1440 * 1080 * 4, 768 * 768 * 4};
  int64_t number = ++phone->thumbnail_count, size = SIZES[number % 4];
  Script *s = phone_script(phone);
  script_begin(s, "decodeThumbnail");
  script_read(s, 3, 600 * US, "folio_wait_bit_common");
  script_slice(s, "decodeJpeg", 13 * MS,
               DECODE_FRAME ";jpeg_read_scanlines" LIBJPEG ";decode_mcu" LIBJPEG);
  script_slice(s, "scale", 6 * MS, DECODE_FRAME ";_ZN6thumbs8resampleIhEEvPKT_PS1_ii" LIBTHUMBS);
  int64_t inode = phone_allocate_buffer(phone, s, size);
  script_end(s);
  script_async(s, false, "loadThumbnail", number);
  script_counter(s, "Thumbnails decoded", number);
  if (number % 3) {
    Script *release = phone_script(phone);
    script_begin(release, "HardwareBuffer.close");
    script_dmabuf(release, inode, -size);
    script_end(release);
    int64_t lifetime = simulator_random(&phone->sim, 350 * MS, 900 * MS);
    simulator_at(&phone->sim, phone->sim.now + lifetime, "arch_timer", phone->collector, release);
  } else {
    script_log(s, 'W', "ThumbnailCache",
               arena_format(s->arena, "Evicted IMG_%04" PRId64 ".jpg while still pinned", number));
  }
  script_async(caller, true, "loadThumbnail", number);
  script_send(caller, STEP_POST, phone->decoders[number % 2], s);
}

// Holds the lock that binding a view needs, for several frames.
static Script *sync_photos(Phone *phone) {
  Script *s = phone_script(phone);
  script_lock(s, &phone->photos_lock,
              "void " GALLERY ".PhotoStore.syncAlbums()(PhotoStore.java:214)");
  script_begin(s, "PhotoStore.syncAlbums");
  script_slice(s, "executeForChangedRowCount", 42 * MS,
               GALLERY ".PhotoStore.syncAlbums" APP_CODE ";sqlite3_step" LIBSQLITE
                       ";sqlite3VdbeExec" LIBSQLITE);
  script_begin(s, "COMMIT");
  script_read(s, 4, 6 * MS, "f2fs_sync_file");
  script_end(s);
  script_end(s);
  script_unlock(s, &phone->photos_lock);
  script_log(s, 'E', "PhotoStore", "Album sync failed for 2 of 31 albums: SQLITE_CONSTRAINT");
  return s;
}

static Script *collect_garbage(Phone *phone, int64_t frame_count) {
  Script *s = phone_script(phone);
  script_counter(s, "Heap size (KB)", 31000 + 40 * frame_count);
  script_slice(s, "Background concurrent copying GC", 34 * MS,
               "_ZN3art2gc9collector17ConcurrentCopying9RunPhasesEv" LIBART);
  script_counter(s, "Heap size (KB)", 14000 + 25 * frame_count);
  script_log(s, 'I', "example.gallery", "Background concurrent copying GC freed 17MB");
  return s;
}

static void scroll_gallery(Phone *phone, Script *s) {
  int64_t count = phone->gallery.frame_count;
  if (count % 90 == 45) script_send(s, STEP_POST, phone->database, sync_photos(phone));
  if (count % 60 == 20) script_send(s, STEP_POST, phone->collector, collect_garbage(phone, count));
  script_begin(s, "RV Scroll");
  script_work(s, 700 * US,
              DO_FRAME "androidx.recyclerview.widget.RecyclerView.scrollStep" APP_CODE);
  if (count % 70 == 33) {
    script_slice(s, "RV CreateView", 24 * MS,
                 DO_FRAME "android.view.LayoutInflater.inflate" FRAMEWORK);
    script_log(s, 'I', "Choreographer", "Skipped 1 frames! Too much work on the main thread.");
  }
  if (count % 90 == 46 || count % 5 == 0) {
    script_begin(s, "RV OnBindView");
    script_lock(s, &phone->photos_lock,
                GALLERY ".Photo " GALLERY ".PhotoStore.get(int)(PhotoStore.java:88)");
    script_work(s, 1200 * US, BIND_VIEW);
    script_unlock(s, &phone->photos_lock);
    request_thumbnail(phone, s);
    script_end(s);
  }
  script_end(s);
}

static void queue_frame(void *context, Actor *actor) {
  (void)actor;
  FrameInFlight *frame = context;
  frame->end = simulator_stamp(&frame->phone->sim);
  frame->window->drawing = false;
  vec_push(&frame->phone->queued_frames, frame);
}

static Script *render_frame(Phone *phone, FrameInFlight *frame) {
  Script *s = phone_script(phone), *transaction = phone_script(phone);
  script_slice(transaction, "setTransactionState", 180 * US, NULL);
  begin_numbered(s, "DrawFrames", frame);
  script_slice(s, "syncFrameState", 350 * US, NULL);
  script_slice(s, "dequeueBuffer", 120 * US, DRAW_FRAME);
  script_slice(s, "flush commands", 2400 * US,
               DRAW_FRAME ";_ZN15GrDirectContext5flushERK11GrFlushInfo" LIBHWUI);
  script_begin(s, "queueBuffer");
  script_work(s, 250 * US, DRAW_FRAME);
  script_send(s, STEP_BINDER_ONE_WAY, phone->flinger_binder, transaction);
  script_end(s);
  script_callback(s, queue_frame, frame);
  script_end(s);
  return s;
}

static void start_frame(Phone *phone, Actor *vsync, Window *window) {
  if (!window->animating || window->drawing) return;
  window->drawing = true;
  window->frame_count++;
  FrameInFlight *frame = new_frame(phone, window);
  Script *s = phone_script(phone);
  begin_numbered(s, "Choreographer#doFrame", frame);
  script_begin(s, "animation");
  script_work(s, 400 * US,
              DO_FRAME "android.animation.AnimationHandler.doAnimationFrame" FRAMEWORK);
  if (window == &phone->gallery) scroll_gallery(phone, s);
  script_end(s);
  script_begin(s, "traversal");
  script_slice(s, "Record View#draw()", 1300 * US,
               DO_FRAME "android.view.ViewRootImpl.performTraversals" FRAMEWORK
                        ";android.view.View.draw" FRAMEWORK);
  script_send(s, STEP_POST, window->render, render_frame(phone, frame));
  script_end(s);
  script_end(s);
  simulator_post(&phone->sim, vsync, window->main, s);
}

// Writes the expected and the actual slice of a frame that has ended.
static void write_frame(const FrameInFlight *frame, const FrameInFlight *display, int32_t jank) {
  const Window *window = frame->window;
  BuilderFrame slice = {.ts = frame->start,
                        .dur = VSYNC_PERIOD - MS,
                        .pid = window ? window->main->pid : frame->phone->flinger->pid,
                        .display_token = display->token,
                        .surface_token = window ? frame->token : 0,
                        .layer = window ? window->layer : NULL};
  builder_frame(frame->phone->sim.builder, slice);
  slice.actual = true;
  slice.dur = frame->end - frame->start;
  slice.jank_type = jank;
  builder_frame(frame->phone->sim.builder, slice);
}

static void present(void *context, Actor *actor) {
  (void)actor;
  FrameInFlight *display = context;
  display->end = simulator_stamp(&display->phone->sim);
  write_frame(display, display, display->slow ? JANK_FLINGER_CPU : 0);
}

static void compose(Phone *phone, Actor *vsync) {
  FrameInFlight *display = new_frame(phone, NULL);
  display->slow = simulator_random(&phone->sim, 0, 110) == 0;
  VEC_EACH (frame, &phone->queued_frames) {
    bool late = (*frame)->end - (*frame)->start > VSYNC_PERIOD - MS;
    write_frame(*frame, display,
                (late ? JANK_APP_DEADLINE : 0) | (display->slow ? JANK_FLINGER_CPU : 0));
  }
  phone->queued_frames.count = 0;
  Script *s = phone_script(phone);
  begin_numbered(s, "commit", display);
  script_slice(s, "latchBuffers", 700 * US,
               "_ZN7android14SurfaceFlinger6commitEv@/system/bin/surfaceflinger");
  script_end(s);
  begin_numbered(s, "composite", display);
  script_work(s, display->slow ? 20 * MS : 1100 * US,
              "_ZN7android14SurfaceFlinger9compositeEv@/system/bin/surfaceflinger");
  phone_quick_call(phone, s, phone->composer, "ndk::IComposerClient::executeCommands", 800 * US);
  script_end(s);
  script_callback(s, present, display);
  simulator_post(&phone->sim, vsync, phone->flinger, s);
}

static void on_vsync(void *context, Actor *vsync) {
  Phone *phone = context;
  if (phone->queued_frames.count && !phone->flinger->jobs.count) compose(phone, vsync);
  start_frame(phone, vsync, &phone->launcher);
  start_frame(phone, vsync, &phone->gallery);
}

void plan_frames(Phone *phone) {
  Script *edges[2];
  for (int level = 0; level < 2; level++) {
    edges[level] = phone_script(phone);
    script_counter(edges[level], "VSYNC-app", level);
    script_work(edges[level], 60 * US, NULL);
    script_callback(edges[level], on_vsync, phone);
  }
  for (int64_t i = 1; TRACE_START + i * VSYNC_PERIOD < TRACE_END - 200 * MS; i++) {
    simulator_at(&phone->sim, TRACE_START + i * VSYNC_PERIOD, "dpu_vsync", phone->flinger_vsync,
                 edges[i % 2]);
  }
}
