#include "model/summary/apps.h"

#include "model/names.h"

enum { KTHREADD_PID = 2, FIRST_APP_ID = 10000 };

static bool is_from_android(Store *store) {
  static const char *const signs[] = {"system_server", "surfaceflinger", "RenderThread",
                                      "/system/bin/surfaceflinger"};
  for (size_t i = 0; i < COUNT_OF(signs); i++) {
    if (store_find_string(store, signs[i])) return true;
  }
  return store_find_metadata(store, TEXT("android_build_fingerprint")) != NO_ID;
}

// "com.example.app:remote", or the end of it that the kernel keeps; not a HAL's "a.b@1.0-service".
static bool names_package(const char *name) {
  return strchr(name, '.') && !strpbrk(name, "@-/ ") &&
         !text_starts_with(text_of(name), TEXT("android.hardware.")) &&
         !text_starts_with(text_of(name), TEXT("vendor.")) &&
         !text_starts_with(text_of(name), TEXT("media."));
}

static bool is_android_app(Store *store, Id upid, const char *name) {
  const char *parent_name = process_short_name(store, process_parent_upid(store, upid));
  return process_android_appid(store, upid) >= FIRST_APP_ID ||
         (parent_name && strstr(parent_name, "zygote")) ||
         (name && (strcmp(name, "system_server") == 0 || names_package(name)));
}

// By upid, whether it drew an app's frames or has the thread for that. To free().
static bool *find_drawers(Store *store) {
  bool *drawers = NEW_ARRAY(bool, process_rows(store));
  StringId render_thread = store_find_string(store, "RenderThread");
  for (Id utid = 0; render_thread && utid < thread_rows(store); utid++) {
    Id upid = thread_upid(store, utid);
    if (upid != NO_ID && thread_name(store, utid) == render_thread) drawers[upid] = true;
  }
  for (Id row = 0; row < timeline_frame_rows(store); row++) {
    Id upid = timeline_frame_upid(store, row);
    if (upid != NO_ID && timeline_frame_surface_frame_token(store, row) != NO_INT)
      drawers[upid] = true;
  }
  return drawers;
}

// Without a process tree, only its name tells: "kworker/0:1", "jbd2/sda1-8", "kswapd0".
static bool is_kernel_task(Store *store, Id upid, const char *name) {
  static const char *const daemons[] = {"kswapd", "kcompactd", "kjournald", "khugepaged",
                                        "f2fs_",  "flush-",    "btrfs-",    "rcu_",
                                        "mmcqd",  "txg_",      "dmcrypt_"};
  Id parent = process_parent_upid(store, upid);
  if (process_pid(store, upid) == 0) return true;
  if (parent != NO_ID && process_pid(store, parent) == KTHREADD_PID) return true;
  for (size_t i = 0; name && i < COUNT_OF(daemons); i++) {
    if (text_starts_with(text_of(name), text_of(daemons[i]))) return true;
  }
  return name && strchr(name, '/');
}

// Chrome's are known by name, since a sandbox hides their tids.
static bool is_chrome_main(Store *store, Id utid) {
  Text name = store_text(store, thread_name(store, utid));
  return text_equal(name, TEXT("CrRendererMain")) || text_equal(name, TEXT("CrBrowserMain"));
}

// Any other process on Android is a daemon or a tool, unless all that is known of it is a command
// that is no path.
static bool may_be_app(Store *store, Id upid) {
  const char *command = store_string(store, process_cmdline(store, upid));
  return process_uid(store, upid) == NO_INT && command && command[0] != '/';
}

static ThreadRole role_of(Store *store, Id utid, bool is_android, const bool *drawers) {
  if (is_chrome_main(store, utid)) return THREAD_UI;
  Id upid = thread_upid(store, utid);
  if (thread_is_main_thread(store, utid) != 1 || upid == NO_ID) return THREAD_BACKGROUND;
  const char *name = process_short_name(store, upid);
  if (is_kernel_task(store, upid, name)) return THREAD_BACKGROUND;
  if (drawers[upid] || (is_android && is_android_app(store, upid, name))) return THREAD_UI;
  return !is_android || may_be_app(store, upid) ? THREAD_MAIN : THREAD_BACKGROUND;
}

static void *find_roles(Store *store) {
  ThreadRole *roles = NEW_ARRAY(ThreadRole, thread_rows(store));
  bool is_android = is_from_android(store), *drawers = find_drawers(store);
  for (Id utid = 0; utid < thread_rows(store); utid++)
    roles[utid] = role_of(store, utid, is_android, drawers);
  free(drawers);
  return roles;
}

const ThreadRole *thread_roles(Store *store) {
  static const Derivation derivation = {find_roles, free};
  return store_derive(store, &derivation);
}

Id thread_of_own_track(const Store *store, Id track) {
  Id utid = track_utid(store, track);
  bool is_async = utid != NO_ID && text_equal(store_text(store, track_type(store, track)),
                                              TEXT("thread_merged_track_event"));
  return is_async ? NO_ID : utid;
}

Id main_thread_of_startup(Store *store, const Startup *startup) {
  enum { KERNEL_NAME_LENGTH = 15 };
  if (startup->main_thread != NO_ID || !startup->package) return startup->main_thread;
  Text package = store_text(store, startup->package);
  StringId name =
      strings_find(&store->strings,
                   text_skip(package, package.length - MIN(package.length, KERNEL_NAME_LENGTH)));
  int64_t end = store_span_end(store, startup->ts, startup->dur);
  for (Id utid = thread_rows(store); name && utid-- > 0;) {
    if (thread_name(store, utid) == name && thread_is_main_thread(store, utid) == 1 &&
        thread_start_ts(store, utid) <= end)
      return utid;
  }
  return NO_ID;
}
