#include "model/directory.h"

#include "model/activity.h"
#include "model/names.h"
#include "sql/base/units.h"

static const char *describe_activity(Arena *arena, const Activity *activity) {
  if (activity->cpu_ns)
    return arena_format(arena, "%s CPU", format_duration(activity->cpu_ns).text);
  if (activity->slices)
    return arena_format(arena, "%s slices", format_count(activity->slices).text);
  return arena_format(arena, "%s log lines", format_count(activity->logs).text);
}

// Takes the activities, and lists them before the rest of the ids.
static DirectoryEntries order_entries(Arena *arena, Activities activities, Id count) {
  DirectoryEntries entries = {0};
  bool *listed = NEW_ARRAY(bool, count);
  VEC_EACH (activity, &activities) {
    listed[activity->id] = true;
    vec_push(&entries, (DirectoryEntry){activity->id, NULL, describe_activity(arena, activity)});
  }
  for (Id id = 1; id < count; id++) {
    if (!listed[id]) vec_push(&entries, (DirectoryEntry){id, NULL, NULL});
  }
  free(listed);
  vec_free(&activities);
  return entries;
}

static void *build(Store *store) {
  Directory *directory = NEW(Directory);
  Arena *arena = &directory->arena;
  directory->processes = order_entries(arena, process_activities(store), process_rows(store));
  directory->threads =
      order_entries(arena, thread_activities(store, &WHOLE_TRACE), thread_rows(store));
  VEC_EACH (entry, &directory->processes) {
    entry->label = arena_copy(arena, text_of(process_label(store, entry->id).text));
  }
  VEC_EACH (entry, &directory->threads) {
    const char *process = process_short_name(store, thread_upid(store, entry->id));
    entry->label = arena_format(arena, "%s%s%s", thread_label(store, entry->id).text,
                                process ? " in " : "", process ? process : "");
  }
  return directory;
}

static void free_directory(void *value) {
  Directory *directory = value;
  vec_free(&directory->processes);
  vec_free(&directory->threads);
  arena_free(&directory->arena);
  free(directory);
}

const Directory *store_directory(Store *store) {
  static const Derivation derivation = {build, free_directory};
  return store_derive(store, &derivation);
}
