#include "importers/profile/packages.h"

// Preinstalled apps, whose paths do not name their packages.
static const struct {
  const char *path_part, *package;
} system_apps[] = {
    {"/SystemUIGoogle/SystemUIGoogle.apk", "com.android.systemui"},
    {"/Phonesky/Phonesky.apk", "com.android.vending"},
    {"/Maps/Maps.apk", "com.google.android.apps.maps"},
    {"/NexusLauncherRelease/NexusLauncherRelease.apk", "com.google.android.apps.nexuslauncher"},
    {"/Photos/Photos.apk", "com.google.android.apps.photos"},
    {"/WellbeingPrebuilt/WellbeingPrebuilt.apk", "com.google.android.apps.wellbeing"},
    {"/PrebuiltGmail/PrebuiltGmail.apk", "com.google.android.gm"},
    {"/Velvet/Velvet.apk", "com.google.android.googlequicksearchbox"},
    {"/LatinIMEGooglePrebuilt/LatinIMEGooglePrebuilt.apk", "com.google.android.inputmethod.latin"},
    {"/PrebuiltBugle/PrebuiltBugle.apk", "com.google.android.apps.messaging"},
    {"DevicePersonalizationPrebuilt", "com.google.android.as"},
    {"MatchMaker", "com.google.android.as"},
    {"DeviceIntelligenceNetworkPrebuilt", "com.google.android.as.oss"},
    {"SettingsIntelligenceGooglePrebuilt", "com.google.android.settings.intelligence"},
    {"PrebuiltGmsCore", "com.google.android.gms"},
    {"com.google.android.gms", "com.google.android.gms"},
};

// Apps are installed at /data/app/[~~RANDOM/]PACKAGE-RANDOM/, which the name of a dex file that was
// extracted in memory also quotes. Empty if the path does not tell.
static Text package_of_path(const char *path) {
  static const char folder[] = "/data/app/";
  const char *installed = strstr(path, folder);
  if (installed) {
    Text rest = text_of(installed + sizeof folder - 1);
    if (text_starts_with(rest, TEXT("~"))) text_cut(&rest, '/');
    Text app = text_cut(&rest, '/');
    if (text_contains(app, TEXT("-"))) return text_cut(&app, '-');
  }
  for (size_t i = 0; i < COUNT_OF(system_apps); i++) {
    if (strstr(path, system_apps[i].path_part)) return text_of(system_apps[i].package);
  }
  return (Text){0};
}

// By upid.
static bool *processes_of_package(const Store *store, Text package) {
  enum { UIDS_PER_USER = 100000 };
  Map app_ids = {0};
  for (Id row = 0; row < package_list_rows(store); row++) {
    int64_t uid = package_list_uid(store, row);
    if (uid >= 0 && text_equal(store_text(store, package_list_package_name(store, row)), package)) {
      map_put(&app_ids, (uint64_t)uid % UIDS_PER_USER, true);
    }
  }
  bool *processes = NEW_ARRAY(bool, process_rows(store));
  for (Id upid = 0; upid < process_rows(store); upid++) {
    processes[upid] = map_get(&app_ids, (uint64_t)process_android_appid(store, upid), false);
  }
  map_free(&app_ids);
  return processes;
}

typedef struct {
  const Store *store;
  bool *processes, *callsites, *frames;
} Sampled;

static void mark_stack(Sampled *sampled, Id upid, Id callsite) {
  if (upid == NO_ID || !sampled->processes[upid]) return;
  while (callsite != NO_ID && !sampled->callsites[callsite]) {
    sampled->callsites[callsite] = true;
    sampled->frames[stack_profile_callsite_frame_id(sampled->store, callsite)] = true;
    callsite = stack_profile_callsite_parent_id(sampled->store, callsite);
  }
}

static bool *frames_run_by_package(const Store *store, Text package) {
  Sampled sampled = {store, processes_of_package(store, package),
                     NEW_ARRAY(bool, stack_profile_callsite_rows(store)),
                     NEW_ARRAY(bool, stack_profile_frame_rows(store))};
  for (Id row = 0; row < heap_profile_allocation_rows(store); row++) {
    mark_stack(&sampled, heap_profile_allocation_upid(store, row),
               heap_profile_allocation_callsite_id(store, row));
  }
  for (Id row = 0; row < perf_sample_rows(store); row++) {
    mark_stack(&sampled, thread_upid(store, perf_sample_utid(store, row)),
               perf_sample_callsite_id(store, row));
  }
  for (Id row = 0; row < cpu_profile_stack_sample_rows(store); row++) {
    mark_stack(&sampled, thread_upid(store, cpu_profile_stack_sample_utid(store, row)),
               cpu_profile_stack_sample_callsite_id(store, row));
  }
  free(sampled.processes);
  free(sampled.callsites);
  return sampled.frames;
}

typedef enum { OWNER_UNKNOWN, OWNER_PACKAGE, OWNER_OTHER } Owner;

static Owner owner_of_mapping(const char *path, Text package) {
  // The JIT's code cache, which could hold any package's methods.
  if (text_starts_with(text_of(path), TEXT("/memfd:"))) return OWNER_PACKAGE;
  Text named = package_of_path(path);
  if (!named.length) return OWNER_UNKNOWN;
  return text_equal(named, package) ? OWNER_PACKAGE : OWNER_OTHER;
}

bool *frames_of_package(const Store *store, Text package) {
  Owner *owners = NEW_ARRAY(Owner, stack_profile_mapping_rows(store));
  for (Id mapping = 0; mapping < stack_profile_mapping_rows(store); mapping++) {
    owners[mapping] =
        owner_of_mapping(store_string(store, stack_profile_mapping_name(store, mapping)), package);
  }
  bool *frames = frames_run_by_package(store, package);
  for (Id frame = 0; frame < stack_profile_frame_rows(store); frame++) {
    Owner owner = owners[stack_profile_frame_mapping(store, frame)];
    if (owner != OWNER_UNKNOWN) frames[frame] = owner == OWNER_PACKAGE;
  }
  free(owners);
  return frames;
}
