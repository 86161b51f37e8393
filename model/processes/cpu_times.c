#include "model/processes/cpu_times.h"

#include "model/series.h"

enum { POLL_ROWS = 1 << 16 };

typedef struct {
  const Store *store;
  CpuTimes *out;
  Id *places;   // By utid, its process's place in `parts`; NO_ID for the idle thread.
  size_t part;  // Where the last stretch began, which the next is seldom far from.
} Adder;

// Spreads the time that a thread used evenly over a stretch.
static inline void add_stretch(Adder *adder, Id utid, int64_t start, int64_t end, int64_t used) {
  const int64_t *bounds = adder->out->bounds;
  Id place = adder->places[utid];
  if (place == NO_ID || start >= bounds[CPU_PARTS] || end <= MAX(start, bounds[0])) return;
  while (adder->part && bounds[adder->part] > start) adder->part--;
  while (bounds[adder->part + 1] <= start) adder->part++;
  int64_t **parts = &adder->out->parts.items[place], length = subtract_clamped(end, start),
          given = 0;
  if (!*parts) *parts = NEW_ARRAY(int64_t, CPU_PARTS);
  for (size_t part = adder->part; part < CPU_PARTS && bounds[part] < end; part++) {
    int64_t overlap = subtract_clamped(MIN(end, bounds[part + 1]), MAX(start, bounds[part]));
    int64_t share = overlap;
    if (used < length) {
      bool is_rest = start >= bounds[0] && end <= bounds[part + 1];
      share = is_rest ? used - given : (int64_t)((double)overlap / (double)length * (double)used);
    }
    (*parts)[part] = add_clamped((*parts)[part], share);
    given += share;
  }
}

static inline void add_run(Adder *adder, Id run, int64_t dur) {
  int64_t start = sched_ts(adder->store, run);
  add_stretch(adder, sched_utid(adder->store, run), start, add_clamped(start, dur), dur);
}

// A CPU's last run lasts to the trace's end. Any other with no duration lost its end.
static void add_runs(Adder *adder, Progress *progress) {
  const Store *store = adder->store;
  Map last_runs = {0};
  for (Id run = 0; run < sched_rows(store); run++) {
    if (run % POLL_ROWS == 0 && progress_cancelled(progress)) break;
    int64_t dur = sched_dur(store, run);
    if (dur < 0) map_put(&last_runs, sched_ucpu(store, run), run);
    if (dur > 0) add_run(adder, run, dur);
  }
  MAP_EACH (last, &last_runs) {
    Id run = (Id)last->value;
    add_run(adder, run, subtract_clamped(store->end_ts, sched_ts(store, run)));
  }
  map_free(&last_runs);
}

static void add_reading(Adder *adder, Id utid, SeriesPoint *last, SeriesPoint now) {
  if (last->value != NO_INT && (now.ts <= last->ts || now.value < last->value)) return;
  if (last->value != NO_INT)
    add_stretch(adder, utid, last->ts, now.ts, subtract_clamped(now.value, last->value));
  *last = now;
}

// A slice reads its thread's clock as it begins and as it ends. Those within it add nothing.
static void add_clocks(Adder *adder, Progress *progress) {
  const Store *store = adder->store;
  SeriesPoint *readings = NEW_ARRAY(SeriesPoint, (size_t)thread_rows(store) + 1);
  for (Id utid = 0; utid < thread_rows(store); utid++) readings[utid].value = NO_INT;
  for (Id slice = 0; slice < slice_rows(store); slice++) {
    if (slice % POLL_ROWS == 0 && progress_cancelled(progress)) break;
    int64_t clock = slice_thread_ts(store, slice);
    Id utid = clock == NO_INT ? NO_ID : track_utid(store, slice_track_id(store, slice));
    if (utid == NO_ID) continue;
    adder->out->is_recorded = true;
    int64_t ts = slice_ts(store, slice), dur = slice_dur(store, slice);
    int64_t used = slice_thread_dur(store, slice);
    add_reading(adder, utid, &readings[utid], (SeriesPoint){ts, clock});
    if (dur > 0 && used >= 0) {
      add_reading(adder, utid, &readings[utid],
                  (SeriesPoint){add_clamped(ts, dur), add_clamped(clock, used)});
    }
  }
  free(readings);
}

CpuTimes cpu_times(const Store *store, int64_t from, int64_t to, Progress *progress) {
  CpuTimes times = {.is_recorded = store_whole_rows(store, TABLE_sched)};
  for (size_t i = 0; i <= CPU_PARTS; i++) times.bounds[i] = time_of_part(from, to, i, CPU_PARTS);
  vec_resize(&times.parts, (size_t)process_rows(store) + 1);
  Adder adder = {store, &times, .places = NEW_ARRAY(Id, (size_t)thread_rows(store) + 1)};
  for (Id utid = 0; utid < thread_rows(store); utid++) {
    bool is_idle = times.is_recorded && thread_is_idle(store, utid) == 1;
    adder.places[utid] = is_idle ? NO_ID : MIN(thread_upid(store, utid), process_rows(store));
  }
  if (times.is_recorded) {
    add_runs(&adder, progress);
  } else {
    add_clocks(&adder, progress);
  }
  free(adder.places);
  return times;
}

void cpu_times_free(CpuTimes *times) {
  VEC_EACH (parts, &times->parts) free(*parts);
  vec_free(&times->parts);
}
