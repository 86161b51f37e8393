// The tree as rows.
#include <math.h>

#include "model/callstacks/outline.h"
#include "tui/term/printable.h"
#include "tui/views/stacks/stack_screen.h"
#include "tui/widgets/bars.h"
#include "tui/widgets/sheet.h"

// How many levels of indent that no row on screen needs are worth moving the rows left for.
enum { SPARE_LEVELS = 8 };

enum { CUMULATIVE, BAR, SHARE, BASE, SELF, PER_DUMP, TREND, VERDICT, NAME, MAPPING, COLUMN_COUNT };

int draw_stack_trend(Canvas cell, StackTree *tree, Id node) {
  size_t count = tree->paths.coverage.point_count, width = MIN((size_t)cell.width, count);
  const int64_t *trend = stack_tally(tree, node).trend;
  double heights[WIDEST_TREND], low = 0, high = 0;
  for (size_t x = 0; x < width; x++) {
    // Where points share a column, samples show their mean, and a heap their peak or its last dump.
    size_t first = x * count / width, end = (x + 1) * count / width;
    double sum = 0, peak = 0;
    for (size_t i = first; i < end; i++) {
      sum += (double)trend[i];
      if (fabs((double)trend[i]) > fabs(peak)) peak = (double)trend[i];
    }
    if (end == count) peak = (double)trend[count - 1];
    heights[x] = tree->source->kind == PROFILE_CPU ? sum / (double)(end - first) : peak;
    low = MIN(low, heights[x]);
    high = MAX(high, heights[x]);
  }
  for (size_t x = 0; x < width && high > low; x++) {
    draw_row_column(cell, (int)x, (heights[x] - low) / (high - low));
  }
  return (int)width;
}

static void draw_weight(Canvas cell, const StackTree *tree, int64_t value) {
  if (!cell.width) return;
  draw_amount(cell, stack_style(tree, value, ROLE_TEXT), value, stack_amount(tree, value));
}

static void draw_growth(const Canvas *cells, StackTree *tree, Id node) {
  Growth growth = stack_tally(tree, node).growth;
  Style style = growth.kind == GROWTH_STEADY ? ROLE_BAD | STYLE_BOLD
                : growth.kind <= GROWTH_STEP ? ROLE_WARNING
                                             : ROLE_MUTED;
  canvas_string(cells[VERDICT], 0, 0, style, growth_name(growth.kind));
  draw_amount(cells[PER_DUMP], growth.per_dump > 0 ? style : ROLE_MUTED, growth.per_dump,
              with_sign(stack_plain_amount(tree, growth.per_dump), growth.per_dump));
}

// Draws the name, giving up its parameters and then its first scopes rather than its end.
static int draw_function(const StackScreen *screen, Canvas cell, int x, Style style,
                         const StackFrame *frame) {
  Text name = text_of(frame->short_name);
  int room = cell.width - x;
  const char *parameters = strchr(name.data, '(');
  Text function = {name.data, parameters && parameters > name.data
                                  ? (size_t)(parameters - name.data)
                                  : name.length};
  if (printable_width(name) > room && printable_width(function) >= room && function.length < 1000) {
    while (function.length && printable_width(function) >= room) text_next_character(&function);
    name = function;
    x = canvas_string(cell, x, 0, ROLE_MUTED, "…");
  }
  return draw_name(cell, x, style, name, screen->view.search);
}

// Draws a remark after the name if all of it fits.
static int draw_remark(Canvas cell, int x, const char *remark) {
  bool fits = *remark && x + 1 + printable_width(text_of(remark)) <= cell.width;
  return fits ? canvas_string(cell, x + 1, 0, ROLE_MUTED, remark) : x;
}

// The function and its mapping share their two columns.
static Canvas name_cell(const Canvas *cells) {
  Canvas both = cells[NAME];
  if (cells[MAPPING].width) both.width += 1 + cells[MAPPING].width;
  return both;
}

// Cuts the mapping off the right of `*cell`, unless the name that ends at `x` needs the room.
static void draw_mapping(Canvas *cell, int x, int column_width, const StackFrame *frame) {
  const char *name = path_basename(frame->mapping);
  int whole = printable_width(text_of(name)), room = cell->width - x - 1;
  if (!column_width || room < MIN(whole, column_width)) return;
  Canvas place = canvas_take_right(cell, (whole <= room ? whole : column_width) + 1);
  canvas_string(place, 1, 0, ROLE_MUTED, name);
}

