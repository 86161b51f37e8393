// Draws one line of a lane: boxes, states, a load or a chart.
#include <ctype.h>
#include <math.h>

#include "model/names.h"
#include "sql/analysis/slice_search.h"
#include "tui/term/printable.h"
#include "tui/views/timeline/timeline_view.h"
#include "tui/widgets/bars.h"

typedef struct {
  const TimelineView *self;
  const Strip *strip;
  Window window;
  const Bin *bins;
  Item selected;  // NO_ITEM on every other line.
  Canvas canvas;
} Plot;

static double filled(const Plot *plot, int column) {
  return plot->bins[column].covered / (double)plot->window.step;
}

// Slices that differ only in their numbers, as one frame's from the next, share a colour.
static Style name_hue(Text name) {
  uint32_t hash = 0;
  for (size_t i = 0; i < MIN(name.length, 64); i++) {
    if (!isdigit((unsigned char)name.data[i])) hash = hash * 31 + (uint8_t)name.data[i];
  }
  return hue_of(hash);
}

static Style box_style(const Plot *plot, Id row) {
  const Store *store = plot->self->view.store;
  if (plot->strip->kind == STRIP_RUNS) {
    Id utid = sched_utid(store, row), upid = thread_upid(store, utid);
    return hue_of(upid == NO_ID ? utid : upid);
  }
  const Search *search = plot->self->search;
  if (search && search->slices.rows.count) {
    return search_has_slice(search, row) ? ROLE_WARNING | STYLE_BOLD : ROLE_MUTED;
  }
  if (!plot->strip->holds_frames) return name_hue(slice_name_text(store, row));
  if (slice_is_expected_frame(plot->strip->source, row)) return ROLE_BAR;
  static const Style by_jank[] = {ROLE_GOOD, ROLE_WARNING, ROLE_BAD | STYLE_BOLD};
  return by_jank[slice_jank(plot->strip->source, row)];
}

// What stands for a janky frame where there is no colour or no room; NULL for any other item.
static const char *jank_mark(const Plot *plot, Id row) {
  static const char *const marks[] = {NULL, "~", "!"};
  return plot->strip->holds_frames ? marks[slice_jank(plot->strip->source, row)] : NULL;
}

// In a narrow box an ellipsis would take too much of the name, but half a number needs one.
static int draw_cut_name(Canvas box, int x, Style style, Text name) {
  Text start = printable_prefix(name, box.width - x);
  bool ends_in_digit = start.length && isdigit((unsigned char)start.data[start.length - 1]);
  return canvas_text(box, x, 0, style, box.width < 8 && !ends_in_digit ? start : name);
}

static void draw_box_name(const Plot *plot, Canvas box, int x, Style style, Id row) {
  Store *store = plot->self->view.store;
  if (plot->strip->kind == STRIP_RUNS) {
    Id utid = sched_utid(store, row);
    Name whole = thread_brief_label(store, utid);
    bool fits = printable_width(text_of(whole.text)) <= box.width - x;
    const char *name =
        fits ? whole.text : store_string_or(store, thread_name(store, utid), whole.text);
    draw_cut_name(box, x, style, text_of(name));
    return;
  }
  Text name = slice_name_text(store, row);
  Id frame = slice_frame(plot->strip->source, row);
  if (frame != NO_ID && (int)name.length > box.width - x)
    return;  // A frame's number is of use only whole.
  x = draw_cut_name(box, x, style, name);
  if (frame == NO_ID || !jank_mark(plot, row)) return;
  canvas_text(box, x + 1, 0, style, store_text(store, timeline_frame_jank_type(store, frame)));
}

static void draw_wide_box(const Plot *plot, Item item, int from, int to, Style style) {
  Canvas box = canvas_part(plot->canvas, from, 0, to - from, 1);
  canvas_clear(box, style);
  const char *edge = jank_mark(plot, item.row);
  if (!edge) edge = item.span.start < plot->window.from ? "‹" : "▏";
  bool unfinished =
      plot->strip->kind == STRIP_SLICES && slice_dur(plot->self->view.store, item.row) < 0;
  if (box.width > 3 && (unfinished || item.span.end > window_end(plot->window))) {
    canvas_string(canvas_take_right(&box, 1), 0, 0, style, "›");
  }
  int x = canvas_string(box, 0, 0, style, edge);
  if (box.width > 2) draw_box_name(plot, box, x, style, item.row);
}

