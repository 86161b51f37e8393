// The keys that both faces share: snapshots, the order, following ownership and coming back.
#include "model/memory/ownership.h"
#include "tui/views/memory/memory_screen.h"

// More would take longer than a frame to list.
enum { MOST_CHOICES = 2000 };

// clang-format off
#define SHARED_HINTS                          \
  {ACTION_PREVIOUS, "snapshot", ACTION_NEXT}, \
  {ACTION_SINCE, "diff", 0},                  \
  {ACTION_MEASURE, "measure", 0},             \
  {ACTION_SORT_PREVIOUS, "sort", ACTION_SORT_NEXT}, \
  {ACTION_REVERSE, NULL, 0},                  \
  {ACTION_SHOW_IN_TIMELINE, NULL, 0}

const Hint overview_hints[] = {
    {ACTION_LEFT, "allocator", ACTION_RIGHT},
    {ACTION_ENTER, "tree", 0},
    {ACTION_GROUP, NULL, 0},
    SHARED_HINTS,
    {0}};

static const Hint outline_hints[] = {
    {ACTION_LEFT, "fold", ACTION_RIGHT},
    {ACTION_ENTER, "owners", 0},
    {ACTION_EARLIER_COLUMNS, "columns", ACTION_LATER_COLUMNS},
    SHARED_HINTS,
    {ACTION_GROUP, "overview", 0},
    {ACTION_UNFOLD_HEAVIEST, "heaviest", 0},
    {ACTION_TOGGLE, NULL, 0},
    {ACTION_UNFOLD_ALL, NULL, 0},
    {ACTION_FOLD_ALL, NULL, 0},
    {ACTION_DETAILS, NULL, 0},
    {0}};
// clang-format on

static Id nearest_line(const MemoryTree *tree, Id item) {
  while (item != NO_ID && tree->line_of_item[item] == NO_ID) {
    item = tree->atlas->items.items[item].parent;
  }
  return item == NO_ID ? 0 : tree->line_of_item[item];
}

void memory_go_to(MemoryScreen *screen, MemoryCursor cursor) {
  const MemoryTree *tree = screen->tree;
  screen->cursor = cursor;
  screen->view.hints = cursor.in_tree ? outline_hints : overview_hints;
  if (!tree->lines.count) return;
  Id line = nearest_line(tree, cursor.item);
  if (cursor.in_tree) {
    outline_show(screen, line);
    return;
  }
  size_t row = 0;
  while (tree->lines.items[tree->processes.items[row]].end <= line) row++;
  list_set(&screen->overview.list, tree->processes.count, row);
}

static void push_step(MemoryScreen *screen) {
  const View *view = &screen->view;
  vec_push(&screen->steps, (MemoryStep){screen->cursor, scope_copy(&view->scope, view->store),
                                        view->filter ? xstrdup(view->filter) : NULL});
}

static void free_step(MemoryStep *step) {
  scope_free(&step->scope);
  free(step->filter);
}

void memory_forget_steps(MemoryScreen *screen) {
  VEC_EACH (step, &screen->steps) free_step(step);
  screen->steps.count = 0;
}

// A filter that was typed since the last step goes first.
static bool step_back(MemoryScreen *screen) {
  View *view = &screen->view;
  if (!screen->steps.count) return false;
  MemoryStep *step = &vec_last(&screen->steps);
  bool same_filter = text_equal(text_of(step->filter), text_of(view->filter));
  bool same_rows = same_filter && scope_equal(&step->scope, &view->scope, view->store);
  bool only_the_filter = view->filter && !same_filter;
  view_set_filter(view, step->filter);
  if (!only_the_filter) {
    SWAP(view->scope, step->scope);
    memory_go_to(screen, step->cursor);
    free_step(&vec_pop(&screen->steps));
  }
  if (!same_rows) memory_rebuild(screen);
  return true;
}

// The filter and the chosen process give way if they hide the item, until Esc.
static void follow(View *view, int64_t item) {
  MemoryScreen *screen = (MemoryScreen *)view;
  push_step(screen);
  memory_go_to(screen, (MemoryCursor){true, (Id)item, screen->cursor.allocator});
  if (screen->tree->line_of_item[item] != NO_ID) return;
  view_set_filter(view, NULL);
  Id upid = screen->atlas->processes.items[screen->atlas->items.items[item].process].upid;
  if (!scope_has_process(&view->scope, upid)) scope_set_upid(&view->scope, view->store, NO_ID);
  memory_rebuild(screen);
}

