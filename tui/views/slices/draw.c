// The Slices view's header and list.
#include <ctype.h>
#include <math.h>

#include "model/recording.h"
#include "sql/base/units.h"
#include "tui/views/slices/slices_view.h"
#include "tui/widgets/bars.h"
#include "tui/widgets/panes.h"
#include "tui/widgets/sheet.h"
#include "tui/widgets/thread_cell.h"

enum {
  COUNT,
  TOTAL,
  SELF,
  MEDIAN,
  P95,
  LONGEST,
  STATE,
  HISTOGRAM,
  BAR,
  NAME,
  THREAD,
  START,
  COLUMNS
};

typedef struct {
  SlicesView *view;
  int64_t scale;    // The time that fills a bar.
  bool has_slices;  // Not only groups.
} Frame;

int64_t self_length(SlicesView *view, Id slice) {
  return view->meter.store ? meter_self_length(&view->meter, slice) : 0;
}

StateTimes row_times(SlicesView *view, const OutlineRow *row) {
  if (row->is_group) return view->shown->groups.groups.items[row->id].times;
  if (!view->meter.store) return (StateTimes){0};
  return slice_query_times(&view->shown->query, &view->meter, row->id);
}

static void draw_duration(Canvas cell, Style style, int64_t ns) {
  draw_amount(cell, style, ns, format_duration(ns));
}

static void draw_group(const SlicesView *view, const SliceGroup *group, const Canvas *cells) {
  canvas_right(cells[COUNT], 0, ROLE_TEXT, format_count((int64_t)group->members.count).text);
  draw_duration(cells[TOTAL], ROLE_TEXT, group->total);
  draw_duration(cells[SELF], ROLE_TEXT, group->self);
  draw_duration(cells[MEDIAN], ROLE_TEXT, group->median);
  draw_duration(cells[P95], ROLE_TEXT, group->p95);
  draw_duration(cells[LONGEST], ROLE_TEXT, group->max);
  if (group->members.count < 2) return;
  int64_t bins[HISTOGRAM_BINS];
  slice_group_histogram(view->view.store, group, bins);
  draw_sparkline(cells[HISTOGRAM], ROLE_BAR, bins, HISTOGRAM_BINS);
}

static void draw_slice(SlicesView *view, Id slice, const Canvas *cells) {
  Store *store = view->view.store;
  int64_t length = slice_length(store, slice);
  if (slice_dur(store, slice) < 0) {
    Canvas cell = cells[TOTAL];
    canvas_right(canvas_take_right(&cell, 1), 0, ROLE_WARNING, "+");
    canvas_right(cell, 0, ROLE_WARNING, format_duration(length).text);
  } else {
    draw_duration(cells[TOTAL], ROLE_TEXT, length);
  }
  draw_duration(cells[SELF], ROLE_TEXT, self_length(view, slice));
  if (thread_of_slice(store, slice) == NO_ID) {
    canvas_string(cells[THREAD], 0, 0, ROLE_MUTED, slice_place_label(store, slice).text);
  } else {
    draw_thread(store, cells[THREAD], thread_of_slice(store, slice), NULL);
  }
  int64_t since_start = subtract_clamped(slice_ts(store, slice), store->start_ts);
  canvas_right(cells[START], 0, ROLE_MUTED, format_time(since_start, 1000000).text);
}

static void draw_title(const SlicesView *view, const OutlineRow *row, Canvas cell) {
  Store *store = view->view.store;
  Branch branch = row->is_unfolded                          ? BRANCH_UNFOLDED
                  : outline_has_children(view->shown, *row) ? BRANCH_FOLDED
                                                            : BRANCH_LEAF;
  int x = draw_branch(cell, row->depth, view->shift, branch);
  Id slice = outline_slices(view->shown, row).rows[0];
  if (!slice_name(store, slice)) x = canvas_string(cell, x, 0, ROLE_MUTED, "(no name)");
  x = draw_name(cell, x, ROLE_TEXT, slice_name_text(store, slice), view->view.search);
  if (!row->is_group && slice_dur(store, slice) < 0 && x + 13 <= cell.width) {
    canvas_string(cell, x, 0, ROLE_WARNING, " (unfinished)");
  }
}

