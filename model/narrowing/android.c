// The slices outside the window that the analyses of Android's conventions read.
#include "model/android/cells.h"
#include "model/narrowing/sweep.h"
#include "sql/analysis/binder.h"
#include "sql/analysis/contention.h"
#include "sql/analysis/dmabuf.h"
#include "sql/analysis/frames.h"
#include "sql/analysis/kills.h"
#include "sql/analysis/slice_times.h"
#include "sql/analysis/startups.h"
#include "sql/base/sort.h"

static void mark(bool *marks, Id slice) {
  if (slice != NO_ID) marks[slice] = true;
}

static bool is_marked(const bool *marks, Id slice) { return slice != NO_ID && marks[slice]; }

// Whether every slice that touches this one's time on its track is a root.
static bool lies_among_roots(const Sweep *sweep, Id slice) {
  int64_t ts = slice_ts(sweep->store, slice);
  if (sweep_is_recent(sweep, ts)) return true;
  return !sweep->processes && ts >= sweep->from &&
         reach_of(ts, slice_dur(sweep->store, slice)) <= sweep->to;
}

static void add_buffer_roots(const Sweep *sweep, bool *roots) {
  Store *store = sweep->store;
  VEC_EACH (buffer, &dmabufs(store)->buffers) {
    if (buffer->ts == NO_INT || !sweep_overlaps(sweep, buffer->start, buffer->end)) continue;
    mark(roots, buffer->call);
    mark(roots, thread_slice_at(store, buffer->allocator, buffer->ts));
  }
}

// A one-way call may be received long after, by a process that is wanted.
static void add_calls_in_flight(const Sweep *sweep, bool *roots) {
  VEC_EACH (call, binder_calls(sweep->store)) {
    int64_t ts = slice_ts(sweep->store, call->call);
    if (call->reply == NO_ID && sweep_overlaps(sweep, ts, ts)) roots[call->call] = true;
  }
}

void add_android_roots(Sweep *sweep, bool *roots) {
  add_buffer_roots(sweep, roots);
  if (sweep->processes && !sweep_is_last(sweep)) add_calls_in_flight(sweep, roots);
}

// Descriptions name a slice's longest children, passing over some names, and look through one that
// fills its parent.
static void mark_highlights(Sweep *sweep, Id slice) {
  enum { OF_EACH_NAME = 3 };
  Store *store = sweep->store;
  for (Rows children; (children = groups_get(slices_by_parent(store), slice)).count;) {
    SortItem *longest = NEW_ARRAY(SortItem, children.count);
    for (size_t i = 0; i < children.count; i++) {
      Id child = children.rows[i];
      longest[i] = (SortItem){~signed_key(slice_dur(store, child)), child};
    }
    sort_items(longest, children.count);
    Map counts = {0};
    for (size_t i = 0; i < children.count; i++) {
      uint64_t *count = map_slot(&counts, slice_name(store, longest[i].id), 0);
      if (++*count <= OF_EACH_NAME) mark(sweep->kept[TABLE_slice], longest[i].id);
    }
    slice = longest[0].id;
    map_free(&counts);
    free(longest);
  }
}

// The slices of its track, and its place among them.
static Rows track_around(Store *store, Id slice, size_t *place) {
  Rows track = groups_get(slices_by_track(store), slice_track_id(store, slice));
  *place = rows_up_to(track, &store->tables[TABLE_slice], COLUMN_slice_ts, slice_ts(store, slice));
  while (*place && track.rows[*place - 1] >= slice) --*place;
  return track;
}

// It names the method of a one-way call, or shows that nothing does.
static void mark_next_server_slice(Sweep *sweep, Id receipt) {
  size_t at;
  Rows track = track_around(sweep->store, receipt, &at);
  while (++at < track.count) {
    if (!binder_names_server_slice(slice_name_text(sweep->store, track.rows[at]))) continue;
    mark(sweep->kept[TABLE_slice], track.rows[at]);
    return;
  }
}

// A list of waits adds up the states of the thread that was waited for.
static void cut_during(Sweep *sweep, Id utid, Id slice) {
  int64_t ts = slice_ts(sweep->store, slice);
  vec_push(&sweep->cuts, (Cut){utid, ts});
  vec_push(&sweep->cuts, (Cut){utid, end_of_slice(sweep->store, slice)});
}

