#include "sql/analysis/thread_states.h"

#include "sql/analysis/state_index.h"
#include "sql/base/search.h"

const char *state_name(StateKind kind) {
  static const char *const names[STATE_COUNT] = {"running", "runnable", "preempted", "sleeping",
                                                 "io",      "blocked",  "other",     "unknown"};
  return names[kind];
}

int64_t state_times_total(const StateTimes *times) {
  int64_t total = 0;
  for (size_t kind = 0; kind < STATE_COUNT; kind++) total = add_clamped(total, times->ns[kind]);
  return total;
}

void state_times_add(StateTimes *sum, const StateTimes *times) {
  for (size_t kind = 0; kind < STATE_COUNT; kind++) {
    sum->ns[kind] = add_clamped(sum->ns[kind], times->ns[kind]);
  }
}

void state_times_subtract(StateTimes *sum, const StateTimes *times) {
  for (size_t kind = 0; kind < STATE_COUNT; kind++) {
    sum->ns[kind] = MAX(subtract_clamped(sum->ns[kind], times->ns[kind]), 0);
  }
}

bool run_is_last(const ThreadStates *states, const Store *store, Id run) {
  return map_get(&states->last_switches, sched_ucpu(store, run), 0) ==
         signed_key(sched_ts(store, run));
}

static const History *history_of(const ThreadStates *states, Id utid) {
  return &states
              ->threads[utid < states->count && states->threads[utid].count ? utid : states->count];
}

static const Page *page_of(const History *history, size_t span) {
  return history->pages.items[span / PAGE_SPANS].page;
}

static StateSpan span_of(const History *history, size_t span) {
  if (history->is_lone) {
    return span == 1 ? history->lone
           : span    ? (StateSpan){history->lone.end, INT64_MAX, STATE_UNKNOWN, NO_ID}
                     : (StateSpan){INT64_MIN, history->lone.start, STATE_UNKNOWN, NO_ID};
  }
  const Page *page = page_of(history, span);
  size_t slot = span % PAGE_SPANS;
  int64_t end = slot + 1 < PAGE_SPANS       ? page->starts[slot + 1]
                : span + 1 < history->count ? history->pages.items[span / PAGE_SPANS + 1].start
                                            : INT64_MAX;
  return (StateSpan){page->starts[slot], end, page->kinds[slot], page->rows[slot]};
}

// The span that holds `ts`. The nearer it is after `hint`, the faster it is found.
static size_t find_span(const History *history, int64_t ts, size_t hint) {
  if (history->is_lone) return (size_t)(ts >= history->lone.start) + (ts >= history->lone.end);
  const PageEntry *pages = history->pages.items;
  size_t count = history->pages.count, low = hint / PAGE_SPANS, step = 1;
  if (!hint || low >= count || pages[low].start > ts) {
    low = 0;
    step = count;
  }
  for (; low + step < count && pages[low + step].start <= ts; step *= 2) low += step;
  for (size_t size = MIN(step, count - low); size > 1; size -= size / 2) {
    low += pages[low + size / 2].start <= ts ? size / 2 : 0;
  }
  const int64_t *starts = pages[low].page->starts;
  size_t line = 0, slot = 0;  // Two rounds of loads that do not wait for one another.
  for (size_t i = 8; i < PAGE_SPANS; i += 8) line += starts[i] <= ts ? 8 : 0;
  for (size_t i = 1; i < 8; i++) slot += starts[line + i] <= ts;
  return MIN(low * PAGE_SPANS + line + slot, history->count - 1);
}

StateSpan thread_state_hinted(const ThreadStates *states, Id utid, int64_t ts, Id *hint) {
  const History *history = history_of(states, utid);
  *hint = (Id)find_span(history, ts, *hint);
  return span_of(history, *hint);
}

StateSpan thread_state_at(const ThreadStates *states, Id utid, int64_t ts) {
  Id hint = 0;
  return thread_state_hinted(states, utid, ts, &hint);
}

Id thread_waking_row(const ThreadStates *states, Id utid, int64_t ts, Id *hint) {
  StateSpan span = thread_state_hinted(states, utid, ts, hint);
  if (span.start != ts) return NO_ID;
  if (span.kind == STATE_RUNNABLE) return span.row;
  return map_get_id(&states->halves[utid % 2].wakings, pair_key(*hint, utid));
}

static StateTimes times_of_rows(const ThreadStates *states, Id utid, int64_t from, int64_t to,
                                Id *hint) {
  StateTimes times = {0};
  if (to <= from) return times;
  to = MIN(to, add_clamped(from, INT64_MAX));  // So that no sum overflows.
  const History *history = history_of(states, utid);
  size_t at = find_span(history, from, *hint);
  *hint = (Id)at;
  while (from < to) {
    StateSpan span = span_of(history, at++);
    times.ns[span.kind] += MIN(span.end, to) - from;
    from = span.end;
    if (at % PAGE_SPANS || from >= to) continue;
    const Page *next = page_of(history, at);
    at = find_span(history, to - 1, at) / PAGE_SPANS * PAGE_SPANS;
    const Page *last = page_of(history, at);
    for (size_t kind = 0; kind < STATE_COUNT; kind++) {
      times.ns[kind] += (int64_t)(last->before[kind] - next->before[kind]);
    }
    from = last->starts[0];
  }
  return times;
}

// How many checkpoints are of earlier threads, or of this one and no later than `ts`.
static size_t checkpoints_up_to(const Checkpoints *checkpoints, Id utid, int64_t ts) {
  const Checkpoint *all = checkpoints->items;
  size_t count = 0;
  BISECT(count, checkpoints->count,
         all[count].utid < utid || (all[count].utid == utid && all[count].ts <= ts));
  return count;
}

StateTimes thread_times_hinted(const ThreadStates *states, Id utid, int64_t from, int64_t to,
                               Id *hint) {
  const Checkpoints *checkpoints = states->checkpoints;
  if (!checkpoints) return times_of_rows(states, utid, from, to, hint);
  size_t before = checkpoints_up_to(checkpoints, utid, subtract_clamped(from, 1));
  size_t until = checkpoints_up_to(checkpoints, utid, to);
  if (until < before + 2) return times_of_rows(states, utid, from, to, hint);
  const Checkpoint *first = &checkpoints->items[before], *last = &checkpoints->items[until - 1];
  StateTimes times = times_of_rows(states, utid, from, first->ts, hint);
  StateTimes rest = times_of_rows(states, utid, last->ts, to, &(Id){*hint});
  state_times_add(&times, &rest);
  state_times_add(&times, &last->total);
  state_times_subtract(&times, &first->total);
  return times;
}

StateTimes thread_times(const ThreadStates *states, Id utid, int64_t from, int64_t to) {
  Id hint = 0;
  return thread_times_hinted(states, utid, from, to, &hint);
}

StateCursor thread_spans(const ThreadStates *states, Id utid, int64_t from, int64_t to) {
  const History *history = history_of(states, utid);
  return (StateCursor){history, find_span(history, from, 0), from, to};
}

bool state_next(StateCursor *cursor, StateSpan *span) {
  if (cursor->at >= cursor->to) return false;
  *span = span_of(cursor->history, cursor->span++);
  span->start = cursor->at;
  span->end = cursor->at = MIN(span->end, cursor->to);
  return true;
}
