#include "model/timeline/outline.h"

// Slices are drawn under a depth at which some slice is this many columns wide.
enum { LEGIBLE_COLUMNS = 2, SCROLL_MARGIN = 2 };

static const Lane *lane_at(const Outline *outline, Id lane) {
  return timeline_lane(outline->timeline, lane);
}

static Id lane_count(const Outline *outline) { return (Id)outline->timeline->lanes.count; }

void outline_init(Outline *outline, const Timeline *timeline, int columns, int height) {
  *outline = (Outline){.timeline = timeline,
                       .window = window_over(timeline->bounds, columns),
                       .height = height,
                       .folds = NEW_ARRAY(Fold, timeline->lanes.count),
                       .hidden = NEW_ARRAY(bool, timeline->lanes.count)};
  for (Id i = 0; i < lane_count(outline); i++) outline->folds[i] = lane_at(outline, i)->fold;
  outline_arrange(outline);
}

void outline_free(Outline *outline) {
  free(outline->folds);
  free(outline->hidden);
  vec_free(&outline->pins);
  vec_free(&outline->placed);
}

const Strip *outline_strip(const Outline *outline, Line line) {
  const Lane *lane = lane_at(outline, line.lane);
  return outline->folds[line.lane] == FOLD_CLOSED ? lane->closed : lane->strips.items[line.strip];
}

static Bin window_bin(const Outline *outline, const Strip *strip) {
  return strip_bin(strip, (TimeSpan){outline->window.from, window_end(outline->window)});
}

static bool is_shown(const Outline *outline, Line line) {
  if (!line.strip) return true;
  if (outline->folds[line.lane] == FOLD_CLOSED) return false;
  if (line_equal(line, outline->selected) || line_equal(line, outline->anchor)) return true;
  const Strip *const *strips = lane_at(outline, line.lane)->strips.items;
  Id slice = window_bin(outline, strips[line.strip]).row;
  if (slice == NO_ID) return false;
  if (outline->folds[line.lane] == FOLD_FULL) return true;
  if (line.lane == outline->selected.lane && line.strip < outline->selected.strip) return true;
  return slice_depth(outline->timeline->source.store, slice) == 0 ||
         window_bin(outline, strips[line.strip - 1]).rank >=
             LEGIBLE_COLUMNS * (double)outline->window.step;
}

int outline_unseen_lines(const Outline *outline, Line line) {
  const Lane *lane = lane_at(outline, line.lane);
  int count = 0;
  if (outline->folds[line.lane] != FOLD_OPEN) return 0;
  for (line.strip = 1; line.strip < lane->strips.count; line.strip++) {
    count += window_bin(outline, lane->strips.items[line.strip]).row != NO_ID &&
             !is_shown(outline, line);
  }
  return count;
}

static Id lane_below(const Outline *outline, Id lane) {
  Id next = outline->folds[lane] == FOLD_CLOSED ? lane_at(outline, lane)->end : lane + 1;
  while (next < lane_count(outline) && outline->hidden[next]) next = lane_at(outline, next)->end;
  return next < lane_count(outline) ? next : NO_ID;
}

static Id lane_above(const Outline *outline, Id lane) {
  while (lane-- > 0) {
    for (Id at = lane; at != NO_ID; at = lane_at(outline, at)->parent) {
      if (outline->folds[at] == FOLD_CLOSED || outline->hidden[at]) lane = at;
    }
    if (!outline->hidden[lane]) return lane;
  }
  return NO_ID;
}

static size_t pin_index(const Outline *outline, Id lane) {
  size_t index = 0;
  while (index < outline->pins.count && outline->pins.items[index] != lane) index++;
  return index;
}

bool outline_is_pinned(const Outline *outline, Id lane) {
  return pin_index(outline, lane) < outline->pins.count;
}

static Line first_in_tree(const Outline *outline) {
  Id lane = 0;
  while (outline->hidden[lane]) lane = lane_at(outline, lane)->end;
  return (Line){lane, 0, false};
}