static void draw_name_and_mapping(const StackScreen *screen, const Canvas *cells, Id id) {
  Canvas cell = name_cell(cells);
  const StackTree *tree = screen->tree;
  const StackNode *node = stack_node(tree, id);
  const StackFrame *frame = stack_node_frame(tree, id);
  Branch branch = !node->has_children ? BRANCH_LEAF : node->open ? BRANCH_UNFOLDED : BRANCH_FOLDED;
  int x = draw_branch(cell, node->indent, screen->outline.shift, branch);
  if (branch == BRANCH_UNFOLDED && node->child_count &&
      stack_node(tree, node->first_child)->indent == node->indent) {
    canvas_string(cell, x - 2, 0, ROLE_MUTED, "↓");
  }
  bool pivot = tree->query.shape == SHAPE_NEIGHBOURS && !node->depth;
  if (pivot)
    x = canvas_string(cell, x, 0, ROLE_ACCENT, node->upward ? "callers of " : "callees of ");
  if (node->skipped) x = canvas_format(cell, x, 0, ROLE_ACCENT, "…%u ", node->skipped);
  x = draw_function(screen, cell, x, pivot ? STYLE_BOLD : ROLE_TEXT, frame);
  Buffer position = {0};
  if (tree->query.grouping != GROUP_LIBRARY)
    stack_frame_add_position(&position, stack_node_line(tree, id));
  // Where the line is what the row is about, it goes before the mapping.
  bool line_first = tree->query.grouping == GROUP_LINE || tree->query.shape == SHAPE_LEAKS;
  if (line_first) x = draw_remark(cell, x, buffer_string(&position));
  draw_mapping(&cell, x, cells[MAPPING].width, frame);
  if (!line_first) x = draw_remark(cell, x, buffer_string(&position));
  draw_remark(cell, x, frame->inlined ? "(inlined)" : "");
  buffer_free(&position);
}

static void draw_row(void *context, size_t line, const Canvas *cells) {
  StackScreen *screen = context;
  StackTree *tree = screen->tree;
  Id id = screen->outline.lines.items[line];
  const StackNode *node = stack_node(tree, id);
  int64_t size = magnitude_of(node->cumulative), whole = stack_node(tree, TREE_ROOT)->magnitude;
  draw_weight(cells[CUMULATIVE], tree, node->cumulative);
  draw_bar(cells[BAR], stack_style(tree, node->cumulative, ROLE_BAR),
           whole > 0 ? (double)size / (double)whole : 0);
  canvas_right(cells[SHARE], 0, ROLE_MUTED, format_percent(size, whole).text);
  draw_weight(cells[SELF], tree, node->self);
  if (cells[BASE].width)
    canvas_right(cells[BASE], 0, ROLE_MUTED,
                 stack_plain_amount(tree, stack_tally(tree, id).figures[TALLY_BASE]).text);
  if (cells[TREND].width) draw_stack_trend(cells[TREND], tree, id);
  if (tree->query.shape == SHAPE_LEAKS) draw_growth(cells, tree, id);
  draw_name_and_mapping(screen, cells, id);
}

static void choose_columns(const StackTree *tree, SheetColumn *columns) {
  bool leaks = tree->query.shape == SHAPE_LEAKS, diff = tree->source->side_count > 1;
  bool libraries = tree->query.grouping == GROUP_LIBRARY;
  int points = (int)tree->paths.coverage.point_count, sign = stack_tree_is_signed(tree);
  const char *total = leaks ? "HOLDS" : sign ? "CHANGE" : "CUMULATIVE";
  columns[CUMULATIVE] = (SheetColumn){total, MAX(8 + sign, (int)strlen(total)), .right = true};
  columns[BAR] = (SheetColumn){leaks ? NULL : "", 3, 1, 10, .optional = 3};
  columns[SHARE] = (SheetColumn){leaks || diff ? NULL : "", 5, .right = true, .optional = 1};
  columns[BASE] = (SheetColumn){diff ? "BASE" : NULL, 8, .right = true, .optional = 1};
  columns[SELF] = (SheetColumn){leaks ? NULL : "SELF", 8 + sign, .right = true, .optional = 2};
  columns[PER_DUMP] =
      (SheetColumn){leaks && points > 1 ? "PER DUMP" : NULL, 9, .right = true, .optional = 1};
  columns[TREND] = (SheetColumn){points > 1 && !diff ? "TREND" : NULL, 5, 1,
                                 CLAMP(points, 5, WIDEST_TREND), .optional = leaks ? 2 : 4};
  columns[VERDICT] = (SheetColumn){leaks ? "VERDICT" : NULL, 12, .optional = 3};
  columns[NAME] = (SheetColumn){libraries ? "LIBRARY" : "FUNCTION", 27, .stretch = 8};
  columns[MAPPING] =
      (SheetColumn){libraries ? NULL : "MAPPING", 10, 1, 26, .right = true, .optional = 5};
}

