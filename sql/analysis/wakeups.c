#include "sql/analysis/wakeups.h"

#include "sql/analysis/slice_search.h"

struct Wakeups {
  const Store *store;
  const ThreadStates *states;
  Map handler_tracks;    // By pair_key(CPU, whether soft).
  const Groups *slices;  // By track; NULL if there are no handlers.
};

static void *build_wakeups(Store *store) {
  Wakeups *wakeups = NEW(Wakeups);
  *wakeups = (Wakeups){.store = store, .states = thread_states(store)};
  StringId hard = store_find_string(store, "cpu_irq");
  StringId soft = store_find_string(store, "cpu_softirq");
  for (Id track = 0; track < track_rows(store); track++) {
    StringId type = track_type(store, track);
    if (!type || (type != hard && type != soft)) continue;
    map_put(&wakeups->handler_tracks, pair_key(track_cpu(store, track), type == soft), track);
  }
  if (wakeups->handler_tracks.count) wakeups->slices = slices_by_track(store);
  return wakeups;
}

static void free_wakeups(void *result) {
  map_free(&((Wakeups *)result)->handler_tracks);
  free(result);
}

const Wakeups *store_wakeups(Store *store) {
  static const Derivation derivation = {build_wakeups, free_wakeups};
  return store_derive(store, &derivation);
}

// The handler that was interrupting `utid` at `ts`. One whose end was lost does not count.
static StringId handler_at(const Wakeups *wakeups, Id utid, int64_t ts) {
  const Store *store = wakeups->store;
  if (!wakeups->slices) return NO_STRING;
  StateSpan run = thread_state_at(wakeups->states, utid, ts);
  for (Id is_soft = 0; run.kind == STATE_RUNNING && is_soft < 2; is_soft++) {
    uint64_t key = pair_key(thread_state_cpu(store, run.row), is_soft);
    Rows handlers = groups_get(wakeups->slices, map_get_id(&wakeups->handler_tracks, key));
    size_t begun = rows_up_to(handlers, &store->tables[TABLE_slice], COLUMN_slice_ts, ts);
    Id slice = begun ? handlers.rows[begun - 1] : NO_ID;
    while (slice != NO_ID && end_of_slice(store, slice) <= ts)
      slice = slice_parent_id(store, slice);
    if (slice != NO_ID && slice_dur(store, slice) >= 0) return slice_name(store, slice);
  }
  return NO_STRING;
}

Wakeup wakeup_at(const Wakeups *wakeups, Id utid, int64_t ts, Id *hint) {
  const Store *store = wakeups->store;
  Wakeup wakeup = {ts, NO_ID, false, NO_STRING};
  Id row = thread_waking_row(wakeups->states, utid, ts, hint);
  if (row == NO_ID) return wakeup;
  Id waker = thread_state_waker_utid(store, row);
  wakeup.interrupt = handler_at(wakeups, waker, ts);
  // A thread wakes itself only through an interrupt that arrives as it goes to sleep.
  wakeup.is_interrupt = wakeup.interrupt || thread_state_irq_context(store, row) > 0 ||
                        waker == utid || (waker != NO_ID && thread_is_idle(store, waker) > 0);
  if (!wakeup.is_interrupt) wakeup.waker = waker;
  return wakeup;
}
