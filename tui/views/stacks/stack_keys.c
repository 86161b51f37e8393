// Keys and clicks: those that change the shape or the measure, and who answers the rest.
#include "model/callstacks/export.h"
#include "model/callstacks/outline.h"
#include "tui/views/stacks/stack_screen.h"

// Rebuilds with nothing selected, so that the new shape opens at its first row.
static void show_from_the_top(StackScreen *screen) {
  stack_screen_show(screen, stack_place_of(screen->tree, NO_ID));
}

static void toggle_shape(StackScreen *screen, Shape shape) {
  screen->query.shape = screen->query.shape == shape ? SHAPE_TOP_DOWN : shape;
  stack_screen_rebuild(screen);
}

// Shows the selected row's heaviest stack from its outermost frame down.
static void show_in_tree(StackScreen *screen) {
  screen->query.shape = SHAPE_TOP_DOWN;
  stack_screen_show(screen, stack_place_of(screen->tree, screen->selected));
}

static void show_neighbours(StackScreen *screen) {
  StackQuery *query = &screen->query;
  stack_steps_push(screen);
  free(query->callers_of);
  free(query->callees_of);
  query->callers_of = exact_pattern(stack_node_frame(screen->tree, screen->selected)->name);
  query->callees_of = xstrdup(query->callers_of);
  query->shape = SHAPE_NEIGHBOURS;
  show_from_the_top(screen);
}

static void step_dump(StackScreen *screen, bool back) {
  StackQuery *query = &screen->query;
  const Coverage *coverage = &screen->tree->paths.coverage;
  uint32_t dump = screen->building && query->dump != screen->tree->query.dump
                      ? query->dump
                      : coverage->dumps.last;
  if (!dump) dump = coverage->dump_count;
  if (back ? dump <= 1 : dump >= coverage->dump_count) {
    view_notice(&screen->view, "This is the %s dump", back ? "first" : "last");
    return;
  }
  dump = back ? dump - 1 : dump + 1;
  query->dump = dump == coverage->dump_count ? 0 : dump;
  query->since = MIN(query->since, dump - 1);
  stack_screen_rebuild(screen);
}

static bool change_heap_query(StackScreen *screen, Action action) {
  StackQuery *query = &screen->query;
  if (action == ACTION_PREVIOUS || action == ACTION_NEXT) {
    step_dump(screen, action == ACTION_PREVIOUS);
  } else if (action == ACTION_MEASURE) {
    do {
      query->measure = (query->measure + 1) % MEASURE_COUNT;
    } while (query->shape == SHAPE_LEAKS && !measure_is_unreleased(query->measure));
    stack_screen_rebuild(screen);
  } else if (action == ACTION_LEAKS && query->shape != SHAPE_LEAKS) {
    stack_steps_push(screen);
    query->shape = SHAPE_LEAKS;
    query->sort = STACK_SORT_CUMULATIVE;
    query->reversed = false;
    show_from_the_top(screen);
  } else if (action == ACTION_LEAKS) {
    show_in_tree(screen);
  } else {
    return false;
  }
  return true;
}

static bool change_query(StackScreen *screen, Action action) {
  StackQuery *query = &screen->query;
  switch (action) {
    case ACTION_BOTTOM_UP: toggle_shape(screen, SHAPE_BOTTOM_UP); return true;
    case ACTION_FLAT: toggle_shape(screen, SHAPE_FLAT); return true;
    case ACTION_FLAME:
      screen->flame.chosen = !screen->flame.chosen || !shape_has_flame(query->shape);
      if (!shape_has_flame(query->shape)) show_in_tree(screen);
      if (screen->selected != NO_ID) stack_outline_reveal(screen->tree, screen->selected);
      return true;
    case ACTION_GROUP: query->grouping = (query->grouping + 1) % GROUPING_COUNT; break;
    case ACTION_FOLD_CHAINS: query->fold_chains = !query->fold_chains; break;
    case ACTION_FOLD_RECURSION: query->fold_recursion = !query->fold_recursion; break;
    case ACTION_SORT_NEXT: query->sort = (query->sort + 1) % STACK_SORT_COUNT; break;
    case ACTION_SORT_PREVIOUS:
      query->sort = (query->sort + STACK_SORT_COUNT - 1) % STACK_SORT_COUNT;
      break;
    case ACTION_REVERSE: query->reversed = !query->reversed; break;
    default: return screen->kind == PROFILE_HEAP && change_heap_query(screen, action);
  }
  stack_screen_rebuild(screen);
  return true;
}

static void copy_stack(StackScreen *screen) {
  Buffer text = {0};
  stacks_add_backtrace(screen->tree, screen->selected, &text);
  view_copy(&screen->view, buffer_text(&text), "the heaviest stack through this row");
  buffer_free(&text);
}

