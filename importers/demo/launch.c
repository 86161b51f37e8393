// The gallery's cold start, from the tap on its icon to its first frame.
#include "importers/demo/phone.h"

#define LAUNCH "launchingActivity#7"
#define ON_CREATE                                                          \
  "android.app.ActivityThread.handleBindApplication" FRAMEWORK ";" GALLERY \
  ".GalleryApp.onCreate" APP_CODE ";"
#define CLASS_LOADING "_ZN3art11ClassLinker11DefineClassEPNS_6ThreadE" LIBART

enum { WINDOW_BUFFER = 1080 * 2400 * 4 + 3072 };

// Holds the package manager's lock while it writes its settings to disk.
static Script *write_package_settings(Phone *phone) {
  Script *s = phone_script(phone);
  script_lock(s, &phone->packages_lock,
              "void com.android.server.pm.Settings.writeLPr()(Settings.java:2817)");
  script_begin(s, "writeSettings");
  script_work(s, 24 * MS, NULL);
  script_read(s, 6, 5 * MS, "f2fs_sync_file");
  script_end(s);
  script_unlock(s, &phone->packages_lock);
  return s;
}

// The first slow initialiser waits in system_server, for a lock.
static void init_analytics(Phone *phone, Script *s) {
  Script *query = phone_script(phone);
  script_send(query, STEP_POST, phone->package_manager, write_package_settings(phone));
  script_work(query, 5 * MS, NULL);
  script_lock(query, &phone->packages_lock,
              "java.util.List com.android.server.pm.PackageManagerService.getInstalledPackages("
              "long, int)(PackageManagerService.java:4102)");
  script_work(query, 11 * MS, NULL);
  script_unlock(query, &phone->packages_lock);

  script_begin(s, "Analytics.init");
  script_work(s, 4 * MS, ON_CREATE GALLERY ".Analytics.init" APP_CODE);
  phone_call(phone, s, phone->server_binders[1], "java::IPackageManager::getInstalledPackages",
             query);
  for (int i = 0; i < 14; i++) {
    phone_quick_call(phone, s, phone->server_binders[1 + i % 2],
                     "java::IPackageManager::getPackageInfo", 450 * US);
    script_work(s, 300 * US, ON_CREATE GALLERY ".Analytics.init" APP_CODE);
  }
  script_end(s);
}

// The second waits for the disk.
static void open_database(Script *s) {
  script_begin(s, "PhotoDatabase.open");
  script_log(s, 'W', "StrictMode", "StrictMode policy violation: DiskReadViolation");
  script_begin(s, "SQLiteConnection.open");
  script_read(s, 12, 700 * US, "folio_wait_bit_common");
  script_end(s);
  script_begin(s, "PRAGMA integrity_check");
  for (int i = 0; i < 10; i++) {
    script_read(s, 14, 800 * US, "filemap_fault");
    script_work(s, 1500 * US,
                ON_CREATE GALLERY ".PhotoDatabase.open" APP_CODE ";sqlite3_step" LIBSQLITE
                                  ";sqlite3BtreeIntegrityCheck" LIBSQLITE);
  }
  script_end(s);
  script_end(s);
}

// The third computes, against the media scanner.
static void load_filters(Script *s) {
  script_begin(s, "FilterCatalog.load");
  script_slice(s, "parseJson filters.json", 38 * MS,
               ON_CREATE GALLERY ".FilterCatalog.load" APP_CODE
                                 ";org.json.JSONTokener.readObject" FRAMEWORK
                                 ";org.json.JSONTokener.readArray" FRAMEWORK
                                 ";org.json.JSONTokener.readObject" FRAMEWORK);
  for (int i = 0; i < 8; i++) {
    script_slice(s, "buildLookupTable", 9 * MS,
                 ON_CREATE GALLERY ".FilterCatalog.load" APP_CODE
                                   ";_ZN6thumbs8ColorLut5buildEPKfm" LIBTHUMBS ";powf" LIBC);
  }
  script_end(s);
}

static void bind_application(Phone *phone, Script *s) {
  script_begin(s, "bindApplication");
  script_slice(s, "setSystemFontMap", 2 * MS, NULL);
  script_begin(s, "OpenDexFilesFromOat(/data/app/" GALLERY "-1/base.apk)");
  script_read(s, 30, 500 * US, "filemap_fault");
  script_kernel_wait(s, 3 * MS, "rwsem_down_write_slowpath");
  script_slice(s, "VerifyClass " GALLERY ".GalleryApp", 6 * MS, CLASS_LOADING);
  script_end(s);
  script_slice(s, "ResourcesManager#getResources", 7 * MS, NULL);
  script_slice(s, "makeApplication", 5 * MS, CLASS_LOADING);
  script_log(s, 'I', "GalleryApp", "onCreate: version 2.4.1");
  init_analytics(phone, s);
  open_database(s);
  load_filters(s);
  script_end(s);
}

static Script *report_launch(Phone *phone) {
  Script *s = phone_script(phone);
  script_work(s, 900 * US, NULL);
  script_async(s, false, "launching: " GALLERY, 0);
  script_async(s, false, LAUNCH, 0);
  script_instant(s, LAUNCH ":completed-cold:" GALLERY);
  script_log(s, 'I', "ActivityTaskManager", "Displayed " GALLERY "/.GridActivity for user 0");
  return s;
}

