// A scan that gives one row for all that agree in the columns which a statement reads, with their
// count, sums and extremes beside it. SQLite then joins and groups a few rows in place of millions.
#pragma once

#include "sql/vtab/scan.h"

// What a column of a relation holds. From FOLD_ROWS on, a figure of the rows that were folded.
typedef enum {
  FOLD_NONE,
  FOLD_TESTED,  // The source again, for one test alone: a scan that takes that over need not keep
                // it.
  FOLD_ROWS,
  FOLD_COUNT,
  FOLD_SUM,
  FOLD_TOTAL,  // The sum as a real, which cannot overflow.
  FOLD_MIN,
  FOLD_MAX,
} FoldKind;

typedef struct {
  FoldKind kind;
  int source;
} FoldColumn;

typedef struct {
  __extension__ __int128 sum;
  uint64_t count;  // Of rows, or of values that are not NULL.
  uint64_t key;    // The extreme so far, and its row.
  Id row;
} Figure;

// A zeroed fold may be run.
typedef struct {
  size_t figure_count;
  VEC(Figure) figures;  // By group, then by figure.
  IdVec firsts;         // The first row of each group, and in the end in the plan's order.
  Map group_of_first;
} Fold;

// Reads a started scan to its end, and leaves in it the first row of each group, in the plan's
// order or else in the scan's.
void fold_run(Fold *fold, Scan *scan, const Plan *plan, const FoldColumn *figures,
              size_t figure_count);
// Sets `*value` to a figure of the group that begins with `row`. False if a sum overflows.
bool fold_value(const Fold *fold, const Table *table, Id row, size_t figure, FoldColumn column,
                Value *value);
void fold_free(Fold *fold);
