// The findings, with as much of each as there is room for. The rest is in the detail pane.
#include "tui/app/app.h"
#include "tui/term/printable.h"
#include "tui/views/summary/summary_view.h"
#include "tui/widgets/bars.h"
#include "tui/widgets/findings.h"
#include "tui/widgets/panes.h"
#include "tui/widgets/sheet.h"
#include "tui/widgets/wrap.h"

enum {
  MARGIN = 2,
  GAP = 2,
  TITLE_LINES = 3,
  PANE_LINES = 5,
  MOST_LINES = 40,  // Of one finding.
  PICTURE_WIDTH = 24,
  WIDE = 130,  // From this width on, each finding has a picture.
};

typedef enum { SHOW_TITLES, SHOW_FIRST_DETAIL, SHOW_EVERYTHING } Density;

typedef struct {
  SummaryView *self;
  Density density;
  int tag_width;
  Canvas scratch;  // One finding is drawn here, and copied to where it has scrolled.
} Layout;

static void mark_matches(Canvas text, int lines, Pattern *search) {
  Buffer line = {0};
  for (int y = 0; search && y < lines; y++) {
    buffer_truncate(&line, 0);
    canvas_to_text(canvas_row(text, y), &line);
    Text match;
    if (!pattern_capture(search, buffer_text(&line), 0, &match)) continue;
    int x = printable_width((Text){line.data, (size_t)(match.data - line.data)});
    canvas_restyle(canvas_part(text, x, y, printable_width(match), 1),
                   STYLE_MATCH | STYLE_UNDERLINE);
  }
  buffer_free(&line);
}

static void draw_picture(Canvas cell, const Finding *finding) {
  int64_t greatest = 1;
  for (size_t i = 0; i < finding->trend.count; i++)
    greatest = MAX(greatest, finding->trend.values[i]);
  draw_trend(cell, ROLE_BAR, finding->trend, 0, greatest);
  draw_state_bar(cell, cell.width, &finding->states);
}

static int draw_detail(Canvas canvas, int y, Style style, const Finding *finding) {
  y = draw_wrapped(canvas, y, style, text_of(finding_comparison(finding).text));
  return draw_wrapped(canvas, y, style, text_of(finding->detail));
}

// Restyles what lies of `part` in `line`. Both point into one text.
static void emphasise(Canvas row, Text line, Text part, Style style) {
  const char *start = MAX(line.data, part.data);
  const char *end = MIN(line.data + line.length, part.data + part.length);
  if (start >= end) return;
  int x = printable_width((Text){line.data, (size_t)(start - line.data)});
  canvas_restyle(canvas_part(row, x, 0, printable_width((Text){start, (size_t)(end - start)}), 1),
                 style);
}

// The name to blame and the figures stand out, for an eye that skims. Gives the lines that it
// takes.
static int draw_sentence(Canvas canvas, const Finding *finding) {
  Text rest = text_of(finding->title);
  const char *blamed = finding->culprit ? finding->culprit : finding->subject;
  Text name = {strstr(finding->title, blamed), strlen(blamed)};
  bool is_past = finding->change >= CHANGE_GONE;
  int y = 0;
  for (; y < TITLE_LINES && rest.length; y++) {
    Canvas row = canvas_row(canvas, y);
    Text line = y + 1 < TITLE_LINES ? wrap_line(&rest, row.width) : rest;
    canvas_text(row, 0, 0, is_past ? ROLE_MUTED : ROLE_TEXT, line);
    for (size_t at = 0; at < line.length && !is_past; at++)
      emphasise(row, line, (Text){line.data + at, figure_length(line, at)}, finding_style(finding));
    if (name.data && !is_past) emphasise(row, line, name, STYLE_BOLD);
  }
  return MAX(y, 1);
}

