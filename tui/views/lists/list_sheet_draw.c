#include <ctype.h>
#include <stdio.h>

#include "model/android/android_lists.h"
#include "model/processes/process_lists.h"
#include "tui/term/printable.h"
#include "tui/views/lists/list_sheet.h"
#include "tui/widgets/bars.h"
#include "tui/widgets/panes.h"
#include "tui/widgets/state_times.h"

enum { LEAST_DETAIL = 4, MOST_DETAIL = 9, LEAST_TEXT = 20, LEAST_BAR = 13, MOST_BAR = 40 };
enum { SHORT_TEXT = 12, WIDEST_CHIP = 30, LEAST_TREND = 8, WIDEST_AMOUNT = 8, WIDEST_SCORE = 5 };

typedef struct {
  const ListView *view;
  const BarColumn *bar;
  size_t columns[SHEET_MOST_COLUMNS], count;
} Drawing;

// Janky frames and killed processes have no column that always shows it.
static bool has_marks(const ListView *view) {
  const ListSource *source = view->shown.source;
  return source == &frame_list ? !view->shown.grouping
                               : source->kind->measures && view->result.totals.notable_count;
}

// The column that the bar follows.
static size_t bar_place(const ListView *view, const BarColumn *bar) {
  const ListKind *kind = view->result.listing->kind;
  if (bar->after) return list_column(kind, bar->after);
  size_t last = 0, last_measured = 0;
  for (size_t i = 0; i < kind->column_count; i++) {
    if (!view->is_shown[i]) continue;
    last = i;
    if (kind->columns[i].audience & IF_MEASURED &&
        list_column_is_of(&kind->columns[i], view->result.measure))
      last_measured = i;
  }
  return last_measured ? last_measured : last;
}

size_t list_view_columns(const ListView *view, const BarColumn *bar, size_t *columns) {
  const ListKind *kind = view->result.listing->kind;
  size_t count = 0, place = bar ? bar_place(view, bar) : SIZE_MAX;
  if (has_marks(view)) columns[count++] = SHEET_MARK;
  for (size_t i = 0; i < kind->column_count && count < SHEET_MOST_COLUMNS; i++) {
    if (view->is_shown[i]) columns[count++] = i;
    if (i == place && count < SHEET_MOST_COLUMNS) columns[count++] = SHEET_BAR;
  }
  return count;
}

size_t list_view_sort_key(const ListView *view, const BarColumn *bar, size_t column) {
  const ListKind *kind = view->result.listing->kind;
  if (column == SHEET_MARK) return list_column(kind, kind->notable);
  return column == SHEET_BAR && bar && bar->sort ? list_column(kind, bar->sort) : column;
}

static Label column_title(const char *name) {
  Label title = list_column_title(name);
  for (char *at = title.text; *at; at++) *at = (char)toupper((unsigned char)*at);
  return title;
}

static SheetColumn number_column(const ListView *view, size_t index, const char *title) {
  const Listing *listing = view->result.listing;
  const ListColumn *column = &listing->kind->columns[index];
  int width = (int)strlen(title);
  if (column->unit == LIST_TIME) {
    width = MAX(width, (int)strlen(list_time_label(listing->store, listing->store->end_ts).text));
  }
  for (size_t i = 0; i < (size_t)view->list.height && view->list.top + i < view->list.count; i++) {
    Id row = view->result.rows.items[view->list.top + i];
    width = MAX(width, (int)strlen(listing_label(listing, index, row).text));
  }
  // Room for any such figure, or the columns would shift as the rows scroll.
  if (column->unit == LIST_BYTES || column->unit == LIST_DURATION)
    width =
        MAX(width, WIDEST_AMOUNT + (column->audience & IS_CHANGE && column->unit == LIST_BYTES));
  if (column->unit == LIST_SCORE) width = MAX(width, WIDEST_SCORE);
  return (SheetColumn){title, width + 1, .right = true,
                       .optional = (int)list_drop_rank(&view->result, index)};
}

static SheetColumn sheet_column(const Drawing *drawing, size_t index, Label *title) {
  const ListView *view = drawing->view;
  if (index == SHEET_MARK) return (SheetColumn){"!", .width = 1};
  if (index == SHEET_BAR) {
    *title = column_title(drawing->bar->title);
    int least = drawing->bar->after ? LEAST_BAR : LEAST_TREND;
    return (SheetColumn){title->text, MAX(least, (int)strlen(title->text)), 1, .most = MOST_BAR};
  }
  const ListColumn *column = &view->result.listing->kind->columns[index];
  *title = column_title(column->name);
  if (column->unit != LIST_TEXT) return number_column(view, index, title->text);
  int most = MAX(view->text_widths[index], (int)strlen(title->text)) + 1;
  // What stretches also shrinks, and a short column has nothing to give.
  return (SheetColumn){title->text, MIN(most, LEAST_TEXT), most > SHORT_TEXT ? 3 : 0, most,
                       .optional = (int)list_drop_rank(&view->result, index)};
}

