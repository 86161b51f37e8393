#include "tui/widgets/panes.h"

#include "model/names.h"
#include "sql/base/units.h"
#include "tui/term/printable.h"
#include "tui/widgets/wrap.h"

enum { LEAST_LIST_LINES = 6, PROSE_WIDTH = 76, ROOMY_WIDTH = 100 };

int draw_chip(Canvas line, int x, const char *text) {
  return canvas_format(line, x, 0, ROLE_ACCENT | STYLE_FILLED, "[%s]", text) + 1;
}

static char *range_chip(const View *view) {
  const Store *store = view->store;
  int64_t from = subtract_clamped(MAX(view->scope.from, store->start_ts), store->start_ts);
  int64_t to = subtract_clamped(MIN(view->scope.to, store->end_ts), store->start_ts);
  int64_t resolution = subtract_clamped(to, from) / 10;
  return xformat("%s – %s", format_time(from, resolution).text, format_time(to, resolution).text);
}

// Beside a range on a narrow screen, the last part of a package's name leaves room for the rest.
static char *process_chip(const View *view, Id upid, int width) {
  Name label = process_label(view->store, upid);
  const char *dot = strrchr(label.text, '.');
  bool is_crowded = width < ROOMY_WIDTH && scope_narrows_time(&view->scope);
  return is_crowded && dot ? xformat("…%s", dot + 1) : xstrdup(label.text);
}

static size_t scope_chips(const View *view, int width, char **chips) {
  size_t count = 0;
  if (view->class->rescope && view->scope.processes) {
    Id upid = scope_only_process(&view->scope, view->store);
    chips[count++] = upid == NO_ID ? xstrdup("several processes") : process_chip(view, upid, width);
  }
  if (view->class->rescope && scope_narrows_time(&view->scope)) chips[count++] = range_chip(view);
  if (view->filter) chips[count++] = xformat("\\%s", view->filter);
  return count;
}

int draw_header(const View *view, Canvas line, const char *format, ...) {
  Buffer text = {0};
  va_list arguments;
  va_start(arguments, format);
  buffer_vformat(&text, format, arguments);
  va_end(arguments);
  char *chips[3];
  size_t count = scope_chips(view, line.width, chips);
  // The chips say that rows are left out, so the text gives way to them.
  int room = line.width;
  for (size_t i = 0; i < count; i++) room -= printable_width(text_of(chips[i])) + 3;
  Canvas start = canvas_part(line, 0, 0, MAX(room, line.width / 4), 1);
  int x = canvas_text(start, 1, 0, STYLE_BOLD, buffer_text(&text)) + (text.length > 0);
  for (size_t i = 0; i < count; i++) {
    x = draw_chip(line, x, chips[i]);
    free(chips[i]);
  }
  buffer_free(&text);
  return x;
}

void draw_rule(Canvas line, const char *title) {
  canvas_repeat(line, 0, 0, ROLE_MUTED, "─", line.width);
  if (!title || !*title) return;
  canvas_take_right(&line, 1);
  int x = canvas_format(canvas_part(line, 0, 0, line.width - 1, 1), 1, 0, STYLE_BOLD, " %s", title);
  canvas_string(line, x, 0, ROLE_TEXT, " ");
}

Canvas take_detail_pane(Canvas *canvas, int lines, const char *title) {
  Canvas pane = canvas_take_bottom(canvas, MIN(lines + 1, canvas->height - LEAST_LIST_LINES));
  draw_rule(canvas_take_top(&pane, 1), title);
  return canvas_part(pane, 2, 0, pane.width - 3, pane.height);
}

int draw_wrapped(Canvas canvas, int y, Style style, Text text) {
  while (text.length && y < canvas.height) {
    Text paragraph = text_cut(&text, '\n');
    do {
      bool as_it_is = y + 1 == canvas.height || !paragraph.length;
      canvas_text(canvas, 0, y, style, as_it_is ? paragraph : wrap_line(&paragraph, canvas.width));
    } while (++y < canvas.height && paragraph.length);
  }
  return y;
}

void draw_nothing(Canvas canvas, const char *why, const char *config) {
  Canvas page = canvas_part(canvas, 2, 1, MIN(canvas.width - 4, PROSE_WIDTH), canvas.height);
  int y = draw_wrapped(page, 0, ROLE_TEXT, text_of(why));
  if (!config) return;
  canvas_string(page, 0, y + 1, ROLE_MUTED, "To record it, add to the trace config:");
  draw_wrapped(canvas_part(page, 2, 0, page.width, page.height), y + 3, ROLE_ACCENT,
               text_of(config));
}

void draw_no_match(const View *view, Canvas canvas, const char *noun, const char *advice) {
  bool is_scoped = view->scope.processes || scope_narrows_time(&view->scope);
  char *why = xformat("No %s matches.%s%s %s", noun, view->filter ? " Esc clears the filter." : "",
                      is_scoped ? " R shows all time and all processes." : "", advice);
  draw_nothing(canvas, why, NULL);
  free(why);
}

Canvas draw_box(Canvas canvas, int width, int height, const char *title) {
  width = MIN(width + 2, canvas.width);
  height = MIN(height + 2, canvas.height);
  Canvas box =
      canvas_part(canvas, (canvas.width - width) / 2, (canvas.height - height) / 2, width, height);
  canvas_restyle(canvas, ROLE_MUTED);
  // A sliver of the view at either side would only distract.
  canvas_clear(canvas.width - width < 8
                   ? canvas_part(canvas, 0, (canvas.height - height) / 2, canvas.width, height)
                   : box,
               ROLE_TEXT);
  draw_rule(canvas_part(box, 1, 0, width - 2, 1), title);
  draw_rule(canvas_row(box, height - 1), NULL);
  for (int y = 0; y < height; y++) {
    canvas_string(box, 0, y, ROLE_MUTED, y == 0 ? "┌" : y + 1 == height ? "└" : "│");
    canvas_string(box, width - 1, y, ROLE_MUTED, y == 0 ? "┐" : y + 1 == height ? "┘" : "│");
  }
  return canvas_part(box, 1, 1, width - 2, height - 2);
}
