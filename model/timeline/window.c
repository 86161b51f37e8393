#include "model/timeline/window.h"

// Steps stay small enough that a window's length, and twice its step, fit in 64 bits.
static int64_t limit_step(int64_t step, int columns) {
  return CLAMP(step, 1, INT64_MAX / (columns + 1));
}

Window window_over(TimeSpan span, int columns) {
  int64_t step = add_clamped(time_span_length(span) / columns, 1);
  return (Window){span.start, limit_step(step, columns), columns};
}

// The window of that step that has `ts` in `column`, or the nearest to it within the bounds.
static Window place(int64_t ts, int column, int64_t step, int columns, TimeSpan bounds) {
  Window whole = window_over(bounds, columns);
  if (step >= whole.step) return whole;
  int64_t from = subtract_clamped(ts, step * column);
  int64_t latest = subtract_clamped(bounds.end, step * columns - 1);
  return (Window){CLAMP(from, bounds.start, latest), step, columns};
}

Window window_fit(TimeSpan span, int columns, TimeSpan bounds) {
  int margin = columns / 16;
  int64_t step = window_over(span, columns - 2 * margin).step;
  int used = (int)MIN(time_span_length(span) / step, columns);
  return place(span.start, (columns - used) / 2, step, columns, bounds);
}

Window window_zoom(Window window, bool closer, int64_t anchor, TimeSpan bounds) {
  int column = CLAMP(window_column(window, anchor), 0, window.columns - 1);
  int64_t step = closer ? (window.step + 1) / 2 : window.step * 2;
  return place(anchor, column, step, window.columns, bounds);
}

Window window_pan(Window window, int columns, TimeSpan bounds) {
  int shift = CLAMP(columns, -window.columns, window.columns);
  return place(window.from, -shift, window.step, window.columns, bounds);
}

Window window_centre(Window window, int64_t ts, TimeSpan bounds) {
  return place(ts, window.columns / 2, window.step, window.columns, bounds);
}

Window window_resize(Window window, int columns, TimeSpan bounds) {
  if (columns == window.columns) return window;
  if (window.step >= window_over(bounds, window.columns).step) return window_over(bounds, columns);
  int64_t step = window_over((TimeSpan){window.from, window_end(window) - 1}, columns).step;
  return place(window.from, 0, step, columns, bounds);
}

int64_t window_tick(Window window, int columns) {
  int64_t least = window.step * MIN(columns, window.columns), power = 1;
  while (power <= least / 10) power *= 10;
  if (power >= least) return power;
  if (2 * power >= least) return 2 * power;
  return 5 * power >= least || power > INT64_MAX / 10 ? 5 * power : 10 * power;
}
