// A result as a grid that scrolls both ways.
#pragma once

#include "model/console/result.h"
#include "tui/term/canvas.h"
#include "tui/widgets/list.h"

typedef struct {
  int width;  // It only grows, so the grid holds still as rows go by.
  int x;      // As last drawn; -1 if it was not.
  bool numeric;
} GridColumn;

typedef struct {
  Result *result;  // NULL until a statement has given one.
  List list;
  VEC(GridColumn) columns;
  size_t column, first_column;
  size_t sorted;  // SIZE_MAX for the statement's own order.
  bool descending;
} Grid;

// Takes the result, and frees the one before. With `same_columns` the column cursor stays.
void grid_show(Grid *grid, Result *result, bool same_columns);
void grid_free(Grid *grid);

// Moves among the rows fetched so far, and the columns.
bool grid_act(Grid *grid, Action action);
bool grid_click(Grid *grid, int x, int y);
void grid_draw(Grid *grid, Canvas canvas, bool focused, Pattern *search);
