// The answer to a SliceQuery as a tree that unfolds: groups into their slices, and slices into
// their children, each level in the query's order.
#pragma once

#include "model/slices/slices.h"

// The top level. It does not change once made, so any thread may read it.
typedef struct {
  Store *store;
  SliceQuery query;
  bool grouped;
  size_t slice_count;
  IdVec slices;        // Unless grouped.
  SliceGroups groups;  // If grouped.
} SliceList;

// Copies the query.
SliceList *slice_list_new(Store *store, const SliceQuery *query, bool grouped, Progress *progress);
void slice_list_free(SliceList *list);

// A slice is at most once at each depth.
typedef struct {
  Id id;  // A slice, or a place in the list's groups.
  uint16_t depth;
  bool is_group, is_unfolded;
} OutlineRow;

typedef VEC(OutlineRow) OutlineRows;

// What is unfolded. It holds for any list of the same trace.
typedef struct {
  uint8_t *marks;  // For each slice, then each name.
  size_t count;
} Folds;

Folds folds_new(Store *store);
Folds folds_copy(const Folds *folds);
void folds_free(Folds *folds);

typedef struct {
  const SliceList *list;
  Folds *folds;
  Progress *progress;
} Outline;

// The rows that show.
OutlineRows outline_rows(const Outline *outline);
// The place of `row` or, failing that, of its slice at another depth; else SIZE_MAX.
size_t outline_find(const OutlineRows *rows, OutlineRow row);
// The place of the row's parent; its own if it has none.
size_t outline_parent(const OutlineRows *rows, size_t place);
bool outline_has_children(const SliceList *list, OutlineRow row);
// A group's members, or the slice alone. They last as long as the list and `*row`.
Rows outline_slices(const SliceList *list, const OutlineRow *row);

void outline_set_unfolded(const Outline *outline, OutlineRow row, bool unfolded);
// The same for every slice inside too. A group's members are left folded, as they may overlap.
void outline_set_all_unfolded(const Outline *outline, OutlineRow row, bool unfolded);
// Unfolds down through the longest child of each, or that with most of the state sorted by, until
// that child has less than a tenth of its parent's. Gives the row reached.
OutlineRow outline_unfold_heaviest(const Outline *outline, OutlineRow row);
// Unfolds a slice and those around it, in a list of the outermost. Gives its row.
OutlineRow outline_reveal(const Outline *outline, Id slice);
// Finds the next name that matches, at any depth, after (1), before (-1) or from (0) `place`,
// wrapping round. It unfolds the way there, and folds again what the last search unfolded.
bool outline_search(const Outline *outline, const OutlineRows *rows, size_t place, int direction,
                    Pattern *pattern, OutlineRow *found);
