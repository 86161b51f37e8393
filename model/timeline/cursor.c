#include "model/timeline/cursor.h"

#include "model/timeline/state_strip.h"

enum { GROUPS_ABOVE_PROCESSES = 2, LANES_IN_SIGHT = 4 };

static const Timeline *timeline_of(const Cursor *cursor) { return cursor->outline.timeline; }
static Store *store_of(const Cursor *cursor) { return timeline_of(cursor)->source.store; }

const Lane *cursor_lane(const Cursor *cursor) {
  return timeline_lane(timeline_of(cursor), cursor->outline.selected.lane);
}

const Strip *cursor_strip(const Cursor *cursor) {
  if (lane_shows_load(cursor_lane(cursor))) return NULL;
  return outline_strip(&cursor->outline, cursor->outline.selected);
}

Id cursor_slice(const Cursor *cursor) {
  const Strip *strip = cursor_strip(cursor);
  return strip && strip->kind == STRIP_SLICES ? cursor->item.row : NO_ID;
}

static int column_of(const Cursor *cursor, int64_t ts) {
  Window window = cursor->outline.window;
  return CLAMP(window_column(window, ts), 0, window.columns - 1);
}

static int last_column(const Cursor *cursor) {
  return column_of(cursor, timeline_of(cursor)->bounds.end);
}

TimeSpan cursor_span(const Cursor *cursor) {
  if (cursor->item.row != NO_ID) return cursor->item.span;
  Window window = cursor->outline.window;
  int column = column_of(cursor, cursor->ts);
  return (TimeSpan){window_time(window, column),
                    MIN(window_time(window, column + 1), timeline_of(cursor)->bounds.end)};
}

static int64_t nearest_within(TimeSpan span, int64_t ts) {
  return ts < span.end ? MAX(ts, span.start) : MAX(span.end - 1, span.start);
}

static int64_t nearest_in_window(const Cursor *cursor, int64_t ts) {
  Window window = cursor->outline.window;
  ts = MIN(ts, timeline_of(cursor)->bounds.end);
  return nearest_within((TimeSpan){window.from, window_end(window)}, ts);
}

static void take(Cursor *cursor, Item item, int64_t near) {
  cursor->item = item;
  cursor->ts = item.row == NO_ID ? near : nearest_within(item.span, near);
}

static Item item_in(const Cursor *cursor, int column) {
  const Strip *strip = cursor_strip(cursor);
  if (!strip || column < 0 || column >= cursor->outline.window.columns) return NO_ITEM;
  return strip_item_in(strip, cursor->outline.window, column);
}

static void take_nearest(Cursor *cursor) {
  int64_t goal = cursor->goal = nearest_in_window(cursor, cursor->goal);
  int column = column_of(cursor, goal), reach = cursor->loose ? 0 : cursor->outline.window.columns;
  Item item = item_in(cursor, column);
  for (int distance = 1; item.row == NO_ID && distance < reach; distance++) {
    item = item_in(cursor, column + distance);
    if (item.row == NO_ID) item = item_in(cursor, column - distance);
  }
  take(cursor, item, goal);
}

void cursor_select(Cursor *cursor, Line line) {
  outline_select(&cursor->outline, line);
  take_nearest(cursor);
}

// The selection may be on a pinned line that the new window leaves no room for.
void cursor_set_window(Cursor *cursor, Window window) {
  Line selected = cursor->outline.selected;
  cursor->outline.window = window;
  outline_arrange(&cursor->outline);
  int64_t ts = nearest_in_window(cursor, cursor->ts);
  bool item_stays = cursor->item.row != NO_ID && nearest_within(cursor->item.span, ts) == ts;
  if (ts != cursor->ts || !window_holds(window, cursor->goal)) cursor->goal = ts;
  if (line_equal(selected, cursor->outline.selected) && (ts == cursor->ts || item_stays)) {
    cursor->ts = ts;
  } else {
    take_nearest(cursor);
  }
}

