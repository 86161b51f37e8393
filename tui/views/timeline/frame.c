// Lays out the timeline's screen, and draws the header and the lanes' labels.
#include "model/thread_names.h"
#include "tui/term/printable.h"
#include "tui/views/timeline/timeline_view.h"
#include "tui/widgets/bars.h"
#include "tui/widgets/panes.h"
#include "tui/widgets/sheet.h"
#include "tui/widgets/thread_cell.h"

enum { MOST_LABEL_WIDTH = 38, MOST_INDENT = 6 };

static int label_width(Canvas canvas) { return MIN(canvas.width * 9 / 32, MOST_LABEL_WIDTH); }

static int detail_lines(const TimelineView *self, Canvas canvas) {
  int lines = self->more_details ? canvas.height / 2 : canvas.height >= 36 ? 4 : 2;
  return canvas.height < 14 ? -1 : lines;
}

static const Lane *lane_of(const TimelineView *self, Line line) {
  return timeline_lane(self->timeline, line.lane);
}

int timeline_indent(const TimelineView *self, Line line) {
  return 1 + (line.pinned ? 0 : MIN(lane_of(self, line)->depth, MOST_INDENT));
}

static void draw_heading(const TimelineView *self, Line line, Canvas label) {
  const Outline *outline = &self->cursor.outline;
  const Lane *lane = lane_of(self, line);
  int x = timeline_indent(self, line);
  if (!line.strip && outline_is_pinned(outline, line.lane)) {
    canvas_string(canvas_take_right(&label, 1), 0, 0, ROLE_ACCENT, "•");
  }
  if (!line.strip && outline_can_fold(outline, line.lane)) {
    canvas_string(label, x, 0, ROLE_MUTED, outline->folds[line.lane] == FOLD_CLOSED ? "▸" : "▾");
  }
  Style style = line.strip || lane->kind == LANE_GROUP ? ROLE_MUTED : ROLE_TEXT;
  if (lane_shows_load(lane)) style |= STYLE_BOLD;
  Store *store = self->view.store;
  Name apart;  // A pinned thread is away from its process.
  Text name = {lane->name, strlen(lane->name)};
  if (line.pinned && lane->kind == LANE_THREAD) {
    apart = thread_brief_label(store, lane->id);
    name = (Text){apart.text, strlen(apart.text)};
  }
  if (printable_width(name) > label.width - x - 2 && lane->kind == LANE_THREAD &&
      thread_has_namesake(store, lane->id) && thread_is_main_thread(store, lane->id) != 1) {
    draw_name_with_tid(canvas_part(label, x + 2, 0, label.width, 1), style,
                       store_text(store, thread_name(store, lane->id)), thread_tid(store, lane->id),
                       self->view.search);
  } else {
    draw_fitted_name(label, x + 2, style, name, self->view.search);
  }
}

static void draw_scale(const Store *store, const Lane *counter, Canvas line) {
  const Strip *samples = counter->closed;
  Label greatest = format_sample(store, counter->id, samples->greatest);
  if (samples->least == samples->greatest) {
    canvas_format(line, 0, 0, ROLE_MUTED, "always %s", greatest.text);
  } else {
    Label least = format_sample(store, counter->id, samples->least);
    char *unit = strchr(least.text, ' ');
    if (unit && text_ends_with(text_of(greatest.text), text_of(unit))) *unit = '\0';
    canvas_format(line, 0, 0, ROLE_MUTED, "%s – %s", least.text, greatest.text);
  }
}

static void draw_label(const TimelineView *self, const PlacedLine *placed, Canvas label) {
  const Outline *outline = &self->cursor.outline;
  const Lane *lane = lane_of(self, placed->line);
  bool is_top = placed->y == outline->pinned_height;
  bool is_last = placed == &vec_last(&outline->placed) || placed[1].line.strip == 0;
  int x = timeline_indent(self, placed->line) + 2;
  if (!placed->line.strip || is_top) {
    draw_heading(self, placed->line, canvas_row(label, 0));
  } else {
    // A thread's slices follow its states, which are on the line of its name.
    bool is_first = lane->kind == LANE_THREAD && placed[-1].line.strip == 0 && lane->closed &&
                    lane->closed->kind == STRIP_STATES;
    int after = is_first ? canvas_string(label, x, 0, ROLE_MUTED, "slices ") : x;
    int unseen = is_last ? outline_unseen_lines(outline, placed->line) : 0;
    if (unseen) canvas_format(label, after, 0, ROLE_MUTED, "+%d deeper", unseen);
  }
  if (lane->kind == LANE_COUNTER)
    draw_scale(self->view.store, lane, canvas_part(label, x, 1, label.width, 1));
  if (!line_equal(placed->line, outline->selected)) return;
  mark_selection(canvas_row(label, 0));
}

