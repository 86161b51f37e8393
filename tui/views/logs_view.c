// Logcat as a list, with the whole of the selected message below it.
#include <inttypes.h>
#include <stdio.h>

#include "model/names.h"
#include "sql/analysis/slice_search.h"
#include "sql/base/units.h"
#include "tui/app/job.h"
#include "tui/cli/log_options.h"
#include "tui/term/printable.h"
#include "tui/widgets/panes.h"
#include "tui/widgets/sheet.h"
#include "tui/widgets/time_prompt.h"

enum { TIME, LEVEL, PROCESS, THREAD, TAG, MESSAGE };
enum { SHIFT_COLUMNS = 16 };

typedef struct {
  View view;
  LogLevel level;
  char *tag;    // NULL for all.
  int64_t tid;  // NO_INT for all.
  IdVec rows;
  LogTags tags;  // Of the rows that pass every filter but the tag.
  bool stale;    // The filters have changed since `rows` was made.
  List list;
  // The message last moved to, and its time. The selection keeps near it as the filters change.
  Id wanted;
  int64_t wanted_ts;
  int shift;  // Columns of each message that are scrolled out to the left.
  bool more_details;
  bool
      was_jumped_to;  // Its level and process came with the jump, so Esc leaves them and goes back.
} LogsView;

// Filters if that is due, and then searches if asked to.
typedef struct {
  Store *store;
  LogFilter filter;
  char *tag, *text, *search;
  bool filters;
  IdVec rows;  // Borrowed from the view unless it filters.
  LogTags tags;
  Id wanted;
  int64_t wanted_ts;
  int direction;
  List list;
  bool found;
  Pattern *pattern;
  Progress *progress;
} Work;

static bool row_matches(void *context, size_t row) {
  const Work *work = context;
  return progress_cancelled(work->progress) ||
         log_matches(work->store, work->rows.items[row], work->pattern);
}

static bool do_work(void *context, Progress *progress, Error *error) {
  (void)error;
  Work *work = context;
  if (work->filters) {
    LogFilter any_tag = work->filter;
    any_tag.tag = NULL;
    work->rows = logs_select(work->store, &any_tag, progress);
    work->tags = logs_tags(work->store, &work->rows);
    if (work->filter.tag) {
      vec_free(&work->rows);
      work->rows = logs_select(work->store, &work->filter, progress);
    }
  }
  list_set(&work->list, work->rows.count,
           logs_position(work->store, &work->rows, work->wanted, work->wanted_ts));
  if (!work->search) return true;
  work->progress = progress;
  work->pattern = pattern_for_search(work->search);
  work->found = list_search(&work->list, work->direction, row_matches, work);
  return true;
}

static Id selected_row(const LogsView *self) {
  return self->rows.count ? self->rows.items[self->list.selected] : NO_ID;
}

static void note_selection(LogsView *self) {
  if (!self->rows.count) return;
  self->wanted = selected_row(self);
  self->wanted_ts = android_logs_ts(self->view.store, self->wanted);
}

static void finish_work(View *view, void *context) {
  LogsView *self = (LogsView *)view;
  Work *work = context;
  if (work->filters) {
    vec_free(&self->rows);
    vec_free(&self->tags);
    self->rows = work->rows;
    self->tags = work->tags;
    self->stale = work->filters = false;
  }
  list_set(&self->list, self->rows.count, work->list.selected);
  if (work->found) note_selection(self);
  if (work->search && !work->found) view_notice(view, "No match");
}

static void free_work(void *context) {
  Work *work = context;
  if (work->filters) {
    vec_free(&work->rows);
    vec_free(&work->tags);
  }
  scope_free(&work->filter.scope);
  pattern_free(work->pattern);
  free(work->tag);
  free(work->text);
  free(work->search);
  free(work);
}

static char *copy_of(const char *text) { return text ? xstrdup(text) : NULL; }

static void start_work(LogsView *self, const char *search, int direction) {
  static const JobClass job = {"Reading the log", do_work, finish_work, NULL, free_work};
  View *view = &self->view;
  Work *work = NEW(Work);
  *work = (Work){.store = view->store,
                 .tag = copy_of(self->tag),
                 .text = copy_of(view->filter),
                 .search = copy_of(search),
                 .filters = self->stale,
                 .rows = self->stale ? (IdVec){0} : self->rows,
                 .wanted = self->wanted,
                 .wanted_ts = self->wanted_ts,
                 .direction = direction};
  work->filter = (LogFilter){scope_copy(&view->scope, view->store), self->level, work->tag,
                             work->text, self->tid};
  view_start_job(view, &job, work);
}

