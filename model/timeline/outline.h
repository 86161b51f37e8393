// Which lines of a timeline are on screen: folding, pins, the filter and scrolling. Lines are found
// by walking from the selection, so the cost follows the screen's height, not the number of lanes.
#pragma once

#include "model/timeline/timeline.h"

typedef struct {
  Id lane;
  Id strip;     // Among the lane's.
  bool pinned;  // The lane's copy above the tree.
} Line;

typedef struct {
  Line line;
  int y, height;  // In rows of the screen. The last line may be cut short.
} PlacedLine;

typedef struct {
  const Timeline *timeline;
  Window window;
  int height;
  Fold *folds;   // By lane.
  bool *hidden;  // By lane: left out by the filter.
  IdVec pins;
  Line selected;
  Line anchor;   // The last line of the tree to be selected. It stays at `anchor_y` when others
  int anchor_y;  // come and go; that counts from below the pins.
  VEC(PlacedLine) placed;
  int pinned_height;  // With the rule that follows the pins.
} Outline;

// The timeline must have a lane, and outlive the outline.
void outline_init(Outline *outline, const Timeline *timeline, int columns, int height);
void outline_free(Outline *outline);
// Fills `placed`. Due after any change.
void outline_arrange(Outline *outline);

static inline bool line_equal(Line a, Line b) {
  return a.lane == b.lane && a.strip == b.strip && a.pinned == b.pinned;
}

// What the line shows. NULL for a bare heading.
const Strip *outline_strip(const Outline *outline, Line line);
// Moves `line` to the one shown below or above it. False, and it stays, at the end.
bool outline_step(const Outline *outline, Line *line, bool down);
Line outline_end(const Outline *outline, bool bottom);
// How many of the lane's lines are left out because their slices are too small to see.
int outline_unseen_lines(const Outline *outline, Line line);

// Selects the line, opening the lanes around it and lifting the filter from them. A line that was
// on screen keeps its place.
void outline_select(Outline *outline, Line line);

// Whether closing the lane would hide anything.
bool outline_can_fold(const Outline *outline, Id lane);
// With `within`, the lanes within it too.
void outline_fold(Outline *outline, Id lane, Fold fold, bool within);
bool outline_is_pinned(const Outline *outline, Id lane);
void outline_toggle_pin(Outline *outline, Id lane);
// Keeps the lanes whose names match, with those around and within them. NULL or "" keeps all.
// Gives how many match; if none does, nothing changes.
size_t outline_filter(Outline *outline, const char *typed);
