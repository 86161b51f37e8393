#include "tui/views/summary/summary_view.h"

#include "tui/app/job.h"

// One job: the head, or one step. Each starts the next.
typedef struct {
  SummaryQuery query;
  Scope scope;
  size_t step;
  SummaryKinds kinds;
  Head head;
  Verdict verdict;
} Survey;

static void start_survey(SummaryView *self, const JobClass *class) {
  View *view = &self->view;
  Survey *survey = NEW(Survey);
  *survey = (Survey){{view->store, view->base ? view->base->store : NULL, &survey->scope,
                      request_text(view->command_line, "symbols")},
                     scope_copy(&view->scope, view->store),
                     self->steps_done,
                     .kinds = self->verdict.kinds};
  view_start_job(view, class, survey);
}

static void free_survey(void *context) {
  Survey *survey = context;
  head_free(&survey->head);
  verdict_free(&survey->verdict);
  scope_free(&survey->scope);
  free(survey);
}

static size_t chosen_row(const SummaryView *self) {
  size_t row = 0;
  Buffer key = {0};
  VEC_EACH (finding, &self->verdict.findings) {
    buffer_truncate(&key, 0);
    add_finding_key(&key, finding);
    if (text_equal(buffer_text(&key), buffer_text(&self->chosen)))
      row = (size_t)(finding - self->verdict.findings.items);
  }
  buffer_free(&key);
  return row;
}

static const Finding *selected_finding(const SummaryView *self) {
  return self->list.count ? &self->verdict.findings.items[self->list.selected] : NULL;
}

// Gives `moved`.
static bool keep_selection(SummaryView *self, bool moved) {
  if (moved && self->list.count) {
    buffer_truncate(&self->chosen, 0);
    add_finding_key(&self->chosen, selected_finding(self));
  }
  return moved;
}

static bool take_step(void *context, Progress *progress, Error *error) {
  (void)error;
  Survey *survey = context;
  progress_report(progress, survey->step, SUMMARY_STEPS);
  survey->verdict = summary_step(&survey->query, survey->step, survey->kinds, progress);
  return true;
}

static void finish_step(View *view, void *context);

static void stop_steps(View *view, void *context, const Error *error) {
  (void)context;
  (void)error;
  ((SummaryView *)view)->stopped = true;
}

static const JobClass stepping = {"Looking for findings", take_step, finish_step, stop_steps,
                                  free_survey};

static void finish_step(View *view, void *context) {
  SummaryView *self = (SummaryView *)view;
  verdict_merge(&self->verdict, &((Survey *)context)->verdict);
  list_set(&self->list, self->verdict.findings.count, chosen_row(self));
  if (++self->steps_done < SUMMARY_STEPS) start_survey(self, &stepping);
}

static bool make_head(void *context, Progress *progress, Error *error) {
  (void)progress;
  (void)error;
  Survey *survey = context;
  survey->head = summary_head(&survey->query);
  return true;
}

static void finish_head(View *view, void *context) {
  SummaryView *self = (SummaryView *)view;
  SWAP(self->head, ((Survey *)context)->head);
  verdict_free(&self->verdict);
  list_set(&self->list, 0, 0);
  self->steps_done = 0;
  self->stopped = false;
  start_survey(self, &stepping);
}

static void rescope(View *view) {
  static const JobClass heading = {"Looking through the trace", make_head, finish_head, NULL,
                                   free_survey};
  start_survey((SummaryView *)view, &heading);
}

static void open_summary(View *view, const Opening *opening) {
  buffer_add_string(&((SummaryView *)view)->chosen, request_text(opening->request, "select"));
  rescope(view);
}

static void close_summary(View *view) {
  SummaryView *self = (SummaryView *)view;
  head_free(&self->head);
  verdict_free(&self->verdict);
  buffer_free(&self->chosen);
  vec_free(&self->row_lines);
}

enum { HINTS_OF_FINDINGS = 2 };  // The first hints, which need a finding.