// Takes an item of the selected line, or none, and pans if `near` or the item is out of sight.
static void go_to(Cursor *cursor, Item item, int64_t near) {
  take(cursor, item, near);
  cursor->goal = cursor->ts;
  Window window = cursor->outline.window;
  if (window_holds(window, cursor->ts)) return;
  cursor_set_window(cursor, window_centre(window, cursor->ts, timeline_of(cursor)->bounds));
}

static void take_column(Cursor *cursor, int column) {
  Window window = cursor->outline.window;
  int64_t middle = add_clamped(window_time(window, column), window.step / 2);
  go_to(cursor, item_in(cursor, column), nearest_in_window(cursor, middle));
}

void cursor_point(Cursor *cursor, Line line, int column) {
  outline_select(&cursor->outline, line);
  take_column(cursor, CLAMP(column, 0, last_column(cursor)));
}

void cursor_move(Cursor *cursor, int lines) {
  Line line = cursor->outline.selected;
  bool moved = false;
  for (int left = abs(lines); left && outline_step(&cursor->outline, &line, lines > 0); left--) {
    moved = true;
  }
  if (moved) cursor_select(cursor, line);
}

static void move_columns(Cursor *cursor, int columns) {
  Window window = cursor->outline.window;
  int column = column_of(cursor, cursor->ts) + columns;
  if (column < 0 || column >= window.columns) {
    int64_t ts = add_clamped(cursor->ts, window.step * columns);
    cursor_set_window(cursor, window_pan(window, columns, timeline_of(cursor)->bounds));
    column = column_of(cursor, ts);
  }
  take_column(cursor, MIN(column, last_column(cursor)));
}

void cursor_sideways(Cursor *cursor, bool forward) {
  int direction = forward ? 1 : -1;
  if (cursor->loose || !cursor_strip(cursor)) {
    move_columns(cursor, direction);
    return;
  }
  for (int column = column_of(cursor, cursor->ts) + direction;
       column >= 0 && column < cursor->outline.window.columns; column += direction) {
    Item item = item_in(cursor, column);
    if (item.row == NO_ID || item.row == cursor->item.row) continue;
    take_column(cursor, column);
    return;
  }
  cursor_step(cursor, forward);
}

bool cursor_step(Cursor *cursor, bool forward) {
  const Strip *strip = cursor_strip(cursor);
  Item item = strip ? strip_step(strip, cursor->item, cursor->ts, forward) : NO_ITEM;
  if (item.row == NO_ID) return false;
  int64_t near = nearest_within(item.span, nearest_in_window(cursor, item.span.start));
  go_to(cursor, item, window_holds(cursor->outline.window, near) ? near : item.span.start);
  return true;
}

// Pans just enough to show all of the selected item, if it fits.
static Window window_with_item(const Cursor *cursor, Window window) {
  TimeSpan span = cursor->item.span;
  if (cursor->item.row == NO_ID || time_span_length(span) / window.step + 3 > window.columns) {
    return window;
  }
  int64_t early = subtract_clamped(window.from, span.start);
  int64_t late = subtract_clamped(span.end, window_end(window));
  int64_t shift = early > 0 ? -early / window.step - 1 : late > 0 ? late / window.step + 1 : 0;
  return window_pan(window, (int)shift, timeline_of(cursor)->bounds);
}

void cursor_zoom(Cursor *cursor, bool closer) {
  Window window = cursor->outline.window;
  cursor->goal = cursor->ts;
  window = window_zoom(window, closer, cursor->ts, timeline_of(cursor)->bounds);
  cursor_set_window(cursor, window_with_item(cursor, window));
}

void cursor_pan(Cursor *cursor, bool forward) {
  Window window = cursor->outline.window;
  int columns = MAX(1, window.columns / 4) * (forward ? 1 : -1);
  Window panned = window_pan(window, columns, timeline_of(cursor)->bounds);
  if (panned.from == window.from) {
    move_columns(cursor, columns);
  } else {
    cursor_set_window(cursor, panned);
  }
}