static void start_activity(Phone *phone, Script *s) {
  script_begin(s, "activityStart");
  script_begin(s, "performCreate:" GALLERY ".GridActivity");
  script_begin(s, "inflate");
  script_slice(s, "androidx.recyclerview.widget.RecyclerView", 14 * MS,
               "android.view.LayoutInflater.inflate" FRAMEWORK ";" CLASS_LOADING);
  script_read(s, 8, 500 * US, "filemap_fault");
  script_end(s);
  script_work(s, 9 * MS, GALLERY ".GridActivity.onCreate" APP_CODE);
  script_end(s);
  script_end(s);
  script_begin(s, "activityResume");
  script_slice(s, "performResume:" GALLERY ".GridActivity", 4 * MS, NULL);
  phone_quick_call(phone, s, phone->server_binders[0], "java::IWindowSession::addToDisplay",
                   5 * MS);
  script_end(s);
}

static void draw_first_frame(Phone *phone, Script *s) {
  Script *render = phone_script(phone);
  script_begin(render, "DrawFrames 48199");
  script_begin(render, "allocateBuffers");
  for (int i = 0; i < 3; i++) phone_allocate_buffer(phone, render, WINDOW_BUFFER);
  script_end(render);
  script_slice(render, "shader_compile", 16 * MS, "_ZN11GrGLProgram4MakeEv" LIBHWUI);
  script_end(render);

  script_begin(s, "Choreographer#doFrame 48199");
  script_slice(s, "traversal", 12 * MS, "android.view.ViewRootImpl.performTraversals" FRAMEWORK);
  script_send(s, STEP_AWAIT, phone->gallery.render, render);
  script_end(s);
  script_send(s, STEP_BINDER_ONE_WAY, phone->server_binders[0], report_launch(phone));
  phone_animate(s, &phone->launcher, false);
  phone_animate(s, &phone->gallery, true);
}

static void name_gallery(void *context, Actor *actor) {
  Simulator *sim = context;
  int64_t ts = simulator_stamp(sim);
  builder_process_at(sim->builder, ts, GALLERY_PID, ZYGOTE_PID, GALLERY_UID, GALLERY);
  builder_thread_at(sim->builder, ts, GALLERY_PID, GALLERY_PID, actor->name);
}

static Script *gallery_main(Phone *phone) {
  Script *s = phone_script(phone), *thread_start = phone_script(phone);
  script_work(thread_start, 200 * US, NULL);
  script_callback(s, name_gallery, &phone->sim);
  script_begin(s, "PostFork");
  script_work(s, 7 * MS, NULL);
  Actor *threads[] = {phone->collector,      phone->gallery_binder, phone->database,
                      phone->gallery.render, phone->decoders[0],    phone->decoders[1]};
  for (size_t i = 0; i < COUNT_OF(threads); i++)
    script_send(s, STEP_POST, threads[i], thread_start);
  script_end(s);
  script_begin(s, "ActivityThreadMain");
  script_work(s, 3 * MS, NULL);
  phone_quick_call(phone, s, phone->server_binders[0], "java::IActivityManager::attachApplication",
                   6 * MS);
  script_end(s);
  bind_application(phone, s);
  start_activity(phone, s);
  draw_first_frame(phone, s);
  return s;
}

static Script *start_process(Phone *phone) {
  Script *fork = phone_script(phone), *s = phone_script(phone);
  script_work(fork, 4 * MS, NULL);
  script_send(fork, STEP_POST, phone->gallery.main, gallery_main(phone));
  script_begin(s, "Start proc: " GALLERY);
  script_send(s, STEP_AWAIT, phone->zygote, fork);
  script_end(s);
  script_log(s, 'I', "ActivityManager", "Start proc 4211:" GALLERY "/u0a213 for top-activity");
  return s;
}

// SurfaceFlinger shows a splash screen, and then lets go of it and of a buffer older than the
// trace.
static void plan_splash(Phone *phone, int64_t ts) {
  Script *show = phone_script(phone), *hide = phone_script(phone);
  builder_earlier_dmabufs(phone->sim.builder, 7 * WINDOW_BUFFER);
  script_begin(show, "addStartingWindow");
  int64_t inode = phone_allocate_buffer(phone, show, WINDOW_BUFFER);
  script_end(show);
  script_dmabuf(hide, inode, -WINDOW_BUFFER);
  script_sleep(hide, 2 * MS);
  script_dmabuf(hide, 412, -WINDOW_BUFFER);
  simulator_at(&phone->sim, ts, "arch_timer", phone->launcher.render, show);
  simulator_at(&phone->sim, ts + 1000 * MS, "arch_timer", phone->flinger_binder, hide);
}

void plan_launch(Phone *phone) {
  Script *start = phone_script(phone), *click = phone_script(phone), *touch = phone_script(phone);
  script_async(start, true, LAUNCH, 0);
  script_log(start, 'I', "ActivityTaskManager", "START u0 {cmp=" GALLERY "/.GridActivity}");
  script_work(start, 6 * MS, NULL);
  script_async(start, true, "launching: " GALLERY, 0);
  script_send(start, STEP_POST, phone->activity_manager, start_process(phone));

  script_begin(click, "deliverInputEvent");
  script_work(click, 2 * MS, NULL);
  phone_call(phone, click, phone->server_binders[0], "java::IActivityTaskManager::startActivity",
             start);
  script_end(click);
  phone_animate(click, &phone->launcher, true);

  script_slice(touch, "dispatchMotionLocked", 300 * US, NULL);
  script_send(touch, STEP_POST, phone->launcher.main, click);
  simulator_at(&phone->sim, TRACE_START + 300 * MS, "touchscreen", phone->input, touch);
  plan_splash(phone, TRACE_START + 320 * MS);
}
