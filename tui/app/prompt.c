// A line of text asked for on the bottom line, and the search and filter that are asked for so.
#include "tui/app/app.h"
#include "tui/widgets/editor.h"

typedef void Answer(View *view, const char *text);

typedef struct {
  Overlay overlay;
  char *label, *initial;
  Editor editor;
  Answer *accept;
  bool live;  // `accept` sees each change, and the initial text again after Esc.
} Prompt;

static bool prompt_input(Overlay *overlay, View *view, const Input *input) {
  Prompt *prompt = (Prompt *)overlay;
  const Buffer *text = &prompt->editor.text;
  if (input->key == KEYS_ESCAPE) {
    if (prompt->live) prompt->accept(view, prompt->initial);
    return false;
  }
  if (input->key == KEYS_BACKSPACE && !text->length) return false;
  bool entered = input->key == KEYS_ENTER;
  if (entered || (editor_key(&prompt->editor, input) && prompt->live)) {
    prompt->accept(view, buffer_string(text));
  }
  return !entered;
}

static void prompt_draw(Overlay *overlay, View *view, Canvas body, Canvas line) {
  (void)body;
  Prompt *prompt = (Prompt *)overlay;
  canvas_take_left(&line,
                   canvas_format(line, 1, 0, ROLE_ACCENT | STYLE_BOLD, "%s: ", prompt->label));
  view_show_cursor(view, line, editor_draw_line(&prompt->editor, line, ROLE_TEXT), 0);
}

static void prompt_free(Overlay *overlay) {
  Prompt *prompt = (Prompt *)overlay;
  editor_free(&prompt->editor);
  free(prompt->label);
  free(prompt->initial);
  free(prompt);
}

static void ask(View *view, const char *label, const char *initial, Answer *accept, bool live) {
  Prompt *prompt = NEW(Prompt);
  *prompt = (Prompt){{prompt_input, prompt_draw, prompt_free},
                     xstrdup(label),
                     xstrdup(initial ? initial : ""),
                     .accept = accept,
                     .live = live};
  editor_set(&prompt->editor, text_of(initial));
  show_overlay(view->app, &prompt->overlay);
}

void view_ask(View *view, const char *label, const char *initial, Answer *accept) {
  ask(view, label, initial, accept, false);
}

void search_again(View *view, int direction) {
  if (!view->search) {
    ask_search(view);
  } else if (!view->class->search(view, direction)) {
    view_notice(view, "No match");
  }
}

static void accept_search(View *view, const char *text) {
  pattern_free(view->search);
  free(view->search_text);
  view->search_text = *text ? xstrdup(text) : NULL;
  view->search = *text ? pattern_for_search(text) : NULL;
  if (view->search) search_again(view, 0);
}

void ask_search(View *view) { ask(view, "Search", "", accept_search, false); }

static void accept_filter(View *view, const char *text) {
  if (strcmp(text, view->filter ? view->filter : "") == 0) return;
  view_set_filter(view, text);
  view->visit->typed_filter = true;
  view->class->refilter(view);
}

void ask_filter(View *view) { ask(view, "Filter", view->filter, accept_filter, true); }
