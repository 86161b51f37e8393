// What the slices of each name gained or lost since the base trace. The Slices view opens it.
#include "model/slices/changes.h"
#include "sql/base/units.h"
#include "tui/app/job.h"
#include "tui/cli/slice_options.h"
#include "tui/widgets/bars.h"
#include "tui/widgets/panes.h"
#include "tui/widgets/sheet.h"

enum { CHANGE, BAR, BASE, NOW, COUNT, NAME, COLUMNS };
enum { LIST_Y = 2, DETAIL_LINES = 2 };

static const struct {
  int key;
  const char *name;
} measures[] = {{SLICE_BY_DURATION, "total time"}, {SLICE_BY_SELF, "self time"},
                {SLICE_BY_COUNT, "count"},         {SLICE_BY_MEDIAN, "median"},
                {SLICE_BY_P95, "95th percentile"}, {SLICE_BY_MAX, "longest"},
                {STATE_RUNNING, "running time"},   {STATE_RUNNABLE, "runnable time"},
                {STATE_SLEEPING, "sleeping time"}, {STATE_IO, "I/O time"}};

typedef struct {
  View view;
  SliceQuery query;
  size_t measure, shown_measure;
  SliceChanges rows;
  List list;
  int64_t scale;  // The change that fills a bar.
} ChangesView;

typedef struct {
  Store *store, *base;
  SliceQuery query;
  size_t measure;
  Text selected;
  Error problem;
  SliceChanges rows;
  size_t place;
  int64_t scale;
} Comparison;

static bool compare(void *context, Progress *progress, Error *error) {
  Comparison *job = context;
  if (job->problem.message[0]) return FAIL(error, "%s", job->problem.message);
  job->rows = slice_changes(job->store, job->base, &job->query, progress);
  for (size_t i = 0; i < job->rows.count; i++) {
    if (job->selected.data && text_equal(job->rows.items[i].name, job->selected)) job->place = i;
    job->scale = MAX(job->scale, llabs(slice_change(&job->rows.items[i], job->query.key)));
  }
  return true;
}

static void show_comparison(View *base, void *context) {
  ChangesView *view = (ChangesView *)base;
  Comparison *job = context;
  SWAP(view->rows, job->rows);
  view->scale = job->scale;
  view->shown_measure = job->measure;
  list_set(&view->list, view->rows.count, job->place);
}

static void free_comparison(void *context) {
  Comparison *job = context;
  slice_query_free(&job->query);
  vec_free(&job->rows);
  free(job);
}

// `problem`, unless NULL, is shown in place of the list.
static void start_comparison(ChangesView *view, Text selected, const Error *problem) {
  static const JobClass class = {"Comparing slices", compare, show_comparison, NULL,
                                 free_comparison};
  View *base = &view->view;
  view->query.key = measures[view->measure].key;
  SliceQuery query = view->query;
  query.scope = base->scope;
  query.search = base->filter;
  Comparison *job = NEW(Comparison);
  *job = (Comparison){base->store,
                      base->base ? base->base->store : NULL,
                      slice_query_copy(&query, base->store),
                      view->measure,
                      selected,
                      .scale = 1};
  if (problem) job->problem = *problem;
  view_start_job(base, &class, job);
}

static void compare_again(View *base) { start_comparison((ChangesView *)base, (Text){0}, NULL); }

static void open_changes(View *base, const Opening *opening) {
  ChangesView *view = (ChangesView *)base;
  Error problem;
  bool understood =
      request_slice_query(opening->request, base->store, &view->query, &problem) &&
      (base->base || FAIL(&problem, "Give --base OTHER to compare slices with another trace's."));
  for (size_t i = 0; i < COUNT_OF(measures); i++) {
    if (measures[i].key == view->query.key) view->measure = i;
  }
  view_set_filter(base, view->query.search);
  start_comparison(view, text_of(request_text(opening->request, "select")),
                   understood ? NULL : &problem);
}

static void close_changes(View *base) {
  ChangesView *view = (ChangesView *)base;
  slice_query_free(&view->query);
  vec_free(&view->rows);
}

static Label amount(int key, int64_t value) {
  return key == SLICE_BY_COUNT ? format_count(value) : format_duration(value);
}

static void draw_figure(Canvas cell, const NameFigures *figures, int key) {
  int64_t figure = figures->count ? name_figure(figures, key) : 0;
  draw_amount(cell, ROLE_TEXT, figure, amount(key, figure));
}

static void draw_row(void *context, size_t row, const Canvas *cells) {
  const ChangesView *view = context;
  const SliceChange *change = &view->rows.items[row];
  int key = measures[view->shown_measure].key;
  int64_t by = slice_change(change, key), more = slice_change(change, SLICE_BY_COUNT);
  Style style = change_style(by);
  draw_amount(cells[CHANGE], style, by, with_sign(amount(key, by), by));
  draw_bar(cells[BAR], style, (double)llabs(by) / (double)view->scale);
  draw_figure(cells[BASE], &change->base, key);
  draw_figure(cells[NOW], &change->now, key);
  const char *count = !change->base.count ? "new" : !change->now.count ? "gone" : more ? NULL : "·";
  canvas_right(cells[COUNT], 0, count ? ROLE_MUTED : ROLE_TEXT,
               count ? count : with_sign(format_count(more), more).text);
  draw_name(cells[NAME], 0, ROLE_TEXT, change->name.data ? change->name : TEXT("(no name)"),
            view->view.search);
}

