// What one line of the timeline shows: rows of a table in time order, under a tree of summaries.
// Painting a window costs by its columns, however many rows it covers.
#pragma once

#include "model/timeline/window.h"
#include "sql/analysis/thread_states.h"
#include "sql/store/groups.h"

typedef enum {
  STRIP_SLICES,   // Rows of slice.
  STRIP_RUNS,     // Rows of sched.
  STRIP_SAMPLES,  // Rows of counter. Each lasts until the next.
  STRIP_STATES,   // One thread's states, read from the index that every analysis shares.
} StripKind;

// What all the strips of a trace read.
typedef struct {
  Store *store;
  const ThreadStates *states;
  Map run_ends;     // By row of sched that has no duration: when its CPU next switched.
  Map frames;       // By slice: its row of timeline_frame.
  Map late_frames;  // With no frame timeline: the slices of the frames estimated to be late.
} StripSource;

static inline TimeSpan run_span(const StripSource *source, Id row) {
  int64_t ts = sched_ts(source->store, row), dur = sched_dur(source->store, row);
  int64_t end = store_span_end(source->store, ts, dur);
  return (TimeSpan){ts, dur < 0 ? (int64_t)map_get(&source->run_ends, row, (uint64_t)end) : end};
}

typedef struct {
  const StripSource *source;
  StripKind kind;
  Id utid;     // For STRIP_STATES.
  IdVec rows;  // For the others. They may overlap in time.
  bool holds_frames;
  bool holds_idle_states;  // The kernel writes the -1 for leaving idle as an unsigned number.
  VEC(struct Summary) summaries;
  double least, greatest;  // Of its samples.
} Strip;

void strip_add(Strip *strip, Id row);
// The same for a slice or run whose span is already at hand.
void strip_add_span(Strip *strip, Id row, TimeSpan span);
// Completes the summaries, once `rows` is complete.
void strip_summarise(Strip *strip);
void strip_free(Strip *strip);

// A slice, run, sample or state. What never ended lasts to the trace's end.
typedef struct {
  TimeSpan span;
  Id row;    // NO_ID for no item.
  Id index;  // In the strip's rows.
} Item;

#define NO_ITEM ((Item){{0, 0}, NO_ID, NO_ID})

Item strip_item(const Strip *strip, size_t index);
double strip_sample(const Strip *strip, size_t index);
// The item made from that row of the table, if the strip has it.
Item strip_find(const Strip *strip, Id row);
// The item after `item`, or before it. With no item, the first that starts after `ts`, or the last
// that starts at or before it.
Item strip_step(const Strip *strip, Item item, int64_t ts, bool forward);

// What falls in one column.
typedef struct {
  // The item that stands for the column; NO_ID if it is empty. That is a janky frame if there is
  // one, else the greatest sample, else whatever fills most of it. States set only `row`, to 0.
  Id row, index;
  double rank;     // The greatest sample, or how long that item fills the column (more if janky).
  double covered;  // Nanoseconds under items, each counted; for states, those spent awake.
  double area;     // Samples times their nanoseconds.
  // Sleeping only if the thread never woke; otherwise what it did most while awake.
  StateKind state;
} Bin;

// Sets a bin for each column.
void strip_paint(const Strip *strip, Window window, Bin *bins);
// The whole span as one bin.
Bin strip_bin(const Strip *strip, TimeSpan span);
// The item that stands for `column`.
Item strip_item_in(const Strip *strip, Window window, int column);

typedef enum { JANK_NONE, JANK_MINOR, JANK_MISSED } Jank;

// The slice's row of timeline_frame; NO_ID if it has none.
Id slice_frame(const StripSource *source, Id slice);
bool slice_is_expected_frame(const StripSource *source, Id slice);
// MISSED if the user saw the frame late or not at all; MINOR for jank that only adds latency.
Jank slice_jank(const StripSource *source, Id slice);
