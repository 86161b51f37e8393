// What changed between a list and the same list of another trace.
#pragma once

#include "model/lists/listing.h"

typedef struct {
  const Listing *listing;
  const IdVec *rows;
} ListSide;

// A row for each name whose figures differ; rows of one trace that share a name count together. It
// has the list's columns, each amount as this trace's less the base's, then `presence` ("new" or
// "gone"), and the measure or the weight itself as `before` and `after`.
typedef struct {
  Listing *listing;
  IdVec rows;  // By row: one of this trace's that it stands for, or NO_ID.
  // For each row and each of the list's own columns, this trace's amount and then the base's.
  IntVec amounts;
  size_t own_columns;
  ListKind kind;
  ListColumn columns[MOST_LIST_COLUMNS];
} ListComparison;

// Rows are matched as the list's kind says. `measure` is NULL for a list that has none.
ListComparison *listing_compare(ListSide trace, ListSide base, const char *measure);
void list_comparison_free(ListComparison *comparison);

// A headline, then "rss 10.0 MiB → 12.5 MiB" for each amount that people see and that changed.
void list_comparison_describe(const ListComparison *comparison, Id row, const char *measure,
                              Buffer *out);
