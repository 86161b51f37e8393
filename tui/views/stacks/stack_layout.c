// What surrounds the rows: the header, the chips, the notes, and the page for an empty profile.
#include "tui/term/printable.h"
#include "tui/views/stacks/stack_screen.h"
#include "tui/widgets/panes.h"

enum { SEPARATOR_WIDTH = 3, LEAST_PART = 8 };

// The first two parts, which are names, give way to the rest, which say what the figures mean.
static void draw_heading(const StackScreen *screen, Canvas line) {
  const Phrases *parts = &screen->heading;
  int widths[2], spare = line.width - 2 + SEPARATOR_WIDTH;
  VEC_EACH (part, &parts->all) spare -= printable_width(text_of(*part)) + SEPARATOR_WIDTH;
  for (size_t i = 0; i < 2; i++) widths[i] = printable_width(text_of(parts->all.items[i]));
  for (; spare < 0 && MAX(widths[0], widths[1]) > LEAST_PART; spare++)
    widths[widths[1] > widths[0]]--;
  int x = 1;
  for (size_t i = 0; i < parts->all.count; i++) {
    if (i) x = canvas_string(line, x, 0, ROLE_MUTED, " · ");
    Canvas cell = canvas_part(line, 0, 0, i < 2 ? x + widths[i] : line.width, 1);
    x = (i ? draw_name : draw_fitted_name)(cell, x, STYLE_BOLD, text_of(parts->all.items[i]), NULL);
  }
}

static void draw_missing_symbols(const StackScreen *screen, Canvas rest) {
  size_t count = screen->source->sides[SIDE_TRACE].symbols->missing.count;
  char *text =
      xformat("%zu %s symbols (i)", count, count == 1 ? "library lacks" : "libraries lack");
  if (count && (int)strlen(text) <= rest.width) canvas_right(rest, 0, ROLE_MUTED, text);
  free(text);
}

// The total and its trend, then the chips.
static void draw_totals(StackScreen *screen, Canvas line) {
  StackTree *tree = screen->tree;
  const Coverage *coverage = &tree->paths.coverage;
  int64_t total = stack_node(tree, TREE_ROOT)->cumulative;
  int x = canvas_string(line, 1, 0, stack_style(tree, total, ROLE_TEXT) | STYLE_BOLD,
                        stack_amount(tree, total).text);
  if (total != coverage->total)
    x = canvas_format(line, x, 0, ROLE_MUTED, " of %s", stack_amount(tree, coverage->total).text);
  if (screen->view.base) {
    x = canvas_format(line, x, 0, ROLE_MUTED, " against %s",
                      path_basename(screen->view.base->path));
  } else if (coverage->point_count > 1) {
    x += 1 + draw_stack_trend(canvas_part(line, x + 1, 0, WIDEST_TREND, 1), tree, TREE_ROOT);
  }
  x += 2;
  for (size_t i = 0; i < screen->chips.count; i++) screen->chips.items[i].end = 0;
  for (size_t i = 0; i < screen->chips.count; i++) {
    StackChip *chip = &screen->chips.items[i];
    size_t left = screen->chips.count - i;
    if (i && x + printable_width(text_of(chip->label)) + (left > 1 ? 8 : 2) > line.width) {
      canvas_format(line, x, 0, ROLE_ACCENT, "+%zu (u)", left);
      return;
    }
    chip->x = x;
    x = draw_chip(line, x, chip->label);
    chip->end = x - 1;
  }
  draw_missing_symbols(screen, canvas_part(line, x, 0, line.width - x - 1, 1));
}

static int draw_notes(const StackScreen *screen, Canvas page, int y) {
  VEC_EACH (note, &screen->notes.all) y = draw_wrapped(page, y, ROLE_WARNING, text_of(*note));
  return y;
}

