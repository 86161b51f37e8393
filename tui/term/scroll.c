#include "tui/term/scroll.h"

#include <stdlib.h>

enum { LONGEST_SHIFT = 4, LEAST_SAVED_CELLS = 60 };

// Styles are left out, or a selection that moved would pass for a scroll.
static int count_changes(Canvas before, int from, Canvas after, int y) {
  const Cell *old = before.cells + from * before.stride, *new = after.cells + y *after.stride;
  int changes = 0;
  for (int x = 0; x < after.width; x++) changes += old[x].code != new[x].code;
  return changes;
}

// How many more cells there are to draw in these lines once a scroll has blanked them.
static int cost_of_blanking(Canvas before, Canvas after, int first, int count) {
  int cost = 0;
  for (int y = first; y < first + count; y++) {
    for (int x = 0; x < after.width; x++) cost += after.cells[y * after.stride + x].code != ' ';
    cost -= count_changes(before, y, after, y);
  }
  return cost;
}

// The run of lines that saves the most by this shift, if that is more than `*most_saved`.
static void try_shift(Canvas before, Canvas after, int shift, int *most_saved, Scroll *best) {
  int first = MAX(0, -shift), saved = 0;
  for (int y = first; y < MIN(after.height, after.height - shift); y++) {
    if (saved <= 0) first = y, saved = 0;
    saved += count_changes(before, y, after, y) - count_changes(before, y + shift, after, y);
    if (saved <= *most_saved) continue;
    int net =
        saved - cost_of_blanking(before, after, shift > 0 ? y + 1 : first + shift, abs(shift));
    if (net <= *most_saved) continue;
    *most_saved = net;
    *best = (Scroll){first + MIN(shift, 0), y + MAX(shift, 0), shift};
  }
}

Scroll find_scroll(Canvas before, Canvas after) {
  Scroll best = {0};
  int most_saved = LEAST_SAVED_CELLS;
  for (int shift = 1; shift <= LONGEST_SHIFT; shift++) {
    try_shift(before, after, shift, &most_saved, &best);
    try_shift(before, after, -shift, &most_saved, &best);
  }
  return best;
}
