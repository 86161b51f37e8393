#include "sql/analysis/monotonic.h"

#include "sql/base/sort.h"
#include "sql/store/groups.h"

enum { CLOCK_ID_MONOTONIC = 3 };

struct MonotonicClock {
  const Store *store;
  size_t count;
  Id readings[];  // Rows of clock_snapshot, in time order.
};

static void *find_readings(Store *store) {
  VEC(SortItem) rows = {0};
  for (Id row = 0; row < clock_snapshot_rows(store); row++) {
    if (clock_snapshot_clock_id(store, row) != CLOCK_ID_MONOTONIC) continue;
    vec_push(&rows, (SortItem){signed_key(clock_snapshot_ts(store, row)), row});
  }
  sort_items(rows.items, rows.count);
  MonotonicClock *clock = xcalloc(1, sizeof *clock + rows.count * sizeof(Id));
  clock->store = store;
  VEC_EACH (row, &rows) clock->readings[clock->count++] = row->id;
  vec_free(&rows);
  return clock;
}

const MonotonicClock *monotonic_clock(Store *store) {
  static const Derivation derivation = {find_readings, free};
  return store_derive(store, &derivation);
}

static int64_t read_at(const MonotonicClock *clock, int64_t ts) {
  const Store *store = clock->store;
  size_t next = rows_up_to((Rows){clock->readings, clock->count},
                           &store->tables[TABLE_clock_snapshot], COLUMN_clock_snapshot_ts, ts);
  Id nearest = clock->readings[next ? next - 1 : 0];
  int64_t value = add_clamped(clock_snapshot_clock_value(store, nearest),
                              subtract_clamped(ts, clock_snapshot_ts(store, nearest)));
  return next == clock->count
             ? value
             : MIN(value, clock_snapshot_clock_value(store, clock->readings[next]));
}

int64_t monotonic_duration(const MonotonicClock *clock, int64_t ts, int64_t dur) {
  if (!clock->count) return NO_INT;
  return subtract_clamped(read_at(clock, add_clamped(ts, dur)), read_at(clock, ts));
}