static void mark_calls(Sweep *sweep, const bool *roots) {
  Store *store = sweep->store;
  VEC_EACH (call, binder_calls(store)) {
    if (call->reply == NO_ID || (!roots[call->call] && !roots[call->reply])) continue;
    mark(sweep->kept[TABLE_slice], call->endpoint);
    if (!call->is_sync && call->endpoint == NO_ID) mark_next_server_slice(sweep, call->reply);
    if (!lies_among_roots(sweep, call->reply)) mark_highlights(sweep, call->reply);
    if (call->endpoint != NO_ID && !lies_among_roots(sweep, call->endpoint)) {
      mark_highlights(sweep, call->endpoint);
    }
    if (!call->is_sync || lies_among_roots(sweep, call->call)) continue;
    cut_during(sweep, thread_of_slice(store, call->call), call->reply);
    cut_during(sweep, thread_of_slice(store, call->reply), call->call);
  }
}

// The slices beside a wait name its monitor, and the one inside it may name its owner.
static void mark_wait(Sweep *sweep, Id wait) {
  enum { NEIGHBOURS = 2 };
  size_t at;
  Rows track = track_around(sweep->store, wait, &at);
  for (size_t i = at - MIN(at, NEIGHBOURS); i < MIN(track.count, at + NEIGHBOURS + 1); i++) {
    mark(sweep->kept[TABLE_slice], track.rows[i]);
  }
  mark_highlights(sweep, wait);
}

// A thread's whole name comes from the last wait for a lock that it held.
static void mark_locks(Sweep *sweep, const bool *roots) {
  Store *store = sweep->store;
  Map naming_waits = {0};
  VEC_EACH (wait, contention_slices(store)) {
    Contention contention;
    contention_of_slice(store, *wait, &contention);
    if (!roots[*wait] && !contention.owner_name.length) continue;
    Id owner = contention_owner(store, *wait, &contention);
    if (owner != NO_ID && contention.owner_name.length) map_put(&naming_waits, owner, *wait);
    if (!roots[*wait]) continue;
    mark_wait(sweep, *wait);
    if (owner == NO_ID || lies_among_roots(sweep, *wait)) continue;
    cut_during(sweep, owner, *wait);
    mark(sweep->kept[TABLE_slice], thread_slice_at(store, owner, slice_ts(store, *wait)));
  }
  MAP_EACH (entry, &naming_waits) mark_wait(sweep, (Id)entry->value);
  map_free(&naming_waits);
}

// One frame stays in any case, or frames would be guessed from the slices. An expected frame has
// the name of the actual one.
static void mark_frames(Sweep *sweep, const bool *roots) {
  Store *store = sweep->store;
  bool *kept = sweep->kept[TABLE_slice];
  Map names = {0};
  VEC_EACH (frame, drawn_frames(store)) {
    if (names.count && !roots[frame->slice] && !is_marked(roots, frame->prepare) &&
        !is_marked(roots, frame->draw))
      continue;
    mark(kept, frame->prepare);
    mark(kept, frame->draw);
    map_put(&names, pair_key(frame->upid, slice_name(store, frame->slice)), 1);
  }
  for (Id row = 0; row < timeline_frame_rows(store); row++) {
    Id slice = timeline_frame_slice_id(store, row);
    uint64_t key = pair_key(timeline_frame_upid(store, row), slice_name(store, slice));
    kept[slice] |= map_find(&names, key) != NULL;
  }
  map_free(&names);
}

void mark_android_context(Sweep *sweep, const bool *roots) {
  Store *store = sweep->store;
  bool *kept = sweep->kept[TABLE_slice];
  IdVec markers = slices_named(store, startup_names_marker);
  VEC_EACH (marker, &markers) mark(kept, *marker);
  vec_free(&markers);
  VEC_EACH (kill, kills(store)) mark(kept, kill->slice);
  mark_calls(sweep, roots);
  mark_locks(sweep, roots);
  mark_frames(sweep, roots);
}