// Gives the lines that it takes.
static int draw_finding(const Layout *layout, const Finding *finding, bool selected) {
  Canvas text = layout->scratch;
  text.height = layout->density == SHOW_EVERYTHING ? MOST_LINES : TITLE_LINES + 1;
  canvas_clear(text, ROLE_TEXT);
  canvas_string(text, MARGIN, 0, finding_style(finding) | STYLE_BOLD, finding_tag(finding).text);
  if (text.width >= WIDE) {
    Canvas right = canvas_take_right(&text, PICTURE_WIDTH + GAP);
    draw_picture(canvas_part(right, 1, 0, PICTURE_WIDTH, 1), finding);
  }
  canvas_take_left(&text, MARGIN + layout->tag_width + GAP);
  int title = draw_sentence(text, finding), lines = title;
  if (layout->density) {
    int most = layout->density == SHOW_EVERYTHING ? MOST_LINES - 1 : title + 1;
    lines = draw_detail(canvas_part(text, 0, 0, text.width, most), title,
                        selected && layout->density == SHOW_EVERYTHING ? ROLE_TEXT : ROLE_MUTED,
                        finding);
  }
  mark_matches(text, lines, layout->self->view.search);
  if (selected) {
    canvas_add_flags(canvas_part(layout->scratch, 0, 0, layout->scratch.width, title),
                     STYLE_SELECTED);
    mark_selection(canvas_row(layout->scratch, 0));
  }
  return lines + (layout->density == SHOW_EVERYTHING);
}

// Fills `row_lines`, and gives false as soon as they pass `room`.
static bool measure(const Layout *layout, int room) {
  IntVec *lines = &layout->self->row_lines;
  lines->count = 0;
  vec_push(lines, 0);
  VEC_EACH (finding, &layout->self->verdict.findings) {
    vec_push(lines, vec_last(lines) + draw_finding(layout, finding, false));
    if (vec_last(lines) > room) return false;
  }
  return true;
}

static void draw_list(const Layout *layout, Canvas canvas) {
  SummaryView *self = layout->self;
  const int64_t *lines = self->row_lines.items;
  size_t selected = self->list.selected;
  int length = (int)vec_last(&self->row_lines);
  self->scroll = MAX(self->scroll, (int)lines[selected + 1] - canvas.height);
  self->scroll = CLAMP(MIN(self->scroll, length - canvas.height), 0, (int)lines[selected]);
  size_t first = 0;  // The list starts with a whole finding.
  while (lines[first] < self->scroll) first++;
  self->scroll = (int)lines[first];
  self->list.height = 0;
  for (size_t row = 0; row < self->list.count; row++) {
    int top = (int)lines[row] - self->scroll, height = (int)(lines[row + 1] - lines[row]);
    if (top + height <= 0 || top >= canvas.height) continue;
    self->list.height++;
    draw_finding(layout, &self->verdict.findings.items[row], row == selected);
    for (int y = MAX(-top, 0); y < MIN(height, canvas.height - top); y++) {
      memcpy(canvas_row(canvas, top + y).cells, canvas_row(layout->scratch, y).cells,
             (size_t)layout->scratch.width * sizeof(Cell));
    }
  }
  List scrolled = {(size_t)length, .top = (size_t)MIN(self->scroll, MAX(length - canvas.height, 0)),
                   .height = canvas.height};
  draw_scroll_bar(canvas_take_right(&canvas, 1), &scrolled);
}

static void draw_command(const SummaryView *self, Canvas line, const Finding *finding) {
  const View *view = &self->view;
  Buffer command = {0};
  buffer_add_string(&command, "$ ");
  bool is_base = finding->change == CHANGE_GONE;
  add_link_command(&command, (is_base ? view->base : view->trace)->path,
                   is_base ? NULL : view->app->member, finding->link);
  draw_wrapped(line, 0, ROLE_MUTED, buffer_text(&command));
  buffer_free(&command);
}

// The command has what room the detail leaves.
static void draw_pane(const SummaryView *self, Canvas *canvas, int lines) {
  const Finding *finding = &self->verdict.findings.items[self->list.selected];
  Canvas pane = take_detail_pane(canvas, lines, finding->subject);
  int used = draw_detail(pane, 0, ROLE_TEXT, finding);
  mark_matches(pane, used, self->view.search);
  canvas_take_top(&pane, used);
  draw_command(self, pane, finding);
}

