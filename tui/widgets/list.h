// A selection in a scrolling list of `count` rows. A zeroed list is empty.
#pragma once

#include "tui/app/actions.h"

typedef struct {
  size_t count, selected, top;
  int height;      // As last laid out.
  bool unfocused;  // The keys are elsewhere, so a sheet does not mark the selection.
} List;

// Sets the number of rows and selects one, or the last if `selected` is past it.
void list_set(List *list, size_t count, size_t selected);
// Handles up, down, the pages, first and last.
bool list_act(List *list, Action action);
// Scrolls so that the selection is among `height` rows, near the middle if it was far away.
void list_layout(List *list, int height);
// Selects the row on line `y` of the list, if there is one.
bool list_click(List *list, int y);
// Selects the next row that matches, with the directions of ViewClass.search.
bool list_search(List *list, int direction, bool (*matches)(void *context, size_t row),
                 void *context);