static void draw(View *view, Canvas canvas) {
  SummaryView *self = (SummaryView *)view;
  int height = canvas.height;
  view->hints = view->class->hints + (self->list.count ? 0 : HINTS_OF_FINDINGS);
  summary_draw_head(self, &canvas);
  summary_draw_findings(self, canvas, height - canvas.height);
}

static void show_time(View *view, const char *name, const Finding *finding) {
  if (finding->ts == NO_INT) {
    view_notice(view, "This finding is not at any one time");
    return;
  }
  Target target = NO_TARGET;
  target.ts = finding->ts;
  target.upid = finding->upid;
  view_jump(view, name, target);
}

static void follow(SummaryView *self, Action action, const Finding *finding) {
  View *view = &self->view;
  keep_selection(self, true);
  if (finding->change == CHANGE_GONE) {
    view_notice(view, "Only the base trace has this finding; its command opens that");
  } else if (action == ACTION_ENTER) {
    view_open(view, finding->link.view, finding->link.flags);
  } else {
    show_time(view, action == ACTION_SHOW_LOGS ? "logs" : "timeline", finding);
  }
}

static bool act(View *view, Action action) {
  SummaryView *self = (SummaryView *)view;
  const Finding *finding = selected_finding(self);
  if (!finding) return false;
  switch (action) {
    case ACTION_ENTER:
    case ACTION_SHOW_IN_TIMELINE:
    case ACTION_SHOW_LOGS: follow(self, action, finding); return true;
    case ACTION_DETAILS: self->enlarged = !self->enlarged; return true;
    default: return keep_selection(self, list_act(&self->list, action));
  }
}

static bool mouse(View *view, Mouse event) {
  SummaryView *self = (SummaryView *)view;
  int64_t line = event.y - self->list_top + self->scroll;
  if (event.kind != MOUSE_CLICK || event.y < self->list_top) return false;
  for (size_t row = 0; row + 1 < MIN(self->row_lines.count, self->list.count + 1); row++) {
    if (line >= self->row_lines.items[row + 1] || event.y >= self->list_bottom) continue;
    self->list.selected = row;
    return keep_selection(self, true);
  }
  return false;
}

static bool row_matches(void *context, size_t row) {
  const SummaryView *self = context;
  const Finding *finding = &self->verdict.findings.items[row];
  return pattern_matches(self->view.search, text_of(finding_kind_name(finding->kind))) ||
         pattern_matches(self->view.search, text_of(finding->title)) ||
         pattern_matches(self->view.search, text_of(finding->detail));
}

static bool search(View *view, int direction) {
  SummaryView *self = (SummaryView *)view;
  return keep_selection(self, list_search(&self->list, direction, row_matches, view));
}

static void describe(const View *view, Buffer *flags) {
  add_flag(
      flags, "select",
      ((const SummaryView *)view)->chosen.length ? ((const SummaryView *)view)->chosen.data : NULL);
}

static const Hint hints[] = {{ACTION_UP, "move", ACTION_DOWN},
                             {ACTION_ENTER, "open", ACTION_NONE},
                             {ACTION_NEXT_VIEW, "next view", ACTION_NONE},
                             {ACTION_PICK_PROCESS, "process", ACTION_NONE},
                             {ACTION_PALETTE, "find", ACTION_NONE},
                             {ACTION_QUIT, "quit", ACTION_NONE},
                             {ACTION_SHOW_IN_TIMELINE, "timeline", ACTION_NONE},
                             {ACTION_DETAILS, "details", ACTION_NONE},
                             {ACTION_COPY, "copy", ACTION_NONE},
                             {.action = ACTION_SHOW_LOGS},
                             {0}};

const ViewClass summary_view = {
    .name = "summary",
    .title = "Summary",
    .key = '1',
    .size = sizeof(SummaryView),
    .crosses_processes = true,
    .hints = hints,
    .notes =
        "●●●\ta finding of high impact\n"
        "●●·\tone that a user would notice\n"
        "●··\ta small one",
    .open = open_summary,
    .close = close_summary,
    .draw = draw,
    .act = act,
    .mouse = mouse,
    .search = search,
    .rescope = rescope,
    .describe = describe,
};
