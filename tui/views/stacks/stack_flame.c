// The tree as a flame graph, with its root at the top.
#include "model/callstacks/outline.h"
#include "tui/views/stacks/stack_screen.h"

static bool lies_under(const StackTree *tree, Id node, Id above) {
  while (node != above && node != TREE_ROOT) node = stack_node(tree, node)->parent;
  return node == above;
}

static Style bar_style(const StackScreen *screen, Id id) {
  const StackTree *tree = screen->tree;
  const StackNode *node = stack_node(tree, id);
  Pattern *search = screen->view.search;
  if (id == screen->selected) return ROLE_TEXT | STYLE_BOLD | STYLE_FILLED | STYLE_SELECTED;
  if (id == TREE_ROOT) return ROLE_MUTED | STYLE_FILLED;
  if (search) {
    return stack_frame_matches(stack_node_frame(tree, id), search) ? STYLE_MATCH | STYLE_UNDERLINE
                                                                   : ROLE_MUTED | STYLE_FILLED;
  }
  return STYLE_FILLED | stack_style(tree, node->cumulative,
                                    stack_tree_is_signed(tree) ? ROLE_MUTED : hue_of(node->frame));
}

// A bar starts with a mark, so that neighbours part and the selection shows without colour.
static void draw_flame_bar(const StackScreen *screen, Canvas cell, Id id) {
  const StackTree *tree = screen->tree;
  const StackNode *node = stack_node(tree, id);
  Style style = bar_style(screen, id);
  canvas_clear(cell, style);
  int x = canvas_string(cell, 0, 0, style, id == screen->selected ? ">" : "▏");
  if (cell.width < 3) return;
  if (stack_tree_is_signed(tree) && node->cumulative)
    x = canvas_string(cell, x, 0, style, node->cumulative > 0 ? "+" : "-");
  x = canvas_string(cell, x, 0, style,
                    id == TREE_ROOT ? "all" : stack_node_frame(tree, id)->short_name);
  Label amount = stack_amount(tree, node->cumulative);
  if (x + 1 + (int)strlen(amount.text) < cell.width)
    canvas_string(cell, x + 1, 0, style, amount.text);
}

void stack_flame_draw(StackScreen *screen, Canvas canvas) {
  StackTree *tree = screen->tree;
  if (canvas.width <= 0 || canvas.height <= 0) return;
  while (!lies_under(tree, screen->selected, screen->flame.zoom)) {
    screen->flame.zoom = stack_node(tree, screen->flame.zoom)->parent;
  }
  // A selection too narrow to see zooms in for as long as it is selected.
  Id zoom = flame_zoom_to_show(tree, screen->flame.zoom, screen->selected, canvas.width);
  uint32_t level = flame_level(tree, zoom, screen->selected), height = (uint32_t)canvas.height;
  uint32_t margin = height / 4, *first = &screen->flame.first_level;
  *first = MIN(*first, level - MIN(level, margin));
  if (level + margin >= *first + height) *first = level + margin + 1 - height;
  flame_layout(tree, zoom, canvas.width, *first, height, &screen->flame.bars);
  VEC_EACH (bar, &screen->flame.bars) {
    draw_flame_bar(screen, canvas_part(canvas, bar->x, (int)(bar->level - *first), bar->width, 1),
                   bar->node);
  }
  screen->flame.height = canvas.height;
}

// The next sibling, however narrow, or else the next bar of the level.
static Id beside(const StackScreen *screen, bool right) {
  Id selected = screen->selected;
  Id sibling = right ? stack_next_sibling(screen->tree, selected)
                     : stack_previous_sibling(screen->tree, selected);
  const FlameBars *bars = &screen->flame.bars;
  for (size_t i = 0; sibling == NO_ID && i + 1 < bars->count; i++) {
    const FlameBar *from = &bars->items[i + !right], *to = &bars->items[i + right];
    if (from->node == selected && from->level == to->level) return to->node;
  }
  return sibling == NO_ID ? selected : sibling;
}

static Id climb(const StackTree *tree, Id node, int levels) {
  for (; levels > 0 && stack_node(tree, node)->parent != TREE_ROOT; levels--)
    node = stack_node(tree, node)->parent;
  return node;
}

static Id descend(StackTree *tree, Id node, int levels) {
  for (; levels > 0 && stack_node(tree, node)->has_children; levels--)
    node = stack_children(tree, node).first;
  return node;
}

bool stack_flame_act(StackScreen *screen, Action action) {
  StackTree *tree = screen->tree;
  Id *selected = &screen->selected, *zoom = &screen->flame.zoom;
  switch (action) {
    case ACTION_UP: *selected = climb(tree, *selected, 1); break;
    case ACTION_DOWN: *selected = descend(tree, *selected, 1); break;
    case ACTION_PAGE_UP: *selected = climb(tree, *selected, screen->flame.height); break;
    case ACTION_PAGE_DOWN: *selected = descend(tree, *selected, screen->flame.height); break;
    case ACTION_FIRST: *selected = climb(tree, *selected, INT32_MAX); break;
    case ACTION_LAST: *selected = descend(tree, *selected, INT32_MAX); break;
    case ACTION_LEFT:
    case ACTION_RIGHT: *selected = beside(screen, action == ACTION_RIGHT); break;
    case ACTION_UNFOLD_HEAVIEST:
      *selected = stack_outline_open_heaviest(tree, *selected, UINT32_MAX);
      break;
    case ACTION_ENTER:
    case ACTION_ZOOM_IN: *zoom = *selected; break;
    case ACTION_ZOOM_OUT: {
      int64_t shown = stack_node(tree, *zoom)->magnitude;
      while (*zoom != TREE_ROOT && stack_node(tree, *zoom)->magnitude == shown)
        *zoom = stack_node(tree, *zoom)->parent;
      break;
    }
    case ACTION_BACK:
      if (*zoom == TREE_ROOT) return false;
      *zoom = TREE_ROOT;
      break;
    default: return false;
  }
  return true;
}

void stack_flame_click(StackScreen *screen, int x, int y) {
  VEC_EACH (bar, &screen->flame.bars) {
    bool hit = (int)(bar->level - screen->flame.first_level) == y && x >= bar->x &&
               x < bar->x + bar->width;
    if (hit && bar->node != TREE_ROOT) screen->selected = bar->node;
  }
}
