// The stretch of time on screen, cut into columns of a whole number of nanoseconds.
#pragma once

#include "sql/base/numbers.h"

// From `start` up to, but without, `end`; an instant if the two are equal.
typedef struct {
  int64_t start, end;
} TimeSpan;

static inline int64_t time_span_length(TimeSpan span) {
  return subtract_clamped(span.end, span.start);
}

typedef struct {
  int64_t from;
  int64_t step;  // Nanoseconds a column, at least 1.
  int columns;   // At least 1.
} Window;

// When `column` begins. It may be `columns`, for the window's end.
static inline int64_t window_time(Window window, int column) {
  return add_clamped(window.from, window.step * column);
}

static inline int64_t window_end(Window window) { return window_time(window, window.columns); }

static inline bool window_holds(Window window, int64_t ts) {
  return ts >= window.from && ts < window_end(window);
}

// The column that holds `ts`: -1 before the window and `columns` after it.
static inline int window_column(Window window, int64_t ts) {
  if (ts < window.from) return -1;
  int64_t column = subtract_clamped(ts, window.from) / window.step;
  return (int)MIN(column, window.columns);
}

// The narrowest window that starts with `span` and holds its end.
Window window_over(TimeSpan span, int columns);

// Each of these keeps the window within `bounds`, which are the trace's.
// `span` in the middle, with a margin at each side.
Window window_fit(TimeSpan span, int columns, TimeSpan bounds);
// Twice as close or twice as far, with `anchor` staying in its column.
Window window_zoom(Window window, bool closer, int64_t anchor, TimeSpan bounds);
Window window_pan(Window window, int columns, TimeSpan bounds);
// The same zoom, with `ts` in the middle.
Window window_centre(Window window, int64_t ts, TimeSpan bounds);
// The same time in another number of columns.
Window window_resize(Window window, int columns, TimeSpan bounds);

// The least of 1, 2, 5, 10, 20… ns that spans `columns` columns: the distance between ticks.
int64_t window_tick(Window window, int columns);
