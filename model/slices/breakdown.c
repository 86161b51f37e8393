#include "model/slices/breakdown.h"

typedef struct {
  const Store *store;
  const ThreadStates *states;
  Breakdown result;
  Map places;
  Id last_row;  // Counted once, though children may cut it into several pieces.
} Tally;

static void add_span(Tally *tally, StateSpan span) {
  bool runs = span.kind == STATE_RUNNING;
  if (!runs && span.kind != STATE_IO && span.kind != STATE_BLOCKED) return;
  Id cpu = runs ? thread_state_cpu(tally->store, span.row) : NO_ID;
  StringId function = runs ? NO_STRING : thread_state_blocked_function(tally->store, span.row);
  TimeShares *shares = runs ? &tally->result.cpus : &tally->result.functions;
  uint64_t key = pair_key(span.kind, runs ? cpu : function);
  size_t place = *map_slot(&tally->places, key, shares->count);
  if (place == shares->count) vec_push(shares, (TimeShare){span.kind, cpu, function, 0, 0});
  TimeShare *share = &shares->items[place];
  share->ns = add_clamped(share->ns, subtract_clamped(span.end, span.start));
  share->count += span.row != tally->last_row;
  tally->last_row = span.row;
}

static void add_piece(Tally *tally, SlicePiece piece) {
  Id utid = thread_of_slice(tally->store, piece.slice);
  StateCursor cursor = thread_spans(tally->states, utid, piece.start, piece.end);
  for (StateSpan span; state_next(&cursor, &span);) add_span(tally, span);
}

static int compare_shares(const void *left, const void *right) {
  const TimeShare *a = left, *b = right;
  if (a->ns != b->ns) return COMPARE(b->ns, a->ns);
  if (a->kind != b->kind) return COMPARE(a->kind, b->kind);
  return COMPARE(pair_key(a->cpu, a->function), pair_key(b->cpu, b->function));
}

static bool reaches_beyond_store(const Store *store, Rows slices) {
  for (size_t i = 0; store->narrowing && i < slices.count; i++) {
    Id slice = slices.rows[i];
    if (slice_ts(store, slice) < store->narrowing->from ||
        end_of_slice(store, slice) > store->narrowing->to) {
      return true;
    }
  }
  return false;
}

Breakdown breakdown_of(Store *store, Rows slices, bool self, Progress *progress) {
  if (reaches_beyond_store(store, slices)) return (Breakdown){.lacks_states = true};
  Tally tally = {.store = store, .states = thread_states(store), .last_row = NO_ID};
  PieceWalk walk = pieces_new(store, false);
  for (size_t i = 0; i < slices.count && !progress_cancelled(progress); i++) {
    Id slice = slices.rows[i];
    SlicePiece piece = {slice, slice_ts(store, slice), end_of_slice(store, slice)};
    if (self) {
      for (pieces_start(&walk, slice); pieces_next(&walk, &piece);) add_piece(&tally, piece);
    } else {
      add_piece(&tally, piece);
    }
  }
  vec_sort(&tally.result.cpus, compare_shares);
  vec_sort(&tally.result.functions, compare_shares);
  pieces_free(&walk);
  map_free(&tally.places);
  return tally.result;
}

void breakdown_free(Breakdown *breakdown) {
  vec_free(&breakdown->cpus);
  vec_free(&breakdown->functions);
}
