// Opening the view, and building its trees on the worker.
#include "tui/views/stacks/stack_screen.h"

#include <inttypes.h>

#include "model/callstacks/outline.h"
#include "tui/app/job.h"
#include "tui/cli/stack_flags.h"

enum { FIRST_LEVELS = 12, FIRST_ROWS = 60 };

typedef struct {
  const StackScreen *screen;  // Only for what never changes once the view is open.
  StackQuery query;
  StackPlace place;
  // Only for the first tree:
  const Request *request;
  Id callsite;
  StackSource *opened;

  StackTree *tree;
  Id selected;
  Phrases heading, notes;
  StackMenus menus;
} Build;

static bool open_source(Build *build, Progress *progress, Error *error) {
  const StackScreen *screen = build->screen;
  Store *store = screen->view.store, *base = screen->view.base ? screen->view.base->store : NULL;
  if (!check_stack_flags(build->request, error)) return false;
  const char *function = request_text(build->request, "select");
  if (build->callsite != NO_ID && build->callsite >= stack_profile_callsite_rows(store)) {
    if (!function) return FAIL(error, "this trace has no callsite %u", build->callsite);
    build->callsite = NO_ID;
  }
  build->opened =
      stack_source_open(screen->kind, store, base, screen->symbol_directory, progress, error);
  if (!build->opened) return false;
  if (function) {
    build->place = stack_place_at_function(build->opened, function, build->callsite);
  } else if (build->callsite != NO_ID) {
    build->place = stack_place_at_callsite(build->opened, build->callsite);
  }
  return stack_query_check(&build->query, build->opened, error);
}

// With nothing selected yet, unfolds what is most worth seeing.
static void unfold_start(const Build *build, Progress *progress) {
  StackTree *tree = build->tree;
  int64_t levels = build->request ? request_number(build->request, "depth", -1) : -1;
  if (levels > 0) {
    stack_outline_open_levels(tree, (uint32_t)MIN(levels, UINT32_MAX), progress);
  } else if (levels == 0) {
    stack_outline_set_below(tree, TREE_ROOT, true);
  } else if (tree->query.shape == SHAPE_NEIGHBOURS) {
    stack_outline_open_levels(tree, 2, progress);
  } else if (shape_has_flame(tree->query.shape) &&
             !map_find(&tree->folds, stack_node(tree, build->selected)->identity)) {
    stack_outline_open_heaviest(tree, build->selected, FIRST_LEVELS);
  }
}

// Sums the rows around the selection here, since one row may merge a million paths.
static void prepare_rows(StackTree *tree, Id selected) {
  stack_tally(tree, TREE_ROOT);
  Id node = stack_outline_step(tree, selected, -FIRST_ROWS);
  for (int i = 0; i < 2 * FIRST_ROWS && node != NO_ID; i++, node = stack_outline_next(tree, node)) {
    stack_tally(tree, node);
  }
}

static bool build_tree(void *context, Progress *progress, Error *error) {
  Build *build = context;
  if (build->request && !open_source(build, progress, error)) return false;
  const StackSource *source = build->request ? build->opened : build->screen->source;
  if (!build->tree) build->tree = stack_tree_new(source, &build->query, progress, error);
  if (!build->tree) return false;
  build->selected = stack_place_restore(&build->place, build->tree);
  if (build->selected != NO_ID) {
    if (!build->place.anchored) unfold_start(build, progress);
    prepare_rows(build->tree, build->selected);
  }
  build->heading = stack_heading(build->tree);
  build->notes = stack_notes(build->tree);
  build->menus = stack_menus(source, &build->query);
  return true;
}

static void replay_typed_ahead(StackScreen *screen) {
  __typeof__(screen->typed_ahead) actions = screen->typed_ahead;
  memset(&screen->typed_ahead, 0, sizeof screen->typed_ahead);
  VEC_EACH (action, &actions) {
    if (*action == ACTION_SEARCH || *action == ACTION_SEARCH_NEXT ||
        *action == ACTION_SEARCH_PREVIOUS) {
      int direction = *action == ACTION_SEARCH ? 0 : *action == ACTION_SEARCH_NEXT ? 1 : -1;
      if (screen->view.search) stack_screen_search(&screen->view, direction);
    } else {
      stack_screen_act(&screen->view, *action);
    }
  }
  vec_free(&actions);
}

// The build is left with what the view had, to free.
static void show_tree(View *view, void *context) {
  StackScreen *screen = (StackScreen *)view;
  Build *build = context;
  screen->building = false;
  if (build->request) SWAP(screen->source, build->opened);
  SWAP(screen->tree, build->tree);
  SWAP(screen->heading, build->heading);
  SWAP(screen->notes, build->notes);
  SWAP(screen->menus, build->menus);
  SWAP(screen->wanted, build->place);
  screen->selected = screen->placed = build->selected;
  // The first row of a list says something, and is followed to other shapes. A tree's root does
  // not.
  if (!screen->wanted.anchored && !shape_has_flame(screen->tree->query.shape))
    screen->placed = TREE_ROOT;
  screen->outline.lines.count = screen->flame.bars.count = 0;
  screen->flame.zoom = TREE_ROOT;
  stack_search_free(&screen->search);
  stack_chips_update(screen);
  replay_typed_ahead(screen);
}

