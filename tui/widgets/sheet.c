#include "tui/widgets/sheet.h"

enum { MARGIN = 2, GAP = 1, INDENT = 2 };

// Gives each column its least width, or 0 if it is dropped, and returns the width to spare.
static int choose_columns(const Sheet *sheet, int room, int *widths) {
  int spare = room + GAP;
  for (size_t i = 0; i < sheet->column_count; i++) {
    widths[i] = sheet->columns[i].title ? MAX(sheet->columns[i].width, 1) : 0;
    if (widths[i]) spare -= widths[i] + GAP;
  }
  while (spare < 0) {
    size_t victim = 0;
    int rank = 0;
    for (size_t i = 0; i < sheet->column_count; i++) {
      if (!widths[i] || sheet->columns[i].optional < MAX(rank, 1)) continue;
      victim = i;
      rank = sheet->columns[i].optional;
    }
    if (!rank) break;
    spare += widths[victim] + GAP;
    widths[victim] = 0;
  }
  return spare;
}

// Hands out the spare width a cell at a time or, if it is negative, takes it back.
static void stretch_columns(const Sheet *sheet, int spare, int *widths) {
  for (int before = 0; spare != before;) {
    before = spare;
    for (size_t i = 0; i < sheet->column_count; i++) {
      const SheetColumn *column = &sheet->columns[i];
      if (!widths[i]) continue;
      int most = column->most ? MAX(column->most - widths[i], 0) : column->stretch;
      int change = spare > 0 ? MIN(MIN(column->stretch, most), spare)
                             : -(spare && column->stretch && widths[i] > 4);
      widths[i] += change;
      spare -= change;
    }
  }
}

void sheet_split(Canvas line, const Sheet *sheet, Canvas *cells) {
  int widths[SHEET_MOST_COLUMNS];
  canvas_take_left(&line, MARGIN);
  canvas_take_right(&line, 1);
  stretch_columns(sheet, choose_columns(sheet, line.width, widths), widths);
  for (size_t i = 0; i < sheet->column_count; i++) {
    cells[i] = canvas_take_left(&line, widths[i]);
    if (widths[i]) canvas_take_left(&line, GAP);
  }
}

static void draw_heading(Canvas line, const Sheet *sheet) {
  Canvas cells[SHEET_MOST_COLUMNS];
  sheet_split(line, sheet, cells);
  for (size_t i = 0; i < sheet->column_count; i++) {
    const SheetColumn *column = &sheet->columns[i];
    if (!cells[i].width || !column->title) continue;
    bool sorted = sheet->sorted == (int)i;
    Style style = sorted ? ROLE_ACCENT | STYLE_BOLD : STYLE_HEADING;
    // The arrow goes in the gap beside the title, if the cell is full.
    int left = (int)(cells[i].cells - line.cells);
    int arrow = column->right ? canvas_right(cells[i], 0, style, column->title) - 1
                              : canvas_string(cells[i], 0, 0, style, column->title);
    if (sorted) canvas_string(line, left + arrow, 0, style, sheet->ascending ? "▴" : "▾");
  }
}

void mark_selection(Canvas line) {
  canvas_string(line, 0, 0, STYLE_BOLD, ">");
  canvas_add_flags(line, STYLE_SELECTED);
}

void draw_scroll_bar(Canvas canvas, const List *list) {
  size_t height = (size_t)canvas.height;
  if (list->count <= height || !height) return;
  size_t length = MAX(height * height / list->count, 1);
  size_t start = MIN(list->top, list->count - height) * (height - length) / (list->count - height);
  for (size_t y = start; y < start + length; y++) canvas_string(canvas, 0, (int)y, ROLE_MUTED, "▐");
}

void sheet_draw(Canvas canvas, const Sheet *sheet, List *list) {
  draw_heading(canvas_take_top(&canvas, 1), sheet);
  list_layout(list, canvas.height);
  for (int y = 0; y < canvas.height && list->top + (size_t)y < list->count; y++) {
    Canvas line = canvas_row(canvas, y), cells[SHEET_MOST_COLUMNS];
    sheet_split(line, sheet, cells);
    sheet->draw_row(sheet->context, list->top + (size_t)y, cells);
    if (list->top + (size_t)y == list->selected && !list->unfocused) mark_selection(line);
  }
  draw_scroll_bar(canvas_take_right(&canvas, 1), list);
}

static size_t deepest_level(int width) { return (size_t)MAX((width / 2 - 2) / INDENT, 1); }

int draw_branch(Canvas cell, size_t depth, size_t shift, Branch branch) {
  static const char *const marks[] = {" ", "▸", "▾"};
  size_t level = depth - MIN(depth, shift), deepest = deepest_level(cell.width);
  int x = (int)MIN(level, deepest) * INDENT;
  if (level > deepest) canvas_format(cell, 0, 0, ROLE_MUTED, "+%zu", level - deepest);
  canvas_string(cell, x, 0, ROLE_MUTED, depth < shift ? "◂" : marks[branch]);
  return x + 2;
}

size_t tree_shift(size_t shift, size_t selected_depth, int width) {
  size_t deepest = deepest_level(width), above = MIN(selected_depth, deepest / 3);
  bool fits = selected_depth >= shift + above && selected_depth < shift + deepest;
  return fits ? shift : selected_depth - MIN(selected_depth, deepest * 2 / 3);
}