// An instant has no length to fit, so it only comes into sight.
void cursor_fit(Cursor *cursor, TimeSpan span) {
  Window window = cursor->outline.window;
  TimeSpan bounds = timeline_of(cursor)->bounds;
  cursor_set_window(cursor, span.end > span.start ? window_fit(span, window.columns, bounds)
                                                  : window_centre(window, span.start, bounds));
}

void cursor_resize(Cursor *cursor, int columns, int height) {
  Outline *outline = &cursor->outline;
  if (columns == outline->window.columns && height == outline->height) return;
  outline->height = height;
  cursor_set_window(cursor, window_resize(outline->window, columns, timeline_of(cursor)->bounds));
}

static Item item_at(const Strip *strip, int64_t ts) {
  return strip ? strip_item_in(strip, (Window){ts, 1, 1}, 0) : NO_ITEM;
}

void cursor_show_time(Cursor *cursor, int64_t ts) {
  TimeSpan bounds = timeline_of(cursor)->bounds;
  ts = CLAMP(ts, bounds.start, bounds.end);
  go_to(cursor, item_at(cursor_strip(cursor), ts), ts);
}

// Stays on a pinned copy of the lane, if that is where the selection is.
static void select_strip(Cursor *cursor, Id lane, Id strip) {
  Outline *outline = &cursor->outline;
  Line line = {lane, strip, outline->selected.pinned && outline->selected.lane == lane};
  if (outline->folds[lane] == FOLD_CLOSED) outline->folds[lane] = FOLD_OPEN;
  outline_select(outline, line);
  if (!line_equal(outline->selected, line)) outline_select(outline, (Line){lane, strip, false});
}

bool cursor_show_slice(Cursor *cursor, Id slice) {
  const Store *store = store_of(cursor);
  TrackPlace place = timeline_of(cursor)->track_places[slice_track_id(store, slice)];
  if (place.lane == NO_ID) return false;
  select_strip(cursor, place.lane, place.first + slice_depth(store, slice));
  Item item = strip_find(cursor_strip(cursor), slice);
  go_to(cursor, item, item.span.start + time_span_length(item.span) / 2);
  return true;
}

bool cursor_show_thread(Cursor *cursor, Id utid, int64_t ts) {
  Id place = timeline_of(cursor)->thread_lanes[utid];
  if (place == NO_ID) return false;
  const Lane *lane = timeline_lane(timeline_of(cursor), place);
  Id strip = ts == NO_INT ? 0 : (Id)lane->strips.count - 1;
  while (strip && item_at(lane->strips.items[strip], ts).row == NO_ID) strip--;
  select_strip(cursor, place, strip);
  if (ts == NO_INT) {
    take_nearest(cursor);
  } else {
    cursor_show_time(cursor, ts);
  }
  return true;
}

// The lane's longest slice in the window.
static Id longest_slice(const Cursor *cursor, const Lane *lane) {
  Window window = cursor->outline.window;
  Bin longest = {.row = NO_ID, .rank = -1};
  VEC_EACH (strip, &lane->strips) {
    if (!*strip || (*strip)->kind != STRIP_SLICES) continue;
    Bin bin = strip_bin(*strip, (TimeSpan){window.from, window_end(window)});
    if (bin.row != NO_ID && bin.rank > longest.rank) longest = bin;
  }
  return longest.row;
}

