// The help: the actions that apply to the view on screen.
#include "tui/app/app.h"
#include "tui/widgets/panes.h"
#include "tui/widgets/sheet.h"

enum { KEYS_WIDTH = 15, HELP_WIDTH = 76 };

static void add(Actions *actions, Action action) {
  for (size_t i = 0; i < actions->count; i++) {
    if (actions->items[i] == action) return;
  }
  if (action) actions->items[actions->count++] = action;
}

// Adds a run of tui/actions/common.def.
static void add_run(Actions *actions, Action first, Action last) {
  for (Action action = first; action <= last; action++) add(actions, action);
}

Actions actions_of(const ViewClass *class, const Hint *hints) {
  Actions actions = {0};
  for (const Hint *hint = hints; hint && hint->action; hint++) {
    add(&actions, hint->action);
    add(&actions, hint->partner);
  }
  if (class->search) add_run(&actions, ACTION_SEARCH, ACTION_SEARCH_PREVIOUS);
  if (class->refilter) add(&actions, ACTION_FILTER);
  if (class->rescope) add(&actions, ACTION_PICK_PROCESS);
  actions.own = actions.count;
  add_run(&actions, ACTION_UP, ACTION_DOWN);
  add_run(&actions, ACTION_PAGE_UP, ACTION_LAST);
  add_run(&actions, ACTION_CLEAR_RANGE, ACTION_QUIT);
  return actions;
}

typedef struct {
  Overlay overlay;
  Actions actions;
  List lines;  // Its selection is the first line shown.
} Help;

static bool help_input(Overlay *overlay, View *view, const Input *input) {
  (void)view;
  Help *help = (Help *)overlay;
  Action action = action_for_key(input->key);
  if (input->key == KEYS_MOUSE && input->mouse.kind != MOUSE_CLICK) {
    action = input->mouse.kind == MOUSE_WHEEL_UP ? ACTION_UP : ACTION_DOWN;
  }
  return list_act(&help->lines, action == ACTION_TOGGLE ? ACTION_PAGE_DOWN : action);
}

static int draw_entry(Canvas box, int y, Text term, Text meaning) {
  canvas_text(box, 2, y, ROLE_ACCENT | STYLE_BOLD, term);
  canvas_text(box, 2 + KEYS_WIDTH, y, ROLE_TEXT, meaning);
  return y + 1;
}

static int draw_actions(Canvas box, int y, const View *view, const Action *first,
                        const Action *end) {
  for (; first < end; first++)
    y = draw_entry(box, y, text_of(action_keys(*first)),
                   text_of(action_meaning(*first, view->class->meanings)));
  return y;
}

// Draws from line `y`, and gives the line that follows.
static int draw_help(Canvas box, int y, const View *view, const Actions *actions) {
  canvas_string(box, 1, y, STYLE_HEADING, view->class->title);
  y = draw_actions(box, y + 1, view, actions->items, actions->items + actions->own);
  for (Text notes = text_of(view->class->notes); notes.length;) {
    Text line = text_cut(&notes, '\n'), term = text_cut(&line, '\t');
    y = draw_entry(box, y, term, line);
  }
  canvas_string(box, 1, y + 1, STYLE_HEADING, "Everywhere");
  return draw_actions(box, y + 2, view, actions->items + actions->own,
                      actions->items + actions->count);
}

static void help_draw(Overlay *overlay, View *view, Canvas body, Canvas bottom_line) {
  Help *help = (Help *)overlay;
  size_t lines = (size_t)draw_help((Canvas){0}, 0, view, &help->actions);
  Canvas box = draw_box(body, HELP_WIDTH, (int)lines, "Keys");
  list_set(&help->lines, lines - (size_t)MAX(box.height, 1) + 1, help->lines.selected);
  help->lines.height = box.height;
  draw_scroll_bar(canvas_take_right(&box, 1), &(List){.count = lines, .top = help->lines.selected});
  draw_help(box, -(int)help->lines.selected, view, &help->actions);
  canvas_string(bottom_line, 1, 0, ROLE_MUTED, "↑↓ scroll  Esc close");
}

static void help_free(Overlay *overlay) { free(overlay); }

void show_help(View *view) {
  Help *help = NEW(Help);
  *help =
      (Help){{help_input, help_draw, help_free}, .actions = actions_of(view->class, view->hints)};
  show_overlay(view->app, &help->overlay);
}