static bool act_on_selection(StackScreen *screen, Action action) {
  Shape shape = screen->tree->query.shape;
  if (stack_screen_shows_flame(screen) ? stack_flame_act(screen, action)
                                       : stack_outline_act(screen, action)) {
    return true;
  }
  if (action == ACTION_COPY_STACK) {
    copy_stack(screen);
  } else if (action == ACTION_ENTER && shape == SHAPE_LEAKS) {
    stack_steps_push(screen);
    show_in_tree(screen);
  } else if (action == ACTION_NEIGHBOURS && shape == SHAPE_NEIGHBOURS) {
    show_in_tree(screen);
  } else if (action == ACTION_ENTER || action == ACTION_NEIGHBOURS) {
    show_neighbours(screen);
  } else {
    return false;
  }
  return true;
}

static bool act_on_page(StackScreen *screen, Action action) {
  int *top = &screen->page.top, page = screen->page.height;
  switch (action) {
    case ACTION_UP: *top -= 1; return true;
    case ACTION_DOWN: *top += 1; return true;
    case ACTION_PAGE_UP: *top -= page; return true;
    case ACTION_PAGE_DOWN: *top += page; return true;
    case ACTION_COPY:
    case ACTION_HELP: return false;
    default: screen->page.shown = false; return action == ACTION_BACK || action == ACTION_NOTES;
  }
}

// Whether the action depends on the selection in the tree that is being built, or must follow one
// that does.
static bool must_wait(const StackScreen *screen, Action action) {
  bool uses_selection = (action >= ACTION_UP && action <= ACTION_UNFOLD_HEAVIEST) ||
                        action == ACTION_ZOOM_IN || action == ACTION_NEIGHBOURS ||
                        action == ACTION_COPY_STACK;
  bool changes_shape = action >= ACTION_LEAKS && action <= ACTION_NEIGHBOURS;
  return screen->building && (uses_selection || (changes_shape && screen->typed_ahead.count));
}

bool stack_screen_act(View *view, Action action) {
  StackScreen *screen = (StackScreen *)view;
  if (screen->page.shown && act_on_page(screen, action)) return true;
  bool is_move = action >= ACTION_UP && action <= ACTION_LAST;
  if (must_wait(screen, action)) {
    vec_push(&screen->typed_ahead, action);
    if (!is_move) return true;  // Moves also show at once, in the old tree.
  }
  if (action == ACTION_NOTES) {
    screen->page.shown = true;
    screen->page.top = 0;
    return true;
  }
  if (action == ACTION_DETAILS) {
    screen->details.large = !screen->details.large;
    return true;
  }
  if (screen->selected != NO_ID && act_on_selection(screen, action)) {
    // Once the user has moved, even a return to this row is their own choice.
    if (screen->selected != screen->placed) screen->placed = TREE_ROOT;
    return true;
  }
  return change_query(screen, action) || stack_filters_act(screen, action) ||
         stack_pickers_act(screen, action);
}

bool stack_screen_mouse(View *view, Mouse mouse) {
  StackScreen *screen = (StackScreen *)view;
  if (mouse.kind != MOUSE_CLICK || screen->page.shown || screen->building) return false;
  VEC_EACH (chip, &screen->chips) {
    if (mouse.y != 1 || mouse.x < chip->x || mouse.x >= chip->end) continue;
    stack_chip_remove(screen, chip);
    return true;
  }
  if (stack_screen_shows_flame(screen)) {
    stack_flame_click(screen, mouse.x, mouse.y - screen->rows_y);
  } else {
    stack_outline_click(screen, mouse.y - screen->rows_y);
  }
  return true;
}

bool stack_screen_search(View *view, int direction) {
  StackScreen *screen = (StackScreen *)view;
  StackTree *tree = screen->tree;
  if (screen->building) {
    vec_push(&screen->typed_ahead, !direction      ? ACTION_SEARCH
                                   : direction > 0 ? ACTION_SEARCH_NEXT
                                                   : ACTION_SEARCH_PREVIOUS);
    return true;
  }
  if (screen->selected == NO_ID) return false;
  if (!direction || !screen->search.frames) {
    stack_search_free(&screen->search);
    screen->search = stack_search_new(tree, view->search);
  }
  Id found = screen->selected;
  if (direction || !stack_search_matches(&screen->search, tree, found)) {
    found = stack_search_next(&screen->search, tree, found, direction < 0);
  }
  if (found == NO_ID) return false;
  stack_outline_reveal(tree, found);
  screen->selected = found;
  screen->placed = TREE_ROOT;
  if (!direction && !stack_tree_is_signed(tree)) {
    view_notice(view, "Stacks that match: %s, %s of all",
                stack_amount(tree, screen->search.weight).text,
                format_percent(screen->search.weight, stack_node(tree, TREE_ROOT)->magnitude).text);
  }
  return true;
}