// The view goes on showing the tree that it has.
static void keep_tree(View *view, void *context, const Error *error) {
  (void)context;
  StackScreen *screen = (StackScreen *)view;
  stack_query_free(&screen->query);
  screen->query = stack_query_copy(&screen->tree->query, view->store);
  screen->building = false;
  screen->typed_ahead.count = 0;
  view_notice(view, "Building the tree: %s", error->message);
}

static void free_build(void *context) {
  Build *build = context;
  stack_query_free(&build->query);
  stack_place_free(&build->place);
  stack_tree_free(build->tree);
  stack_source_close(build->opened);
  phrases_free(&build->heading);
  phrases_free(&build->notes);
  stack_menus_free(&build->menus);
  free(build);
}

static Build *new_build(const StackScreen *screen) {
  Build *build = NEW(Build);
  build->screen = screen;
  build->query = stack_query_copy(&screen->query, screen->view.store);
  return build;
}

StackPlace stack_screen_place(const StackScreen *screen) {
  bool moved = screen->selected != screen->placed && screen->selected != NO_ID;
  StackPlace place = stack_place_of(screen->tree, moved ? screen->selected : NO_ID);
  if (!moved) stack_place_select_as(&place, &screen->wanted);
  return place;
}

void stack_screen_show(StackScreen *screen, StackPlace place) {
  static const JobClass job = {"Building the tree", build_tree, show_tree, keep_tree, free_build};
  if (screen->query.shape == SHAPE_LEAKS && !measure_is_unreleased(screen->query.measure)) {
    screen->query.measure =
        measure_is_count(screen->query.measure) ? MEASURE_UNRELEASED_COUNT : MEASURE_UNRELEASED;
  }
  Build *build = new_build(screen);
  build->place = place;
  if (stack_queries_share_paths(&screen->query, &screen->tree->query, screen->view.store)) {
    build->tree =
        stack_tree_over(screen->source, &screen->query, paths_share(&screen->tree->paths));
  }
  screen->building = true;
  view_start_job(&screen->view, &job, build);
}

static void aim_at_target(StackScreen *screen, Target target) {
  View *view = &screen->view;
  if (target.upid != NO_ID) scope_set_upid(&view->scope, view->store, target.upid);
  scope_free(&screen->query.scope);
  screen->query.scope = scope_copy(&view->scope, view->store);
  if (screen->kind == PROFILE_CPU && target.utid != NO_ID) {
    screen->query.thread = xformat("%" PRId64, thread_tid(view->store, target.utid));
  }
  if (screen->kind == PROFILE_HEAP && target.text && strcmp(target.text, "leaks") == 0) {
    screen->query.shape = SHAPE_LEAKS;
  }
}

void stack_screen_open(View *view, const Opening *opening, ProfileKind kind) {
  static const JobClass job = {"Building the tree", build_tree, show_tree, NULL, free_build};
  StackScreen *screen = (StackScreen *)view;
  const Request *request = opening->request;
  screen->kind = kind;
  screen->symbol_directory = request_text(view->command_line, "symbols");
  screen->query = stack_query_of_flags(request, view->store, &view->scope);
  screen->flame.chosen = request_has(request, "flame");
  aim_at_target(screen, opening->target);
  Build *build = new_build(screen);
  build->request = request;
  build->callsite = opening->target.callsite;
  if (request_has(request, "callsite")) {
    build->callsite = (Id)MIN((uint64_t)request_number(request, "callsite", 0), NO_ID - 1);
  }
  view_start_job(view, &job, build);
}

void stack_screen_close(View *view) {
  StackScreen *screen = (StackScreen *)view;
  VEC_EACH (step, &screen->steps) {
    stack_query_free(&step->query);
    stack_place_free(&step->place);
  }
  vec_free(&screen->steps);
  vec_free(&screen->typed_ahead);
  vec_free(&screen->hints);
  vec_free(&screen->outline.lines);
  vec_free(&screen->flame.bars);
  source_free(&screen->details.lines);
  stack_chips_free(screen);
  stack_search_free(&screen->search);
  stack_place_free(&screen->wanted);
  phrases_free(&screen->heading);
  phrases_free(&screen->notes);
  stack_menus_free(&screen->menus);
  stack_query_free(&screen->query);
  stack_tree_free(screen->tree);
  stack_source_close(screen->source);
}

void stack_screen_rescope(View *view) {
  StackScreen *screen = (StackScreen *)view;
  StackQuery *query = &screen->query;
  if (scope_only_process(&query->scope, view->store) !=
      scope_only_process(&view->scope, view->store)) {
    free(query->thread);
    free(query->heap);
    query->thread = query->heap = NULL;
  }
  scope_free(&screen->query.scope);
  screen->query.scope = scope_copy(&view->scope, view->store);
  stack_screen_rebuild(screen);
}

void stack_screen_describe(const View *view, Buffer *flags) {
  const StackScreen *screen = (const StackScreen *)view;
  stack_query_add_flags(&screen->tree->query, flags);
  if (stack_screen_shows_flame(screen)) buffer_add_string(flags, " --flame");
  if (screen->selected == NO_ID) return;
  add_flag(flags, "select", stack_node_frame(screen->tree, screen->selected)->name);
  Id callsite = stack_place_callsite(screen->tree, screen->selected);
  if (callsite != NO_ID) buffer_format(flags, " --callsite %u", callsite);
}
