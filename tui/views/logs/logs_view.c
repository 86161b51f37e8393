// Logcat as a list: opening and keys.
#include "tui/views/logs/logs_view.h"

#include <inttypes.h>

#include "sql/base/units.h"
#include "tui/cli/log_options.h"
#include "tui/term/printable.h"
#include "tui/widgets/time_prompt.h"

enum { SHIFT_COLUMNS = 16 };

static void refilter(View *view) {
  LogsView *self = (LogsView *)view;
  self->stale = true;
  start_log_work(self, NULL, 0);
}

static bool search(View *view, int direction) {
  note_selection((LogsView *)view);
  start_log_work((LogsView *)view, view->search_text, direction);
  return true;
}

static const Numbering *message_ids(const Store *store) {
  return &store->numberings[TABLE_android_logs];
}

static void select_message(LogsView *self, const char *key) {
  const Store *store = self->view.store;
  int64_t id;
  if (!text_to_int(text_of(key), &id) || id < 0 ||
      id >= store_whole_rows(store, TABLE_android_logs))
    return;
  self->wanted = numbering_place(message_ids(store), (Id)id);
  if (self->wanted != NO_ID) self->wanted_ts = android_logs_ts(store, self->wanted);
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
  select_message(self, request_text(opening->request, "select"));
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
    view_choose_process(view, NO_ID);
    return true;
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
  add_flag(flags, "tag", self->tag);
  add_flag(flags, "grep", view->filter);
  if (self->rows.count)
    buffer_format(flags, " --select %u",
                  numbering_id(message_ids(view->store), selected_row(self)));
}

static bool has_content(const Store *store) { return android_logs_rows(store); }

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

static const Meaning meanings[] = {{ACTION_ENTER, "show the message's thread in the timeline"},
                                   {ACTION_PREVIOUS, "show a lower level too"},
                                   {ACTION_NEXT, "hide the lowest level"},
                                   {ACTION_LEFT, "scroll the messages to the left"},
                                   {ACTION_RIGHT, "scroll the messages to the right"},
                                   {ACTION_PICK_THREAD, "choose a thread"},
                                   {0}};

const ViewClass logs_view = {.name = "logs",
                             .title = "Logs",
                             .key = '9',
                             .size = sizeof(LogsView),
                             .options = log_options,
                             .hints = hints,
                             .meanings = meanings,
                             .has_content = has_content,
                             .reads = DATA_LOGS,
                             .open = open_view,
                             .close = close_view,
                             .draw = draw_logs,
                             .act = act,
                             .mouse = mouse,
                             .search = search,
                             .refilter = refilter,
                             .rescope = refilter,
                             .describe = describe};
