// A slice that crosses the window's edge may have any number of states and children outside it.
// They go, and two sums take their place: the thread's running totals at the edges of each root and
// of its children that stay, and for each root, the time of its children that went.
#include "model/narrowing/sweep.h"
#include "sql/analysis/slice_times.h"

static bool holds_states(const Sweep *sweep, Id utid, int64_t from, int64_t to) {
  if (from >= sweep_frontier(sweep, utid)) return true;
  return (!sweep->threads || sweep->threads[utid]) && from >= sweep->from && to <= sweep->to;
}

static bool has_root_parent(const Sweep *sweep, Id slice) {
  Id parent = slice_parent_id(sweep->store, slice);
  return parent != NO_ID && sweep->roots[parent];
}

static void cut_at_slices(Sweep *sweep) {
  const Store *store = sweep->store;
  for (Id slice = 0; slice < slice_rows(store); slice++) {
    if (!sweep->kept[TABLE_slice][slice]) continue;
    Id utid = thread_of_slice(store, slice);
    if (utid == NO_ID || !(sweep->roots[slice] || has_root_parent(sweep, slice))) continue;
    int64_t ts = slice_ts(store, slice), dur = slice_dur(store, slice);
    int64_t end = sweep_is_last(sweep) ? store_span_end(store, ts, dur) : reach_of(ts, dur);
    if (holds_states(sweep, utid, ts, end)) continue;
    vec_push(&sweep->cuts, (Cut){utid, ts});
    vec_push(&sweep->cuts, (Cut){utid, end});
  }
}

static int compare_cuts(const void *left, const void *right) {
  const Cut *a = left, *b = right;
  return a->utid != b->utid ? COMPARE(a->utid, b->utid) : COMPARE(a->ts, b->ts);
}

// The totals are also needed where the states that stay begin and end. Later ones may still change.
static void settle_cuts(Sweep *sweep) {
  VEC_EACH (cut, &sweep->cuts) cut->ts = MIN(cut->ts, sweep_frontier(sweep, cut->utid));
  vec_sort(&sweep->cuts, compare_cuts);
  for (size_t i = 1, count = sweep->cuts.count; i <= count; i++) {
    Cut before = sweep->cuts.items[i - 1];
    if (before.utid == NO_ID) break;
    bool is_last = i == count || sweep->cuts.items[i].utid != before.utid;
    int64_t next = is_last ? sweep_frontier(sweep, before.utid) : sweep->cuts.items[i].ts;
    const int64_t edges[] = {sweep->from, sweep->to, is_last ? next : INT64_MAX};
    for (size_t k = 0; k < COUNT_OF(edges); k++) {
      if (edges[k] > before.ts && edges[k] <= next && edges[k] < INT64_MAX) {
        vec_push(&sweep->cuts, (Cut){before.utid, edges[k]});
      }
    }
  }
  vec_sort(&sweep->cuts, compare_cuts);
}

// Each is measured from the thread's first, so that one in a gap spoils no other.
static Checkpoints make_checkpoints(Sweep *sweep) {
  Checkpoints checkpoints = {0};
  const Cut *first = NULL;
  VEC_EACH (cut, &sweep->cuts) {
    if (cut->utid == NO_ID || (first && !compare_cuts(cut, cut - 1))) continue;
    if (!first || first->utid != cut->utid) first = cut;
    StateTimes total = thread_times(thread_states(sweep->store), cut->utid, first->ts, cut->ts);
    vec_push(&checkpoints, (Checkpoint){cut->utid, cut->ts, total});
  }
  return checkpoints;
}

static StateTimes *hidden_time(HiddenChildren *hidden, Id parent) {
  uint64_t place = *map_slot(&hidden->places, parent, hidden->times.count);
  if (place == hidden->times.count) vec_push(&hidden->times, (StateTimes){0});
  return &hidden->times.items[place];
}

static HiddenChildren sum_hidden_children(const Sweep *sweep) {
  Store *store = sweep->store;
  const bool *kept = sweep->kept[TABLE_slice];
  const HiddenChildren *earlier = &store->narrowing->hidden;
  HiddenChildren hidden = {0};
  MAP_EACH (entry, &earlier->places) {
    if (!kept[slice_from_public_id(store, (int64_t)entry->key)]) continue;
    *hidden_time(&hidden, (Id)entry->key) = earlier->times.items[entry->value];
  }
  Id *hints = NEW_ARRAY(Id, thread_rows(store) + 1);
  const ThreadStates *states = NULL;
  for (Id slice = 0; slice < slice_rows(store); slice++) {
    if (kept[slice] || !has_root_parent(sweep, slice)) continue;
    Id parent = slice_parent_id(store, slice);
    if (!states) states = thread_states(store);
    Id utid = thread_of_slice(store, slice);
    int64_t end = MIN(end_of_slice(store, slice), end_of_slice(store, parent));
    StateTimes times = thread_times_hinted(states, utid, slice_ts(store, slice), end,
                                           &hints[MIN(utid, thread_rows(store))]);
    state_times_add(hidden_time(&hidden, slice_public_id(store, parent)), &times);
  }
  free(hints);
  return hidden;
}

void record_left_out_times(Sweep *sweep) {
  Narrowing *narrowing = sweep->store->narrowing;
  cut_at_slices(sweep);
  settle_cuts(sweep);
  Checkpoints checkpoints = make_checkpoints(sweep);
  HiddenChildren hidden = sum_hidden_children(sweep);
  vec_free(&narrowing->checkpoints);
  map_free(&narrowing->hidden.places);
  vec_free(&narrowing->hidden.times);
  narrowing->checkpoints = checkpoints;
  narrowing->hidden = hidden;
}