static Line last_line_of(const Outline *outline, Line line) {
  bool closed = outline->folds[line.lane] == FOLD_CLOSED;
  line.strip = closed ? 0 : (Id)lane_at(outline, line.lane)->strips.count - 1;
  while (!is_shown(outline, line)) line.strip--;
  return line;
}

static bool step_in_lane(const Outline *outline, Line *line, bool down) {
  if (outline->folds[line->lane] == FOLD_CLOSED) return false;
  Line next = *line;
  while (down ? ++next.strip < lane_at(outline, next.lane)->strips.count : next.strip-- > 0) {
    if (!is_shown(outline, next)) continue;
    *line = next;
    return true;
  }
  return false;
}

static bool step_in_tree(const Outline *outline, Line *line, bool down) {
  if (step_in_lane(outline, line, down)) return true;
  Line next = {down ? lane_below(outline, line->lane) : lane_above(outline, line->lane), 0, false};
  if (next.lane != NO_ID) *line = down ? next : last_line_of(outline, next);
  return next.lane != NO_ID;
}

// Of the pinned lines, only those that have room on screen can be reached.
bool outline_step(const Outline *outline, Line *line, bool down) {
  if (!line->pinned && step_in_tree(outline, line, down)) return true;
  const PlacedLine *placed = outline->placed.items;
  size_t at = 0;
  while (placed[at].line.pinned && !line_equal(placed[at].line, *line)) at++;
  if (down ? !line->pinned : at == 0) return false;
  *line = placed[down && placed[at].line.pinned ? at + 1 : down ? at : at - 1].line;
  return true;
}

Line outline_end(const Outline *outline, bool bottom) {
  if (bottom)
    return last_line_of(outline, (Line){lane_above(outline, lane_count(outline)), 0, false});
  return first_in_tree(outline);
}

static int line_height(const Outline *outline, Line line) {
  const Lane *lane = lane_at(outline, line.lane);
  Fold fold = outline->folds[line.lane];
  if (lane->kind != LANE_COUNTER || fold == FOLD_CLOSED) return 1;
  bool under_cpu = lane->parent != NO_ID && lane_at(outline, lane->parent)->kind == LANE_CPU;
  return fold == FOLD_FULL ? 6 : under_cpu ? 1 : 2;
}

// The pins share at most half of the height.
static void place_pins(Outline *outline) {
  int y = 0, room = (outline->height - 1) / 2;
  for (size_t i = 0; i < outline->pins.count && y < room; i++) {
    int limit = y + MAX(1, (room - y) / (int)(outline->pins.count - i));
    Line line = {outline->pins.items[i], 0, true};
    do {
      int height = MIN(line_height(outline, line), limit - y);
      vec_push(&outline->placed, (PlacedLine){line, y, height});
      y += height;
    } while (y < limit && step_in_lane(outline, &line, true));
  }
  outline->pinned_height = y ? y + 1 : 0;
}

// The rows that the lines from `line` down take, up to about `limit`.
static int height_from(const Outline *outline, Line line, int limit) {
  int height = line_height(outline, line);
  while (height < limit && step_in_tree(outline, &line, true)) height += line_height(outline, line);
  return height;
}

static const PlacedLine *find_placed(const Outline *outline, Line line) {
  VEC_EACH (placed, &outline->placed) {
    if (line_equal(placed->line, line)) return placed;
  }
  return NULL;
}

static void place_tree(Outline *outline) {
  int room = MAX(1, outline->height - outline->pinned_height);
  int margin = room > 4 * SCROLL_MARGIN ? SCROLL_MARGIN : 0;
  int wanted = MIN(outline->anchor_y, room - margin - line_height(outline, outline->anchor));
  wanted = MAX(wanted, room - height_from(outline, outline->anchor, room));
  Line top = outline->anchor, above = top;
  outline->anchor_y = 0;
  while (step_in_tree(outline, &above, false) &&
         outline->anchor_y + line_height(outline, above) <= wanted) {
    outline->anchor_y += line_height(outline, above);
    top = above;
  }
  int y = 0;
  do {
    int height = MIN(line_height(outline, top), room - y);
    vec_push(&outline->placed, (PlacedLine){top, outline->pinned_height + y, height});
    y += height;
  } while (y < room && step_in_tree(outline, &top, true));
}

