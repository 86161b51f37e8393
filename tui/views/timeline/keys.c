// The timeline's keys and mouse.
#include "tui/views/timeline/timeline_view.h"
#include "tui/widgets/time_prompt.h"

const Hint timeline_hints[] = {{ACTION_ZOOM_IN, "zoom", ACTION_ZOOM_OUT},
                               {ACTION_PAN_LEFT, "pan", ACTION_PAN_RIGHT},
                               {ACTION_FIT, "fit", ACTION_NONE},
                               {ACTION_ENTER, "why", ACTION_NONE},
                               {ACTION_SEARCH, "search", ACTION_NONE},
                               {ACTION_MARK, "mark", ACTION_NONE},
                               {ACTION_PIN, "pin", ACTION_NONE},
                               {ACTION_STEP_BACK, "step", ACTION_STEP_FORWARD},
                               {ACTION_UNFOLD_HEAVIEST, "heaviest", ACTION_NONE},
                               {ACTION_FIT_TRACE, "all", ACTION_NONE},
                               {ACTION_TOGGLE, "fold", ACTION_NONE},
                               {ACTION_PREVIOUS, "frame", ACTION_NEXT},
                               {ACTION_PICK_PROCESS, "process", ACTION_NONE},
                               {ACTION_SHOW_LOGS, "logs", ACTION_NONE},
                               {ACTION_LEFT, NULL, ACTION_RIGHT},
                               {ACTION_UNFOLD_ALL, NULL, ACTION_FOLD_ALL},
                               {.action = ACTION_FOLLOW},
                               {.action = ACTION_GO_TO_TIME},
                               {.action = ACTION_MARK_WINDOW},
                               {.action = ACTION_CLEAR_RANGE},
                               {.action = ACTION_DETAILS},
                               {.action = ACTION_FILTER},
                               {.action = ACTION_PICK_THREAD},
                               {0}};

static const Hint marking_hints[] = {{ACTION_LEFT, "extend", ACTION_RIGHT},
                                     {ACTION_MARK, "mark it (unmoved: the selection)", ACTION_NONE},
                                     {ACTION_BACK, "cancel", ACTION_NONE},
                                     {ACTION_PAN_LEFT, "pan", ACTION_PAN_RIGHT},
                                     {ACTION_ZOOM_IN, "zoom", ACTION_ZOOM_OUT},
                                     {0}};

bool timeline_range(const TimelineView *self, TimeSpan *range) {
  const Scope *scope = &self->view.scope;
  TimeSpan bounds = self->timeline->bounds;
  int64_t ts = self->cursor.ts;
  if (!self->cursor.loose) {
    *range = (TimeSpan){CLAMP(scope->from, bounds.start, bounds.end),
                        CLAMP(scope->to, bounds.start, bounds.end)};
    return scope_narrows_time(scope);
  }
  *range = ts == self->mark_from ? cursor_span(&self->cursor)
                                 : (TimeSpan){MIN(ts, self->mark_from), MAX(ts, self->mark_from)};
  return true;
}

static void set_marking(TimelineView *self, bool marking) {
  self->cursor.loose = marking;
  self->mark_from = self->cursor.ts;
  self->view.hints = marking ? marking_hints : timeline_hints;
}

static void mark(TimelineView *self, TimeSpan range) {
  set_marking(self, false);
  view_mark_range(&self->view, range.start, range.end);
  view_notice(&self->view, "Marked %s: the other views keep to it until R clears it",
              format_duration(time_span_length(range)).text);
}

static void fold(TimelineView *self, Fold how, bool within) {
  Outline *outline = &self->cursor.outline;
  outline_fold(outline, outline->selected.lane, how, within);
  cursor_select(&self->cursor, outline->selected);
}

static Fold selected_fold(const TimelineView *self) {
  return self->cursor.outline.folds[self->cursor.outline.selected.lane];
}

static void toggle(TimelineView *self) {
  fold(self, selected_fold(self) == FOLD_CLOSED ? FOLD_OPEN : FOLD_CLOSED, false);
}

