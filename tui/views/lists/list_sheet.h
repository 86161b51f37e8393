// What the Android, DMA-BUF and Processes views share: a sheet over one of the model's lists, which
// is filtered, grouped and sorted in a job, and a pane that describes the selection.
#pragma once

#include "model/lists/lists.h"
#include "tui/app/view.h"
#include "tui/widgets/bars.h"
#include "tui/widgets/sheet.h"

typedef struct ListView ListView;

// A column of bars among the list's own.
typedef struct {
  const char *title;
  const char *after;  // The column that it follows; NULL for the last of the measure's, or of all.
  const char *sort;   // The column that sorting by it goes by, or NULL.
  void (*draw)(const ListView *view, Id row, Canvas cell);
} BarColumn;

// A query without the parts that the View holds: its scope and filter.
typedef struct {
  const ListSource *source;
  const ListGrouping *grouping;
  const ListGrouping *within;  // Set while one group's rows are shown: those like `member`.
  Id member;
  Id subject;  // A row of the source's `subjects`.
  // From the command line, until the job has found what they name.
  const char *group_name, *subject_key, *selected_key;
  const char *measure;  // NULL for the usual one.
  Label sort;           // Empty for the usual order.
  bool reversed, notable_only;
  int64_t live_at;
} ListSettings;

typedef struct {
  const ListSource *source;
  const char *name, *title;  // For --list, and for people.
} ListTab;

enum { MOST_LISTS = 4 };

// The first member of each of those views.
struct ListView {
  View view;
  ListSettings wanted, shown;
  // What going back from a group's rows, or from a list about one row, restores and selects.
  ListSettings outer;
  Id outer_member;
  ListResult result;
  Scope result_scope;
  List list;
  int text_widths[MOST_LIST_COLUMNS];
  bool is_shown[MOST_LIST_COLUMNS];
  size_t measure_count;            // Of those that the trace has.
  const ListTab *tabs;             // NULL, or its lists and then a zeroed entry.
  int64_t tab_counts[MOST_LISTS];  // Their rows in scope.
  int tab_ends[MOST_LISTS];        // As last drawn, for clicks.
  int first_row_y;                 // Likewise.
  BarScale scale;
  bool has_large_details;
  // If set, it cuts a pane off the bottom and draws it, in place of the source's description.
  void (*draw_details)(const ListView *view, Canvas *area);
};

// Takes the settings and the filter from the command line.
void list_view_configure(ListView *view, const ListSource *source, const Request *request);
// Starts the job that makes `wanted` the shown. With no source, it takes the first of the tabs
// that has rows. It selects the row of `slice` or, for NO_ID, keeps the selection if it can.
void list_view_load(ListView *view, Id slice);
// Goes to another list, with its usual settings.
void list_view_switch(ListView *view, const ListSource *source);
// Goes to a list about one row of its `subjects`. Esc comes back.
void list_view_enter(ListView *view, const ListSource *source, Id subject);
// `column` is NULL for the usual order.
void list_view_set_sort(ListSettings *settings, const char *column, bool reversed);
// The selected row as one of the source's; NO_ID if there is none, or the source is changing.
Id list_view_member(const ListView *view);
// Like list_view_load(), but selects the row that holds `member`, or the first for NO_ID.
void list_view_load_at(ListView *view, Id member);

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

void list_view_draw_cell(const ListView *view, size_t index, Id row, Canvas cell);
void list_view_draw_sparkline(const ListView *view, Id row, const char *measure, Canvas cell);
// What scale_sparkline() gave, one for each cell.
void draw_heights(Canvas line, const int64_t *heights);
// The count and total of the rows, then chips for whatever narrows them.
void list_view_draw_header(const ListView *view, Canvas line);
// The sheet and the detail pane, or why there are no rows. `area` starts at the view's line `y`.
void list_view_draw(ListView *view, Canvas area, int y, const BarColumn *bar);