void outline_arrange(Outline *outline) {
  outline->placed.count = 0;
  place_pins(outline);
  if (outline->selected.pinned && !find_placed(outline, outline->selected)) {
    Line first = {outline->selected.lane, 0, true};
    outline->selected = find_placed(outline, first) ? first : outline->anchor;
  }
  place_tree(outline);
}

static void uncover(Outline *outline, Line line) {
  for (Id at = line.lane; at != NO_ID; at = lane_at(outline, at)->parent) {
    outline->hidden[at] = false;
    if (outline->folds[at] == FOLD_CLOSED && (at != line.lane || line.strip)) {
      outline->folds[at] = FOLD_OPEN;
    }
  }
}

static int row_for(const Outline *outline, Line line) {
  const PlacedLine *placed = find_placed(outline, line);
  if (placed) return placed->y - outline->pinned_height;
  Line above = outline->anchor;
  if (step_in_tree(outline, &above, false) && line_equal(above, line)) return 0;
  return MAX(outline->height / 3, MIN((int)line.strip + 1, outline->height));
}

void outline_select(Outline *outline, Line line) {
  if (!line.pinned) {
    uncover(outline, line);
    outline->anchor_y = row_for(outline, line);
    outline->anchor = line;
  }
  outline->selected = line;
  outline_arrange(outline);
}

bool outline_can_fold(const Outline *outline, Id lane) {
  return lane_at(outline, lane)->strips.count > 1 || lane_at(outline, lane)->end > lane + 1;
}

// The line that stands for `line` now that it may be folded away or filtered out.
static Line surviving(const Outline *outline, Line line) {
  for (Id at = line.lane; at != NO_ID; at = line.pinned ? NO_ID : lane_at(outline, at)->parent) {
    if (outline->folds[at] == FOLD_CLOSED) line = (Line){at, 0, line.pinned};
  }
  return !line.pinned && outline->hidden[line.lane] ? first_in_tree(outline) : line;
}

static void settle(Outline *outline) {
  Line anchor = surviving(outline, outline->anchor);
  const PlacedLine *placed = find_placed(outline, anchor);
  outline->anchor_y = placed ? placed->y - outline->pinned_height : 0;
  outline->anchor = anchor;
  outline->selected = surviving(outline, outline->selected);
  outline_arrange(outline);
}

void outline_fold(Outline *outline, Id lane, Fold fold, bool within) {
  Id end = within ? lane_at(outline, lane)->end : lane + 1;
  for (Id at = lane; at < end; at++) {
    bool is_chart = lane_at(outline, at)->kind == LANE_COUNTER;
    outline->folds[at] = at != lane && is_chart ? FOLD_OPEN : fold;
  }
  settle(outline);
}

void outline_toggle_pin(Outline *outline, Id lane) {
  size_t index = pin_index(outline, lane);
  if (index < outline->pins.count) {
    vec_remove(&outline->pins, index);
  } else {
    vec_push(&outline->pins, lane);
  }
  outline_arrange(outline);
}

size_t outline_filter(Outline *outline, const char *typed) {
  bool keeps_all = !typed || !*typed;
  IdVec lanes = keeps_all ? (IdVec){0} : timeline_find_lanes(outline->timeline, typed);
  size_t count = keeps_all ? lane_count(outline) : lanes.count;
  if (count) memset(outline->hidden, !keeps_all, lane_count(outline));
  VEC_EACH (lane, &lanes) {
    if (!outline->hidden[*lane]) continue;  // It is within an earlier match.
    memset(outline->hidden + *lane, false, lane_at(outline, *lane)->end - *lane);
    uncover(outline, (Line){*lane, 0, false});
  }
  vec_free(&lanes);
  settle(outline);
  return count;
}