// On a heading, left and right fold; on a line of slices or samples they move in time.
static void go_sideways(TimelineView *self, bool right) {
  Cursor *cursor = &self->cursor;
  Line line = cursor->outline.selected;
  const Strip *strip = cursor_strip(cursor);
  bool closed = selected_fold(self) == FOLD_CLOSED;
  bool is_heading = outline_can_fold(&cursor->outline, line.lane) &&
                    (closed || !strip || strip->kind == STRIP_STATES);
  Id parent = cursor_lane(cursor)->parent;
  if (cursor->loose || !is_heading) {
    cursor_sideways(cursor, right);
  } else if (right == closed) {
    toggle(self);
  } else if (right) {
    cursor_move(cursor, 1);
  } else if (parent != NO_ID && !line.pinned) {
    cursor_select(cursor, (Line){parent, 0, false});
  }
}

static void fit(TimelineView *self) {
  Cursor *cursor = &self->cursor;
  Window before = cursor->outline.window;
  TimeSpan range;
  if (cursor->item.row != NO_ID) cursor_fit(cursor, cursor->item.span);
  Window after = cursor->outline.window;
  if (before.from == after.from && before.step == after.step && timeline_range(self, &range)) {
    cursor_fit(cursor, range);
  }
}

// In a new view, so that Esc comes back.
static void follow(TimelineView *self) {
  Link link = cursor_link(&self->cursor);
  if (link.slice == NO_ID && link.utid == NO_ID) {
    view_notice(&self->view, "The selection has no flow or waker to follow");
    return;
  }
  Target target = slice_target(link.slice);
  target.utid = link.utid;
  target.ts = link.ts;
  target.text = KEEP_THE_ZOOM;
  view_jump(&self->view, "timeline", target);
}

static void enter(TimelineView *self) {
  Cursor *cursor = &self->cursor;
  const Strip *strip = cursor_strip(cursor);
  if (cursor_slice(cursor) != NO_ID) {
    view_jump(&self->view, "why", slice_target(cursor_slice(cursor)));
  } else if (strip && strip->kind == STRIP_SAMPLES) {
    fold(self, selected_fold(self) == FOLD_FULL ? FOLD_OPEN : FOLD_FULL, false);
  } else if (cursor->item.row != NO_ID) {
    follow(self);
  } else {
    toggle(self);
  }
}

static void show_logs(TimelineView *self) {
  Target target = NO_TARGET;
  Id slice = cursor_slice(&self->cursor);
  target.ts = slice == NO_ID ? self->cursor.ts : self->cursor.item.span.start;
  view_jump(&self->view, "logs", target);
}

static void accept_time(View *view, const char *text) {
  int64_t ts;
  if (read_time(view, text, &ts)) cursor_show_time(&((TimelineView *)view)->cursor, ts);
}

static void accept_thread(View *view, int64_t utid) {
  if (utid != NO_ID && !cursor_show_thread(&((TimelineView *)view)->cursor, (Id)utid, NO_INT)) {
    view_notice(view, "That thread has nothing on the timeline");
  }
}

static void unless(TimelineView *self, bool done, const char *notice) {
  if (!done) view_notice(&self->view, "%s", notice);
}

static bool move(TimelineView *self, Action action) {
  Cursor *cursor = &self->cursor;
  Outline *outline = &cursor->outline;
  int page = MAX(outline->height - outline->pinned_height - 2, 1);
  switch (action) {
    case ACTION_UP: cursor_move(cursor, -1); break;
    case ACTION_DOWN: cursor_move(cursor, 1); break;
    case ACTION_PAGE_UP: cursor_move(cursor, -page); break;
    case ACTION_PAGE_DOWN: cursor_move(cursor, page); break;
    case ACTION_FIRST:
    case ACTION_LAST: cursor_select(cursor, outline_end(outline, action == ACTION_LAST)); break;
    case ACTION_LEFT:
    case ACTION_RIGHT: go_sideways(self, action == ACTION_RIGHT); break;
    case ACTION_ZOOM_IN:
    case ACTION_ZOOM_OUT: cursor_zoom(cursor, action == ACTION_ZOOM_IN); break;
    case ACTION_PAN_LEFT:
    case ACTION_PAN_RIGHT: cursor_pan(cursor, action == ACTION_PAN_RIGHT); break;
    case ACTION_FIT: fit(self); break;
    case ACTION_FIT_TRACE: cursor_fit(cursor, self->timeline->bounds); break;
    case ACTION_STEP_BACK:
    case ACTION_STEP_FORWARD:
      unless(self, cursor_step(cursor, action == ACTION_STEP_FORWARD),
             "Nothing further on this line");
      break;
    case ACTION_PREVIOUS:
    case ACTION_NEXT:
      unless(self, cursor_step_frame(cursor, action == ACTION_NEXT),
             timeline_frames_lane(self->timeline, NO_ID) == NO_ID ? "This trace has no frames"
                                                                  : "No further frame");
      break;
    case ACTION_UNFOLD_HEAVIEST:
      unless(self, cursor_follow_heaviest(cursor), "This lane has no slice on screen");
      break;
    default: return false;
  }
  return true;
}

