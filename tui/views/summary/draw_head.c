// The head: a line for each fact or, where there is room, a panel for each chart and ranking.
#include "tui/term/printable.h"
#include "tui/views/summary/summary_view.h"
#include "tui/widgets/bars.h"
#include "tui/widgets/findings.h"
#include "tui/widgets/panes.h"
#include "tui/widgets/wrap.h"

enum {
  PANEL_HEIGHT = 1 + SHOWN_SHARES,
  LEAST_PANEL_WIDTH = 36,
  PANEL_GAP = 3,
  ROOM_FOR_FINDINGS = 26,  // Lines that panels leave.
  ROOM_FOR_NO_FINDINGS = 5,
  LEAST_ROOM = 8,  // Lines that even the plain head leaves.
  WIDEST_SPARKLINE = 80,
  FIGURE_WIDTH = 9,
  NARROW = 80,  // Up to this width, there is no right margin.
};

static Style health_style(Health health) {
  return health == HEALTH_WHOLE ? ROLE_GOOD : health == HEALTH_FLAWED ? ROLE_WARNING : ROLE_BAD;
}

static void draw_heading(const SummaryView *self, Canvas line) {
  static const char *const states[] = {"✓ no data lost", "⚠ import errors", "⚠ data lost"};
  const View *view = &self->view;
  const char *state = states[self->head.health];
  Canvas corner = canvas_take_right(&line, printable_width(text_of(state)) + 2);
  canvas_string(corner, 1, 0, health_style(self->head.health), state);
  Buffer text = {0};
  add_summary_heading(&text, &self->head, view->trace->path, view->base ? view->base->path : NULL);
  draw_header(view, line, "%s", buffer_string(&text));
  buffer_free(&text);
}

// As many whole shares as fit, and the first in any case.
static void draw_share_line(const Head *head, const Fact *fact, Canvas line) {
  int x = 0;
  for (size_t i = 0; i < MIN(fact->shares.count, SHOWN_SHARES); i++) {
    const Share *share = &fact->shares.items[i];
    Label size = share_label(head, fact, share);
    int figure = 1 + (int)strlen(size.text);
    if (i && x + 2 + printable_width(text_of(share->name)) + figure > line.width) break;
    if (i) x = canvas_string(line, x, 0, ROLE_MUTED, ", ");
    x = canvas_string(canvas_part(line, 0, 0, line.width - figure, 1), x, 0, ROLE_TEXT,
                      share->name);
    x = canvas_string(line, x + 1, 0, ROLE_MUTED, size.text);
  }
}

// The charts of CPU and memory are of the same time, so they have the same width.
static int sparkline_width(const Head *head, int room) {
  int text = 0;
  for (FactKind kind = FACT_CPU; kind <= FACT_MEMORY; kind++)
    text = MAX(text, printable_width(text_of(head->facts[kind].text)));
  return CLAMP(room - text - 2, room / 4, WIDEST_SPARKLINE);
}

static void draw_fact_line(const Head *head, FactKind kind, Canvas line) {
  const Fact *fact = &head->facts[kind];
  canvas_string(canvas_take_left(&line, FACT_LABEL_WIDTH), 0, 0, STYLE_HEADING, fact_label(kind));
  if (fact->chart.count) {
    draw_trend(canvas_take_left(&line, sparkline_width(head, line.width)), ROLE_BAR, fact->chart,
               fact->floor, fact->ceiling);
    canvas_take_left(&line, 2);
  }
  if (fact->shares.count) {
    draw_share_line(head, fact, line);
  } else {
    Text text = text_of(fact->text);
    if (kind == FACT_DEVICE) text = wrap_line(&(Text){text.data, text.length}, line.width);
    canvas_text(line, 0, 0, kind == FACT_HEALTH ? health_style(head->health) : ROLE_TEXT, text);
  }
}

static void draw_share_bars(const Head *head, const Fact *fact, Canvas panel) {
  size_t count = MIN(fact->shares.count, SHOWN_SHARES);
  for (size_t i = 0; i < count; i++) {
    const Share *share = &fact->shares.items[i];
    Canvas line = canvas_row(panel, (int)i);
    canvas_right(canvas_take_left(&line, FIGURE_WIDTH), 0, ROLE_TEXT,
                 share_label(head, fact, share).text);
    canvas_take_left(&line, 1);
    Style style = head->base_duration == NO_INT ? ROLE_BAR : change_style(share->size);
    draw_bar(canvas_take_left(&line, MIN(line.width / 4, 16)), style,
             (double)llabs(share->size) / (double)llabs(fact->shares.items->size));
    draw_fitted_name(line, 1, ROLE_TEXT, text_of(share->name), NULL);
  }
}

static void draw_panel(const Head *head, FactKind kind, Canvas panel) {
  const Fact *fact = &head->facts[kind];
  Canvas title = canvas_take_top(&panel, 1);
  int x = canvas_string(title, 0, 0, STYLE_HEADING, fact_label(kind));
  if (fact->chart.count) {
    canvas_string(title, x + 2, 0, ROLE_TEXT, fact->text);
    draw_trend(panel, ROLE_BAR, fact->chart, fact->floor, fact->ceiling);
  } else {
    canvas_string(title, x + 2, 0, ROLE_MUTED,
                  kind == FACT_BUSIEST ? "processes, by CPU time" : "of slices, by name");
    draw_share_bars(head, fact, panel);
  }
}

// False if they do not fit.
static bool draw_panels(const SummaryView *self, Canvas *canvas) {
  FactKind kinds[FACT_COUNT];
  int count = 0;
  for (FactKind kind = FACT_CPU; kind < FACT_COUNT; kind++) {
    if (self->head.facts[kind].text) kinds[count++] = kind;
  }
  int across = MIN((canvas->width + PANEL_GAP) / (LEAST_PANEL_WIDTH + PANEL_GAP), count);
  if (!across) return false;
  int down = (count + across - 1) / across, height = down * (PANEL_HEIGHT + 1) + 1;
  bool is_healthy = summary_is_complete(self) && !self->list.count;
  if (canvas->height - height < (is_healthy ? ROOM_FOR_NO_FINDINGS : ROOM_FOR_FINDINGS))
    return false;
  Canvas grid = canvas_take_top(canvas, height);
  for (int i = 0; i < count; i++) {
    int in_row = MIN(across, count - i / across * across), step = (grid.width + PANEL_GAP) / in_row;
    draw_panel(&self->head, kinds[i],
               canvas_part(grid, i % across * step, 1 + i / across * (PANEL_HEIGHT + 1),
                           step - PANEL_GAP, PANEL_HEIGHT));
  }
  return true;
}

void summary_draw_head(const SummaryView *self, Canvas *canvas) {
  const Head *head = &self->head;
  draw_heading(self, canvas_take_top(canvas, 1));
  if (self->enlarged && self->list.count) return;
  Canvas rest =
      canvas_part(*canvas, 1, 0, canvas->width - 1 - (canvas->width > NARROW), canvas->height);
  for (FactKind kind = 0; kind < FACT_COUNT && rest.height > LEAST_ROOM; kind++) {
    if (kind == FACT_CPU && draw_panels(self, &rest)) break;
    // The heading tells of health, and a finding of any loss.
    bool is_told = kind == FACT_HEALTH &&
                   (head->health != HEALTH_FLAWED || self->verdict.kinds.found & KIND(DATA_LOSS));
    if (head->facts[kind].text && !is_told) draw_fact_line(head, kind, canvas_take_top(&rest, 1));
  }
  canvas_take_top(canvas, canvas->height - rest.height);
}