// Items narrower than a column: the bar is as wide as the share of the column that they fill.
static void draw_sliver(const Plot *plot, Item item, int column, Style style) {
  Canvas cell = canvas_part(plot->canvas, column, 0, 1, 1);
  const char *mark = jank_mark(plot, item.row);
  if (mark) {
    canvas_string(cell, 0, 0, style | STYLE_FILLED, mark);
  } else if (plot->bins[column].covered == 0) {
    canvas_string(cell, 0, 0, style, "◆");
  } else {
    draw_bar(cell, style, fmin(filled(plot, column), 7.0 / 8));
  }
}

static void draw_boxes(const Plot *plot) {
  const Bin *bins = plot->bins;
  for (int from = 0, to = 0; from < plot->window.columns; from = to) {
    while (to < plot->window.columns && bins[to].row == bins[from].row) to++;
    if (bins[from].row == NO_ID) continue;
    Item item = strip_item(plot->strip, bins[from].index);
    Style style = box_style(plot, item.row);
    if (item.row == plot->selected.row) style = ROLE_TEXT | STYLE_BOLD | STYLE_SELECTED;
    if (to - from > 1 && time_span_length(item.span) >= plot->window.step) {
      draw_wide_box(plot, item, from, to, style | STYLE_FILLED);
    } else {
      for (int column = from; column < to; column++) draw_sliver(plot, item, column, style);
    }
  }
}

// A match that is too small to stand for its column would otherwise go unseen.
static void mark_small_matches(const Plot *plot, const Search *search) {
  const Strip *matches = search ? search_matches_on(search, plot->strip) : NULL;
  if (!matches) return;
  Bin *bins = NEW_ARRAY(Bin, (size_t)plot->window.columns);
  strip_paint(matches, plot->window, bins);
  for (int column = 0; column < plot->window.columns; column++) {
    if (bins[column].row == NO_ID) continue;
    if (time_span_length(strip_item(matches, bins[column].index).span) >= plot->window.step)
      continue;
    Style selected = bins[column].row == plot->selected.row ? STYLE_SELECTED : 0;
    canvas_string(plot->canvas, column, 0, ROLE_WARNING | selected, "◆");
  }
  free(bins);
}

// Threads spend most of their time in these, so they are drawn faintly unless selected.
static bool is_quiet(StateKind kind) { return kind == STATE_SLEEPING || kind == STATE_OTHER; }

const char *lane_glyph(StateKind kind) {
  if (kind == STATE_UNKNOWN) return " ";
  return !is_quiet(kind) ? state_glyph(kind) : kind == STATE_SLEEPING ? "╌" : "·";
}

static bool is_in_selection(const Plot *plot, int column) {
  return plot->selected.row != NO_ID &&
         plot->selected.span.start < window_time(plot->window, column + 1) &&
         plot->selected.span.end > window_time(plot->window, column);
}

// Names each state that is wide enough to hold its name with room to spare.
static void name_states(const Plot *plot) {
  const Store *store = plot->self->view.store;
  for (int column = 0; column < plot->window.columns; column++) {
    if (filled(plot, column) < 1) continue;
    StateSpan span = thread_state_at(plot->strip->source->states, plot->strip->utid,
                                     window_time(plot->window, column));
    int end = window_column(plot->window, MIN(span.end, store->end_ts));
    if (span.row != NO_ID && !is_quiet(span.kind) && end - column >= 14) {
      Canvas room = canvas_part(plot->canvas, column + 1, 0, end - column - 2, 1);
      const char *function = store_string(store, thread_state_blocked_function(store, span.row));
      canvas_format(room, 0, 0, state_style(span.kind), " %s%s%s ", state_label(span.kind),
                    function ? " in " : "", function ? function : "");
    }
    column = MAX(column, end - 1);
  }
}