static void draw_row(void *context, size_t place, const Canvas *cells) {
  const Frame *frame = context;
  SlicesView *view = frame->view;
  const OutlineRow *row = &view->rows.items[place];
  if (row->is_group) {
    draw_group(view, &view->shown->groups.groups.items[row->id], cells);
  } else {
    draw_slice(view, row->id, cells);
  }
  StateTimes times = row_times(view, row);
  int key = view->shown->query.key;
  if (key < STATE_COUNT) {
    draw_duration(cells[STATE], STYLE_BOLD, state_sort_time(&times, (StateKind)key));
  }
  int64_t total = state_times_total(&times);
  if (total) {
    double width = (double)cells[BAR].width * (double)total / (double)frame->scale;
    draw_state_bar(cells[BAR], MAX(1, (int)lround(width)), &times);
  }
  draw_title(view, row, cells[NAME]);
}

static int sorted_column(int key) {
  switch (key) {
    case SLICE_BY_DURATION: return TOTAL;
    case SLICE_BY_SELF: return SELF;
    case SLICE_BY_START: return START;
    case SLICE_BY_NAME: return NAME;
    case SLICE_BY_COUNT: return COUNT;
    case SLICE_BY_MEDIAN: return MEDIAN;
    case SLICE_BY_P95: return P95;
    case SLICE_BY_MAX: return LONGEST;
    default: return STATE;
  }
}

static void choose_columns(const SliceList *list, SheetColumn *columns, Label *state_title) {
  static const SheetColumn of_slices[COLUMNS] = {
      [TOTAL] = {"DURATION", 9, .right = true},
      [SELF] = {"SELF", 7, .right = true, .optional = 3},
      [BAR] = {"STATES", 12, .stretch = 1, .most = 40, .optional = 1},
      [NAME] = {"SLICE", 28, .stretch = 4},
      [THREAD] = {"THREAD", 15, .stretch = 1, .most = 36, .optional = 2},
      [START] = {"START", 9, .right = true, .optional = 4},
  };
  static const SheetColumn of_groups[COLUMNS] = {
      [COUNT] = {"COUNT", 7, .right = true},
      [TOTAL] = {"TOTAL", 8, .right = true},
      [SELF] = {"SELF", 7, .right = true, .optional = 1},
      [MEDIAN] = {"MEDIAN", 7, .right = true, .optional = 3},
      [P95] = {"P95", 7, .right = true, .optional = 4},
      [LONGEST] = {"MAX", 7, .right = true, .optional = 2},
      [HISTOGRAM] = {"HISTOGRAM", HISTOGRAM_BINS, .optional = 5},
      [BAR] = {"STATES", 10, .stretch = 1, .most = 30, .optional = 6},
      [NAME] = {"SLICE", 24, .stretch = 5},
      [THREAD] = {"THREAD", 24, .optional = 7},
      [START] = {"START", 9, .right = true, .optional = 8},
  };
  memcpy(columns, list->grouped ? of_groups : of_slices, sizeof of_slices);
  int key = list->query.key;
  if (key < STATE_COUNT) {
    const char *label = state_label((StateKind)key);
    for (size_t i = 0; label[i]; i++) state_title->text[i] = (char)toupper(label[i]);
    columns[STATE] =
        (SheetColumn){state_title->text, MAX(7, (int)strlen(label) + 1), .right = true};
  }
  columns[sorted_column(key)].optional = 0;
}