static void draw_figures(Canvas line, const char *side, const NameFigures *figures) {
  canvas_string(line, 0, 0, ROLE_MUTED, side);
  canvas_take_left(&line, 5);
  if (!figures->count) {
    canvas_string(line, 0, 0, ROLE_MUTED, "none");
    return;
  }
  draw_state_bar(canvas_take_right(&line, 12), 12, &figures->times);
  canvas_format(line, 0, 0, ROLE_TEXT, "%s × · median %s · p95 %s · longest %s",
                format_count(figures->count).text, format_duration(figures->median).text,
                format_duration(figures->p95).text, format_duration(figures->max).text);
}

static void draw(View *base, Canvas canvas) {
  static const SheetColumn columns[COLUMNS] = {{"CHANGE", 9, .right = true},
                                               {"", 8, .stretch = 1, .most = 24, .optional = 2},
                                               {"BASE", 8, .right = true, .optional = 1},
                                               {"NOW", 8, .right = true, .optional = 1},
                                               {"COUNT", 7, .right = true, .optional = 3},
                                               {"SLICE", 24, .stretch = 4}};
  ChangesView *view = (ChangesView *)base;
  draw_header(base, canvas_take_top(&canvas, 1), "%s · %s name%s changed since %s",
              measures[view->shown_measure].name, format_count((int64_t)view->rows.count).text,
              view->rows.count == 1 ? "" : "s", path_basename(base->base->path));
  if (!view->rows.count) {
    draw_nothing(canvas, "Nothing differs from the base.", NULL);
    return;
  }
  const SliceChange *selected = &view->rows.items[view->list.selected];
  Canvas pane = take_detail_pane(&canvas, DETAIL_LINES, selected->name.data);
  draw_figures(canvas_row(pane, 0), "base", &selected->base);
  draw_figures(canvas_row(pane, 1), "now", &selected->now);
  sheet_draw(canvas, &(Sheet){columns, COLUMNS, CHANGE, view->query.reverse, draw_row, view},
             &view->list);
}

static void open_name(ChangesView *view, const SliceChange *change) {
  if (change->longest == NO_ID) {
    view_notice(&view->view, "Only the base trace has slices of this name");
  } else {
    view_jump(&view->view, "slices", slice_target(change->longest));
  }
}

static bool act(View *base, Action action) {
  ChangesView *view = (ChangesView *)base;
  if (action == ACTION_MEASURE || action == ACTION_REVERSE) {
    view->measure = (view->measure + (action == ACTION_MEASURE)) % COUNT_OF(measures);
    view->query.reverse ^= action == ACTION_REVERSE;
    compare_again(base);
  } else if (action == ACTION_ENTER && view->rows.count) {
    open_name(view, &view->rows.items[view->list.selected]);
  } else {
    return list_act(&view->list, action);
  }
  return true;
}

static bool click(View *base, Mouse mouse) {
  return mouse.kind == MOUSE_CLICK && list_click(&((ChangesView *)base)->list, mouse.y - LIST_Y);
}

static bool row_matches(void *context, size_t row) {
  const ChangesView *view = context;
  return pattern_matches(view->view.search, view->rows.items[row].name);
}

static bool search(View *base, int direction) {
  return list_search(&((ChangesView *)base)->list, direction, row_matches, base);
}

static void describe(const View *base, Buffer *flags) {
  const ChangesView *view = (const ChangesView *)base;
  describe_slice_query(&view->query, base->store, true, base->filter, flags);
  if (view->rows.count) add_flag(flags, "select", view->rows.items[view->list.selected].name.data);
}

static const char *command(const Request *request) {
  (void)request;
  return "slices";
}

const ViewClass changes_view = {
    .name = "changes",
    .title = "Changed slices",
    .size = sizeof(ChangesView),
    .options = slice_options,
    .command = command,
    .hints = (const Hint[]){{ACTION_ENTER, "longest", ACTION_NONE},
                            {ACTION_MEASURE, "measure", ACTION_NONE},
                            {ACTION_FILTER, "filter", ACTION_NONE},
                            {ACTION_PICK_PROCESS, "process", ACTION_NONE},
                            {ACTION_SEARCH, "search", ACTION_NONE},
                            {.action = ACTION_REVERSE},
                            {0}},
    .reads = DATA_SCHEDULING | DATA_SLICES,
    .open = open_changes,
    .close = close_changes,
    .draw = draw,
    .act = act,
    .mouse = click,
    .search = search,
    .refilter = compare_again,
    .rescope = compare_again,
    .describe = describe,
};
