// The Slices view's state, shared by its files.
#pragma once

#include "model/slices/breakdown.h"
#include "model/slices/outline.h"
#include "tui/app/view.h"
#include "tui/widgets/bars.h"
#include "tui/widgets/list.h"

typedef struct {
  View view;
  // What the user has asked for. The scope and the search come from `view`.
  SliceQuery query;
  bool grouped;
  bool has_own_range;  // From a jump: `query.scope`'s times replace the marked range.
  Folds folds;
  Error problem;  // Why the flags could not be followed, if they could not.

  // What is shown, until the job under way replaces it.
  SliceList *shown;
  OutlineRows rows;
  bool is_stale, is_building;
  List list;
  size_t shift;
  bool has_large_details;
  BarScale scale;    // Zeroed when the rows change.
  int list_top;      // The line of the sheet's heading.
  SliceMeter meter;  // Zeroed until the first breakdown, so that the list need not wait for it.

  Breakdown breakdown;
  size_t breakdown_row;  // SIZE_MAX if it is of no row.
} SlicesView;

static inline const OutlineRow *selected_row(const SlicesView *view) {
  return view->rows.count ? &view->rows.items[view->list.selected] : NULL;
}

// What to do to the selected row, or about the selection, while the rows are rebuilt.
typedef enum {
  REBUILD_FOLLOW,  // The selection stays on its slice.
  REBUILD_TO_TOP,
  REBUILD_UNFOLD_ALL,
  REBUILD_FOLD_ALL,
  REBUILD_HEAVIEST,
  REBUILD_REVEAL,
  REBUILD_TO_GROUP,
  REBUILD_SEARCH,
} RebuildKind;

typedef struct {
  RebuildKind kind;
  Id slice;       // To reveal.
  int direction;  // To search in.
  StringId name;  // Of the group to go to.
} Rebuild;

// Rebuilds the rows in a job, and the list too if it is stale.
void rebuild_rows(SlicesView *view, Rebuild rebuild);
// Starts to find the CPUs and blocked functions of the selection, unless that is done.
void refresh_breakdown(SlicesView *view);

void draw_slices(View *base, Canvas canvas);
// Cuts the selection's detail pane off the bottom of `*canvas`.
void draw_slice_detail(SlicesView *view, Canvas *canvas);
// Shows in a list what the pane may have no room for.
void list_slice_details(SlicesView *view);
// These two give no time while there is no meter.
int64_t self_length(SlicesView *view, Id slice);
StateTimes row_times(SlicesView *view, const OutlineRow *row);
