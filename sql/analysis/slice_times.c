#include "sql/analysis/slice_times.h"

enum { FEW_CHILDREN = 256 };

typedef struct OpenSlice {
  Id slice;
  int64_t end;
  Rows children;  // Those not yet walked.
} OpenSlice;

// The self time of each slice with more than a few children.
typedef struct LargeParents {
  Map places;
  VEC(StateTimes) times;
} LargeParents;

PieceWalk pieces_new(Store *store, bool descends) {
  return (PieceWalk){.store = store, .children = slices_by_parent(store), .descends = descends};
}

static void open_slice(PieceWalk *walk, Id slice, int64_t end) {
  vec_push(&walk->open, (OpenSlice){slice, end, groups_get(walk->children, slice)});
}

void pieces_start(PieceWalk *walk, Id slice) {
  walk->open.count = 0;
  walk->at = slice_ts(walk->store, slice);
  open_slice(walk, slice, end_of_slice(walk->store, slice));
}

// What is left of the next child that takes any of its parent's remaining time. Failing one, an
// empty piece of no slice at the parent's end.
static SlicePiece peek_child(const PieceWalk *walk, OpenSlice *parent) {
  for (Rows *rest = &parent->children; rest->count; rest->rows++, rest->count--) {
    int64_t ts = slice_ts(walk->store, *rest->rows);
    int64_t end = store_span_end(walk->store, ts, slice_dur(walk->store, *rest->rows));
    SlicePiece child = {*rest->rows, MAX(ts, walk->at), MIN(end, parent->end)};
    if (child.start < child.end) return child;
  }
  return (SlicePiece){NO_ID, parent->end, parent->end};
}

bool pieces_next(PieceWalk *walk, SlicePiece *piece) {
  while (walk->open.count) {
    OpenSlice *parent = &vec_last(&walk->open);
    SlicePiece child = peek_child(walk, parent);
    *piece = (SlicePiece){parent->slice, walk->at, child.start};
    walk->at = walk->descends ? child.start : child.end;
    if (child.slice == NO_ID) {
      walk->open.count--;
    } else {
      parent->children.rows++;
      parent->children.count--;
      if (walk->descends) open_slice(walk, child.slice, child.end);
    }
    if (piece->start < piece->end) return true;
  }
  return false;
}

void pieces_free(PieceWalk *walk) { vec_free(&walk->open); }

static Id *hint_of(SliceMeter *meter, Id utid) {
  return &meter->hints[MIN(utid, thread_rows(meter->store))];
}

static StateTimes sum_self(SliceMeter *meter, Id slice) {
  Id utid = thread_of_slice(meter->store, slice), *first_hint = hint_of(meter, utid);
  Id hint = *first_hint;
  StateTimes sum = {0};
  SlicePiece piece;
  pieces_start(&meter->walk, slice);
  for (bool first = true; pieces_next(&meter->walk, &piece); first = false) {
    StateTimes times = thread_times_hinted(meter->states, utid, piece.start, piece.end, &hint);
    state_times_add(&sum, &times);
    if (first && piece.start == slice_ts(meter->store, slice)) *first_hint = hint;
  }
  return sum;
}

static SliceMeter meter_with(Store *store, const LargeParents *large_parents) {
  return (SliceMeter){store, thread_states(store), large_parents, pieces_new(store, false),
                      NEW_ARRAY(Id, thread_rows(store) + 1)};
}

static void *build_large_parents(Store *store) {
  LargeParents *parents = NEW(LargeParents);
  SliceMeter meter = meter_with(store, NULL);
  for (Id slice = 0; slice < meter.walk.children->count; slice++) {
    if (groups_get(meter.walk.children, slice).count <= FEW_CHILDREN) continue;
    map_put(&parents->places, slice, parents->times.count);
    vec_push(&parents->times, sum_self(&meter, slice));
  }
  meter_free(&meter);
  return parents;
}

static void free_large_parents(void *result) {
  LargeParents *parents = result;
  map_free(&parents->places);
  vec_free(&parents->times);
  free(parents);
}

SliceMeter meter_new(Store *store) {
  static const Derivation derivation = {build_large_parents, free_large_parents};
  return meter_with(store, store_derive(store, &derivation));
}

StateTimes meter_total(SliceMeter *meter, Id slice) {
  Id utid = thread_of_slice(meter->store, slice);
  return thread_times_hinted(meter->states, utid, slice_ts(meter->store, slice),
                             end_of_slice(meter->store, slice), hint_of(meter, utid));
}

static StateTimes outside_children(SliceMeter *meter, Id slice) {
  size_t children = groups_get(meter->walk.children, slice).count;
  if (!children) return meter_total(meter, slice);
  if (children <= FEW_CHILDREN) return sum_self(meter, slice);
  return meter->large_parents->times.items[map_get(&meter->large_parents->places, slice, 0)];
}

// NULL unless some of the slice's children were left out of the store.
static const StateTimes *hidden_children(const Store *store, Id slice) {
  if (!store->narrowing) return NULL;
  const HiddenChildren *hidden = &store->narrowing->hidden;
  const uint64_t *place = map_find(&hidden->places, slice_public_id(store, slice));
  return place ? &hidden->times.items[*place] : NULL;
}

StateTimes meter_self(SliceMeter *meter, Id slice) {
  StateTimes times = outside_children(meter, slice);
  const StateTimes *hidden = hidden_children(meter->store, slice);
  if (hidden) state_times_subtract(&times, hidden);
  return times;
}

int64_t meter_self_length(SliceMeter *meter, Id slice) {
  size_t children = groups_get(meter->walk.children, slice).count;
  if (children > FEW_CHILDREN || hidden_children(meter->store, slice)) {
    StateTimes times = meter_self(meter, slice);
    return state_times_total(&times);
  }
  if (!children) return slice_length(meter->store, slice);
  int64_t length = 0;
  SlicePiece piece;
  for (pieces_start(&meter->walk, slice); pieces_next(&meter->walk, &piece);) {
    length = add_clamped(length, subtract_clamped(piece.end, piece.start));
  }
  return length;
}

void meter_free(SliceMeter *meter) {
  pieces_free(&meter->walk);
  free(meter->hints);
  meter->hints = NULL;
}
