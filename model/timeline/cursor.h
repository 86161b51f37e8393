// Where the user is in a timeline, and every way to move: a line, a time, and the item there.
// Each move leaves the cursor within the window and the outline arranged.
#pragma once

#include "model/timeline/outline.h"

typedef struct {
  Outline outline;
  Item item;  // On the selected line, or NO_ITEM.
  int64_t ts;
  int64_t goal;  // The time that moving up and down keeps as near to as each line allows.
  bool loose;    // Goes a column at a time and is not drawn to items, as when marking a range.
} Cursor;

// Starts on the whole trace, at the first lane. The timeline must have a lane.
void cursor_init(Cursor *cursor, const Timeline *timeline, int columns, int height);
void cursor_free(Cursor *cursor);
void cursor_resize(Cursor *cursor, int columns, int height);

const Lane *cursor_lane(const Cursor *cursor);
// The selected line's strip if its items can be selected, which a load's cannot; else NULL.
const Strip *cursor_strip(const Cursor *cursor);
// The selected row of slice, or NO_ID.
Id cursor_slice(const Cursor *cursor);
// The selected item's time or, with none, the cursor's column.
TimeSpan cursor_span(const Cursor *cursor);

// Selects the line, and on it the item nearest to the goal. Also due after folding or filtering.
void cursor_select(Cursor *cursor, Line line);
// Selects the line and just what is drawn in that column.
void cursor_point(Cursor *cursor, Line line, int column);
// Down by `lines`, or up if negative.
void cursor_move(Cursor *cursor, int lines);
// To the next thing drawn on the line, skipping what is too small to tell apart.
void cursor_sideways(Cursor *cursor, bool forward);
// To the very next item on the line. False if there is none.
bool cursor_step(Cursor *cursor, bool forward);
// To the next frame of this process, or of the first that has frames. False if there is none.
bool cursor_step_frame(Cursor *cursor, bool forward);
// Zooms to the selected slice, or to the lane's longest in the window, and follows the longest
// child at each depth for as long as it can be seen. False if there is no slice.
bool cursor_follow_heaviest(Cursor *cursor);

// A slice, or a thread at a time. Both are NO_ID if the selection leads nowhere.
typedef struct {
  Id slice, utid;
  int64_t ts;
} Link;

// Along a slice's flow, from a run to its thread, or from a wait to the thread that ended it.
Link cursor_link(const Cursor *cursor);
// Where the slice's first flow leads or, if it starts none, comes from; NO_ID if it has none.
Id slice_across_flow(Store *store, Id slice);

void cursor_set_window(Cursor *cursor, Window window);
void cursor_zoom(Cursor *cursor, bool closer);
// By a quarter of the window. Where the window can go no further, the cursor does.
void cursor_pan(Cursor *cursor, bool forward);
void cursor_fit(Cursor *cursor, TimeSpan span);

// Each of these opens the lanes around its target. Those that give false found no lane for it.
void cursor_show_time(Cursor *cursor, int64_t ts);
bool cursor_show_slice(Cursor *cursor, Id slice);
// Selects the innermost slice at `ts`, else the state. With NO_INT the time stays.
bool cursor_show_thread(Cursor *cursor, Id utid, int64_t ts);
// Opens the lane at the top of the screen, and selects the longest slice of its first thread.
void cursor_show_lane(Cursor *cursor, Id lane);
