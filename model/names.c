#include "model/names.h"

#include <inttypes.h>
#include <stdio.h>

#include "sql/store/groups.h"

static const char *main_thread_name(Store *store, Id upid) {
  Rows threads = groups_get(threads_by_process(store), upid);
  for (size_t i = 0; i < threads.count; i++) {
    Id utid = threads.rows[i];
    if (thread_tid(store, utid) == process_pid(store, upid)) {
      return store_string(store, thread_name(store, utid));
    }
  }
  return NULL;
}

const char *process_short_name(Store *store, Id upid) {
  if (upid == NO_ID) return NULL;
  const char *name = store_string(store, process_name(store, upid));
  if (!name || !*name) return main_thread_name(store, upid);
  // Only a path loses its folder: kernel threads have names such as kworker/0:1.
  return (name[0] == '/' || name[0] == '.') && *path_basename(name) ? path_basename(name) : name;
}

static Name numbered(const char *name, const char *kind, int64_t number) {
  Name label;
  if (name && *name) {
    snprintf(label.text, sizeof label.text, "%.128s (%" PRId64 ")", name, number);
  } else {
    snprintf(label.text, sizeof label.text, "%s %" PRId64, kind, number);
  }
  return label;
}

Name process_label(Store *store, Id upid) {
  if (upid == NO_ID) return (Name){"unknown"};
  return numbered(process_short_name(store, upid), "pid", process_pid(store, upid));
}

Name thread_label(Store *store, Id utid) {
  if (utid == NO_ID) return (Name){"unknown"};
  const char *name = store_string(store, thread_name(store, utid));
  if (!name && thread_is_main_thread(store, utid) == 1) {
    name = process_short_name(store, thread_upid(store, utid));
  }
  return numbered(name, "tid", thread_tid(store, utid));
}

// The last part of a Java package, "systemui" of "com.android.systemui"; any other name whole.
static const char *without_package(const char *name) {
  const char *last_dot = strrchr(name, '.');
  bool is_package =
      last_dot && last_dot != strchr(name, '.') && !strpbrk(name, "@- ") && strlen(last_dot) > 3;
  return is_package ? last_dot + 1 : name;
}

Name thread_brief_label(Store *store, Id utid) {
  const char *process = utid == NO_ID ? NULL : process_short_name(store, thread_upid(store, utid));
  if (!process) return thread_label(store, utid);
  const char *thread = store_string(store, thread_name(store, utid));
  if (thread_is_main_thread(store, utid) == 1) thread = "(main)";
  Name label;
  snprintf(label.text, sizeof label.text, "%.78s %.78s", without_package(process),
           thread ? thread : thread_label(store, utid).text);
  return label;
}
