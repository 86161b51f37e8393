// The slices outside the window that the analyses of Android's conventions read. The first call,
// wait and frame stay in any case, since an empty list says that they were not recorded.
#include "model/narrowing/sweep.h"
#include "sql/analysis/binder.h"
#include "sql/analysis/binder_served.h"
#include "sql/analysis/contention.h"
#include "sql/analysis/dmabuf.h"
#include "sql/analysis/frames.h"
#include "sql/analysis/kills.h"
#include "sql/analysis/slice_search.h"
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

static void mark_call(Sweep *sweep, Id slice) {
  const BinderCall *call = slice == NO_ID ? NULL : binder_find_call(sweep->store, slice);
  if (!call) return;
  mark(sweep->kept[TABLE_slice], call->call);
  mark(sweep->kept[TABLE_slice], call->reply);
  mark(sweep->kept[TABLE_slice], call->endpoint);
}

// Every buffer keeps its owner. One that is live in the window also keeps the calls that led to it.
static void add_buffer_roots(Sweep *sweep) {
  Store *store = sweep->store;
  VEC_EACH (buffer, &dmabufs(store)->buffers) {
    mark_call(sweep, buffer->call);
    if (buffer->ts == NO_INT || !sweep_overlaps(sweep, buffer->start, buffer->end)) continue;
    mark(sweep->roots, buffer->call);
    Id slice = thread_slice_at(store, buffer->allocator, buffer->ts);
    mark(sweep->roots, slice);
    if (buffer->call != NO_ID) slice = buffer->call;
    // A caller comes first, unless the trace is damaged.
    for (Id call; slice != NO_ID && (call = binder_calls_served(store)[slice]) < slice;
         slice = call) {
      sweep->roots[call] = true;
    }
  }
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

// It names the method of a one-way call, or shows that nothing does. NO_ID if there is none yet.
static Id next_server_slice(Store *store, Id receipt) {
  size_t at;
  Rows track = track_around(store, receipt, &at);
  while (++at < track.count) {
    if (binder_names_server_slice(slice_name_text(store, track.rows[at]))) return track.rows[at];
  }
  return NO_ID;
}

// A one-way call may be received long after, in the window or by a process that is wanted.
static void add_calls_in_flight(Sweep *sweep) {
  Store *store = sweep->store;
  VEC_EACH (call, binder_calls(store)) {
    if (call->is_sync || call->endpoint != NO_ID || slice_ts(store, call->call) > sweep->to)
      continue;
    sweep->roots[call->call] |=
        call->reply == NO_ID || next_server_slice(store, call->reply) == NO_ID;
  }
}

// One that was not received still names the process that it was for.
static void add_unanswered_calls(Sweep *sweep) {
  Store *store = sweep->store;
  VEC_EACH (call, binder_calls(store)) {
    sweep->roots[call->call] |=
        call->reply == NO_ID &&
        sweep_overlaps(sweep, slice_ts(store, call->call), end_of_slice(store, call->call));
  }
}

void add_android_roots(Sweep *sweep) {
  if (sweep->processes) add_unanswered_calls(sweep);
  add_buffer_roots(sweep);
  if (!sweep_is_last(sweep) && flow_rows(sweep->store)) add_calls_in_flight(sweep);
}

// A list of waits adds up the states of the thread that was waited for.
static void cut_during(Sweep *sweep, Id utid, Id slice) {
  int64_t ts = slice_ts(sweep->store, slice);
  vec_push(&sweep->cuts, (Cut){utid, ts});
  vec_push(&sweep->cuts, (Cut){utid, end_of_slice(sweep->store, slice)});
}

static void mark_calls(Sweep *sweep) {
  Store *store = sweep->store;
  VEC_EACH (call, binder_calls(store)) {
    if (call == binder_calls(store)->items || is_marked(sweep->roots, call->endpoint)) {
      mark_call(sweep, call->call);
    }
    if (call->reply == NO_ID || (!sweep->roots[call->call] && !sweep->roots[call->reply])) continue;
    mark(sweep->kept[TABLE_slice], call->endpoint);
    if (!call->is_sync && call->endpoint == NO_ID) {
      mark(sweep->kept[TABLE_slice], next_server_slice(store, call->reply));
    }
    if (!lies_among_roots(sweep, call->reply)) mark_highlights(sweep, call->reply);
    if (call->endpoint != NO_ID && !lies_among_roots(sweep, call->endpoint)) {
      mark_highlights(sweep, call->endpoint);
    }
    if (!call->is_sync || lies_among_roots(sweep, call->call)) continue;
    const Id ends[] = {call->call, call->reply};
    for (size_t i = 0; i < 4; i++)
      cut_during(sweep, thread_of_slice(store, ends[i / 2]), ends[i % 2]);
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
static void mark_locks(Sweep *sweep) {
  Store *store = sweep->store;
  Map naming_waits = {0};
  if (contention_slices(store)->count) mark_wait(sweep, contention_slices(store)->items[0]);
  VEC_EACH (wait, contention_slices(store)) {
    Contention contention;
    contention_of_slice(store, *wait, &contention);
    if (!sweep->roots[*wait] && !contention.owner_name.length) continue;
    Id owner = contention_owner(store, *wait, &contention);
    if (owner != NO_ID && contention.owner_name.length) map_put(&naming_waits, owner, *wait);
    if (!sweep->roots[*wait]) continue;
    mark_wait(sweep, *wait);
    if (owner == NO_ID || lies_among_roots(sweep, *wait)) continue;
    cut_during(sweep, owner, *wait);
    mark(sweep->kept[TABLE_slice], thread_slice_at(store, owner, slice_ts(store, *wait)));
  }
  MAP_EACH (entry, &naming_waits) mark_wait(sweep, (Id)entry->value);
  map_free(&naming_waits);
}

// Drawing makes a process an app, so its first frame stays. An expected frame has the name of the
// actual one.
static void mark_frames(Sweep *sweep) {
  Store *store = sweep->store;
  bool *kept = sweep->kept[TABLE_slice];
  Map names = {0}, drawers = {0};
  VEC_EACH (frame, drawn_frames(store)) {
    bool is_first = *map_slot(&drawers, frame->upid, frame->slice) == frame->slice;
    if (!is_first && !sweep->roots[frame->slice] && !is_marked(sweep->roots, frame->prepare) &&
        !is_marked(sweep->roots, frame->draw))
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
  map_free(&drawers);
}

void mark_android_context(Sweep *sweep) {
  Store *store = sweep->store;
  bool *kept = sweep->kept[TABLE_slice];
  IdVec markers = slices_named(store, startup_names_marker);
  VEC_EACH (marker, &markers) mark(kept, *marker);
  vec_free(&markers);
  VEC_EACH (kill, kills(store)) mark(kept, kill->slice);
  mark_calls(sweep);
  mark_locks(sweep);
  mark_frames(sweep);
}
