// Which lines of the tree are visible, and the keys that move and fold.
#include "tui/views/memory/memory_screen.h"

void outline_show(MemoryScreen *screen, Id line) {
  const MemoryLine *lines = screen->tree->lines.items;
  size_t count = screen->tree->lines.count, shown = 0, selected = 0;
  bool *open = screen->outline.open;
  for (Id up = lines[line].parent; up != NO_ID; up = lines[up].parent) open[lines[up].item] = true;
  vec_reserve(&screen->outline.visible, count);
  Id *visible = screen->outline.visible.items;
  for (Id at = 0; at < count; at++) {
    selected += at < line;
    visible[shown++] = at;
    // As a branch, this lets the next line be read before this one has arrived.
    if (__builtin_expect(lines[at].end > at + 1, 0) && !open[lines[at].item])
      at = lines[at].end - 1;
  }
  screen->outline.visible.count = shown;
  List *list = &screen->outline.list;
  // The selection stays on its line of the screen.
  list->top = selected - MIN(selected, list->selected - MIN(list->selected, list->top));
  list_set(list, shown, selected);
}

static Id selected_line(const MemoryScreen *screen) {
  return screen->outline.visible.items[screen->outline.list.selected];
}

const MemoryLine *outline_selection(const MemoryScreen *screen) {
  return &screen->tree->lines.items[selected_line(screen)];
}

NodeEntries outline_columns(const MemoryScreen *screen) {
  const MemoryLine *lines = screen->tree->lines.items, *line = outline_selection(screen);
  if (line->parent == NO_ID) line++;  // A process has those of its first allocator.
  while (lines[line->parent].parent != NO_ID) line = &lines[line->parent];
  return memory_node_entries(&screen->tree->sides[NOW], line->places[NOW]);
}

static void set_below(MemoryScreen *screen, Id line, bool open) {
  const MemoryLine *lines = screen->tree->lines.items;
  for (Id at = line; at < lines[line].end; at++) {
    if (lines[at].end > at + 1) screen->outline.open[lines[at].item] = open;
  }
}

static Id heaviest_child(const MemoryTree *tree, Id parent) {
  const MemoryLine *lines = tree->lines.items;
  if (tree->query.sort == (MemorySort)tree->query.measure && !tree->query.reversed)
    return parent + 1;
  Id heaviest = parent + 1;
  int64_t most = 0;
  for (Id child = parent + 1; child < lines[parent].end; child = lines[child].end) {
    int64_t weight = llabs(memory_line_size(tree, &lines[child], tree->query.measure));
    if (weight > most) heaviest = child;
    most = MAX(most, weight);
  }
  return heaviest;
}

static Id heaviest_leaf(const MemoryTree *tree, Id line) {
  while (tree->lines.items[line].end > line + 1) line = heaviest_child(tree, line);
  return line;
}

static bool fold(MemoryScreen *screen, Action action) {
  Id at = selected_line(screen);
  const MemoryLine *line = outline_selection(screen);
  bool *open = &screen->outline.open[line->item], is_branch = line->end > at + 1;
  size_t top = screen->outline.list.top;
  switch (action) {
    case ACTION_LEFT:
      if (!(is_branch && *open) && line->parent != NO_ID) at = line->parent;
      *open = false;
      break;
    case ACTION_RIGHT:
      at += is_branch && *open;
      *open = is_branch;
      break;
    case ACTION_TOGGLE: *open = !*open; break;
    case ACTION_UNFOLD_ALL:
    case ACTION_FOLD_ALL: set_below(screen, at, action == ACTION_UNFOLD_ALL); break;
    case ACTION_UNFOLD_HEAVIEST: at = heaviest_leaf(screen->tree, at); break;
    default: return false;
  }
  outline_show(screen, at);
  screen->outline.list.top = top;
  return true;
}

bool outline_act(MemoryScreen *screen, Action action) {
  size_t *first = &screen->outline.first_entry;
  if (action == ACTION_EARLIER_COLUMNS) {
    *first -= *first > 0;
  } else if (action == ACTION_LATER_COLUMNS) {
    *first += *first + 1 < outline_columns(screen).count;
  } else if (action == ACTION_DETAILS) {
    screen->large_details = !screen->large_details;
  } else if (list_act(&screen->outline.list, action) || fold(screen, action)) {
    screen->cursor.item = outline_selection(screen)->item;
  } else {
    return false;
  }
  return true;
}