static void pick_link(MemoryScreen *screen, const MemoryLine *line, size_t links) {
  size_t count = MIN(links, MOST_CHOICES);
  Choice *choices = NEW_ARRAY(Choice, count);
  Arena arena = {0};
  Buffer label = {0};
  for (size_t i = 0; i < count; i++) {
    MemoryLink link = memory_link(screen->tree, line, i);
    buffer_truncate(&label, 0);
    buffer_add_string(&label, link.is_owner ? "← " : "→ ");
    memory_add_reference(screen->atlas, link.item, line->item, &label);
    choices[i] = (Choice){arena_copy(&arena, buffer_text(&label)),
                          arena_copy(&arena, text_of(format_size(link.size).text)), link.item};
  }
  view_pick(&screen->view,
            count < links ? "The foremost owners" : "What it owns →, and its owners ←", choices,
            count, choices[0].value, follow);
  buffer_free(&label);
  arena_free(&arena);
  free(choices);
}

static void enter_node(MemoryScreen *screen) {
  const MemoryLine *line = outline_selection(screen);
  size_t links = memory_link_count(screen->tree, line);
  screen->cursor.item = line->item;
  if (links == 1) {
    follow(&screen->view, memory_link(screen->tree, line, 0).item);
  } else if (links) {
    pick_link(screen, line, links);
  } else if (line->end > (Id)(line - screen->tree->lines.items) + 1) {
    outline_act(screen, ACTION_TOGGLE);
  } else {
    view_notice(&screen->view, "It owns nothing, and nothing owns it");
  }
}

static void show_tree(MemoryScreen *screen) {
  Id item = overview_selection(screen)->item;
  screen->outline.open[item] = true;
  memory_go_to(screen, (MemoryCursor){true, item, screen->cursor.allocator});
}

static void show_overview(MemoryScreen *screen) {
  const MemoryLine *line = outline_selection(screen);
  MemoryCursor cursor = {.item = line->item};
  for (; line->parent != NO_ID; line = &screen->tree->lines.items[line->parent]) {
    cursor.allocator = screen->atlas->items.items[line->item].path;
  }
  memory_go_to(screen, cursor);
}

static void step_snapshot(MemoryScreen *screen, bool back) {
  const IdVec *dumps = &screen->tree->dumps;
  if (!dumps->count) return;
  Id now = screen->query.dump ? screen->query.dump - 1 : vec_last(dumps), next = NO_ID;
  VEC_EACH (dump, dumps) {
    if (back ? *dump < now : *dump > now && next == NO_ID) next = *dump;
  }
  if (next == NO_ID) {
    view_notice(&screen->view, "This is the %s snapshot", back ? "first" : "last");
    return;
  }
  screen->query.dump = next == vec_last(dumps) ? 0 : next + 1;
  memory_rebuild(screen);
}

static void accept_since(View *view, int64_t since) {
  ((MemoryScreen *)view)->query.since = (uint32_t)since;
  memory_rebuild((MemoryScreen *)view);
}

static void pick_since(MemoryScreen *screen) {
  View *view = &screen->view;
  const Store *store = view->base ? view->base->store : view->store;
  VEC(Choice) choices = {0};
  Arena arena = {0};
  vec_push(&choices, (Choice){view->base ? "The last" : "Nothing: show the sizes", NULL, 0});
  Id count = memory_snapshot_rows(store);
  for (Id id = 0; id < count; id += 1 + count / MOST_CHOICES) {
    int64_t ts = subtract_clamped(memory_snapshot_timestamp(store, id), store->start_ts);
    vec_push(
        &choices,
        (Choice){arena_format(&arena, "Snapshot %u at %s", id + 1, format_time(ts, 1000000).text),
                 store_string(store, memory_snapshot_detail_level(store, id)), id + 1});
  }
  // With no difference on show, Enter alone gives one.
  view_pick(view, view->base ? "Which snapshot of the base" : "Show the change since",
            choices.items, choices.count,
            screen->query.since || view->base ? screen->query.since : 1, accept_since);
  vec_free(&choices);
  arena_free(&arena);
}

