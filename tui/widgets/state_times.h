// Times by state in words.
#pragma once

#include "sql/analysis/thread_states.h"
#include "tui/term/canvas.h"

// Where the next item goes among items that flow over a canvas's lines.
typedef struct {
  Canvas canvas;
  int x, y;
} Flow;

// Moves to the next line unless an item this wide fits on this one.
void flow_fit(Flow *flow, int width);
// Moves to the start of a line that is still empty.
void flow_break(Flow *flow);
// "█ running 12 ms 40%" for each state that has any time, largest first.
void flow_state_times(Flow *flow, const StateTimes *times);
// The same with other glyphs.
void flow_states_as(Flow *flow, const StateTimes *times, const char *(*glyph)(StateKind));
