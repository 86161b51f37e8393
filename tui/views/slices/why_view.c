// Why one slice was slow: its causes as a tree, as a ranking, or step by step.
#include "tui/views/slices/why_view.h"

#include "model/names.h"
#include "tui/app/job.h"
#include "tui/cli/slice_options.h"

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

static void select_in_tree(WhyView *view, size_t row) {
  list_set(&view->lists[MODE_TREE], view->answer.tree.rows.count, row);
}

// A slice that lies outside the marked range is explained whole.
static bool find_answer(void *context, Progress *progress, Error *error) {
  Answer *answer = context;
  Store *store = answer->store;
  if (answer->slice == NO_ID) return FAIL(error, "%s", answer->problem.message);
  Id slice = answer->slice = why_subject(store, answer->slice);
  Why *why = &answer->why;
  *why = why_explain(store, slice, &answer->range, progress);
  if (!why->dur) *why = why_explain(store, slice, &WHOLE_TRACE, progress);
  answer->tree = cause_tree_new(why);
  answer->ranked = why_ranked(why);
  answer->times = thread_times(thread_states(store), thread_of_slice(store, slice), why->ts,
                               add_clamped(why->ts, why->dur));
  return true;
}

static void clear_answer(Answer *answer) {
  why_free(&answer->why);
  cause_tree_free(&answer->tree);
  vec_free(&answer->ranked);
}

static void free_answer(void *context) {
  clear_answer(context);
  free(context);
}

// In the tree, a place is in the whole order, folded or not.
static size_t selected_place(const WhyView *view) {
  size_t row = view->lists[view->mode].selected;
  return view->mode == MODE_TREE ? view->answer.tree.rows.items[row].place : row;
}

static void select_place(WhyView *view, size_t place) {
  CauseTree *tree = &view->answer.tree;
  if (view->mode != MODE_TREE) {
    list_set(&view->lists[view->mode], view->lists[view->mode].count, place);
  } else if (place < tree->order.count) {
    select_in_tree(view, cause_tree_reveal(tree, place));
  }
}

static void show_answer(View *base, void *context) {
  WhyView *view = (WhyView *)base;
  Answer *answer = &view->answer;
  SWAP(*answer, *(Answer *)context);
  answer->tree.why = &answer->why;
  select_in_tree(view, 0);
  list_set(&view->lists[MODE_RANKED], answer->ranked.count, 0);
  list_set(&view->lists[MODE_STEPS], answer->why.steps.count, 0);
  if (view->wanted_row > 0) select_place(view, (size_t)view->wanted_row - 1);
  view->wanted_row = 0;
}

static void ask(View *base) {
  static const JobClass job = {"Following the waits", find_answer, show_answer, NULL, free_answer};
  const Answer *last = &((WhyView *)base)->answer;
  Answer *answer = NEW(Answer);
  *answer = (Answer){
      base->store, last->slice, {base->scope.from, base->scope.to, NULL}, .problem = last->problem};
  view_start_job(base, &job, answer);
}

static void open_why(View *base, const Opening *opening) {
  WhyView *view = (WhyView *)base;
  Answer *answer = &view->answer;
  answer->slice = opening->target.slice;
  if (answer->slice == NO_ID && !request_has(opening->request, "slice")) {
    answer->slice = request_selected_slice(opening->request, base->store);
  }
  if (answer->slice == NO_ID) {
    error_set(&answer->problem,
              "Why explains one slice: press Enter on it in Slices, or give --slice ID");
    request_slice(opening->request, base->store, &answer->slice, &answer->problem);
  }
  if (request_has(opening->request, "by")) view->mode = MODE_RANKED;
  Text row = text_of(request_text(opening->request, "select")), noun = text_cut(&row, ':');
  if (text_to_int(row, &view->wanted_row) && text_equal(noun, TEXT("step")))
    view->mode = MODE_STEPS;
  ask(base);
}

static void close_why(View *base) {
  WhyView *view = (WhyView *)base;
  clear_answer(&view->answer);
  buffer_free(&view->text);
}

static bool fold(WhyView *view, Action action) {
  CauseTree *tree = &view->answer.tree;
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
    cause = cause_at(&view->answer.tree, view->answer.tree.rows.items[row].place + 1);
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
  if (action == ACTION_WHY && (target.slice == NO_ID || target.slice == view->answer.slice)) {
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
  if (action == ACTION_PICK_PROCESS) {
    view_notice(base, "Why follows the waits through every process");
    return true;
  }
  if (!view->answer.why.steps.count) return false;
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
         pattern_matches(view->view.search, cause_text(view, cause));
}

typedef struct {
  WhyView *view;
  uint8_t *verdicts;  // By cause: 0 if untried, else 1 and whether it matches.
} Search;

// In the tree, `row` is a place in the whole order, folded or not.
static bool row_matches(void *context, size_t row) {
  Search *search = context;
  WhyView *view = search->view;
  Id cause = view->mode == MODE_TREE ? view->answer.tree.order.items[row]
                                     : finding_at(view, row).step.cause;
  if (!search->verdicts[cause]) {
    search->verdicts[cause] = 1 + cause_matches(view, &view->answer.why.causes.items[cause]);
  }
  return search->verdicts[cause] > 1;
}

static bool search_tree(WhyView *view, int direction, Search *search) {
  CauseTree *tree = &view->answer.tree;
  List whole = {.count = tree->order.count, .selected = selected_place(view)};
  if (!list_search(&whole, direction, row_matches, search)) return false;
  select_place(view, whole.selected);
  return true;
}

static bool search(View *base, int direction) {
  WhyView *view = (WhyView *)base;
  if (!view->answer.why.steps.count) return false;
  Search search = {view, NEW_ARRAY(uint8_t, view->answer.why.causes.count)};
  bool found = view->mode == MODE_TREE
                   ? search_tree(view, direction, &search)
                   : list_search(&view->lists[view->mode], direction, row_matches, &search);
  free(search.verdicts);
  return found;
}

static void describe(const View *base, Buffer *flags) {
  const WhyView *view = (const WhyView *)base;
  buffer_format(flags, " --slice %u%s", slice_public_id(base->store, view->answer.slice),
                view->mode == MODE_RANKED ? " --by cause" : "");
  if (!view->answer.why.steps.count || (view->mode != MODE_STEPS && !selected_place(view))) return;
  buffer_format(flags, " --select %s:%zu", view->mode == MODE_STEPS ? "step" : "cause",
                selected_place(view) + 1);
}

static const Meaning meanings[] = {
    {ACTION_ENTER, "go to the slice or the thread behind the cause"},
    {ACTION_GROUP, "show the causes as a tree, ranked, or step by step"},
    {ACTION_WHY, "explain the slice behind the cause in its turn"},
    {0}};

const ViewClass why_view = {
    .name = "why",
    .title = "Why",
    .size = sizeof(WhyView),
    .options = why_options,
    .hints = hints,
    .meanings = meanings,
    .reads = DATA_SCHEDULING | DATA_SLICES,
    .crosses_processes = true,
    .open = open_why,
    .close = close_why,
    .draw = draw_why,
    .act = act,
    .mouse = click,
    .search = search,
    .rescope = ask,
    .describe = describe,
};