// The tree's columns are the two measures, the name and the entries; the overview's, one measure
// and the name.
static void step_sort(MemoryScreen *screen, bool back) {
  MemoryQuery *query = &screen->query;
  query->reversed = false;
  if (!screen->cursor.in_tree) {
    query->sort = query->sort == SORT_BY_NAME ? (MemorySort)query->measure : SORT_BY_NAME;
    return;
  }
  NodeEntries entries = outline_columns(screen);
  size_t count = SORT_BY_ENTRY + entries.count, at = query->sort;
  for (size_t i = 0; query->sort == SORT_BY_ENTRY && i < entries.count; i++) {
    if (entries.items[i].key == query->sort_entry) at = SORT_BY_ENTRY + i;
  }
  at = (at + (back ? count - 1 : 1)) % count;
  query->sort = (MemorySort)MIN(at, SORT_BY_ENTRY);
  screen->outline.first_entry = at - query->sort;
  if (query->sort == SORT_BY_ENTRY) query->sort_entry = entries.items[at - SORT_BY_ENTRY].key;
}

static void switch_measure(MemoryQuery *query) {
  query->measure = query->measure == MEMORY_SIZE ? MEMORY_EFFECTIVE : MEMORY_SIZE;
  if (query->sort < SORT_BY_NAME) query->sort = (MemorySort)query->measure;
}

static void show_in_timeline(MemoryScreen *screen) {
  const MemoryLine *line =
      (screen->cursor.in_tree ? outline_selection : overview_selection)(screen);
  const MemoryAtlas *atlas = screen->atlas;
  const MemoryProcess *process = &atlas->processes.items[atlas->items.items[line->item].process];
  Target target = NO_TARGET;
  target.upid = process->shared ? NO_ID : process->upid;
  target.ts = memory_snapshot_timestamp(screen->view.store, screen->tree->sides[NOW].id);
  view_jump(&screen->view, "timeline", target);
}

static bool change_order(MemoryScreen *screen, Action action) {
  switch (action) {
    case ACTION_SORT_PREVIOUS:
    case ACTION_SORT_NEXT: step_sort(screen, action == ACTION_SORT_PREVIOUS); break;
    case ACTION_REVERSE: screen->query.reversed = !screen->query.reversed; break;
    case ACTION_MEASURE: switch_measure(&screen->query); break;
    default: return false;
  }
  memory_rebuild(screen);
  return true;
}

static bool act_on_rows(MemoryScreen *screen, Action action) {
  bool in_tree = screen->cursor.in_tree;
  if (action == ACTION_ENTER && in_tree) {
    enter_node(screen);
  } else if (action == ACTION_ENTER) {
    push_step(screen);
    show_tree(screen);
  } else if (action == ACTION_GROUP) {
    (in_tree ? show_overview : show_tree)(screen);
  } else if (action == ACTION_SHOW_IN_TIMELINE) {
    show_in_timeline(screen);
  } else {
    return change_order(screen, action) || (in_tree ? outline_act : overview_act)(screen, action);
  }
  return true;
}

bool memory_act(View *view, Action action) {
  MemoryScreen *screen = (MemoryScreen *)view;
  if (!memory_snapshot_rows(view->store)) return false;
  switch (action) {
    case ACTION_BACK: return step_back(screen);
    case ACTION_PREVIOUS:
    case ACTION_NEXT: step_snapshot(screen, action == ACTION_PREVIOUS); return true;
    case ACTION_SINCE: pick_since(screen); return true;
    default: return screen->tree->lines.count && act_on_rows(screen, action);
  }
}

bool memory_mouse(View *view, Mouse mouse) {
  enum { FIRST_ROW = 2 };
  MemoryScreen *screen = (MemoryScreen *)view;
  if (mouse.kind != MOUSE_CLICK || !screen->tree->lines.count) return false;
  size_t before = screen->outline.list.selected;
  if (!screen->cursor.in_tree) {
    overview_click(screen, mouse.x, mouse.y - FIRST_ROW);
  } else if (list_click(&screen->outline.list, mouse.y - FIRST_ROW)) {
    screen->cursor.item = outline_selection(screen)->item;
    if (screen->outline.list.selected == before) outline_act(screen, ACTION_TOGGLE);
  }
  return true;
}
