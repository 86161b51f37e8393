// A list of choices in a box, narrowed by typing.
#include <ctype.h>

#include "tui/app/app.h"
#include "tui/term/printable.h"
#include "tui/widgets/editor.h"
#include "tui/widgets/fuzzy.h"
#include "tui/widgets/panes.h"
#include "tui/widgets/sheet.h"

enum { LEAST_WIDTH = 44, MOST_WIDTH = 100, MOST_ROWS = 24 };

typedef struct {
  Overlay overlay;
  Arena arena;
  const char *title;
  VEC(Choice) choices;
  VEC(const Choice *) shown;
  Editor typed;
  List list;
  int width, list_top;  // `list_top` is the screen line of the first row.
  void (*accept)(View *view, int64_t value);
} Picker;

// That of the word that matches worst, in the label or else, whole, in the detail.
static Match match_choice(const Choice *choice, Text words) {
  Match worst = MATCH_START;
  while (words.length && worst != MATCH_NONE) {
    Text word = text_cut(&words, ' ');
    Match match = word.length ? fuzzy_match(choice->label, word) : MATCH_START;
    if (match > MATCH_INSIDE && fuzzy_match(choice->detail, word) <= MATCH_INSIDE)
      match = MATCH_INSIDE;
    worst = MAX(worst, match);
  }
  return worst;
}

// The best matches come first, and equal ones in the order given.
static void narrow(Picker *picker) {
  Text typed = buffer_text(&picker->typed.text);
  char *words = xstrdup(typed.data);
  for (char *at = words; *at; at++) *at = (char)tolower((unsigned char)*at);
  uint8_t *matches = NEW_ARRAY(uint8_t, picker->choices.count);
  for (size_t i = 0; i < picker->choices.count; i++) {
    matches[i] = (uint8_t)match_choice(&picker->choices.items[i], text_of(words));
  }
  picker->shown.count = 0;
  for (Match match = 0; match < MATCH_NONE; match++) {
    for (size_t i = 0; i < picker->choices.count; i++) {
      if (matches[i] == match) vec_push(&picker->shown, (const Choice *)&picker->choices.items[i]);
    }
  }
  list_set(&picker->list, picker->shown.count, 0);
  free(matches);
  free(words);
}

static bool choose(Picker *picker, View *view) {
  if (picker->shown.count) picker->accept(view, picker->shown.items[picker->list.selected]->value);
  return !picker->shown.count;
}

static bool picker_input(Overlay *overlay, View *view, const Input *input) {
  Picker *picker = (Picker *)overlay;
  if (input->key == KEYS_ESCAPE) return false;
  if (input->key == KEYS_ENTER) return choose(picker, view);
  if (input->key == KEYS_MOUSE && input->mouse.kind == MOUSE_CLICK) {
    return list_click(&picker->list, input->mouse.y - picker->list_top) && choose(picker, view);
  }
  if (input->key == KEYS_MOUSE) {
    list_act(&picker->list, input->mouse.kind == MOUSE_WHEEL_UP ? ACTION_UP : ACTION_DOWN);
  } else if (key_is_character(input->key) || !list_act(&picker->list, action_for_key(input->key))) {
    if (editor_key(&picker->typed, input)) narrow(picker);
  }
  return true;
}

static void draw_choice(Canvas line, const Choice *choice, bool selected) {
  Canvas label = canvas_part(line, 2, 0, line.width - 3, 1);
  if (*choice->detail) {
    int width = MIN(printable_width(text_of(choice->detail)), label.width / 2);
    canvas_right(canvas_take_right(&label, width), 0, ROLE_MUTED, choice->detail);
    canvas_take_right(&label, 1);
  }
  canvas_string(label, 0, 0, ROLE_TEXT, choice->label);
  if (selected) mark_selection(line);
}

static void picker_draw(Overlay *overlay, View *view, Canvas body, Canvas bottom_line) {
  Picker *picker = (Picker *)overlay;
  int rows = (int)CLAMP(picker->choices.count, 1, MOST_ROWS);
  Canvas box = draw_box(body, MIN(picker->width, body.width - 4), rows + 1, picker->title);
  Canvas typing = canvas_take_top(&box, 1);
  canvas_take_left(&typing, 2);
  if (!picker->typed.text.length) canvas_string(typing, 0, 0, ROLE_MUTED, "type to narrow");
  view_show_cursor(view, typing, editor_draw_line(&picker->typed, typing, STYLE_BOLD), 0);

  List *list = &picker->list;
  list_layout(list, box.height);
  picker->list_top = 1 + (int)(box.cells - body.cells) / body.stride;
  for (size_t row = list->top; row < MIN(list->count, list->top + (size_t)box.height); row++) {
    draw_choice(canvas_row(box, (int)(row - list->top)), picker->shown.items[row],
                row == list->selected);
  }
  if (!list->count) canvas_string(box, 2, 0, ROLE_MUTED, "no match");
  draw_scroll_bar(canvas_take_right(&box, 1), list);
  canvas_string(bottom_line, 1, 0, ROLE_MUTED, "↑↓ move  Enter choose  Esc cancel");
}

static void picker_free(Overlay *overlay) {
  Picker *picker = (Picker *)overlay;
  editor_free(&picker->typed);
  vec_free(&picker->choices);
  vec_free(&picker->shown);
  arena_free(&picker->arena);
  free(picker);
}

void view_pick(View *view, const char *title, const Choice *choices, size_t count, int64_t current,
               void (*accept)(View *view, int64_t value)) {
  Picker *picker = NEW(Picker);
  *picker =
      (Picker){{picker_input, picker_draw, picker_free}, .width = LEAST_WIDTH, .accept = accept};
  picker->title = arena_copy(&picker->arena, text_of(title));
  size_t selected = 0;
  for (size_t i = 0; i < count; i++) {
    Text label = text_of(choices[i].label), detail = text_of(choices[i].detail);
    vec_push(&picker->choices, (Choice){arena_copy(&picker->arena, label),
                                        arena_copy(&picker->arena, detail), choices[i].value});
    int width = (int)MIN(label.length + detail.length + 6, MOST_WIDTH);
    picker->width = MAX(width, picker->width);
    if (choices[i].value == current) selected = i;
  }
  narrow(picker);
  list_set(&picker->list, count, selected);
  show_overlay(view->app, &picker->overlay);
}
