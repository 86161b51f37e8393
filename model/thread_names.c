#include "model/thread_names.h"

#include <stdio.h>

#include "sql/analysis/slice_search.h"

static void *find_namesakes(Store *store) {
  bool *namesakes = NEW_ARRAY(bool, thread_rows(store));
  Map firsts = {0};
  for (Id utid = 0; utid < thread_rows(store); utid++) {
    StringId name = thread_name(store, utid);
    Id first = (Id)*map_slot(&firsts, pair_key(name, thread_upid(store, utid)), utid);
    if (name && first != utid) namesakes[first] = namesakes[utid] = true;
  }
  map_free(&firsts);
  return namesakes;
}

bool thread_has_namesake(Store *store, Id utid) {
  static const Derivation derivation = {find_namesakes, free};
  return ((const bool *)store_derive(store, &derivation))[utid];
}

Name thread_full_label(Store *store, Id utid) {
  Id upid = process_of_thread(store, utid);
  const char *process = process_short_name(store, upid);
  if (!process) return thread_label(store, utid);
  Name label;
  if (thread_is_main_thread(store, utid) == 1) {
    snprintf(label.text, sizeof label.text, "main thread of %.140s",
             process_label(store, upid).text);
  } else {
    snprintf(label.text, sizeof label.text, "%.60s in %.90s", thread_label(store, utid).text,
             process);
  }
  return label;
}
