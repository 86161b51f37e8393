// How figures and names are written in a cell, in every view.
#pragma once

#include "sql/base/pattern.h"
#include "sql/base/units.h"
#include "tui/term/canvas.h"

// Red for growth, green for shrinking, and muted for neither.
Style change_style(int64_t change);
// Draws `label`, which spells `value`, at the right; 0 is a dot. What is not known stays blank.
void draw_amount(Canvas cell, Style style, int64_t value, Label label);

// Draws a name, with what `search` matches in it marked. `search` may be NULL.
int draw_name(Canvas cell, int x, Style style, Text name, Pattern *search);
// The same for a process, thread or method. One that is too long loses what follows it in
// brackets, then the start of its package or class, or else its end, but for the number that tells
// one worker from the next.
int draw_fitted_name(Canvas cell, int x, Style style, Text name, Pattern *search);
