// Why one slice was slow: its causes as a tree, as a ranking, or step by step.
#include <math.h>

#include "model/slices/slices.h"
#include "model/thread_names.h"
#include "model/why/tree.h"
#include "sql/base/units.h"
#include "tui/app/job.h"
#include "tui/cli/slice_options.h"
#include "tui/views/slices/state_times.h"
#include "tui/views/slices/thread_cell.h"
#include "tui/widgets/bars.h"
#include "tui/widgets/panes.h"
#include "tui/widgets/sheet.h"

typedef enum { MODE_TREE, MODE_RANKED, MODE_STEPS, MODE_COUNT } Mode;

typedef struct {
  Store *store;
  Id slice;
  Error problem;  // Why there is no slice.
  Why why;
  CauseTree tree;
  Causes ranked;
  StateTimes times;
} Answer;

typedef struct {
  View view;
  Answer *answer;
  Mode mode;
  List lists[MODE_COUNT];
  size_t shift;
  int list_top;
  Buffer text;
} WhyView;

// A row of any mode: a cause, the time that the row stands for, and its longest step.
typedef struct {
  const Cause *cause;
  int64_t time;
  WhyStep step;
  Id minor;  // As in a CauseRow.
} Finding;

static const Hint hints[] = {
    {ACTION_ENTER, "go there", ACTION_NONE},
    {ACTION_LEFT, "fold", ACTION_RIGHT},
    {ACTION_GROUP, "tree/ranked/steps", ACTION_NONE},
    {ACTION_SHOW_IN_TIMELINE, "timeline", ACTION_NONE},
    {ACTION_WHY, "why that", ACTION_NONE},
    {ACTION_UNFOLD_HEAVIEST, "heaviest", ACTION_NONE},
    {.action = ACTION_TOGGLE},
    {.action = ACTION_UNFOLD_ALL},
    {.action = ACTION_FOLD_ALL},
    {0},
};

