#include "sql/analysis/packages.h"

enum { APP_RANGE = 10000, FIRST_SANDBOX = 20000, END_OF_SANDBOXES = 40000 };
enum { FIRST_ISOLATED = 90000, END_OF_ISOLATED = 100000 };

// An app's sandboxes take its id from later ranges.
static int64_t base_app_id(int64_t id) {
  return id >= FIRST_SANDBOX && id < END_OF_SANDBOXES ? APP_RANGE + id % APP_RANGE : id;
}

// `by_uid` has the row of a uid's only package, or NO_ID if it has several.
static Id find_package(Store *store, const Map *by_uid, const Map *by_name, Id upid) {
  int64_t uid = base_app_id(process_android_appid(store, upid));
  bool isolated = uid >= FIRST_ISOLATED && uid < END_OF_ISOLATED;
  const uint64_t *only = map_find(by_uid, (uint64_t)uid);
  if (uid == NO_INT || (!only && !isolated)) return NO_ID;
  if (only && *only != NO_ID) return (Id)*only;
  Text name = store_text(store, process_name(store, upid));
  for (name.length = MIN(name.length, UINT8_MAX); name.length; name.length--) {
    Id package = map_get_id(by_name, strings_find(&store->strings, name));
    if (package != NO_ID && (isolated || package_list_uid(store, package) == uid)) return package;
  }
  return NO_ID;
}

static void *match_packages(Store *store) {
  Map by_uid = {0}, by_name = {0};
  for (Id package = 0; package < package_list_rows(store); package++) {
    StringId name = package_list_package_name(store, package);
    if (!name || *map_slot(&by_name, name, package) != package) continue;
    uint64_t *only = map_slot(&by_uid, (uint64_t)package_list_uid(store, package), package);
    if (*only != package) *only = NO_ID;
  }
  Id *packages = NEW_ARRAY(Id, process_rows(store) + 1);
  for (Id upid = 0; upid < process_rows(store); upid++) {
    packages[upid] = find_package(store, &by_uid, &by_name, upid);
  }
  map_free(&by_uid);
  map_free(&by_name);
  return packages;
}

Id package_of_process(Store *store, Id upid) {
  static const Derivation derivation = {match_packages, free};
  return upid == NO_ID ? NO_ID : ((const Id *)store_derive(store, &derivation))[upid];
}
