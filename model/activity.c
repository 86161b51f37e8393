#include "model/activity.h"

typedef struct {
  Activity *threads, *processes;
} Totals;

static void add(Activity *sum, const Activity *part) {
  sum->cpu_ns = add_clamped(sum->cpu_ns, part->cpu_ns);
  sum->slices += part->slices;
  sum->logs += part->logs;
}

static void count_slices(const Store *store, Totals *totals) {
  int64_t *by_track = NEW_ARRAY(int64_t, track_rows(store));
  for (Id slice = 0; slice < slice_rows(store); slice++) by_track[slice_track_id(store, slice)]++;
  for (Id track = 0; track < track_rows(store); track++) {
    Id utid = track_utid(store, track), upid = track_upid(store, track);
    if (utid != NO_ID) {
      totals->threads[utid].slices += by_track[track];
    } else if (upid != NO_ID) {
      totals->processes[upid].slices += by_track[track];
    }
  }
  free(by_track);
}

static void *build(Store *store) {
  Totals *totals = NEW(Totals);
  *totals =
      (Totals){NEW_ARRAY(Activity, thread_rows(store)), NEW_ARRAY(Activity, process_rows(store))};
  for (Id row = 0; row < sched_rows(store); row++) {
    add(&totals->threads[sched_utid(store, row)],
        &(Activity){.cpu_ns = MAX(sched_dur(store, row), 0)});
  }
  for (Id row = 0; row < android_logs_rows(store); row++) {
    if (android_logs_utid(store, row) != NO_ID)
      totals->threads[android_logs_utid(store, row)].logs++;
  }
  count_slices(store, totals);
  for (Id utid = 0; utid < thread_rows(store); utid++) {
    if (thread_is_idle(store, utid) == 1) totals->threads[utid] = (Activity){0};
    Id upid = thread_upid(store, utid);
    if (upid != NO_ID) add(&totals->processes[upid], &totals->threads[utid]);
  }
  return totals;
}

static void free_totals(void *totals) {
  free(((Totals *)totals)->threads);
  free(((Totals *)totals)->processes);
  free(totals);
}

static const Derivation derivation = {build, free_totals};

static int busiest_first(const void *left, const void *right) {
  const Activity *a = left, *b = right;
  if (a->cpu_ns != b->cpu_ns) return COMPARE(b->cpu_ns, a->cpu_ns);
  return a->slices != b->slices ? COMPARE(b->slices, a->slices) : COMPARE(a->id, b->id);
}

static void keep_if_active(Activities *activities, Activity activity, Id id) {
  activity.id = id;
  if (activity.cpu_ns || activity.slices || activity.logs) vec_push(activities, activity);
}

Activities thread_activities(Store *store, const Scope *scope) {
  const Totals *totals = store_derive(store, &derivation);
  Activities activities = {0};
  for (Id utid = 0; utid < thread_rows(store); utid++) {
    if (scope_has_thread(scope, store, utid))
      keep_if_active(&activities, totals->threads[utid], utid);
  }
  vec_sort(&activities, busiest_first);
  return activities;
}

Activities process_activities(Store *store) {
  const Totals *totals = store_derive(store, &derivation);
  Activities activities = {0};
  for (Id upid = 0; upid < process_rows(store); upid++) {
    keep_if_active(&activities, totals->processes[upid], upid);
  }
  vec_sort(&activities, busiest_first);
  return activities;
}
