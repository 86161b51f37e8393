// What the files of the timeline view share.
#pragma once

#include "model/timeline/paint_cache.h"
#include "model/timeline/search.h"
#include "sql/base/units.h"
#include "tui/app/view.h"

enum { OVERVIEW_Y = 1, FIRST_LANE_Y = 3 };

// As a Target's text: the jump keeps the zoom of the timeline that it leaves.
#define KEEP_THE_ZOOM "keep the zoom"

typedef struct Wish Wish;

typedef struct {
  View view;
  const Timeline *timeline;  // NULL until it is built, and if it has no lanes.
  Wish *wish;                // Where to open, until that is done.
  Cursor cursor;
  PaintCache painted;
  Search *search;     // NULL if there is none.
  int64_t mark_from;  // While the cursor is loose: where the range being marked began.
  bool more_details;
  int plot_x;  // In the last frame.
} TimelineView;

extern const Option timeline_options[];
void timeline_open(View *view, const Opening *opening);
// Goes where the view was asked to open. It waits for the first frame, which tells the size.
void timeline_settle(TimelineView *self);
void timeline_free_wish(Wish *wish);
// Goes to the busiest process of the view's scope.
void timeline_show_scope(TimelineView *self);
void timeline_describe(const View *view, Buffer *flags);

void timeline_draw(TimelineView *self, Canvas canvas);
// The column of the line's fold mark.
int timeline_indent(const TimelineView *self, Line line);

extern const Hint timeline_hints[];
bool timeline_act(View *view, Action action);
bool timeline_mouse(View *view, Mouse mouse);
// The range being marked, else the marked one. False if there is neither.
bool timeline_range(const TimelineView *self, TimeSpan *range);

// The overview and the ruler each take one line, split into a label and a plot.
void draw_overview(const TimelineView *self, Canvas label, Canvas plot);
void draw_ruler(const TimelineView *self, Canvas label, Canvas plot);
// What a line of a lane shows over time.
void draw_plot(TimelineView *self, Line line, Canvas canvas);
// What stands for a state on a thread's line, where it is not selected.
const char *lane_glyph(StateKind kind);
// Cuts the pane that describes the selection off `*canvas`.
void draw_details(const TimelineView *self, Canvas *canvas, int lines);

Label format_sample(const Store *store, Id track, double value);
