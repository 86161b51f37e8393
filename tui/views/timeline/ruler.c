// The two lines above the lanes that say where in time they are.
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "tui/views/timeline/timeline_view.h"
#include "tui/widgets/bars.h"

enum { TICK_COLUMNS = 10, MICROSECOND = 1000, MILLISECOND = 1000000 };

static Canvas columns_of(Canvas plot, Window window, TimeSpan span) {
  int from = window_column(window, span.start), to = window_column(window, span.end);
  return canvas_part(plot, from, 0, to - from + 1, plot.height);
}

static void draw_whole_load(const Strip *load, Window whole, Bin *bins, Canvas plot) {
  strip_paint(load, whole, bins);
  double most = 1;
  for (int x = 0; x < whole.columns; x++) most = fmax(most, bins[x].covered);
  for (int x = 0; x < whole.columns; x++) draw_column(plot, x, ROLE_MUTED, bins[x].covered / most);
}

void draw_overview(const TimelineView *self, Canvas label, Canvas plot) {
  const Timeline *timeline = self->timeline;
  Window window = self->cursor.outline.window,
         whole = window_over(timeline->bounds, window.columns);
  TimeSpan shown = {window.from, MIN(window_end(window), timeline->bounds.end)}, range;
  Label length = format_duration(time_span_length(timeline->bounds));
  if (window.step >= whole.step) {
    canvas_format(label, 1, 0, ROLE_MUTED, "overview: all %s", length.text);
  } else {
    canvas_format(label, 1, 0, ROLE_MUTED, "%s of %s",
                  format_duration(time_span_length(shown)).text, length.text);
  }
  Bin *bins = NEW_ARRAY(Bin, (size_t)whole.columns);
  if (timeline->load) draw_whole_load(timeline->load, whole, bins, plot);
  if (self->search) strip_paint(&self->search->slices, whole, bins);
  for (int x = 0; self->search && x < whole.columns; x++) {
    if (bins[x].row != NO_ID) canvas_string(plot, x, 0, ROLE_WARNING, "◆");
  }
  free(bins);
  if (timeline_range(self, &range))
    canvas_add_flags(columns_of(plot, whole, range), STYLE_UNDERLINE);
  Canvas in_sight = columns_of(plot, whole, shown);
  canvas_add_flags(in_sight, STYLE_SELECTED);
  if (window.step >= whole.step) return;
  int left = window_column(whole, shown.start) - 1;
  canvas_repeat(plot, MAX(left, 0), 0, ROLE_ACCENT | STYLE_BOLD, "[", 1);
  canvas_repeat(plot, MIN(left + 1 + in_sight.width, plot.width - 1), 0, ROLE_ACCENT | STYLE_BOLD,
                "]", 1);
}

// "2 s", "1.5 s", "1.204 s": no more decimals than the ticks need.
static Label tick_seconds(int64_t ns, int64_t tick) {
  int decimals = 0;
  for (int64_t unit = 1000 * MILLISECOND; unit > tick; unit /= 10) decimals++;
  Label label;
  snprintf(label.text, sizeof label.text, "%.*f s", decimals, (double)ns / 1e9);
  return label;
}

// Below a millisecond, ticks count from a round time that the label gives.
static void draw_ticks(Window window, int64_t origin, Canvas label, Canvas plot) {
  int64_t tick = window_tick(window, TICK_COLUMNS), from = subtract_clamped(window.from, origin);
  int64_t unit = tick >= MILLISECOND ? 0 : tick >= MICROSECOND ? MICROSECOND : 1;
  int64_t middle = add_clamped(from, window.step * (window.columns / 2));
  int64_t base = unit ? middle - middle % (1000 * unit) : 0;
  canvas_format(label, 1, 0, ROLE_MUTED, "%s%s", unit ? "from " : "time",
                unit ? format_time(base, 1000 * unit).text : "");
  for (int64_t at = add_clamped(from, (tick - from % tick) % tick);; at = add_clamped(at, tick)) {
    int x = window_column(window, add_clamped(origin, at));
    if (x == window.columns || at == INT64_MAX) return;
    Label text = tick_seconds(at, tick);
    if (unit) {
      snprintf(text.text, sizeof text.text, "%+" PRId64 " %s", (at - base) / unit,
               unit == 1 ? "ns" : "us");
    }
    x = canvas_string(plot, x, 0, ROLE_MUTED, "▏");
    if (x + (int)strlen(text.text) <= plot.width) canvas_string(plot, x, 0, ROLE_TEXT, text.text);
  }
}

void draw_ruler(const TimelineView *self, Canvas label, Canvas plot) {
  Window window = self->cursor.outline.window;
  draw_ticks(window, self->timeline->bounds.start, label, plot);
  TimeSpan range;
  if (timeline_range(self, &range)) {
    canvas_restyle(columns_of(plot, window, range), ROLE_ACCENT | STYLE_FILLED);
  }
}