void cursor_show_lane(Cursor *cursor, Id lane) {
  Outline *outline = &cursor->outline;
  const Timeline *timeline = timeline_of(cursor);
  outline_fold(outline, lane, FOLD_OPEN, false);
  cursor_select(cursor, (Line){lane, 0, false});
  // The closed groups above the busiest process are few, and worth keeping in sight.
  outline->anchor_y = lane == timeline->busiest ? GROUPS_ABOVE_PROCESSES : 0;
  outline_arrange(outline);
  if (timeline_lane(timeline, lane)->end == lane + 1) return;
  Id slice = NO_ID, end = MIN(timeline_lane(timeline, lane)->end, lane + 1 + LANES_IN_SIGHT);
  for (Id at = lane + 1; at < end && slice == NO_ID; at = timeline_lane(timeline, at)->end) {
    slice = longest_slice(cursor, timeline_lane(timeline, at));
  }
  if (slice == NO_ID) {
    cursor_select(cursor, (Line){lane + 1, 0, false});
    return;
  }
  Window window = outline->window;
  cursor_show_slice(cursor, slice);
  cursor_set_window(cursor, window);
}

void cursor_init(Cursor *cursor, const Timeline *timeline, int columns, int height) {
  *cursor = (Cursor){.item = NO_ITEM, .ts = timeline->bounds.start, .goal = timeline->bounds.start};
  outline_init(&cursor->outline, timeline, columns, height);
}

void cursor_free(Cursor *cursor) { outline_free(&cursor->outline); }

bool cursor_step_frame(Cursor *cursor, bool forward) {
  Id lane = timeline_frames_lane(timeline_of(cursor), cursor_lane(cursor)->upid);
  if (lane == NO_ID) return false;
  const Strip *frames = timeline_lane(timeline_of(cursor), lane)->closed;
  Item frame = strip_step(frames, strip_find(frames, cursor_slice(cursor)), cursor->ts, forward);
  return frame.row != NO_ID && cursor_show_slice(cursor, frame.row);
}

// The slice's longest child, if that is at least a column wide.
static Id visible_child(const Cursor *cursor) {
  const Lane *lane = cursor_lane(cursor);
  Id below = cursor->outline.selected.strip + 1;
  if (below == lane->strips.count) return NO_ID;
  Bin bin = strip_bin(lane->strips.items[below], cursor->item.span);
  if (bin.row == NO_ID || bin.rank < (double)cursor->outline.window.step) return NO_ID;
  return slice_parent_id(store_of(cursor), bin.row) == cursor->item.row ? bin.row : NO_ID;
}

bool cursor_follow_heaviest(Cursor *cursor) {
  Id slice = cursor_slice(cursor), lane = cursor->outline.selected.lane;
  if (lane_shows_load(cursor_lane(cursor)) && cursor_lane(cursor)->end > lane + 1) lane++;
  if (slice == NO_ID) slice = longest_slice(cursor, timeline_lane(timeline_of(cursor), lane));
  if (slice == NO_ID) return false;
  cursor_show_slice(cursor, slice);
  cursor_fit(cursor, cursor->item.span);
  while ((slice = visible_child(cursor)) != NO_ID) cursor_show_slice(cursor, slice);
  return true;
}

Id slice_across_flow(Store *store, Id slice) {
  Rows out = groups_get(flows_by_slice_out(store), slice);
  if (out.count) return flow_slice_in(store, out.rows[0]);
  Rows in = groups_get(flows_by_slice_in(store), slice);
  return in.count ? flow_slice_out(store, in.rows[0]) : NO_ID;
}

Link cursor_link(const Cursor *cursor) {
  const Strip *strip = cursor_strip(cursor);
  Link link = {NO_ID, NO_ID, cursor->ts};
  if (cursor->item.row == NO_ID) return link;
  if (strip->kind == STRIP_SLICES) {
    link.slice = slice_across_flow(store_of(cursor), cursor->item.row);
  } else if (strip->kind == STRIP_RUNS) {
    link.utid = sched_utid(store_of(cursor), cursor->item.row);
  } else if (strip->kind == STRIP_STATES) {
    Wakeup wakeup = state_wakeup(strip, cursor->item);
    link = (Link){NO_ID, wakeup.waker, wakeup.ts};
  }
  return link;
}