static void draw_notes_page(StackScreen *screen, Canvas canvas) {
  Canvas page = canvas_part(canvas, 2, 1, canvas.width - 4, canvas.height - 1);
  Phrases missing = stack_missing_symbols(screen->source);
  int most = (int)MIN(screen->notes.all.count + missing.all.count, INT32_MAX / 2);
  screen->page.height = page.height;
  screen->page.top = CLAMP(screen->page.top, 0, most - 1);
  int y = draw_notes(screen, page, -screen->page.top);
  if (!most)
    canvas_string(page, 0, 0, ROLE_TEXT, "The profile is whole, and every frame has a name.");
  y += screen->notes.all.count > 0;
  if (missing.all.count)
    canvas_string(page, 0, y++, STYLE_HEADING, "NO SYMBOLS; --symbols DIR FINDS THEM BY BUILD ID");
  VEC_EACH (line, &missing.all) y = draw_wrapped(page, y, ROLE_TEXT, text_of(*line));
  phrases_free(&missing);
}

static void draw_first_note(const StackScreen *screen, Canvas line) {
  Canvas key = canvas_take_right(&line, 8);
  canvas_string(key, canvas_string(key, 1, 0, ROLE_ACCENT | STYLE_BOLD, "i") + 1, 0, ROLE_MUTED,
                "more");
  canvas_format(line, 1, 0, ROLE_WARNING, "⚠ %s", screen->notes.all.items[0]);
}

// Puts the keys of the present shape before the class's.
static void choose_hints(StackScreen *screen) {
  static const Hint flame[] = {{ACTION_UP, "walk", ACTION_DOWN},  {ACTION_ENTER, "zoom", 0},
                               {ACTION_ZOOM_OUT, "out", 0},       {ACTION_FLAME, "tree", 0},
                               {ACTION_LEFT, NULL, ACTION_RIGHT}, {0}};
  static const Hint leaks[] = {{ACTION_ENTER, "its stack", 0},
                               {ACTION_LEFT, "callers", ACTION_RIGHT},
                               {ACTION_LEAKS, "tree", 0},
                               {0}};
  static const Hint neighbours[] = {{ACTION_ENTER, "move here", 0},
                                    {ACTION_LEFT, "fold", ACTION_RIGHT},
                                    {ACTION_NEIGHBOURS, "tree", 0},
                                    {0}};
  Shape shape = screen->tree->query.shape;
  const Hint *own = stack_screen_shows_flame(screen) ? flame
                    : shape == SHAPE_LEAKS           ? leaks
                    : shape == SHAPE_NEIGHBOURS      ? neighbours
                                                     : NULL;
  bool taken[ACTION_COUNT] = {0};
  screen->hints.count = 0;
  for (; own && own->action; own++) {
    taken[own->action] = true;
    vec_push(&screen->hints, *own);
  }
  for (const Hint *hint = screen->view.class->hints; hint->action; hint++) {
    if (!taken[hint->action]) vec_push(&screen->hints, *hint);
  }
  vec_push(&screen->hints, (Hint){0});
  screen->view.hints = screen->hints.items;
}

void stack_screen_draw(View *view, Canvas canvas) {
  StackScreen *screen = (StackScreen *)view;
  if (profile_is_absent(screen->kind, view->store) && !view->base) {
    draw_nothing(canvas, screen->notes.all.items[0], profile_config(screen->kind));
    return;
  }
  int height = canvas.height;
  choose_hints(screen);
  draw_heading(screen, canvas_take_top(&canvas, 1));
  draw_totals(screen, canvas_take_top(&canvas, 1));
  if (screen->page.shown || screen->selected == NO_ID) {
    draw_notes_page(screen, canvas);
    return;
  }
  if (screen->notes.all.count) draw_first_note(screen, canvas_take_top(&canvas, 1));
  screen->rows_y = height - canvas.height;
  stack_details_draw(screen, &canvas);
  if (stack_screen_shows_flame(screen)) {
    stack_flame_draw(screen, canvas);
  } else {
    stack_outline_draw(screen, canvas);
  }
}