// A column that is mostly asleep shows how much of it is not, in the colour of that state.
static void draw_states(const Plot *plot) {
  for (int column = 0; column < plot->window.columns; column++) {
    const Bin *bin = &plot->bins[column];
    if (bin->row == NO_ID) continue;
    if (bin->covered > 0 && (bin->state == STATE_RUNNING || filled(plot, column) < 0.5)) {
      draw_column(plot->canvas, column, state_style(bin->state), filled(plot, column));
    } else {
      bool quiet = is_quiet(bin->state) && !is_in_selection(plot, column);
      const char *glyph = quiet ? lane_glyph(bin->state) : state_glyph(bin->state);
      canvas_string(plot->canvas, column, 0, quiet ? ROLE_MUTED : state_style(bin->state), glyph);
    }
  }
  name_states(plot);
}

// Full height is every CPU for the system and, for a process, one CPU or its peak on screen.
static void draw_load(const Plot *plot, const Lane *lane) {
  double most = lane->kind == LANE_GROUP ? plot->self->timeline->cpu_count : 1;
  for (int column = 0; column < plot->window.columns; column++) {
    most = fmax(most, filled(plot, column));
  }
  for (int column = 0; column < plot->window.columns; column++) {
    draw_column(plot->canvas, column, ROLE_BAR, filled(plot, column) / most);
  }
}

// Each column shows its peak, so that no spike is lost, on a scale from the track's least sample
// to its greatest. A frequency, which is at its peak somewhere in any wide column, shows its mean,
// on a scale from 0.
static void draw_chart(const Plot *plot, const Lane *lane) {
  bool mean = counter_measure(plot->self->view.store, lane->id) == MEASURE_KILOHERTZ;
  double floor = mean ? 0 : plot->strip->least;
  double range = fmax(plot->strip->greatest - floor, fabs(floor) / 10);  // Noise stays small.
  Style style = mean ? ROLE_MUTED : name_hue(text_of(lane->name));
  for (int column = 0; column < plot->window.columns; column++) {
    const Bin *bin = &plot->bins[column];
    if (bin->row == NO_ID) continue;
    double value = mean && bin->covered > 0 ? bin->area / bin->covered : bin->rank;
    canvas_string(plot->canvas, column, plot->canvas.height - 1, style, "_");
    if (range > 0) draw_column(plot->canvas, column, style, (value - floor) / range);
  }
}

// Boxes mark their own selection, but for one too small to stand for its column.
static void mark_selection(const Plot *plot) {
  int column = window_column(plot->window, plot->self->cursor.ts);
  bool has_boxes = plot->strip->kind == STRIP_SLICES || plot->strip->kind == STRIP_RUNS;
  if (has_boxes && plot->selected.row != NO_ID && plot->bins[column].row == plot->selected.row)
    return;
  canvas_add_flags(canvas_part(plot->canvas, column, 0, 1, plot->canvas.height), STYLE_SELECTED);
}

void draw_plot(TimelineView *self, Line line, Canvas canvas) {
  const Outline *outline = &self->cursor.outline;
  const Lane *lane = timeline_lane(self->timeline, line.lane);
  const Strip *strip = outline_strip(outline, line);
  if (!strip) return;
  const Bin *bins = paint_cached(&self->painted, strip, outline->window);
  bool is_selected = line_equal(line, outline->selected);
  Plot plot = {self,  strip, outline->window, bins, is_selected ? self->cursor.item : NO_ITEM,
               canvas};
  if (lane_shows_load(lane)) {
    draw_load(&plot, lane);
  } else if (strip->kind == STRIP_STATES) {
    draw_states(&plot);
  } else if (strip->kind == STRIP_SAMPLES) {
    draw_chart(&plot, lane);
  } else {
    draw_boxes(&plot);
    mark_small_matches(&plot, self->search);
  }
  if (is_selected) mark_selection(&plot);
}
