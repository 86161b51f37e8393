#include "sql/operators/span_match.h"

#include "sql/base/search.h"

void span_list_prepare(SpanList *list) {
  list->cover.count = 0;
  int64_t reach = INT64_MIN;
  for (TimeSpan *span = list->spans; span < list->spans + list->count; span++) {
    bool joins_last =
        list->cover.count && (span->start < reach || span->start == vec_last(&list->cover).start);
    span->reach = reach = MAX(reach, span->end);
    if (!joins_last) vec_push(&list->cover, *span);
    vec_last(&list->cover).end = vec_last(&list->cover).reach = reach;
  }
}

// The first position from `low` on whose reach is at least `time`.
static size_t first_reaching(const TimeSpan *spans, size_t low, size_t high, int64_t time) {
  if (low < high && spans[low].reach >= time) return low;
  BISECT(low, high, spans[low].reach < time);
  return low;
}

static bool holds(const TimeSpan *span, int64_t time) {
  return span->start == time || (span->start < time && time < span->end);
}

static void add_piece(Pieces *pieces, int64_t start, int64_t end, int side, Id row, Id other_row) {
  Piece piece = {start, end, {other_row, other_row}};
  piece.rows[side] = row;
  vec_push(pieces, piece);
}

typedef struct {
  const TimeSpan *next, *end;
  VEC(const TimeSpan *) open;
} Sweep;

// Pairs a span that starts now with the other side's open ones, and forgets those that have ended.
static void meet(const TimeSpan *span, int side, Sweep *other, Pieces *pieces) {
  size_t kept = 0;
  VEC_EACH (open, &other->open) {
    if (!holds(*open, span->start)) continue;
    other->open.items[kept++] = *open;
    add_piece(pieces, span->start, MIN(span->end, (*open)->end), side, span->row, (*open)->row);
  }
  other->open.count = kept;
}

static void add_pairs(const SpanList *const lists[2], Progress *progress, Pieces *pieces) {
  Sweep sweeps[2] = {{0}};
  for (int side = 0; side < 2; side++) {
    sweeps[side].next = lists[side]->spans;
    sweeps[side].end = lists[side]->spans + lists[side]->count;
  }
  while ((sweeps[0].next < sweeps[0].end || sweeps[1].next < sweeps[1].end) &&
         !progress_cancelled(progress)) {
    int side = sweeps[0].next == sweeps[0].end ||
               (sweeps[1].next < sweeps[1].end && sweeps[1].next->start < sweeps[0].next->start);
    Sweep *own = &sweeps[side], *other = &sweeps[!side];
    meet(own->next, side, other, pieces);
    vec_push(&own->open, own->next);
    own->next++;
    if (other->open.count) continue;
    if (other->next == other->end) break;
    // One list may meet thousands of partitions, so what ends before the other resumes is skipped.
    own->next += first_reaching(own->next, 0, (size_t)(own->end - own->next), other->next->start);
  }
  vec_free(&sweeps[0].open);
  vec_free(&sweeps[1].open);
}

static void add_uncovered(const TimeSpan *span, int side, const SpanList *other, Pieces *pieces) {
  const TimeSpan *cover = other->cover.items;
  size_t count = other->cover.count;
  int64_t from = span->start;
  bool start_is_covered = false;
  for (size_t i = first_reaching(cover, 0, count, from); i < count; i++) {
    start_is_covered |= holds(&cover[i], span->start);
    if (cover[i].start >= span->end && cover[i].start > span->start) break;
    if (cover[i].start > from) add_piece(pieces, from, cover[i].start, side, span->row, NO_ID);
    from = MAX(from, cover[i].end);
  }
  if (from < span->end || (span->start == span->end && !start_is_covered)) {
    add_piece(pieces, from, span->end, side, span->row, NO_ID);
  }
}

static int by_time(const void *left, const void *right) {
  const Piece *a = left, *b = right;
  if (a->start != b->start) return COMPARE(a->start, b->start);
  if (a->end != b->end) return COMPARE(a->end, b->end);
  return COMPARE(pair_key(a->rows[0], a->rows[1]), pair_key(b->rows[0], b->rows[1]));
}

void match_spans(const SpanList *const lists[2], const bool kept[2], Progress *progress,
                 Pieces *pieces) {
  pieces->count = 0;
  if (lists[0]->count && lists[1]->count) add_pairs(lists, progress, pieces);
  size_t pairs = pieces->count;
  for (int side = 0; side < 2; side++) {
    for (size_t i = 0; kept[side] && i < lists[side]->count && !progress_cancelled(progress); i++) {
      add_uncovered(&lists[side]->spans[i], side, lists[!side], pieces);
    }
  }
  if (pieces->count > pairs && !progress_cancelled(progress)) vec_sort(pieces, by_time);
}
