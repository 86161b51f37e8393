#include "tui/views/processes/process_details.h"

#include <stdio.h>

#include "model/names.h"
#include "model/processes/process_lists.h"
#include "tui/widgets/panes.h"

enum { NAME_WIDTH = 11, FIGURE_WIDTH = 11, FIGURES = 3, TABLE_WIDTH = 64, MOST_MEASURES = 16 };

static size_t column_of(const Listing *listing, const char *measure, const char *ending) {
  Label name;
  snprintf(name.text, sizeof name.text, "%s%s", measure, ending);
  return list_column(listing->kind, name.text);
}

// A score of 0 tells something; a size that was always 0 does not.
static bool is_worth_a_line(const Listing *listing, Id row, const char *measure) {
  size_t peak = column_of(listing, measure, "_peak");
  size_t column = peak < listing->kind->column_count ? peak : column_of(listing, measure, "");
  Value value = listing_value(listing, column, row);
  return value.type == VALUE_INT &&
         (value.integer || listing->kind->columns[column].unit == LIST_SCORE);
}

static void draw_heading(Canvas line) {
  static const char *const titles[FIGURES] = {"LAST", "PEAK", "GROWTH"};
  canvas_take_left(&line, NAME_WIDTH);
  for (size_t i = 0; i < FIGURES; i++)
    canvas_right(canvas_take_left(&line, FIGURE_WIDTH), 0, STYLE_HEADING, titles[i]);
  canvas_string(line, 2, 0, STYLE_HEADING, "TREND");
}

static void draw_measure(const ListView *view, Canvas line, const char *measure) {
  static const char *const endings[FIGURES] = {"", "_peak", "_growth"};
  const Listing *listing = view->result.listing;
  Id row = list_view_row(view);
  Style style = strcmp(measure, view->result.measure) == 0 ? STYLE_BOLD : ROLE_TEXT;
  canvas_string(canvas_take_left(&line, NAME_WIDTH), 0, 0, style, list_column_title(measure).text);
  for (size_t i = 0; i < FIGURES; i++) {
    size_t column = column_of(listing, measure, endings[i]);
    Canvas cell = canvas_take_left(&line, FIGURE_WIDTH);
    if (column < listing->kind->column_count) list_view_draw_cell(view, column, row, cell);
  }
  list_view_draw_sparkline(view, row, measure, canvas_part(line, 2, 0, line.width - 4, 1));
}

static char *headline(Store *store, Id upid) {
  if (upid == NO_ID) return xstrdup("Threads whose process is not known");
  Buffer text = {0};
  buffer_add_string(&text, process_label(store, upid).text);
  ProcessLife life = process_life(store, upid);
  if (life.start != INT64_MIN)
    buffer_format(&text, ", started at %s", list_time_label(store, life.start).text);
  if (life.kill != NO_ID) {
    const Kill *kill = &kills(store)->items[life.kill];
    buffer_format(&text, ", killed at %s: %s", list_time_label(store, kill->ts).text,
                  kill_reason_words(kill));
  } else if (life.end != INT64_MAX) {
    buffer_format(&text, ", ended at %s", list_time_label(store, life.end).text);
  }
  return buffer_take(&text);
}

// Where lines are few, the measure that the row itself shows is the first to go.
static size_t choose_measures(const ListView *view, size_t room, const char **chosen) {
  const Listing *listing = view->result.listing;
  size_t count = 0;
  for (const char *const *measure = listing->kind->measures; *measure; measure++) {
    if (is_worth_a_line(listing, list_view_row(view), *measure)) chosen[count++] = *measure;
  }
  size_t kept = 0;
  for (size_t i = 0; i < count; i++) {
    if (count <= room || strcmp(chosen[i], view->result.measure) != 0) chosen[kept++] = chosen[i];
  }
  return MIN(kept, room);
}

void draw_process_details(const ListView *view, Canvas *area) {
  int tables = area->width >= 2 * TABLE_WIDTH ? 2 : 1;
  int all = ((int)view->measure_count + tables - 1) / tables;
  int lines = view->has_large_details ? all : MIN(all, area->height / 4 + 1);
  char *title = headline(view->view.store, list_view_item(view)->upid);
  Canvas pane = take_detail_pane(area, lines + 1, title);
  free(title);
  if (pane.height < 1) return;
  const char *measures[MOST_MEASURES];
  size_t each = (size_t)pane.height - 1,
         count = choose_measures(view, each * (size_t)tables, measures);
  if (!count && each) {
    canvas_string(pane, 0, 0, ROLE_MUTED, "The trace has no CPU time or memory for it.");
  }
  int width = pane.width / tables;
  for (size_t i = 0; i < count; i++) {
    Canvas table = canvas_part(pane, (int)(i / each) * width, 0, width, pane.height);
    if (i % each == 0) draw_heading(canvas_row(table, 0));
    draw_measure(view, canvas_row(table, (int)(i % each) + 1), measures[i]);
  }
}