static void refilter(View *view) {
  LogsView *self = (LogsView *)view;
  self->stale = true;
  start_work(self, NULL, 0);
}

static bool search(View *view, int direction) {
  note_selection((LogsView *)view);
  start_work((LogsView *)view, view->search_text, direction);
  return true;
}

static void open_view(View *view, const Opening *opening) {
  LogsView *self = (LogsView *)view;
  const LogsView *sibling = (const LogsView *)opening->sibling;
  LogFilter filter = request_log_filter(opening->request, view->scope);
  Target target = opening->target;
  self->level = sibling ? sibling->level : filter.level;
  self->tag = copy_of(filter.tag);
  self->tid = filter.tid;
  view_set_filter(view, target.text ? target.text : filter.text);
  self->was_jumped_to = target.ts != NO_INT || target.slice != NO_ID || target.upid != NO_ID;
  self->wanted = NO_ID;
  self->wanted_ts = target.ts;
  if (target.ts == NO_INT && target.slice != NO_ID)
    self->wanted_ts = slice_ts(view->store, target.slice);
  if (self->wanted_ts == NO_INT && target.upid != NO_ID)
    scope_set_upid(&view->scope, view->store, target.upid);
  refilter(view);
}

static void close_view(View *view) {
  LogsView *self = (LogsView *)view;
  vec_free(&self->rows);
  vec_free(&self->tags);
  free(self->tag);
}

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
              : draw_header(view, line, "%s of %s", format_count((int64_t)self->rows.count).text,
                            all.text);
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

