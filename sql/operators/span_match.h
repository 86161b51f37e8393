// The geometry of a span join: which spans of two lists meet, and what the other leaves uncovered.
#pragma once

#include "sql/base/progress.h"
#include "sql/base/vec.h"

typedef struct {
  int64_t start, end;
  int64_t reach;  // The greatest end so far in the list.
  Id row;
} TimeSpan;

// In order of start. They may overlap.
typedef struct {
  TimeSpan *spans;  // Never NULL.
  size_t count;
  VEC(TimeSpan) cover;  // The time that they take up, as spans that do not overlap.
} SpanList;

// Sets `reach` and `cover`, which is the caller's to free.
void span_list_prepare(SpanList *list);

typedef struct {
  int64_t start, end;
  Id rows[2];  // Of each list; NO_ID where it has nothing.
} Piece;

typedef VEC(Piece) Pieces;

// Replaces `pieces` with one for each pair that starts together or in which one starts inside the
// other and, for a list that is `kept`, one for each part of a span that the other does not cover.
// They are in order of start.
void match_spans(const SpanList *const lists[2], const bool kept[2], Progress *progress,
                 Pieces *pieces);
