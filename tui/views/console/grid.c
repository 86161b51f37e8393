#include "tui/views/console/grid.h"

#include "tui/cli/encode.h"
#include "tui/term/printable.h"
#include "tui/widgets/panes.h"
#include "tui/widgets/sheet.h"

enum {
  MARGIN = 2,
  GAP = 2,
  WIDEST = 32,
  MEASURED_ROWS = 256,
  LONGEST_SHOWN = 2000,
  DETAIL_LINES = 2
};

static Text cell_text(Value value, Buffer *scratch) {
  if (value.type == VALUE_TEXT || value.type == VALUE_BLOB)
    value.text.length = MIN(value.text.length, LONGEST_SHOWN);
  if (value.type == VALUE_TEXT) return value.text;
  buffer_truncate(scratch, 0);
  encode_plain(scratch, value);
  return buffer_text(scratch);
}

static void measure(Grid *grid, size_t first, size_t count) {
  Value *values = NEW_ARRAY(Value, grid->columns.count);
  Buffer scratch = {0};
  for (size_t row = first; row < MIN(first + count, grid->result->rows); row++) {
    result_row(grid->result, row, values);
    for (size_t i = 0; i < grid->columns.count; i++) {
      GridColumn *column = &grid->columns.items[i];
      int width = printable_width(cell_text(values[i], &scratch));
      column->width = MAX(column->width, width);
      column->numeric |= values[i].type == VALUE_INT || values[i].type == VALUE_REAL;
    }
  }
  buffer_free(&scratch);
  free(values);
}

void grid_show(Grid *grid, Result *result, bool same_columns) {
  result_free(grid->result);
  grid->result = result;
  grid->list = (List){.count = result ? result->rows : 0};
  if (!same_columns) {
    grid->columns.count = grid->column = grid->first_column = 0;
    grid->sorted = SIZE_MAX;
  }
  for (size_t i = grid->columns.count; result && i < result->names.count; i++) {
    vec_push(&grid->columns,
             (GridColumn){.width = printable_width(text_of(result->names.items[i]))});
  }
  if (result) measure(grid, 0, MEASURED_ROWS);
}

void grid_free(Grid *grid) {
  result_free(grid->result);
  vec_free(&grid->columns);
}

bool grid_act(Grid *grid, Action action) {
  if (action == ACTION_LEFT && grid->column) grid->column--;
  if (action == ACTION_RIGHT && grid->column + 1 < grid->columns.count) grid->column++;
  return action == ACTION_LEFT || action == ACTION_RIGHT || list_act(&grid->list, action);
}

bool grid_click(Grid *grid, int x, int y) {
  for (size_t i = 0; i < grid->columns.count; i++) {
    if (grid->columns.items[i].x >= 0 && grid->columns.items[i].x <= x) grid->column = i;
  }
  return list_click(&grid->list, y - 1);
}

// The width that columns are cut to: as much as lets them all fit, but no less than WIDEST.
static int width_limit(const Grid *grid, int room) {
  for (int limit = room; limit > WIDEST; limit--) {
    int total = -GAP;
    VEC_EACH (column, &grid->columns) total += MIN(column->width, limit) + GAP;
    if (total <= room) return limit;
  }
  return MIN(WIDEST, room);
}

// Scrolls to show the whole of the chosen column, and places those that follow.
static void place_columns(Grid *grid, int room, int limit) {
  GridColumn *columns = grid->columns.items;
  size_t first = grid->column;
  for (int used = MIN(columns[first].width, limit); first > grid->first_column; first--) {
    used += MIN(columns[first - 1].width, limit) + GAP;
    if (used > room) break;
  }
  grid->first_column = first;
  int x = MARGIN;
  for (size_t i = 0; i < grid->columns.count; i++) {
    // A number cut short would read as another.
    int needed = columns[i].numeric && i != grid->column ? MIN(columns[i].width, limit) : 1;
    columns[i].x = i >= first && x + needed <= MARGIN + room ? x : -1;
    if (i >= first) x += MIN(columns[i].width, limit) + GAP;
  }
}