// A score of 0 is a figure like any other, and more free memory is no bad sign.
static void draw_number(const ListView *view, size_t index, Id row, Canvas cell) {
  const Listing *listing = view->result.listing;
  const ListColumn *column = &listing->kind->columns[index];
  Value value = listing_value(listing, index, row);
  Label label = listing_label(listing, index, row);
  if (value.type == VALUE_NULL && !isalpha((unsigned char)*label.text)) return;  // Not "never".
  if (!list_unit_is_amount(column->unit) || column->unit == LIST_SCORE) {
    canvas_right(cell, 0, value.type == VALUE_NULL ? ROLE_MUTED : ROLE_TEXT, label.text);
    return;
  }
  bool is_growth = column->audience & IS_CHANGE && view->shown.source != &meminfo_list;
  draw_amount(cell, is_growth ? change_style(value.integer) : ROLE_TEXT, value.integer, label);
}

void list_view_draw_cell(const ListView *view, size_t index, Id row, Canvas cell) {
  const Listing *listing = view->result.listing;
  const ListColumn *column = &listing->kind->columns[index];
  Value value = listing_value(listing, index, row);
  if (column->unit != LIST_TEXT) {
    draw_number(view, index, row, cell);
  } else if (value.type == VALUE_TEXT) {
    bool is_jank = strcmp(column->name, "jank") == 0;
    Style style = !is_jank                               ? ROLE_TEXT
                  : listing->items.items[row].is_notable ? ROLE_BAD
                                                         : ROLE_MUTED;
    draw_fitted_name(cell, 0, style, value.text, view->view.search);
  }
}

void draw_heights(Canvas line, const int64_t *heights) {
  for (int x = 0; x < line.width; x++) draw_row_column(line, x, (double)heights[x] / SPARK_HEIGHT);
}

void list_view_draw_sparkline(const ListView *view, Id row, const char *measure, Canvas cell) {
  int64_t *heights = NEW_ARRAY(int64_t, (size_t)cell.width + 1);
  list_sparkline(view->shown.source, view->result.listing, row, measure, heights,
                 (size_t)cell.width);
  draw_heights(cell, heights);
  free(heights);
}

static void draw_row(void *context, size_t position, const Canvas *cells) {
  const Drawing *drawing = context;
  const ListView *view = drawing->view;
  Id row = view->result.rows.items[position];
  for (size_t i = 0; i < drawing->count; i++) {
    if (drawing->columns[i] == SHEET_BAR) {
      drawing->bar->draw(view, row, cells[i]);
    } else if (drawing->columns[i] != SHEET_MARK) {
      list_view_draw_cell(view, drawing->columns[i], row, cells[i]);
    } else if (view->result.listing->items.items[row].is_notable) {
      canvas_string(cells[i], 0, 0, ROLE_BAD | STYLE_BOLD, "!");
    }
  }
}

int64_t list_view_weight(const ListView *view, Id row) {
  const Listing *listing = view->result.listing;
  if (!listing->kind->weight) return 0;
  return listing_weight(listing, list_column(listing->kind, listing->kind->weight), row);
}

static void draw_sheet(ListView *view, Canvas area, const BarColumn *bar) {
  list_layout(&view->list, area.height - 1);
  int64_t heaviest = 1;
  for (size_t i = 0; i < (size_t)view->list.height && view->list.top + i < view->list.count; i++) {
    int64_t weight = list_view_weight(view, view->result.rows.items[view->list.top + i]);
    heaviest = MAX(heaviest, weight);
  }
  steady_scale(&view->scale, view->list.top, heaviest);
  Drawing drawing = {.view = view, .bar = bar};
  drawing.count = list_view_columns(view, bar, drawing.columns);
  SheetColumn columns[SHEET_MOST_COLUMNS];
  Label titles[SHEET_MOST_COLUMNS];
  size_t sort = view->result.sort_column;
  bool descends = list_unit_is_amount(view->result.listing->kind->columns[sort].unit);
  Sheet sheet = {columns, drawing.count, -1, descends == view->shown.reversed, draw_row, &drawing};
  for (size_t i = 0; i < drawing.count; i++) {
    columns[i] = sheet_column(&drawing, drawing.columns[i], &titles[i]);
    if (list_view_sort_key(view, bar, drawing.columns[i]) == sort) sheet.sorted = (int)i;
  }
  sheet_draw(area, &sheet, &view->list);
}

static void draw_states(Canvas line, const char *whose, const StateTimes *times) {
  int x =
      canvas_format(line, 0, 0, ROLE_MUTED, "%c%s: ", toupper((unsigned char)*whose), whose + 1);
  flow_state_times(&(Flow){line, x, 0}, times);
}

