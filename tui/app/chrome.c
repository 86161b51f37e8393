// What surrounds a view: the tab line above it and the hint line below.
#include "tui/app/app.h"
#include "tui/term/clock.h"
#include "tui/term/printable.h"
#include "tui/widgets/bars.h"
#include "tui/widgets/panes.h"

enum { SPIN_MS = 100, QUIET_MS = 150, PROGRESS_WIDTH = 40, LEAST_BODY = 8 };

void draw_spinner(Canvas line) {
  static const char *const spokes[] = {"|", "/", "-", "\\"};
  canvas_right(line, 0, ROLE_ACCENT, spokes[clock_ms() / SPIN_MS % 4]);
}

// Draws the hint if all of it fits, and gives the x for the next.
static int draw_key(Canvas line, int x, Text keys, const char *label) {
  if (x + printable_width(keys) + 1 + printable_width(text_of(label)) > line.width) return x;
  x = canvas_text(line, x, 0, ROLE_ACCENT | STYLE_BOLD, keys);
  return canvas_string(line, x + 1, 0, ROLE_TEXT, label) + 2;
}

static int draw_hint(Canvas line, int x, Hint hint) {
  Buffer keys = {0};
  buffer_add(&keys, action_first_key(hint.action));
  if (hint.partner && (uint8_t)keys.data[0] < 0x80) buffer_add_byte(&keys, ' ');
  if (hint.partner) buffer_add(&keys, action_first_key(hint.partner));
  x = draw_key(line, x, buffer_text(&keys), hint.label);
  buffer_free(&keys);
  return x;
}

static bool has_label(const Hint *hints, Action action) {
  while (hints && hints->action && (hints->action != action || !hints->label)) hints++;
  return hints && hints->action;
}

// The view's own, and then those that its operations enable.
static void draw_view_hints(const View *view, Canvas line, int x) {
  const ViewClass *class = view->class;
  for (const Hint *hint = view->hints; hint && hint->action; hint++) {
    if (hint->label) x = draw_hint(line, x, *hint);
  }
  const Hint common[] = {{ACTION_FILTER, class->refilter ? "filter" : NULL, ACTION_NONE},
                         {ACTION_SEARCH, class->search ? "search" : NULL, ACTION_NONE},
                         {ACTION_PICK_PROCESS, class->rescope ? "process" : NULL, ACTION_NONE}};
  for (const Hint *hint = common; hint < common + COUNT_OF(common); hint++) {
    if (hint->label && !has_label(view->hints, hint->action)) x = draw_hint(line, x, *hint);
  }
}

static void draw_hints(const View *view, Canvas line) {
  if (view->typing_hint) {
    canvas_string(line, 1, 0, ROLE_MUTED, view->typing_hint);
    return;
  }
  draw_hint(canvas_take_right(&line, 9), 2, (Hint){ACTION_HELP, "help", ACTION_NONE});
  int x = 1;
  if (view->app->trail.count > 1) x = draw_hint(line, x, (Hint){ACTION_BACK, "back", ACTION_NONE});
  const ViewClass *sharer = tab_after_key(view->app, view->class->key);
  if (sharer && sharer != view->class)
    x = draw_key(line, x, (Text){&sharer->key, 1}, sharer->title);
  if (view_is_ready(view)) draw_view_hints(view, line, x);
}

void draw_progress(Canvas canvas, const char *title, const Worker *worker) {
  int width = MIN(PROGRESS_WIDTH, canvas.width - 2), permille = (int)worker->progress.permille;
  Canvas middle = canvas_part(canvas, (canvas.width - width) / 2, canvas.height / 2 - 1, width, 3);
  canvas_string(middle, 0, 0, STYLE_BOLD, title);
  if (!permille) return;
  Canvas bar = canvas_row(middle, 1), figure = canvas_take_right(&bar, 5);
  canvas_repeat(bar, 0, 0, ROLE_MUTED, "░", bar.width);
  canvas_repeat(bar, 0, 0, ROLE_BAR, "█", bar.width * permille / 1000);
  canvas_format(figure, 0, 0, ROLE_TEXT, "%4d%%", permille / 10);
}

static bool is_slow(const View *view) {
  return view_is_busy(view) && clock_ms() - view->worker->started_ms >= QUIET_MS;
}

static void draw_bottom_line(const View *view, Canvas line) {
  const Worker *worker = view->worker;
  if (view->app->notice) {
    canvas_string(line, 1, 0, ROLE_WARNING | STYLE_BOLD, view->app->notice);
  } else if (view_is_ready(view) && is_slow(view)) {
    int x = canvas_format(line, 1, 0, STYLE_BOLD, "%s…", worker->running.class->title);
    x = canvas_format(line, x + 1, 0, ROLE_MUTED, "%.1f s",
                      (double)(clock_ms() - worker->started_ms) / 1000);
    x = draw_hint(line, x + 2, (Hint){ACTION_BACK, "stop", ACTION_NONE});
    draw_bar(canvas_part(line, x, 0, 20, 1), ROLE_BAR, worker->progress.permille / 1000.0);
  } else {
    draw_hints(view, line);
  }
}

static void draw_losses(const View *view, Canvas line) {
  draw_key(canvas_take_right(&line, 9), 2, TEXT("1"), "more");
  canvas_format(line, 1, 0, ROLE_WARNING, "Incomplete: %s", buffer_string(&view->visit->losses));
}

void view_show_cursor(View *view, Canvas canvas, int x, int y) {
  Canvas cell = canvas_part(canvas, x, y, 1, 1);
  if (cell.width && cell.height) view->app->cursor = cell.cells;
}

void draw_screen(App *app, Canvas frame) {
  View *view = current_view(app);
  Canvas top = canvas_take_top(&frame, 1), bottom = canvas_take_bottom(&frame, 1);
  if (view->visit->losses.length && frame.height > LEAST_BODY)
    draw_losses(view, canvas_take_bottom(&frame, 1));
  app->body = frame;
  app->cursor = NULL;
  if (view->worker->failure) {
    draw_nothing(frame, view->worker->failure, NULL);
  } else if (view_is_ready(view)) {
    view->class->draw(view, frame);
  } else if (is_slow(view)) {
    draw_progress(frame, view->worker->running.class->title, view->worker);
  }
  draw_tabs(app, top);
  if (view_is_busy(view)) draw_spinner(top);  // Drawing the view may have started a job.
  if (app->overlay) {
    app->cursor = NULL;
    app->overlay->draw(app->overlay, view, frame, bottom);
  } else {
    draw_bottom_line(view, bottom);
  }
}