static Canvas draw_cell(Canvas line, const GridColumn *column, int limit, Style style, Text text,
                        Pattern *search) {
  int width = MIN(column->width, limit), spare = width - printable_width(text);
  Canvas cell = canvas_part(line, column->x, 0, width, 1);
  draw_name(cell, column->numeric ? MAX(spare, 0) : 0, style, text, search);
  return cell;
}

static void draw_heading(const Grid *grid, Canvas line, int limit, bool focused) {
  for (size_t i = 0; i < grid->columns.count; i++) {
    const GridColumn *column = &grid->columns.items[i];
    if (column->x < 0) continue;
    Style style =
        focused && i == grid->column ? ROLE_ACCENT | STYLE_BOLD | STYLE_UNDERLINE : STYLE_HEADING;
    Canvas cell =
        draw_cell(line, column, limit, style, text_of(grid->result->names.items[i]), NULL);
    if (i == grid->sorted)
      canvas_string(line, column->x + cell.width, 0, ROLE_ACCENT, grid->descending ? "▾" : "▴");
  }
  if (grid->first_column) canvas_string(line, 0, 0, ROLE_ACCENT, "◂");
}

static void draw_rows(const Grid *grid, Canvas canvas, int limit, bool focused, Pattern *search) {
  Value *values = NEW_ARRAY(Value, grid->columns.count);
  Buffer scratch = {0};
  const List *list = &grid->list;
  for (size_t row = list->top; row < MIN(list->count, list->top + (size_t)canvas.height); row++) {
    Canvas line = canvas_row(canvas, (int)(row - list->top));
    bool selected = focused && row == list->selected;
    result_row(grid->result, row, values);
    for (size_t i = 0; i < grid->columns.count; i++) {
      if (grid->columns.items[i].x < 0) continue;
      Style style = values[i].type == VALUE_NULL ? ROLE_MUTED : ROLE_TEXT;
      if (selected && i == grid->column) style |= STYLE_BOLD | STYLE_UNDERLINE;
      draw_cell(line, &grid->columns.items[i], limit, style, cell_text(values[i], &scratch),
                search);
    }
    if (selected) mark_selection(line);
  }
  buffer_free(&scratch);
  free(values);
}

static void draw_detail(const Grid *grid, Canvas *canvas) {
  Value *values = NEW_ARRAY(Value, grid->columns.count);
  Buffer scratch = {0};
  result_row(grid->result, grid->list.selected, values);
  char *title = xformat("%s · row %zu, column %zu of %zu", grid->result->names.items[grid->column],
                        grid->list.selected + 1, grid->column + 1, grid->columns.count);
  draw_wrapped(take_detail_pane(canvas, DETAIL_LINES, title), 0, ROLE_TEXT,
               cell_text(values[grid->column], &scratch));
  free(title);
  buffer_free(&scratch);
  free(values);
}

void grid_draw(Grid *grid, Canvas canvas, bool focused, Pattern *search) {
  if (!grid->columns.count) return;
  if (focused && grid->list.count) draw_detail(grid, &canvas);
  Canvas edge = canvas_take_right(&canvas, 1), heading = canvas_take_top(&canvas, 1);
  list_layout(&grid->list, canvas.height);
  measure(grid, grid->list.top, (size_t)canvas.height);
  int room = MAX(canvas.width - MARGIN, 1), limit = width_limit(grid, room);
  place_columns(grid, room, limit);
  draw_heading(grid, heading, limit, focused);
  draw_rows(grid, canvas, limit, focused, search);
  const GridColumn *last = &vec_last(&grid->columns);
  Canvas corner = canvas_take_top(&edge, 1);
  if (last->x < 0 || last->x + MIN(last->width, limit) > canvas.width)
    canvas_string(corner, 0, 0, ROLE_ACCENT, "▸");
  draw_scroll_bar(edge, &grid->list);
}
