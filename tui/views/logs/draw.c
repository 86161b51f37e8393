// The Logs view's list, with the whole of the selected message below it.
#include <inttypes.h>
#include <stdio.h>

#include "model/names.h"
#include "model/recording.h"
#include "sql/analysis/slice_search.h"
#include "sql/base/units.h"
#include "tui/term/printable.h"
#include "tui/views/logs/logs_view.h"
#include "tui/widgets/panes.h"
#include "tui/widgets/sheet.h"

enum { TIME, LEVEL, PROCESS, THREAD, TAG, MESSAGE };

static Style level_style(LogLevel level) {
  static const Style styles[LOG_LEVEL_COUNT] = {ROLE_MUTED,   ROLE_ACCENT, ROLE_GOOD,
                                                ROLE_WARNING, ROLE_BAD,    ROLE_BAD | STYLE_FILLED};
  return styles[level];
}

static Label time_of(const Store *store, Id row, int64_t resolution) {
  return format_time(subtract_clamped(android_logs_ts(store, row), store->start_ts), resolution);
}

static void draw_row(void *context, size_t index, const Canvas *cells) {
  const LogsView *self = context;
  Store *store = self->view.store;
  Id row = self->rows.items[index], utid = log_writer(store, row);
  LogLevel level = log_level(store, row);
  canvas_right(cells[TIME], 0, ROLE_MUTED, time_of(store, row, INT64_MAX).text);
  canvas_string(cells[LEVEL], 0, 0, level_style(level) | STYLE_BOLD, log_level_letter(level));
  canvas_string(cells[PROCESS], 0, 0, ROLE_MUTED,
                process_short_name(store, process_of_thread(store, utid)));
  if (utid != NO_ID) {
    Label tid;
    snprintf(tid.text, sizeof tid.text, "%" PRId64, thread_tid(store, utid));
    canvas_right(cells[THREAD], 0, ROLE_MUTED, tid.text);
  }
  StringId tag = android_logs_tag(store, row);
  draw_name(cells[TAG], 0, hue_of(tag), store_text(store, tag), self->view.search);
  Text message = log_message(store, row);
  message = text_skip(message, printable_prefix(message, self->shift).length);
  Style style = level >= LOG_WARN ? level_style(level) & STYLE_ROLE : ROLE_TEXT;
  draw_name(cells[MESSAGE], 0, style, message, self->view.search);
}

static void draw_top_line(const LogsView *self, Canvas line) {
  const View *view = &self->view;
  Label all = format_count(android_logs_rows(view->store));
  int x = self->rows.count == android_logs_rows(view->store)
              ? draw_header(view, line, "%s message%s", all.text, self->rows.count == 1 ? "" : "s")
              : draw_header(view, line, "%s of %s messages",
                            format_count((int64_t)self->rows.count).text, all.text);
  Arena arena = {0};
  if (self->level)
    x = draw_chip(line, x, arena_format(&arena, "%s and above", log_level_name(self->level)));
  if (self->tag) x = draw_chip(line, x, arena_format(&arena, "tag %s", self->tag));
  if (self->tid != NO_INT) draw_chip(line, x, arena_format(&arena, "tid %" PRId64, self->tid));
  arena_free(&arena);
}

static void draw_message(const LogsView *self, Canvas *canvas) {
  Store *store = self->view.store;
  Id row = selected_row(self);
  char *title =
      xformat("%s · %s · %s · %s", store_string_or(store, android_logs_tag(store, row), "no tag"),
              log_level_name(log_level(store, row)), time_of(store, row, 1000).text,
              thread_brief_label(store, log_writer(store, row)).text);
  Canvas pane = take_detail_pane(canvas, self->more_details ? canvas->height : 3, title);
  draw_wrapped(pane, 0, ROLE_TEXT, log_message(store, row));
  free(title);
}

void draw_logs(View *view, Canvas canvas) {
  LogsView *self = (LogsView *)view;
  if (!android_logs_rows(view->store)) {
    draw_nothing(canvas, "This trace has no log messages.", LOG_CONFIG);
    return;
  }
  draw_top_line(self, canvas_take_top(&canvas, 1));
  if (!self->rows.count) {
    draw_no_match(view, canvas, "message",
                  !view->filter && (self->level || self->tag || self->tid != NO_INT)
                      ? "Esc shows every level, tag and thread."
                      : "");
    return;
  }
  draw_message(self, &canvas);
  int time_width = (int)strlen(time_of(view->store, vec_last(&self->rows), INT64_MAX).text);
  const SheetColumn columns[] = {[TIME] = {"TIME", time_width, .right = true},
                                 [LEVEL] = {"L", 1},
                                 [PROCESS] = {"PROCESS", 16, 1, 32, .optional = 2},
                                 [THREAD] = {"TID", 7, .right = true, .optional = 1},
                                 [TAG] = {"TAG", 14, 1, 28},
                                 [MESSAGE] = {"MESSAGE", canvas.width < 80 ? 20 : 48, 4}};
  sheet_draw(canvas, &(Sheet){columns, COUNT_OF(columns), -1, true, draw_row, self}, &self->list);
}