// Fills `lines` around the selection, which stays on its line unless it has moved past an edge.
static void lay_out_lines(StackScreen *screen, int height) {
  StackTree *tree = screen->tree;
  IdVec *lines = &screen->outline.lines;
  int line = CLAMP(screen->outline.selected_line, 0, height - 1);
  bool seen = !lines->count;  // A new tree keeps the line.
  for (size_t i = 0; i < lines->count; i++) {
    if (lines->items[i] != screen->selected) continue;
    line = MIN((int)i, height - 1);
    seen = true;
  }
  if (!seen && stack_outline_previous(tree, screen->selected) == vec_last(lines)) {
    line = height - 1;
  } else if (!seen) {
    line = stack_outline_next(tree, screen->selected) == lines->items[0] ? 0 : height / 2;
  }
  int below = 0;
  for (Id id = screen->selected; below < height && id != NO_ID; id = stack_outline_next(tree, id))
    below++;
  lines->count = 0;
  Id id = stack_outline_step(tree, screen->selected, -MAX(line, height - below));
  for (; (int)lines->count < height && id != NO_ID; id = stack_outline_next(tree, id)) {
    if (id == screen->selected) screen->outline.selected_line = (int)lines->count;
    vec_push(lines, id);
  }
  screen->outline.height = height;
}

void stack_outline_draw(StackScreen *screen, Canvas canvas) {
  static const int sorted[STACK_SORT_COUNT] = {CUMULATIVE, SELF, NAME};
  const StackQuery *query = &screen->tree->query;
  SheetColumn columns[COLUMN_COUNT];
  choose_columns(screen->tree, columns);
  Sheet sheet = {columns,
                 COLUMN_COUNT,
                 sorted[query->sort],
                 query->reversed != (query->sort == STACK_SORT_NAME),
                 draw_row,
                 screen};
  if (query->shape == SHAPE_LEAKS && sheet.sorted != NAME)
    sheet.sorted = sheet.sorted == SELF ? CUMULATIVE : VERDICT;
  Canvas cells[COLUMN_COUNT];
  sheet_split(canvas_row(canvas, 0), &sheet, cells);
  lay_out_lines(screen, MAX(canvas.height - 1, 1));
  screen->outline.shift =
      tree_shift(screen->outline.shift, stack_node(screen->tree, screen->selected)->indent,
                 name_cell(cells).width);
  size_t shallowest = SIZE_MAX;
  VEC_EACH (line, &screen->outline.lines)
    shallowest = MIN(shallowest, stack_node(screen->tree, *line)->indent);
  if (shallowest >= screen->outline.shift + SPARE_LEVELS) screen->outline.shift = shallowest;
  List list = {.count = screen->outline.lines.count,
               .selected = (size_t)screen->outline.selected_line};
  sheet_draw(canvas, &sheet, &list);
  screen->rows_y++;
}

// Moves the selection and the rows together, so that it stays on its line.
static void move_a_page(StackScreen *screen, int direction) {
  screen->selected = stack_outline_step(screen->tree, screen->selected,
                                        (int64_t)direction * MAX(screen->outline.height - 1, 1));
  screen->outline.lines.count = 0;
}

static void go_left(StackScreen *screen) {
  StackNode *node = stack_node(screen->tree, screen->selected);
  if (node->open && node->has_children) {
    node->open = false;
  } else if (node->parent != TREE_ROOT) {
    screen->selected = node->parent;
  }
}

static void go_right(StackScreen *screen) {
  StackNode *node = stack_node(screen->tree, screen->selected);
  if (!node->has_children) return;
  if (node->open) {
    screen->selected = stack_outline_step(screen->tree, screen->selected, 1);
  } else {
    node->open = true;
  }
}

bool stack_outline_act(StackScreen *screen, Action action) {
  StackTree *tree = screen->tree;
  Id *selected = &screen->selected;
  switch (action) {
    case ACTION_UP: *selected = stack_outline_step(tree, *selected, -1); break;
    case ACTION_DOWN: *selected = stack_outline_step(tree, *selected, 1); break;
    case ACTION_PAGE_UP: move_a_page(screen, -1); break;
    case ACTION_PAGE_DOWN: move_a_page(screen, 1); break;
    case ACTION_FIRST: *selected = stack_outline_next(tree, TREE_ROOT); break;
    case ACTION_LAST: *selected = stack_outline_last(tree); break;
    case ACTION_LEFT: go_left(screen); break;
    case ACTION_RIGHT: go_right(screen); break;
    case ACTION_TOGGLE:
      stack_node(tree, *selected)->open = !stack_node(tree, *selected)->open;
      break;
    case ACTION_UNFOLD_ALL: stack_outline_set_below(tree, *selected, true); break;
    case ACTION_FOLD_ALL: stack_outline_set_below(tree, *selected, false); break;
    case ACTION_UNFOLD_HEAVIEST:
      *selected = stack_outline_open_heaviest(tree, *selected, UINT32_MAX);
      break;
    default: return false;
  }
  return true;
}

void stack_outline_click(StackScreen *screen, int y) {
  if (y < 0 || (size_t)y >= screen->outline.lines.count) return;
  Id clicked = screen->outline.lines.items[y];
  if (clicked == screen->selected) stack_outline_act(screen, ACTION_TOGGLE);
  screen->selected = clicked;
}
