// What the Android and DMA-BUF views share: a sheet over one of the model's lists, which is
// filtered, grouped and sorted in a job, and a pane that describes the selection.
#pragma once

#include "model/android/lists.h"
#include "tui/app/view.h"
#include "tui/widgets/sheet.h"

typedef struct ListView ListView;

// A column of bars among the list's own.
typedef struct {
  const char *title;
  const char *after;  // The column that it follows.
  const char *sort;   // The column that sorting by it goes by, or NULL.
  void (*draw)(const ListView *view, Id row, Canvas cell);
} BarColumn;

// A query without the parts that the View holds: its scope and filter.
typedef struct {
  const ListSource *source;
  const ListGrouping *grouping;
  const ListGrouping *within;  // Set while one group's rows are shown: those like `member`.
  Id member;
  const char *group_name;  // From the command line, until `member` has been found by it.
  Label sort;              // Empty for the usual order.
  bool reversed, notable_only;
  int64_t live_at;
} ListSettings;

enum { MOST_LISTS = 4, MOST_LIST_COLUMNS = 32 };

// The first member of both views.
struct ListView {
  View view;
  ListSettings wanted, shown;
  ListSettings outer;  // What going back from a group's rows restores.
  ListResult result;
  List list;
  int text_widths[MOST_LIST_COLUMNS];
  // Lists whose rows in scope are counted with each result. NULL ends them.
  const ListSource *const *siblings;
  int64_t sibling_counts[MOST_LISTS];
  int first_row_y;         // As last drawn, for clicks.
  int64_t heaviest_shown;  // The greatest weight among the rows on screen.
};

// Takes the settings and the filter from the command line.
void list_view_configure(ListView *view, const ListSource *source, const Request *request);
// Starts the job that makes `wanted` the shown. With no source, it takes the first of the siblings
// that has rows. It selects the row of `slice` or, for NO_ID, keeps the selection if it can.
void list_view_load(ListView *view, Id slice);
// Goes to another list, with its usual settings.
void list_view_switch(ListView *view, const ListSource *source);

// The selected row of the result, or NO_ID; and its item, or NULL.
Id list_view_row(const ListView *view);
const ListItem *list_view_item(const ListView *view);
// The size or duration of a row of the result.
int64_t list_view_weight(const ListView *view, Id row);
// Where the selection is, for a jump.
Target list_view_target(const ListView *view);

// Moving, sorting, grouping, going into and out of a group, and the jumps that all lists have.
bool list_view_act(ListView *view, Action action, const BarColumn *bar);
// Operations for a ViewClass.
void list_view_close(View *view);
void list_view_reload(View *view);
bool list_view_search(View *base, int direction);
bool list_view_mouse(View *base, Mouse mouse);
void list_view_describe(const View *base, Buffer *flags);

// The columns of the sheet, each as a column of the listing, or one of these.
enum { SHEET_BAR = MOST_LIST_COLUMNS, SHEET_MARK };
size_t list_view_columns(const ListView *view, const BarColumn *bar, size_t *columns);
// The listing's column that sorting by one of those goes by; past its last if there is none.
size_t list_view_sort_key(const ListView *view, const BarColumn *bar, size_t column);

// The count and total of the rows, then chips for whatever narrows them.
void list_view_draw_header(const ListView *view, Canvas line);
// The sheet and the detail pane, or why there are no rows. `area` starts at the view's line `y`.
void list_view_draw(ListView *view, Canvas area, int y, const BarColumn *bar);