static bool act_on_marks(TimelineView *self, Action action) {
  Window window = self->cursor.outline.window;
  TimeSpan range;
  if (action == ACTION_MARK_WINDOW) {
    mark(self, (TimeSpan){window.from, MIN(window_end(window), self->timeline->bounds.end)});
  } else if (!self->cursor.loose && action == ACTION_MARK) {
    set_marking(self, true);
  } else if (self->cursor.loose && (action == ACTION_MARK || action == ACTION_ENTER)) {
    timeline_range(self, &range);
    mark(self, range);
  } else if (self->cursor.loose && action == ACTION_BACK) {
    set_marking(self, false);
  } else {
    return false;
  }
  return true;
}

static bool end_search(TimelineView *self) {
  if (!self->search) return false;
  search_free(self->search);
  self->search = NULL;
  pattern_free(self->view.search);
  self->view.search = NULL;
  return true;
}

bool timeline_act(View *view, Action action) {
  TimelineView *self = (TimelineView *)view;
  if (!self->timeline) return false;
  if (self->wish) timeline_settle(self);
  Outline *outline = &self->cursor.outline;
  const Lane *lane = cursor_lane(&self->cursor);
  if (move(self, action) || act_on_marks(self, action)) return true;
  switch (action) {
    case ACTION_TOGGLE: toggle(self); break;
    case ACTION_UNFOLD_ALL: fold(self, FOLD_FULL, true); break;
    case ACTION_FOLD_ALL: fold(self, FOLD_CLOSED, true); break;
    case ACTION_ENTER: enter(self); break;
    case ACTION_FOLLOW: follow(self); break;
    case ACTION_SHOW_LOGS: show_logs(self); break;
    case ACTION_DETAILS: self->more_details = !self->more_details; break;
    case ACTION_GO_TO_TIME: view_ask(view, "Go to time", "", accept_time); break;
    case ACTION_PICK_THREAD:
      view_pick_thread(view, lane->kind == LANE_THREAD ? lane->id : NO_ID, accept_thread);
      break;
    case ACTION_PIN:
      outline_toggle_pin(outline, outline->selected.lane);
      cursor_select(&self->cursor, outline->selected);
      break;
    case ACTION_BACK: return end_search(self);
    default: return false;
  }
  return true;
}

static void click_lane(TimelineView *self, int x, int y) {
  Cursor *cursor = &self->cursor;
  VEC_EACH (placed, &cursor->outline.placed) {
    if (y < placed->y || y >= placed->y + placed->height) continue;
    Line line = placed->line;
    if (x >= self->plot_x) {
      cursor_point(cursor, line, x - self->plot_x);
    } else {
      cursor_select(cursor, line);
      if (!line.strip && x <= timeline_indent(self, line) + 1) toggle(self);
    }
    return;
  }
}

// The wheel zooms over the overview and the ruler, and scrolls over the lanes.
bool timeline_mouse(View *view, Mouse event) {
  TimelineView *self = (TimelineView *)view;
  if (!self->timeline || self->wish) return false;
  Cursor *cursor = &self->cursor;
  if (event.y >= FIRST_LANE_Y) {
    if (event.kind == MOUSE_CLICK) click_lane(self, event.x, event.y - FIRST_LANE_Y);
    return event.kind == MOUSE_CLICK;
  }
  if (event.y < OVERVIEW_Y || event.x < self->plot_x) return false;
  Window window = cursor->outline.window;
  if (event.y == OVERVIEW_Y) window = window_over(self->timeline->bounds, window.columns);
  if (event.kind == MOUSE_CLICK || event.y != OVERVIEW_Y) {
    cursor_show_time(cursor,
                     add_clamped(window_time(window, event.x - self->plot_x), window.step / 2));
  }
  if (event.kind != MOUSE_CLICK) cursor_zoom(cursor, event.kind == MOUSE_WHEEL_UP);
  return true;
}
