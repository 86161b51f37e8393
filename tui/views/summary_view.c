// The first screen: where to look, what the trace holds, and what is wrong with it.
#include "model/summary/summary.h"
#include "tui/app/explorer.h"
#include "tui/app/job.h"
#include "tui/widgets/panes.h"
#include "tui/widgets/sheet.h"

enum { DETAIL_LINES = 5 };

typedef struct {
  View view;
  Summary summary;
  List list, lines;  // Of the findings, and of those with their headings.
} SummaryView;

typedef struct {
  const Trace *trace;
  Scope scope;
  Summary summary;
} Survey;

static bool survey_work(void *context, Progress *progress, Error *error) {
  (void)error;
  Survey *survey = context;
  survey->summary = summarize(survey->trace, &survey->scope, progress);
  return true;
}

static void survey_finish(View *view, void *context) {
  SummaryView *self = (SummaryView *)view;
  Survey *survey = context;
  SWAP(self->summary, survey->summary);
  list_set(&self->list, self->summary.findings.count, 0);
}

static void survey_free(void *context) {
  Survey *survey = context;
  summary_free(&survey->summary);
  scope_free(&survey->scope);
  free(survey);
}

static void rescope(View *view) {
  static const JobClass surveying = {"Looking through the trace", survey_work, survey_finish, NULL,
                                     survey_free};
  Survey *survey = NEW(Survey);
  *survey = (Survey){.trace = view->trace, .scope = scope_copy(&view->scope, view->store)};
  view_start_job(view, &surveying, survey);
}

static void open_summary(View *view, const Opening *opening) {
  (void)opening;
  rescope(view);
}

static void close_summary(View *view) { summary_free(&((SummaryView *)view)->summary); }

// Each group has a heading line, so a finding's line is its row plus the headings up to it.
static size_t line_of(const SummaryView *self, size_t row) {
  const Finding *findings = self->summary.findings.items;
  size_t line = row + 1;
  for (size_t i = 0; i < row; i++) line += findings[i].group != findings[i + 1].group;
  return line;
}

static void draw_finding(Canvas line, const Finding *finding, Pattern *search) {
  static const SheetColumn columns[] = {
      {"", 10, .stretch = 0}, {"", 76, .stretch = 1, .most = 110}, {"", 10, .optional = 1}};
  Canvas cells[COUNT_OF(columns)];
  sheet_split(line, &(Sheet){.columns = columns, .column_count = COUNT_OF(columns)}, cells);
  Style style = finding->group == FINDING_PROBLEM ? ROLE_BAD
                : finding->weight >= 1            ? ROLE_WARNING | STYLE_BOLD
                                                  : ROLE_ACCENT;
  canvas_string(cells[0], 0, 0, style, finding->kind);
  draw_name(cells[1], 0, ROLE_TEXT, text_of(finding->title), search);
  const ViewClass *class = finding->view ? find_view_class(finding->view) : NULL;
  if (class) canvas_format(cells[2], 0, 0, ROLE_MUTED, "%c %s", class->key, class->title);
}

static void draw_findings(SummaryView *self, Canvas canvas) {
  static const char *const headings[] = {"WORTH A LOOK", "IN THE TRACE", "PROBLEMS"};
  List *lines = &self->lines;
  self->list.height = canvas.height;
  list_set(lines, line_of(self, self->list.count - 1) + 1, line_of(self, self->list.selected));
  if (!self->list.selected) lines->top = 0;
  list_layout(lines, canvas.height);
  for (size_t row = 0; row < self->list.count; row++) {
    const Finding *finding = &self->summary.findings.items[row];
    int y = (int)line_of(self, row) - (int)lines->top;
    if (!row || finding[-1].group != finding->group)
      canvas_string(canvas, 1, y - 1, STYLE_HEADING, headings[finding->group]);
    draw_finding(canvas_row(canvas, y), finding, self->view.search);
    if (row == self->list.selected) mark_selection(canvas_row(canvas, y));
  }
  draw_scroll_bar(canvas_take_right(&canvas, 1), lines);
}

static void draw(View *view, Canvas canvas) {
  SummaryView *self = (SummaryView *)view;
  draw_header(view, canvas_take_top(&canvas, 1), "%s · %s", path_basename(view->trace->path),
              self->summary.headline);
  if (!self->list.count) {
    draw_nothing(canvas,
                 "The trace is valid, but holds no scheduling, slices, counters, profiles or logs.",
                 NULL);
    return;
  }
  const Finding *finding = &self->summary.findings.items[self->list.selected];
  Canvas pane = take_detail_pane(&canvas, DETAIL_LINES, finding->title);
  canvas_format(canvas_take_bottom(&pane, 1), 0, 0, ROLE_MUTED, "$ %s", finding->command);
  draw_wrapped(pane, 0, ROLE_TEXT, text_of(finding->detail));
  draw_findings(self, canvas);
}

static bool act(View *view, Action action) {
  SummaryView *self = (SummaryView *)view;
  if (!self->list.count) return false;
  const Finding *finding = &self->summary.findings.items[self->list.selected];
  Target target = slice_target(finding->slice);
  target.text = finding->part;
  if (action == ACTION_ENTER && finding->view) {
    view_jump(view, finding->view, target);
  } else if (action == ACTION_SHOW_IN_TIMELINE && finding->slice != NO_ID) {
    view_jump(view, "timeline", slice_target(finding->slice));
  } else {
    return list_act(&self->list, action);
  }
  return true;
}

static bool mouse(View *view, Mouse event) {
  SummaryView *self = (SummaryView *)view;
  if (event.kind != MOUSE_CLICK || !list_click(&self->lines, event.y - 1)) return false;
  for (size_t row = 0; row < self->list.count; row++) {
    if (line_of(self, row) == self->lines.selected) self->list.selected = row;
  }
  return true;
}

static bool row_matches(void *context, size_t row) {
  const SummaryView *self = context;
  const Finding *finding = &self->summary.findings.items[row];
  return pattern_matches(self->view.search, text_of(finding->title)) ||
         pattern_matches(self->view.search, text_of(finding->kind));
}

static bool search(View *view, int direction) {
  return list_search(&((SummaryView *)view)->list, direction, row_matches, view);
}

static const Hint hints[] = {{ACTION_UP, "move", ACTION_DOWN},
                             {ACTION_ENTER, "open", ACTION_NONE},
                             {ACTION_NEXT_VIEW, "next view", ACTION_NONE},
                             {ACTION_PICK_PROCESS, "process", ACTION_NONE},
                             {ACTION_CONSOLE, "SQL", ACTION_NONE},
                             {ACTION_QUIT, "quit", ACTION_NONE},
                             {.action = ACTION_SHOW_IN_TIMELINE},
                             {0}};

const ViewClass summary_view = {
    .name = "summary",
    .title = "Summary",
    .key = '1',
    .size = sizeof(SummaryView),
    .hints = hints,
    .open = open_summary,
    .close = close_summary,
    .draw = draw,
    .act = act,
    .mouse = mouse,
    .search = search,
    .rescope = rescope,
};
