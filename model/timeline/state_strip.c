#include "model/timeline/state_strip.h"

static StateSpan span_at(const Strip *strip, int64_t ts) {
  return thread_state_at(strip->source->states, strip->utid, ts);
}

static Item item_of(const Strip *strip, StateSpan span) {
  int64_t end = MIN(span.end, MAX(span.start, strip->source->store->end_ts));
  return span.row == NO_ID ? NO_ITEM : (Item){{span.start, end}, span.row, 0};
}

Item state_strip_step(const Strip *strip, Item item, int64_t ts, bool forward) {
  StateSpan span = span_at(strip, item.row == NO_ID ? ts : item.span.start);
  if (item.row == NO_ID && !forward && span.row != NO_ID) return item_of(strip, span);
  while (forward ? span.end != INT64_MAX : span.start != INT64_MIN) {
    span = span_at(strip, forward ? span.end : span.start - 1);
    if (span.row != NO_ID) return item_of(strip, span);
  }
  return NO_ITEM;
}

static Bin bin_of(const StateTimes *times) {
  static const StateKind awake[] = {STATE_RUNNING, STATE_RUNNABLE, STATE_PREEMPTED, STATE_IO,
                                    STATE_BLOCKED};
  Bin bin = {.state = STATE_UNKNOWN};
  int64_t most = 0;
  for (size_t i = 0; i < COUNT_OF(awake); i++) {
    int64_t ns = times->ns[awake[i]];
    bin.covered += (double)ns;
    if (ns > most) bin.state = awake[i];
    most = MAX(most, ns);
  }
  if (!most && times->ns[STATE_OTHER]) bin.state = STATE_OTHER;
  if (!most && times->ns[STATE_SLEEPING]) bin.state = STATE_SLEEPING;
  bin.row = bin.state == STATE_UNKNOWN ? NO_ID : 0;
  return bin;
}

void state_strip_paint(const Strip *strip, Window window, Bin *bins) {
  Id hint = 0;
  for (int column = 0; column < window.columns; column++) {
    int64_t from = window_time(window, column);
    int64_t to = MIN(window_time(window, column + 1), strip->source->store->end_ts);
    StateTimes times = {0};
    if (from < to) times = thread_times_hinted(strip->source->states, strip->utid, from, to, &hint);
    bins[column] = bin_of(&times);
  }
}

Item state_strip_item_in(const Strip *strip, Window window, int column) {
  Window alone = {window_time(window, column), window.step, 1};
  Bin bin;
  state_strip_paint(strip, alone, &bin);
  if (bin.row == NO_ID) return NO_ITEM;
  StateCursor cursor =
      thread_spans(strip->source->states, strip->utid, alone.from, window_end(alone));
  StateSpan longest = {0};
  for (StateSpan span; state_next(&cursor, &span);) {
    if (span.kind == bin.state && span.end - span.start > longest.end - longest.start) {
      longest = span;
    }
  }
  return item_of(strip, span_at(strip, longest.start));
}

Wakeup state_wakeup(const Strip *strip, Item item) {
  Store *store = strip->source->store;
  StateKind kind = state_of_row(store, item.row);
  int64_t ts = kind == STATE_RUNNABLE ? item.span.start : item.span.end;
  if (kind == STATE_RUNNING || kind == STATE_PREEMPTED) return (Wakeup){.ts = ts, .waker = NO_ID};
  Id hint = 0;
  return wakeup_at(store_wakeups(store), strip->utid, ts, &hint);
}
