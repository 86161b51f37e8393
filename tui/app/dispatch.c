// From an input to whoever answers it: the overlay, the view, or the common actions.
#include "tui/app/app.h"
#include "tui/term/clock.h"

enum { WHEEL_ROWS = 3, COPY_PATIENCE_MS = 3000 };

void show_overlay(App *app, Overlay *overlay) {
  if (app->overlay) app->overlay->free(app->overlay);
  app->overlay = overlay;
}

void view_notice(View *view, const char *format, ...) {
  Buffer notice = {0};
  va_list arguments;
  va_start(arguments, format);
  buffer_vformat(&notice, format, arguments);
  va_end(arguments);
  free(view->app->notice);
  view->app->notice = buffer_take(&notice);
}

void view_set_filter(View *view, const char *filter) {
  char *copy = filter && *filter ? xstrdup(filter) : NULL;
  free(view->filter);
  view->filter = copy;
}

void view_copy(View *view, Text text, const char *what) {
  terminal_copy(text);
  view_notice(view, "Copied %s", what);
}

// Adds a flag of the command line, if it was given, at each use.
static void repeat_flag(const App *app, const char *name, Buffer *command) {
  const char *value;
  for (size_t i = 0; (value = request_text_at(app->request, name, i)); i++)
    add_flag(command, name, value);
}

static void copy_view(View *view) {
  Canvas body = view->app->body;
  canvas_clear(body, ROLE_TEXT);
  view->class->draw(view, body);
  Buffer text = {0};
  canvas_to_text(body, &text);
  if (view->visit->losses.length)
    buffer_format(&text, " Incomplete: %s\n", buffer_string(&view->visit->losses));
  buffer_add_string(&text, "$ tracedig ");
  buffer_add_shell_word(&text, view->trace->path);
  add_flag(&text, "member", view->app->member);
  add_flag(&text, "view", view->class->name);
  describe_view(view, &text);
  repeat_flag(view->app, "base", &text);
  repeat_flag(view->app, "symbols", &text);
  buffer_add_byte(&text, '\n');
  view_copy(view, buffer_text(&text), "this view and the command that reopens it");
  buffer_free(&text);
}

// The actions that the optional operations enable.
static bool perform_for_view(View *view, Action action) {
  const ViewClass *class = view->class;
  if (action == ACTION_SEARCH && class->search) {
    ask_search(view);
  } else if ((action == ACTION_SEARCH_NEXT || action == ACTION_SEARCH_PREVIOUS) && class->search) {
    search_again(view, action == ACTION_SEARCH_NEXT ? 1 : -1);
  } else if (action == ACTION_FILTER && class->refilter) {
    ask_filter(view);
  } else if (action == ACTION_PICK_PROCESS && class->rescope) {
    pick_process(view);
  } else if (action == ACTION_COPY) {
    copy_view(view);
  } else {
    return false;
  }
  return true;
}

static void back_out(View *view) {
  bool has_filter = view->filter && view_is_ready(view) && view->class->refilter;
  if (has_filter && (view->visit->typed_filter || view->app->trail.count == 1)) {
    view_set_filter(view, NULL);
    view->class->refilter(view);
  } else if (can_go_back(view->app)) {
    if (view->worker->opening) worker_stop(view->worker);
    go_back(view->app);
  }
}

static void clear_scope(View *view) {
  view_mark_range(view, INT64_MIN, INT64_MAX);
  view_choose_process(view, NO_ID);
}

static bool can_be_stopped(const View *view) {
  return view_is_ready(view) && view_is_busy(view) && !progress_cancelled(&view->worker->progress);
}

void perform_action(View *view, Action action) {
  App *app = view->app;
  if (action == ACTION_NONE) return;
  if (view_is_ready(view) && (view->class->act(view, action) || perform_for_view(view, action)))
    return;
  switch (action) {
    case ACTION_BACK: back_out(view); break;
    case ACTION_NEXT_VIEW: show_tab(app, neighbouring_tab(app, 1), NULL); break;
    case ACTION_PREVIOUS_VIEW: show_tab(app, neighbouring_tab(app, -1), NULL); break;
    case ACTION_CLEAR_RANGE: clear_scope(view); break;
    case ACTION_RELOAD: app->reloading = true; break;
    case ACTION_PALETTE: show_palette(view); break;
    case ACTION_HELP: show_help(view); break;
    case ACTION_QUIT: app->quitting = true; break;
    case ACTION_CONSOLE: show_tab(app, find_view_class("sql"), NULL); break;
    default: break;
  }
}

static void handle_mouse(View *view, Mouse mouse) {
  App *app = view->app;
  if (mouse.y == 0) {
    const ViewClass *class = tab_at(app, app->body.width, mouse.x);
    if (class && mouse.kind == MOUSE_CLICK) show_tab(app, class, NULL);
    return;
  }
  mouse.y--;
  if (!view_is_ready(view) || mouse.y >= app->body.height) return;
  if (mouse.kind == MOUSE_DOUBLE_CLICK) {
    perform_action(view, ACTION_ENTER);  // The first click has selected.
  } else if (!(view->class->mouse && view->class->mouse(view, mouse)) &&
             mouse.kind != MOUSE_CLICK) {
    for (int i = 0; i < WHEEL_ROWS; i++) {
      perform_action(view, mouse.kind == MOUSE_WHEEL_UP ? ACTION_UP : ACTION_DOWN);
    }
  }
}

static const ViewClass *tab_for_key(const App *app, Key key) {
  return key < 0x80 ? tab_after_key(app, (char)key) : NULL;
}

// A copy is of what the keys before it asked for, unless that takes long.
static bool copy_must_wait(const View *view) {
  return view_is_busy(view) && !view->typing_hint &&
         clock_ms() - view->worker->started_ms < COPY_PATIENCE_MS;
}

bool input_must_wait(const App *app, const Input *input) {
  if (app->overlay) return false;
  const View *view = current_view(app);
  Action action = action_for_key(input->key);
  if (!view->worker->opening) return action == ACTION_COPY && copy_must_wait(view);
  return !tab_for_key(app, input->key) && input->key != CONTROL('c') && action != ACTION_QUIT &&
         action != ACTION_BACK && action != ACTION_NEXT_VIEW && action != ACTION_PREVIOUS_VIEW;
}

void pass_to_overlay(View *view, const Input *input) {
  App *app = view->app;
  static const Input escape = {.key = KEYS_ESCAPE};
  if (input->key == CONTROL('c')) input = &escape;
  Overlay *overlay = app->overlay;
  app->overlay = NULL;
  if (overlay->input(overlay, view, input) && !app->overlay) {
    app->overlay = overlay;
  } else {
    overlay->free(overlay);
  }
}

void handle_input(App *app, const Input *input) {
  View *view = current_view(app);
  bool interrupt = input->key == CONTROL('c');
  free(app->notice);
  app->notice = NULL;
  if (app->overlay) {
    pass_to_overlay(view, input);
  } else if ((interrupt || input->key == KEYS_ESCAPE) && can_be_stopped(view)) {
    worker_stop(view->worker);
  } else if (interrupt) {
    app->quitting = true;
  } else if (input->key == KEYS_MOUSE) {
    handle_mouse(view, input->mouse);
  } else if (view_is_ready(view) && view->class->key_press && view->class->key_press(view, input)) {
    return;
  } else if (tab_for_key(app, input->key)) {
    show_tab(app, tab_for_key(app, input->key), NULL);
  } else {
    perform_action(view, action_for_key(input->key));
  }
}