// A line down the plots at that time, behind whatever is drawn there.
static void draw_time_line(Canvas plots, Window window, int64_t ts, Style style,
                           const char *glyph) {
  Canvas column = canvas_part(plots, window_column(window, ts), 0, 1, plots.height);
  for (int y = 0; column.width && y < column.height; y++) {
    const Cell *cell = &column.cells[y * column.stride];
    if (cell->code == ' ' && !(cell->style & STYLE_FILLED) &&
        (cell->style & STYLE_ROLE) == ROLE_TEXT) {
      canvas_string(column, 0, y, style | (cell->style & STYLE_SELECTED), glyph);
    }
  }
}

static void draw_lanes(TimelineView *self, Canvas labels, Canvas plots) {
  const Outline *outline = &self->cursor.outline;
  VEC_EACH (placed, &outline->placed) {
    draw_label(self, placed, canvas_part(labels, 0, placed->y, labels.width - 1, placed->height));
    draw_plot(self, placed->line, canvas_part(plots, 0, placed->y, plots.width, placed->height));
  }
  canvas_repeat(labels, 0, outline->pinned_height - 1, ROLE_MUTED, "─", labels.width);
  canvas_repeat(plots, 0, outline->pinned_height - 1, ROLE_MUTED, "─", plots.width);
}

static void draw_time_lines(const TimelineView *self, Canvas ruler_and_plots) {
  Window window = self->cursor.outline.window;
  draw_time_line(canvas_row(ruler_and_plots, 0), window, self->cursor.ts, ROLE_ACCENT, "▼");
  canvas_take_top(&ruler_and_plots, 1);
  // The guide stays put from lane to lane, while the cursor goes to the nearest item of each.
  draw_time_line(ruler_and_plots, window, self->cursor.goal, ROLE_ACCENT, "┊");
  TimeSpan range;
  if (!timeline_range(self, &range)) return;
  draw_time_line(ruler_and_plots, window, range.start, ROLE_ACCENT, "║");
  draw_time_line(ruler_and_plots, window, range.end, ROLE_ACCENT, "║");
}

static int draw_key(Canvas line, int x, Style style, const char *glyph, const char *meaning) {
  if (x + 2 + (int)strlen(meaning) > line.width) return line.width;
  x = canvas_string(line, x, 0, style, glyph);
  return canvas_string(line, x + 1, 0, ROLE_MUTED, meaning) + 1;
}

static void draw_legend(const TimelineView *self, Canvas line) {
  const Timeline *timeline = self->timeline;
  int x = 1;
  for (StateKind kind = 0; timeline->cpu_count && kind < STATE_OTHER; kind++) {
    x = draw_key(line, x, state_style(kind), lane_glyph(kind), state_label(kind));
  }
  if (!slice_rows(self->view.store)) return;
  bool is_brief = timeline->cpu_count && line.width < 110;
  x = draw_key(line, x, ROLE_BAR, "▍", is_brief ? "slices" : "slices under a column wide");
  if (timeline->source.frames.count || timeline->source.late_frames.count) {
    x = draw_key(line, x, ROLE_BAD | STYLE_BOLD | STYLE_FILLED, "!", "jank");
  }
  draw_key(line, x, ROLE_BAR, "◆", "instant");
}

static void draw_whereabouts(const TimelineView *self, Canvas line) {
  const Lane *lane = cursor_lane(&self->cursor);
  Buffer text = {0};
  if (lane->upid != NO_ID && lane->kind != LANE_PROCESS) {
    buffer_format(&text, "%s › ", process_label(self->view.store, lane->upid).text);
  }
  buffer_add_string(&text, lane->name);
  if (self->search && search_count(self->search)) {
    Label position = format_count((int64_t)self->search->position);
    char *count = xformat(" match %s of %s ", position.text,
                          format_count((int64_t)search_count(self->search)).text);
    line.width = canvas_right(line, 0, ROLE_WARNING, count);
    free(count);
  }
  draw_header(&self->view, line, "%s", buffer_string(&text));
  buffer_free(&text);
}

void timeline_draw(TimelineView *self, Canvas canvas) {
  int lines = detail_lines(self, canvas), labels_width = label_width(canvas);
  Canvas details = canvas;
  canvas.height -= lines + 1;
  if (lines >= 0) draw_legend(self, canvas_take_bottom(&canvas, 1));
  cursor_resize(&self->cursor, MAX(canvas.width - labels_width, 1),
                MAX(canvas.height - FIRST_LANE_Y, 1));
  if (self->wish) timeline_settle(self);
  self->plot_x = labels_width;
  if (lines >= 0) draw_details(self, &details, lines);
  draw_whereabouts(self, canvas_take_top(&canvas, 1));
  Canvas labels = canvas_take_left(&canvas, labels_width);
  draw_overview(self, canvas_take_top(&labels, 1), canvas_take_top(&canvas, 1));
  Canvas ruler_and_plots = canvas;
  draw_ruler(self, canvas_take_top(&labels, 1), canvas_take_top(&canvas, 1));
  draw_lanes(self, labels, canvas);
  draw_time_lines(self, ruler_and_plots);
}