static void draw_checks(const SummaryView *self, Canvas canvas, int y) {
  if (!summary_is_complete(self)) return;
  Buffer checks = {0};
  verdict_describe_checks(&self->verdict, &checks);
  draw_wrapped(canvas_part(canvas, MARGIN, 0, canvas.width - 2 * MARGIN, canvas.height), y,
               ROLE_MUTED, buffer_text(&checks));
  buffer_free(&checks);
}

// The states that the pictures have, at the right of the rule.
static void draw_legend(const SummaryView *self, Canvas line) {
  StateTimes all = {0};
  VEC_EACH (finding, &self->verdict.findings) state_times_add(&all, &finding->states);
  int width = 1;
  for (StateKind kind = 0; kind < STATE_COUNT; kind++)
    width += all.ns[kind] > 0 ? 3 + printable_width(text_of(state_label(kind))) : 0;
  if (width == 1) return;
  Canvas legend = canvas_part(line, line.width - width - 1, 0, width, 1);
  canvas_clear(legend, ROLE_TEXT);
  draw_state_legend(legend, 1, &all);
}

static void draw_title(const SummaryView *self, Canvas line) {
  Buffer title = {0};
  bool is_complete = summary_is_complete(self);
  if (is_complete || self->list.count) verdict_describe(&self->verdict, self->view.base, &title);
  if (!is_complete) {
    buffer_add_string(&title, self->stopped ? (title.length ? ", until stopped" : "Stopped")
                                            : (title.length ? " so far…" : "Looking…"));
  }
  draw_rule(line, buffer_string(&title));
  if (line.width > WIDE) draw_legend(self, line);
  buffer_free(&title);
}

static void draw_all_clear(const SummaryView *self, Canvas canvas) {
  if (!summary_is_complete(self)) return;
  bool has_data = verdict_has_data(&self->verdict);
  int y = canvas.height > PANE_LINES;
  canvas_format(canvas, MARGIN, y, (has_data ? ROLE_GOOD : ROLE_TEXT) | STYLE_BOLD, "%s%s",
                has_data ? "✓ " : "", verdict_all_clear(&self->verdict));
  draw_checks(self, canvas, y + 1);
}

// Chooses the density, and cuts the pane or the command off `*canvas`.
static void lay_out(Layout *layout, Canvas *canvas) {
  SummaryView *self = layout->self;
  layout->density = SHOW_EVERYTHING;
  if (!self->enlarged && measure(layout, canvas->height)) {
    bool has_spare = canvas->width < WIDE && vec_last(&self->row_lines) < canvas->height;
    Canvas foot = canvas_take_bottom(canvas, 1 + has_spare);
    draw_command(self, canvas_part(foot, MARGIN, 0, foot.width - MARGIN, foot.height),
                 &self->verdict.findings.items[self->list.selected]);
    return;
  }
  int lines = self->enlarged ? canvas->height * 2 / 3 : MAX(PANE_LINES, canvas->height / 5);
  layout->density = SHOW_FIRST_DETAIL;
  if (!measure(layout, canvas->height - lines - 1)) {
    layout->density = SHOW_TITLES;
    measure(layout, INT32_MAX);
  }
  draw_pane(self, canvas, MAX(lines, canvas->height - 1 - (int)vec_last(&self->row_lines)));
}

void summary_draw_findings(SummaryView *self, Canvas canvas, int top) {
  draw_title(self, canvas_take_top(&canvas, 1));
  if (!self->list.count) {
    draw_all_clear(self, canvas);
    return;
  }
  if (canvas.width < 2 || canvas.height < 1) return;
  int width = canvas.width - 1;
  Layout layout = {self,
                   SHOW_TITLES,
                   findings_tag_width(&self->verdict.findings),
                   {NEW_ARRAY(Cell, (size_t)width * MOST_LINES), width, width, MOST_LINES}};
  lay_out(&layout, &canvas);
  self->list_top = top + 1;
  self->list_bottom = self->list_top + canvas.height;
  draw_list(&layout, canvas);
  if (vec_last(&self->row_lines) + 2 < canvas.height)
    draw_checks(self, canvas, (int)vec_last(&self->row_lines));
  free(layout.scratch.cells);
}
