// curses scrolls only lines that are exactly as they were. This also finds those that are nearly
// so, as when a bar is rescaled or a pane stands beside a list.
#pragma once

#include "tui/term/canvas.h"

typedef struct {
  int top, bottom;  // Both lines are included.
  int shift;        // Lines upwards; 0 if no scroll is worth it.
} Scroll;

// The scroll of `before` that leaves the fewest cells to draw for `after`, which is as large.
Scroll find_scroll(Canvas before, Canvas after);
