// Filters: asking for them, their chips, and going back.
#include "tui/views/stacks/stack_screen.h"

static const char *filter_label(FilterKind kind) {
  static const char *const labels[] = {"focus", "hide", "hide stacks", "start from"};
  return labels[kind];
}

void stack_chips_free(StackScreen *screen) {
  VEC_EACH (chip, &screen->chips) free(chip->label);
  vec_free(&screen->chips);
}

void stack_chips_update(StackScreen *screen) {
  const StackQuery *query = &screen->query;
  stack_chips_free(screen);
  for (size_t i = 0; i < query->filters.count; i++) {
    Buffer label = {0};
    buffer_format(&label, "%s: ", filter_label(query->filters.items[i].kind));
    pattern_add_label(&label, query->filters.items[i].pattern);
    vec_push(&screen->chips,
             (StackChip){.kind = CHIP_FILTER, .filter = i, .label = buffer_take(&label)});
  }
  if (query->fold_chains)
    vec_push(&screen->chips, (StackChip){.kind = CHIP_CHAINS, .label = xstrdup("chains folded")});
  if (query->fold_recursion)
    vec_push(&screen->chips,
             (StackChip){.kind = CHIP_RECURSION, .label = xstrdup("recursion folded")});
  if (query->profiler_frames)
    vec_push(&screen->chips,
             (StackChip){.kind = CHIP_PROFILER, .label = xstrdup("profiler's frames")});
}

void stack_chip_remove(StackScreen *screen, const StackChip *chip) {
  StackQuery *query = &screen->query;
  stack_steps_push(screen);
  switch (chip->kind) {
    case CHIP_FILTER:
      free(query->filters.items[chip->filter].pattern);
      vec_remove(&query->filters, chip->filter);
      break;
    case CHIP_CHAINS: query->fold_chains = false; break;
    case CHIP_RECURSION: query->fold_recursion = false; break;
    case CHIP_PROFILER: query->profiler_frames = false; break;
  }
  stack_screen_rebuild(screen);
}

void stack_steps_push(StackScreen *screen) {
  StackStep step = {stack_query_copy(&screen->query, screen->view.store),
                    stack_screen_place(screen)};
  vec_push(&screen->steps, step);
}

// Takes back the shape and the filters. What is measured, and where, stays as it is now.
static bool step_back(StackScreen *screen) {
  if (!screen->steps.count) return false;
  StackStep step = vec_pop(&screen->steps);
  StackQuery *query = &screen->query;
  query->shape = step.query.shape;
  SWAP(query->filters, step.query.filters);
  SWAP(query->callers_of, step.query.callers_of);
  SWAP(query->callees_of, step.query.callees_of);
  stack_query_free(&step.query);
  stack_screen_show(screen, step.place);
  return true;
}

static void accept_filter(View *view, const char *text) {
  StackScreen *screen = (StackScreen *)view;
  if (!*text && screen->selected == NO_ID) return;
  stack_steps_push(screen);
  char *pattern =
      *text ? xstrdup(text) : exact_pattern(stack_node_frame(screen->tree, screen->selected)->name);
  vec_push(&screen->query.filters, (StackFilter){screen->asked_filter, pattern});
  stack_screen_rebuild(screen);
}

static void ask_for_filter(StackScreen *screen, FilterKind kind) {
  static const char *const questions[] = {"Focus on", "Hide frames", "Hide stacks with",
                                          "Start from"};
  char *label = xformat("%s%s", questions[kind],
                        screen->selected == NO_ID ? "" : " (Enter for the selection)");
  screen->asked_filter = kind;
  view_ask(&screen->view, label, "", accept_filter);
  free(label);
}

enum { SHOW_PROFILER = -1 };

static void accept_removal(View *view, int64_t value) {
  StackScreen *screen = (StackScreen *)view;
  if (value == SHOW_PROFILER) {
    screen->query.profiler_frames = true;
    stack_screen_rebuild(screen);
  } else if ((size_t)value < screen->chips.count) {
    stack_chip_remove(screen, &screen->chips.items[value]);
  }
}

static void pick_removal(StackScreen *screen) {
  VEC(Choice) choices = {0};
  stack_chips_update(screen);
  for (size_t i = screen->chips.count; i-- > 0;) {
    vec_push(&choices, (Choice){screen->chips.items[i].label, NULL, (int64_t)i});
  }
  if (screen->kind == PROFILE_HEAP && !screen->query.profiler_frames) {
    vec_push(&choices, (Choice){"hide: the profiler's own frames", "default", SHOW_PROFILER});
  }
  if (choices.count) {
    view_pick(&screen->view, "Remove", choices.items, choices.count, choices.items[0].value,
              accept_removal);
  } else {
    view_notice(&screen->view, "There is no filter to remove");
  }
  vec_free(&choices);
}

bool stack_filters_act(StackScreen *screen, Action action) {
  switch (action) {
    case ACTION_FILTER:
    case ACTION_FOCUS: ask_for_filter(screen, FILTER_FOCUS); return true;
    case ACTION_HIDE_FRAME: ask_for_filter(screen, FILTER_HIDE_FRAME); return true;
    case ACTION_HIDE_STACK: ask_for_filter(screen, FILTER_HIDE_STACK); return true;
    case ACTION_START_FROM: ask_for_filter(screen, FILTER_START_FROM); return true;
    case ACTION_UNFILTER: pick_removal(screen); return true;
    case ACTION_BACK: return step_back(screen);
    default: return false;
  }
}
