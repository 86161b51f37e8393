// A list with columns: a heading line, the visible rows, the selection and a scroll bar.
#pragma once

#include "tui/term/canvas.h"
#include "tui/widgets/list.h"

enum { SHEET_MOST_COLUMNS = 16 };

typedef struct {
  const char *title;  // NULL leaves the column out.
  int width;          // The least it takes.
  int stretch;        // Its share of the spare width.
  int most;           // The most it stretches to; 0 for no limit.
  bool right;         // Its title, like its numbers, is at the right.
  int optional;       // When space is short, the column with the greatest such number goes first.
} SheetColumn;

// Draws a row: `cells[i]` is one line of column i, and has no width if the column was dropped.
typedef void DrawRow(void *context, size_t row, const Canvas *cells);

typedef struct {
  const SheetColumn *columns;
  size_t column_count;
  int sorted;  // The column marked as the order, or -1.
  bool ascending;
  DrawRow *draw_row;
  void *context;

} Sheet;

// The heading is line 0 of `canvas`, so a click on line y is list_click(list, y - 1).
void sheet_draw(Canvas canvas, const Sheet *sheet, List *list);
// Splits a line as sheet_draw does, to draw something else above a column or to find a click.
void sheet_split(Canvas line, const Sheet *sheet, Canvas *cells);

// Shows a line that has been drawn as the selected one.
void mark_selection(Canvas line);
// Draws a scroll bar down a canvas one cell wide, unless every row is shown.
void draw_scroll_bar(Canvas canvas, const List *list);

typedef enum { BRANCH_LEAF, BRANCH_FOLDED, BRANCH_UNFOLDED } Branch;

// Draws a tree row's indent and fold mark, and gives the x of its name. `shift` levels are left
// out, as tree_shift() advises, and half the cell always remains for the name.
int draw_branch(Canvas cell, size_t depth, size_t shift, Branch branch);
// The shift that keeps a selection this deep in a cell this wide. It changes seldom, since every
// row is then sent to the terminal again.
size_t tree_shift(size_t shift, size_t selected_depth, int width);