// Nothing, if the list has no more to say of a row than its cells do.
static void describe_selection(const ListView *view, Buffer *text) {
  const ListSource *source = view->shown.source;
  const ListResult *result = &view->result;
  Id row = list_view_row(view);
  if (result->comparison) {
    list_comparison_describe(result->comparison, row, result->measure, text);
    return;
  }
  if (result->groups) {
    list_describe_totals(result->members->kind, &result->groups->totals.items[row], text);
    buffer_format(text, "\n%s: ", source->kind->worker ? "Longest" : "Largest");
  }
  if (source->describe) source->describe(view->view.store, list_result_member(result, row), text);
}

static void draw_details(const ListView *view, Canvas *area) {
  const ListSource *source = view->shown.source;
  Id row = list_view_row(view);
  Buffer text = {0};
  describe_selection(view, &text);
  if (!text.data) return;
  Text lines = buffer_text(&text), headline = text_cut(&lines, '\n');
  char *title = xformat("%.*s", TEXT_ARGS(headline));
  // The pane takes the lines that a short list leaves over.
  int unused = area->height - 3 - (int)MIN(view->list.count, (size_t)area->height);
  int least = LEAST_DETAIL + (source->kind->worker != NULL) + area->height / 40 * 2;
  Canvas pane = take_detail_pane(
      area, view->has_large_details ? MOST_DETAIL + least : CLAMP(unused, least, MOST_DETAIL),
      title);
  if (source->kind->worker && list_view_weight(view, row) > 0) {
    StateTimes times = list_result_states(&view->result, row);
    draw_states(canvas_take_top(&pane, 1), source->kind->worker, &times);
  }
  draw_wrapped(pane, 0, ROLE_TEXT, lines);
  free(title);
  buffer_free(&text);
}

static void draw_no_rows(const ListView *view, Canvas area) {
  const ListSource *source = view->shown.source;
  bool has_none = !view->result.members->items.count;
  if (view->result.comparison && view->result.totals.count) {
    draw_nothing(area, "Nothing differs from the base.", NULL);
    return;
  }
  if (!has_none) {
    draw_no_match(&view->view, area, source->kind->singular,
                  view->shown.notable_only        ? "J lists the others too."
                  : view->shown.live_at != NO_INT ? "None is live at the cursor."
                                                  : "");
  } else if (source->subjects) {
    draw_nothing(area, source->needs, source->config);
  } else {
    char *why = xformat("This trace has no %s. %s", source->kind->plural, source->needs);
    draw_nothing(area, why, source->config);
    free(why);
  }
}

void list_view_draw(ListView *view, Canvas area, int y, const BarColumn *bar) {
  view->first_row_y = y + 1;
  if (!view->list.count) {
    draw_no_rows(view, area);
    return;
  }
  if (view->draw_details && !view->result.comparison) {
    view->draw_details(view, &area);
  } else {
    draw_details(view, &area);
  }
  draw_sheet(view, area, bar);
}

static char *short_chip(const char *lead, Text text) {
  Text start = printable_prefix(text, WIDEST_CHIP);
  return xformat("%s%.*s%s", lead, TEXT_ARGS(start), start.length < text.length ? "…" : "");
}

// The value that the rows of the open group share.
static char *group_chip(const ListView *view) {
  const ListSettings *shown = &view->shown;
  const Listing *listing = view->result.members;
  GroupKind groups;
  describe_groups(&groups, listing->kind, shown->within);
  size_t column = groups.sources[groups.shown - 1];
  Value value = listing_value(listing, column, shown->member);
  if (value.type == VALUE_TEXT) return short_chip("", value.text);
  return xformat("%s %s", shown->within->name, listing_label(listing, column, shown->member).text);
}

void list_view_draw_header(const ListView *view, Canvas line) {
  const ListSettings *shown = &view->shown;
  const Store *store = view->view.store;
  char *chips[5];
  size_t count = 0;
  if (shown->live_at == store->end_ts) {
    chips[count++] = xstrdup("live at the end");
  } else if (shown->live_at != NO_INT) {
    chips[count++] = xformat("live at %s", list_time_label(store, shown->live_at).text);
  }
  if (shown->notable_only)
    chips[count++] = xstrdup(list_notable_label(shown->source->kind, ' ').text);
  if (shown->within) chips[count++] = group_chip(view);
  if (shown->grouping) chips[count++] = xformat("by %s", shown->grouping->name);
  if (view->measure_count > 1)
    chips[count++] = xstrdup(list_column_title(view->result.measure).text);
  if (view->result.comparison) {
    chips[count++] = short_chip("minus ", text_of(path_basename(view->view.base->path)));
  }
  Canvas start = line;
  for (size_t i = 0; i < count; i++)
    canvas_take_right(&start, printable_width(text_of(chips[i])) + 3);
  Buffer totals = {0};
  ListTotals counted = view->result.totals;
  if (shown->notable_only) counted.notable_count = 0;  // The chip says that all are.
  list_describe_totals(view->result.members->kind, &counted, &totals);
  int x = draw_header(&view->view, start, "%s", buffer_string(&totals));
  for (size_t i = 0; i < count; i++) {
    x = draw_chip(line, x, chips[i]);
    free(chips[i]);
  }
  buffer_free(&totals);
}