static void draw(View *view, Canvas canvas) {
  LogsView *self = (LogsView *)view;
  if (!android_logs_rows(view->store)) {
    draw_nothing(canvas, "This trace has no log messages.",
                 "data_sources { config { name: \"android.log\" android_log_config {\n"
                 "  log_ids: LID_DEFAULT log_ids: LID_SYSTEM log_ids: LID_CRASH\n"
                 "} } }");
    return;
  }
  draw_top_line(self, canvas_take_top(&canvas, 1));
  if (!self->rows.count) {
    draw_nothing(canvas, "No message passes the filters above. Esc clears them, and R the range.",
                 NULL);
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

// A tag's value is its StringId, which outlasts the list that it was chosen from.
static void accept_tag(View *view, int64_t tag) {
  LogsView *self = (LogsView *)view;
  free(self->tag);
  self->tag = copy_of(store_string(view->store, (StringId)tag));
  refilter(view);
}

static void pick_tag(LogsView *self) {
  Store *store = self->view.store;
  Arena arena = {0};
  VEC(Choice) choices = {0};
  vec_push(&choices, (Choice){"All tags", NULL, NO_STRING});
  VEC_EACH (tag, &self->tags) {
    const char *count = arena_format(&arena, "%s", format_count(tag->count).text);
    vec_push(&choices, (Choice){tag->name, count, tag->id});
  }
  // Starting on the selected message's tag makes "only this tag" two keys.
  bool suggests = !self->tag && self->rows.count;
  view_pick(&self->view, "Tag", choices.items, choices.count,
            suggests ? android_logs_tag(store, selected_row(self)) : NO_STRING, accept_tag);
  vec_free(&choices);
  arena_free(&arena);
}

static void accept_thread(View *view, int64_t utid) {
  ((LogsView *)view)->tid = utid == NO_ID ? NO_INT : thread_tid(view->store, (Id)utid);
  refilter(view);
}

static Id selected_thread(const LogsView *self) {
  return self->rows.count ? log_writer(self->view.store, selected_row(self)) : NO_ID;
}

static void show_in_timeline(LogsView *self) {
  if (!self->rows.count) return;
  Target target = NO_TARGET;
  target.ts = android_logs_ts(self->view.store, selected_row(self));
  target.utid = selected_thread(self);
  view_jump(&self->view, "timeline", target);
}

static void accept_time(View *view, const char *text) {
  LogsView *self = (LogsView *)view;
  int64_t ts;
  if (!read_time(view, text, &ts)) return;
  list_set(&self->list, self->rows.count, logs_position(view->store, &self->rows, NO_ID, ts));
  note_selection(self);
}

// Lifts one filter, the narrowest first. False if there is none.
static bool lift_filter(LogsView *self) {
  View *view = &self->view;
  if (view->filter) {
    view_set_filter(view, NULL);
  } else if (self->tag) {
    free(self->tag);
    self->tag = NULL;
  } else if (self->tid != NO_INT) {
    self->tid = NO_INT;
  } else if (self->level && !self->was_jumped_to) {
    self->level = LOG_VERBOSE;
  } else if (view->scope.processes && !self->was_jumped_to) {
    scope_set_upid(&view->scope, view->store, NO_ID);
  } else {
    return false;
  }
  refilter(view);
  return true;
}

static bool act(View *view, Action action) {
  LogsView *self = (LogsView *)view;
  if (list_act(&self->list, action)) {
    note_selection(self);
    return true;
  }
  switch (action) {
    case ACTION_LEFT: self->shift = MAX(self->shift - SHIFT_COLUMNS, 0); break;
    case ACTION_RIGHT:
      if (self->rows.count && self->shift + SHIFT_COLUMNS <
                                  printable_width(log_message(view->store, selected_row(self)))) {
        self->shift += SHIFT_COLUMNS;
      }
      break;
    case ACTION_PREVIOUS:
    case ACTION_NEXT:
      self->level = (LogLevel)CLAMP((int)self->level + (action == ACTION_NEXT ? 1 : -1),
                                    LOG_VERBOSE, LOG_FATAL);
      refilter(view);
      break;
    case ACTION_ENTER:
    case ACTION_SHOW_IN_TIMELINE: show_in_timeline(self); break;
    case ACTION_PICK_TAG: pick_tag(self); break;
    case ACTION_PICK_THREAD: view_pick_thread(view, selected_thread(self), accept_thread); break;
    case ACTION_GO_TO_TIME: view_ask(view, "Go to time", "", accept_time); break;
    case ACTION_DETAILS: self->more_details = !self->more_details; break;
    case ACTION_BACK: return lift_filter(self);
    default: return false;
  }
  return true;
}

static bool mouse(View *view, Mouse event) {
  LogsView *self = (LogsView *)view;
  if (event.kind != MOUSE_CLICK || !list_click(&self->list, event.y - 2)) return false;
  note_selection(self);
  return true;
}

static void describe(const View *view, Buffer *flags) {
  const LogsView *self = (const LogsView *)view;
  if (self->level) buffer_format(flags, " --level %s", log_level_name(self->level));
  if (self->tid != NO_INT) buffer_format(flags, " --tid %" PRId64, self->tid);
  if (self->tag) {
    buffer_add_string(flags, " --tag ");
    buffer_add_shell_word(flags, self->tag);
  }
  if (view->filter) {
    buffer_add_string(flags, " --grep ");
    buffer_add_shell_word(flags, view->filter);
  }
}

static const Hint hints[] = {{ACTION_ENTER, "timeline", ACTION_NONE},
                             {ACTION_PREVIOUS, "level", ACTION_NEXT},
                             {ACTION_PICK_TAG, "tag", ACTION_NONE},
                             {ACTION_PICK_PROCESS, "process", ACTION_NONE},
                             {ACTION_FILTER, "filter", ACTION_NONE},
                             {ACTION_SEARCH, "search", ACTION_NONE},
                             {ACTION_LEFT, "scroll", ACTION_RIGHT},
                             {ACTION_PICK_THREAD, "thread", ACTION_NONE},
                             {.action = ACTION_GO_TO_TIME},
                             {.action = ACTION_DETAILS},
                             {0}};

const ViewClass logs_view = {.name = "logs",
                             .title = "Logs",
                             .key = '9',
                             .size = sizeof(LogsView),
                             .options = log_options,
                             .hints = hints,
                             .open = open_view,
                             .close = close_view,
                             .draw = draw,
                             .act = act,
                             .mouse = mouse,
                             .search = search,
                             .refilter = refilter,
                             .rescope = refilter,
                             .describe = describe};