// What the list holds, then what narrows it beyond the scope and the filter.
static void draw_summary(const SlicesView *view, Canvas line) {
  const SliceList *list = view->shown;
  const SliceQuery *query = &list->query;
  Buffer text = {0};
  if (list->grouped) {
    size_t names = list->groups.groups.count;
    buffer_format(&text, "%s name%s in ", format_count((int64_t)names).text, names == 1 ? "" : "s");
  }
  buffer_format(&text, "%s %s%sslice%s%s", format_count((int64_t)list->slice_count).text,
                query->outermost ? "outermost " : "", query->threads_only ? "thread " : "",
                list->slice_count == 1 ? "" : "s", query->self ? " · self time" : "");
  int x = draw_header(&view->view, line, "%s", buffer_string(&text));
  Id utid = slice_query_only_thread(query, list->store);
  if (query->threads) {
    bool is_main = utid != NO_ID && thread_is_main_thread(list->store, utid) == 1;
    Name label = (is_main ? thread_brief_label : thread_label)(list->store, utid);
    x = draw_chip(line, x, utid == NO_ID ? "some threads" : label.text);
  }
  if (query->glob) x = draw_chip(line, x, query->glob);
  if (view->has_own_range && scope_narrows_time(&query->scope)) {
    int64_t length = subtract_clamped(query->scope.to, query->scope.from);
    int64_t from = subtract_clamped(query->scope.from, list->store->start_ts);
    buffer_truncate(&text, 0);
    buffer_format(&text, "%s from %s", format_duration(length).text,
                  format_time(from, length).text);
    draw_chip(line, x, buffer_string(&text));
  }
  buffer_free(&text);
}

// Sums the states of the rows on screen, for the legend, and scales the bars to the longest.
static StateTimes measure_page(Frame *frame, int height) {
  SlicesView *view = frame->view;
  StateTimes sum = {0};
  list_layout(&view->list, height);
  size_t end = MIN(view->rows.count, view->list.top + (size_t)MAX(height, 0));
  for (size_t place = view->list.top; place < end; place++) {
    StateTimes times = row_times(view, &view->rows.items[place]);
    frame->scale = MAX(frame->scale, state_times_total(&times));
    frame->has_slices |= !view->rows.items[place].is_group;
    state_times_add(&sum, &times);
  }
  return sum;
}

static void draw_list(SlicesView *view, Canvas legend, Canvas canvas) {
  Frame frame = {view, 1, false};
  StateTimes page = measure_page(&frame, canvas.height - 1);
  frame.scale = steady_scale(&view->scale, view->list.top, frame.scale);
  SheetColumn columns[COLUMNS];
  Label state_title = {{0}};
  choose_columns(view->shown, columns, &state_title);
  if (!frame.has_slices) columns[THREAD].title = columns[START].title = NULL;
  const SliceQuery *query = &view->shown->query;
  bool ascends = query->key == SLICE_BY_NAME || query->key == SLICE_BY_START;
  Sheet sheet = {columns,  COLUMNS, sorted_column(query->key), ascends != query->reverse,
                 draw_row, &frame};
  Canvas cells[COLUMNS];
  sheet_split(canvas_row(canvas, 0), &sheet, cells);
  if (cells[BAR].width) draw_state_legend(legend, 1, &page);
  view->shift = tree_shift(view->shift, selected_row(view)->depth, cells[NAME].width);
  sheet_draw(canvas, &sheet, &view->list);
}

void draw_slices(View *base, Canvas canvas) {
  SlicesView *view = (SlicesView *)base;
  if (!slice_rows(base->store)) {
    draw_nothing(canvas, "This trace has no slices. They come from atrace or from track events.",
                 SLICE_CONFIG);
    return;
  }
  draw_summary(view, canvas_take_top(&canvas, 1));
  if (!view->rows.count) {
    draw_no_match(base, canvas, "slice",
                  view->shown->query.threads_only ? "U lists async slices too." : "");
    return;
  }
  Canvas legend = canvas_take_top(&canvas, 1);
  view->list_top = 2;
  draw_slice_detail(view, &canvas);
  draw_list(view, legend, canvas);
}