static Finding finding_at(const WhyView *view, size_t row) {
  const Answer *answer = view->answer;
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

static void select_in_tree(WhyView *view, size_t row) {
  list_set(&view->lists[MODE_TREE], view->answer->tree.rows.count, row);
}

static bool find_answer(void *context, Progress *progress, Error *error) {
  Answer *answer = *(Answer **)context;
  Store *store = answer->store;
  if (answer->slice == NO_ID) return FAIL(error, "%s", answer->problem.message);
  answer->why = why_explain(store, answer->slice, progress);
  answer->tree = cause_tree_new(&answer->why);
  answer->ranked = why_ranked(&answer->why);
  answer->times = thread_times(thread_states(store), thread_of_slice(store, answer->slice),
                               slice_ts(store, answer->slice), end_of_slice(store, answer->slice));
  return true;
}

static void show_answer(View *base, void *context) {
  (void)context;
  WhyView *view = (WhyView *)base;
  const Answer *answer = view->answer;
  select_in_tree(view, 0);
  list_set(&view->lists[MODE_RANKED], answer->ranked.count, 0);
  list_set(&view->lists[MODE_STEPS], answer->why.steps.count, 0);
}

static void open_why(View *base, const Opening *opening) {
  static const JobClass job = {"Following the waits", find_answer, show_answer, NULL, NULL};
  WhyView *view = (WhyView *)base;
  Answer *answer = view->answer = NEW(Answer);
  answer->store = base->store;
  answer->slice = opening->target.slice;
  if (answer->slice == NO_ID) {
    error_set(&answer->problem,
              "Why explains one slice: press Enter on it in Slices, or give --slice ID");
    request_slice(opening->request, base->store, &answer->slice, &answer->problem);
  }
  if (request_has(opening->request, "by")) view->mode = MODE_RANKED;
  view_start_job(base, &job, &view->answer);
}

static void close_why(View *base) {
  WhyView *view = (WhyView *)base;
  why_free(&view->answer->why);
  cause_tree_free(&view->answer->tree);
  vec_free(&view->answer->ranked);
  free(view->answer);
  buffer_free(&view->text);
}

// It lasts until `view->text` is next used.
static Text description(WhyView *view, const Cause *cause) {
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
  int64_t length = slice_length(store, view->answer->slice);
  int64_t offset = subtract_clamped(finding.step.ts, slice_ts(store, view->answer->slice));
  canvas_right(cells[START], 0, ROLE_MUTED, format_duration(offset).text);
  canvas_right(cells[TIME], 0, ROLE_TEXT, format_duration(finding.time).text);
  canvas_right(cells[SHARE], 0, ROLE_MUTED, format_percent(finding.time, length).text);
  int x = 0;
  if (view->mode == MODE_TREE) {
    const CauseTree *tree = &view->answer->tree;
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
  draw_name(cells[CAUSE], x, style, description(view, finding.cause), view->view.search);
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
  cause_explain(store, &view->answer->why, finding.cause, &view->text);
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

static void draw(View *base, Canvas canvas) {
  WhyView *view = (WhyView *)base;
  Store *store = base->store;
  Id slice = view->answer->slice;
  draw_header(base, canvas_take_top(&canvas, 1), "Why %s%s on %s: %s",
              format_duration(slice_length(store, slice)).text,
              slice_dur(store, slice) < 0 ? " (unfinished)" : "",
              slice_place_label(store, slice).text,
              store_string_or(store, slice_name(store, slice), "(no name)"));
  if (!view->answer->why.steps.count) {
    draw_nothing(canvas, "This slice took no time, so it waited for nothing.", NULL);
    return;
  }
  Flow states = {canvas_part(canvas, 1, 0, canvas.width - 1, 2), 0, 0};
  flow_state_times(&states, &view->answer->times);
  view->list_top = 1 + canvas_take_top(&canvas, MIN(states.y + 1, 2)).height;
  draw_findings(view, canvas);
}

static bool fold(WhyView *view, Action action) {
  CauseTree *tree = &view->answer->tree;
  size_t row = view->lists[MODE_TREE].selected;
  if (action == ACTION_ENTER && tree->rows.items[row].minor) action = ACTION_RIGHT;
  if (action == ACTION_TOGGLE) {
    action = cause_row_is_unfolded(tree, tree->rows.items[row]) ? ACTION_LEFT : ACTION_RIGHT;
  }
  switch (action) {
    case ACTION_RIGHT: row = cause_tree_unfold(tree, row); break;
    case ACTION_LEFT: row = cause_tree_fold(tree, row); break;
    case ACTION_UNFOLD_ALL: row = cause_tree_set_all(tree, row, CAUSES_ALL); break;
    case ACTION_FOLD_ALL: row = cause_tree_set_all(tree, row, CAUSES_FOLDED); break;
    case ACTION_UNFOLD_HEAVIEST: row = cause_tree_unfold_heaviest(tree, row); break;
    default: return false;
  }
  select_in_tree(view, row);
  return true;
}

// Where the selection leads. For a link that is the thread waited for, in its largest cause.
static Target destination(const WhyView *view) {
  size_t row = view->lists[view->mode].selected;
  Finding finding = finding_at(view, row);
  const Cause *cause = finding.cause;
  WhyStep step = finding.step;
  if (cause_is_link(cause) && cause->key.kind != CAUSE_CPU) {
    cause = cause_at(&view->answer->tree, view->answer->tree.rows.items[row].place + 1);
    step = cause->longest;
  }
  bool is_elsewhere = !cause_is_link(cause) && cause->key.other != NO_ID;
  Target target = slice_target(is_elsewhere ? NO_ID : step.slice);
  target.utid = is_elsewhere ? cause->key.other : cause->key.utid;
  target.ts = step.ts;
  target.dur = step.dur;
  return target;
}

static bool jump(WhyView *view, Action action) {
  if (action != ACTION_ENTER && action != ACTION_WHY && action != ACTION_SHOW_IN_TIMELINE) {
    return false;
  }
  Target target = destination(view);
  if (action == ACTION_WHY && (target.slice == NO_ID || target.slice == view->answer->slice)) {
    view_notice(&view->view, "That stretch is in no other slice; T shows it in the timeline");
  } else if (action == ACTION_SHOW_IN_TIMELINE || target.slice == NO_ID) {
    if (target.utid != NO_ID) target.slice = NO_ID;
    view_jump(&view->view, "timeline", target);
  } else {
    view_jump(&view->view, action == ACTION_WHY ? "why" : "slices", slice_target(target.slice));
  }
  return true;
}

static bool act(View *base, Action action) {
  WhyView *view = (WhyView *)base;
  if (!view->answer->why.steps.count) return false;
  if (action == ACTION_GROUP) {
    view->mode = (view->mode + 1) % MODE_COUNT;
    return true;
  }
  return list_act(&view->lists[view->mode], action) ||
         (view->mode == MODE_TREE && fold(view, action)) || jump(view, action);
}

static bool click(View *base, Mouse mouse) {
  WhyView *view = (WhyView *)base;
  return mouse.kind == MOUSE_CLICK &&
         list_click(&view->lists[view->mode], mouse.y - view->list_top - 1);
}

static bool cause_matches(WhyView *view, const Cause *cause) {
  Name thread = thread_brief_label(view->view.store, cause->key.utid);
  return pattern_matches(view->view.search, text_of(thread.text)) ||
         pattern_matches(view->view.search, description(view, cause));
}

typedef struct {
  WhyView *view;
  uint8_t *verdicts;  // By cause: 0 if untried, else 1 and whether it matches.
} Search;

// In the tree, `row` is a place in the whole order, folded or not.
static bool row_matches(void *context, size_t row) {
  Search *search = context;
  WhyView *view = search->view;
  Id cause = view->mode == MODE_TREE ? view->answer->tree.order.items[row]
                                     : finding_at(view, row).step.cause;
  if (!search->verdicts[cause]) {
    search->verdicts[cause] = 1 + cause_matches(view, &view->answer->why.causes.items[cause]);
  }
  return search->verdicts[cause] > 1;
}

static bool search_tree(WhyView *view, int direction, Search *search) {
  CauseTree *tree = &view->answer->tree;
  List whole = {.count = tree->order.count,
                .selected = tree->rows.items[view->lists[MODE_TREE].selected].place};
  if (!list_search(&whole, direction, row_matches, search)) return false;
  select_in_tree(view, cause_tree_reveal(tree, whole.selected));
  return true;
}

static bool search(View *base, int direction) {
  WhyView *view = (WhyView *)base;
  if (!view->answer->why.steps.count) return false;
  Search search = {view, NEW_ARRAY(uint8_t, view->answer->why.causes.count)};
  bool found = view->mode == MODE_TREE
                   ? search_tree(view, direction, &search)
                   : list_search(&view->lists[view->mode], direction, row_matches, &search);
  free(search.verdicts);
  return found;
}

static void describe(const View *base, Buffer *flags) {
  const WhyView *view = (const WhyView *)base;
  buffer_format(flags, " --slice %u%s", view->answer->slice,
                view->mode == MODE_RANKED ? " --by cause" : "");
}

const ViewClass why_view = {
    .name = "why",
    .title = "Why",
    .size = sizeof(WhyView),
    .options = why_options,
    .hints = hints,
    .open = open_why,
    .close = close_why,
    .draw = draw,
    .act = act,
    .mouse = click,
    .search = search,
    .describe = describe,
};
