// Which slices stay. Besides the roots, those that are one step from a root, or lie around one that
// stays.
#include "model/narrowing/sweep.h"

static void find_roots(Sweep *sweep) {
  const Store *store = sweep->store;
  bool *roots = sweep->roots = NEW_ARRAY(bool, slice_rows(store));
  for (Id slice = 0; slice < slice_rows(store); slice++) {
    int64_t ts = slice_ts(store, slice), reach = reach_of(ts, slice_dur(store, slice));
    roots[slice] = sweep_is_recent(sweep, reach) || slice == sweep->asked_slice ||
                   (sweep_overlaps(sweep, ts, reach) &&
                    sweep_wants_track(sweep, slice_track_id(store, slice)));
  }
}

// One flow stays in any case, to show that the trace has them.
static void mark_flow_ends(Sweep *sweep) {
  const bool *roots = sweep->roots;
  const Store *store = sweep->store;
  bool *kept = sweep->kept[TABLE_slice], has_one = false;
  for (Id flow = 0; flow < flow_rows(store); flow++) {
    Id out = flow_slice_out(store, flow), in = flow_slice_in(store, flow);
    if (has_one && !roots[out] && !roots[in]) continue;
    has_one = kept[out] = kept[in] = true;
  }
}

// The handler that was running tells which interrupt ended a sleep.
static void mark_interrupts(Sweep *sweep) {
  Store *store = sweep->store;
  StringId hard = store_find_string(store, "cpu_irq"),
           soft = store_find_string(store, "cpu_softirq");
  for (Id track = 0; sweep->late_wakings.count && track < track_rows(store); track++) {
    StringId type = track_type(store, track);
    if (!type || (type != hard && type != soft)) continue;
    Rows handlers = groups_get(slices_by_track(store), track);
    VEC_EACH (waking, &sweep->late_wakings) {
      Id run = thread_state_waker_id(store, *waking);
      if (run == NO_ID || thread_state_cpu(store, run) != track_cpu(store, track)) continue;
      size_t begun = rows_up_to(handlers, &store->tables[TABLE_slice], COLUMN_slice_ts,
                                thread_state_ts(store, *waking));
      if (begun) sweep->kept[TABLE_slice][handlers.rows[begun - 1]] = true;
    }
  }
}

// A child's time is taken from its parent's as it goes, so its thread's states must have settled.
static void mark_unsettled(Sweep *sweep) {
  const Store *store = sweep->store;
  bool *kept = sweep->kept[TABLE_slice];
  for (Id slice = 0; slice < slice_rows(store); slice++) {
    Id parent = slice_parent_id(store, slice);
    if (kept[slice] || parent == NO_ID || !sweep->roots[parent]) continue;
    kept[slice] = end_of_slice(store, slice) > sweep_frontier(sweep, thread_of_slice(store, slice));
  }
}

static void mark_ancestors(Sweep *sweep) {
  bool *kept = sweep->kept[TABLE_slice];
  for (Id slice = slice_rows(sweep->store); slice--;) {
    Id parent = kept[slice] ? slice_parent_id(sweep->store, slice) : NO_ID;
    if (parent != NO_ID) kept[parent] = true;
  }
}

static void mark_dependents(Sweep *sweep) {
  const Store *store = sweep->store;
  const bool *kept = sweep->kept[TABLE_slice];
  for (Id flow = 0; flow < flow_rows(store); flow++) {
    sweep->kept[TABLE_flow][flow] =
        kept[flow_slice_out(store, flow)] && kept[flow_slice_in(store, flow)];
  }
  for (Id row = 0; row < timeline_frame_rows(store); row++) {
    sweep->kept[TABLE_timeline_frame][row] = kept[timeline_frame_slice_id(store, row)];
  }
}

void mark_slices(Sweep *sweep) {
  bool *kept = sweep->kept[TABLE_slice];
  find_roots(sweep);
  if (sweep->has_context) add_android_roots(sweep);
  for (Id slice = 0; slice < slice_rows(sweep->store); slice++) kept[slice] |= sweep->roots[slice];
  if (sweep->has_context) {
    mark_flow_ends(sweep);
    mark_android_context(sweep);
    mark_interrupts(sweep);
  }
  mark_ancestors(sweep);
  if (!sweep_is_last(sweep)) mark_unsettled(sweep);
  mark_dependents(sweep);
}
