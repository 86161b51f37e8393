// Where a slice's time went: to which slices inside it, and to which states of its thread. A slice
// that never ended is measured to the trace's end; one that is on no thread is in unknown state.
#pragma once

#include "sql/analysis/slice_search.h"
#include "sql/analysis/thread_states.h"

static inline int64_t slice_length(const Store *store, Id slice) {
  return subtract_clamped(end_of_slice(store, slice), slice_ts(store, slice));
}

// A stretch [start, end) of a slice's self time, in which none of its children runs.
typedef struct {
  Id slice;
  int64_t start, end;
} SlicePiece;

// Walks a slice from start to end, piece by piece. None is empty, and instants cut none.
typedef struct {
  const Store *store;
  const Groups *children;
  bool descends;
  int64_t at;
  VEC(struct OpenSlice) open;
} PieceWalk;

// With `descends`, the pieces of all the slices inside are given too, so that they cover the slice.
PieceWalk pieces_new(Store *store, bool descends);
void pieces_start(PieceWalk *walk, Id slice);
bool pieces_next(PieceWalk *walk, SlicePiece *piece);
void pieces_free(PieceWalk *walk);

// Measures slices, each at a cost that depends on neither its length nor its number of children.
// It is fastest when they come in time order. It serves one thread at a time.
typedef struct {
  Store *store;
  const ThreadStates *states;
  const struct LargeParents *large_parents;
  PieceWalk walk;
  Id *hints;
} SliceMeter;

SliceMeter meter_new(Store *store);
StateTimes meter_total(SliceMeter *meter, Id slice);
StateTimes meter_self(SliceMeter *meter, Id slice);
// The sum of meter_self, found faster.
int64_t meter_self_length(SliceMeter *meter, Id slice);
void meter_free(SliceMeter *meter);
