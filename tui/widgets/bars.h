// Bars, sparklines and charts. Each fills the canvas that it is given.
#pragma once

#include "sql/analysis/thread_states.h"
#include "tui/term/canvas.h"

// A bar over `fraction` of the width, to an eighth of a cell. Any fraction above 0 shows.
void draw_bar(Canvas cell, Style style, double fraction);
// A column of this height, from 0 to 1, at `x`, over all the canvas's lines. Any above 0 shows.
void draw_column(Canvas canvas, int x, Style style, double fraction);
// The same for a trend in a row. It stops short of the top, so that rows do not run together.
void draw_row_column(Canvas cell, int x, double fraction);
// One column for each value, scaled to the greatest; values share a cell if they are too many.
// Gives the x that follows.
int draw_sparkline(Canvas canvas, Style style, const int64_t *values, size_t count);

// What fills a bar in a list. A zeroed one takes the next page's greatest.
typedef struct {
  int64_t full;
  size_t top;
} BarScale;

// Gives the scale for the page that starts at row `top`. A new one redraws every bar, so scrolling
// by a row keeps the old while the bars fit it.
int64_t steady_scale(BarScale *scale, size_t top, int64_t greatest);

const char *state_glyph(StateKind kind);
Style state_style(StateKind kind);
// "running", "I/O": the word on screen.
const char *state_label(StateKind kind);
// The states side by side in the first `width` cells, each in proportion to its time.
void draw_state_bar(Canvas cell, int width, const StateTimes *times);
// "█ running ▒ runnable …" for as many states as fit: those that `times` has or, if it is NULL,
// all. Gives the x that follows.
int draw_state_legend(Canvas line, int x, const StateTimes *times);

// A sparkline as text, for the table form of a command. ASCII unless the locale is UTF-8.
void append_sparkline(Buffer *out, int width, const int64_t *values, size_t count);
