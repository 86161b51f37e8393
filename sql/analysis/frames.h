// The frames that apps and SurfaceFlinger drew, with the slices that drew them.
//
// They come from the frame timeline. A trace without one has a frame for each
// `Choreographer#doFrame` that led to a finished `DrawFrame`, and jank is then estimated from the
// display's period.
#pragma once

#include "sql/store/store.h"

typedef struct {
  int64_t ts, dur;  // `dur` is -1 if it never ended.
  int64_t budget;   // How long it was expected to take, or NO_INT.
  int64_t token;    // The vsync id, or NO_INT.
  Id upid;
  Id slice;     // Its slice in the frame timeline, else `prepare`.
  Id timeline;  // A row of timeline_frame, or NO_ID.
  Id prepare;   // The app's `Choreographer#doFrame` or SurfaceFlinger's `commit`, or NO_ID.
  Id draw;      // The app's `DrawFrame` or SurfaceFlinger's `composite`, or NO_ID.
  bool is_janky;
} DrawnFrame;

typedef VEC(DrawnFrame) DrawnFrames;

// In time order. An app's frame appears once for each layer that it drew.
const DrawnFrames *drawn_frames(Store *store);

// Whether users could see that this row of timeline_frame was late or dropped.
bool frame_row_is_janky(const Store *store, Id row);
