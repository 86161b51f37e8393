// The Why view's header, list and detail pane.
#include <math.h>

#include "model/thread_names.h"
#include "sql/base/units.h"
#include "tui/views/slices/why_view.h"
#include "tui/widgets/bars.h"
#include "tui/widgets/panes.h"
#include "tui/widgets/sheet.h"
#include "tui/widgets/state_times.h"
#include "tui/widgets/thread_cell.h"

Finding finding_at(const WhyView *view, size_t row) {
  const Answer *answer = &view->answer;
  if (view->mode == MODE_STEPS) {
    WhyStep step = answer->why.steps.items[row];
    return (Finding){&answer->why.causes.items[step.cause], step.dur, step, 0};
  }
  if (view->mode == MODE_RANKED) {
    const Cause *cause = &answer->ranked.items[row];
    return (Finding){cause, cause->total, cause->longest, 0};
  }
  CauseRow shown = answer->tree.rows.items[row];
  const Cause *cause = cause_at(&answer->tree, shown.place);
  return (Finding){cause, shown.time, cause->longest, shown.minor};
}

Text cause_text(WhyView *view, const Cause *cause) {
  buffer_truncate(&view->text, 0);
  cause_describe(view->view.store, cause, &view->text);
  return buffer_text(&view->text);
}

enum { START, TIME, SHARE, BAR, THREAD, CAUSE, COLUMNS };

static void draw_row(void *context, size_t row, const Canvas *cells) {
  WhyView *view = context;
  Store *store = view->view.store;
  Finding finding = finding_at(view, row);
  const CauseKey *key = &finding.cause->key;
  int64_t length = view->answer.why.dur;
  int64_t offset = subtract_clamped(finding.step.ts, slice_ts(store, view->answer.slice));
  canvas_right(cells[START], 0, ROLE_MUTED, format_duration(offset).text);
  canvas_right(cells[TIME], 0, ROLE_TEXT, format_duration(finding.time).text);
  canvas_right(cells[SHARE], 0, ROLE_MUTED, format_percent(finding.time, length).text);
  int x = 0;
  if (view->mode == MODE_TREE) {
    const CauseTree *tree = &view->answer.tree;
    Branch branch = cause_row_is_unfolded(tree, tree->rows.items[row]) ? BRANCH_UNFOLDED
                    : finding.minor || cause_is_link(finding.cause)    ? BRANCH_FOLDED
                                                                       : BRANCH_LEAF;
    x = draw_branch(cells[CAUSE], finding.cause->depth, view->shift, branch);
  }
  if (finding.minor) {
    canvas_format(cells[CAUSE], x, 0, ROLE_MUTED, "%s smaller", format_count(finding.minor).text);
    return;
  }
  int width = (int)lround(cells[BAR].width * ((double)finding.time / (double)length));
  canvas_repeat(cells[BAR], 0, 0, state_style(key->state), state_glyph(key->state), MAX(width, 1));
  if (key->utid != NO_ID) draw_thread(store, cells[THREAD], key->utid, view->view.search);
  Style style = key->kind == CAUSE_LOCK || key->kind == CAUSE_BINDER ? STYLE_BOLD
                : key->kind == CAUSE_CYCLE                           ? ROLE_BAD
                                                                     : ROLE_TEXT;
  draw_name(cells[CAUSE], x, style, cause_text(view, finding.cause), view->view.search);
}

static void draw_detail(WhyView *view, Canvas *canvas, Finding finding) {
  Store *store = view->view.store;
  Id utid = finding.cause->key.utid;
  Canvas pane =
      take_detail_pane(canvas, 4, utid == NO_ID ? "" : thread_full_label(store, utid).text);
  if (finding.minor) {
    canvas_string(pane, 0, 0, ROLE_TEXT,
                  "Each of these is under 1% of the slice. Enter lists them.");
    return;
  }
  Canvas line = canvas_take_top(&pane, 1);
  int x = canvas_string(line, 0, 0, STYLE_BOLD, format_duration(finding.time).text);
  if (view->mode != MODE_STEPS && finding.cause->count > 1) {
    x = canvas_format(line, x, 0, ROLE_TEXT, " in %s stretches, the longest %s",
                      format_count(finding.cause->count).text,
                      format_duration(finding.step.dur).text);
  }
  int64_t since_start = subtract_clamped(finding.step.ts, store->start_ts);
  x = canvas_format(line, x, 0, ROLE_TEXT, " at %s",
                    format_time(since_start, finding.step.dur).text);
  if (finding.step.cpu != NO_ID)
    canvas_format(line, x, 0, ROLE_TEXT, " on CPU %u", finding.step.cpu);
  buffer_truncate(&view->text, 0);
  cause_explain(store, &view->answer.why, finding.cause, &view->text);
  draw_wrapped(pane, 0, ROLE_TEXT, buffer_text(&view->text));
}

static void draw_findings(WhyView *view, Canvas canvas) {
  static const char *const titles[MODE_COUNT] = {"CAUSE", "ROOT CAUSE", "STEP"};
  List *list = &view->lists[view->mode];
  Finding selected = finding_at(view, list->selected);
  draw_detail(view, &canvas, selected);
  bool in_time = view->mode == MODE_STEPS;
  // In the tree each link names the thread of the causes under it, so that column can give way.
  static const int cause_widths[MODE_COUNT] = {60, 44, 42};
  const SheetColumn columns[COLUMNS] = {
      [START] = {in_time ? "AFTER" : NULL, 7, .right = true},
      [TIME] = {"TIME", 7, .right = true},
      [SHARE] = {in_time ? NULL : "SHARE", 5, .right = true, .optional = 1},
      [BAR] = {"", 1, .stretch = 1, .most = 16},
      [THREAD] = {"THREAD", 15, .stretch = 2, .most = 34, .optional = 2},
      [CAUSE] = {titles[view->mode], cause_widths[view->mode], .stretch = 8},
  };
  Sheet sheet = {columns, COLUMNS, in_time ? START : TIME, in_time, draw_row, view};
  Canvas cells[COLUMNS];
  sheet_split(canvas_row(canvas, 0), &sheet, cells);
  view->shift = tree_shift(view->shift, selected.cause->depth, cells[CAUSE].width);
  sheet_draw(canvas, &sheet, list);
}

void draw_why(View *base, Canvas canvas) {
  WhyView *view = (WhyView *)base;
  buffer_truncate(&view->text, 0);
  why_describe(base->store, &view->answer.why, &view->text);
  draw_header(base, canvas_take_top(&canvas, 1), "Why %s", buffer_string(&view->text));
  if (!view->answer.why.steps.count) {
    draw_nothing(canvas, "This slice took no time, so it waited for nothing.", NULL);
    return;
  }
  Flow states = {canvas_part(canvas, 1, 0, canvas.width - 1, 2), 0, 0};
  flow_state_times(&states, &view->answer.times);
  view->list_top = 1 + canvas_take_top(&canvas, MIN(states.y + 1, 2)).height;
  draw_findings(view, canvas);
}
