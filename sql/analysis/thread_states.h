// What a thread was doing at any time, and for how long over any range. Every nanosecond of every
// thread is in exactly one kind of state.
#pragma once

#include "sql/store/store.h"

typedef enum {
  STATE_RUNNING,
  STATE_RUNNABLE,
  STATE_PREEMPTED,  // Runnable because something else took its CPU.
  STATE_SLEEPING,
  STATE_IO,       // Uninterruptible, with the kernel's I/O flag.
  STATE_BLOCKED,  // Uninterruptible without that flag, or with no recorded reason.
  STATE_OTHER,    // Stopped, dead, parked or an idle kernel thread.
  STATE_UNKNOWN,  // Before the thread's first event, or where events were lost.
  STATE_COUNT
} StateKind;

// "running", "runnable", "preempted", "sleeping", "io", "blocked", "other" or "unknown".
const char *state_name(StateKind kind);
// The kind of a row of thread_state.
StateKind state_of_row(const Store *store, Id row);

_Static_assert((int)STATE_COUNT == STATE_KINDS, "StateTimes has a number for each kind");

// All the time spent waiting for a CPU, preempted or not.
static inline int64_t state_times_runnable(const StateTimes *times) {
  return add_clamped(times->ns[STATE_RUNNABLE], times->ns[STATE_PREEMPTED]);
}

int64_t state_times_total(const StateTimes *times);
void state_times_add(StateTimes *sum, const StateTimes *times);
// No time falls below 0.
void state_times_subtract(StateTimes *sum, const StateTimes *times);

// A stretch [start, end) in one state. `row` is in thread_state; NO_ID if the state is unknown.
typedef struct {
  int64_t start, end;
  StateKind kind;
  Id row;
} StateSpan;

typedef struct ThreadStates ThreadStates;

// Built on first use, in one pass over thread_state, and kept with the store. A state that never
// ended lasts to the trace's end, unless later events show that its end was lost: it is then
// unknown. In all that follows, a `utid` of NO_ID is a thread of which nothing is known.
const ThreadStates *thread_states(Store *store);

// Whether a row of sched that has no duration is its CPU's last, rather than one whose end was
// lost.
bool run_is_last(const ThreadStates *states, const Store *store, Id run);

// The whole span that holds `ts`. The first starts at INT64_MIN and the last ends at INT64_MAX.
StateSpan thread_state_at(const ThreadStates *states, Id utid, int64_t ts);
// The same, and faster still for many times of one thread that come in order. `*hint` is 0 at
// first, and is kept between calls for that thread.
StateSpan thread_state_hinted(const ThreadStates *states, Id utid, int64_t ts, Id *hint);
// The runnable row, which names the waker, that begins where a span ends at `ts`; else NO_ID. It is
// found even if it lasted no time or lost its end.
Id thread_waking_row(const ThreadStates *states, Id utid, int64_t ts, Id *hint);

// The time in each state over [from, to), which adds up to its length. Costs a binary search,
// however long the range. In a narrowed store, the time of states that were left out is unknown,
// unless the range runs between the edges of slices.
StateTimes thread_times(const ThreadStates *states, Id utid, int64_t from, int64_t to);
StateTimes thread_times_hinted(const ThreadStates *states, Id utid, int64_t from, int64_t to,
                               Id *hint);

// Walks the spans that cover [from, to), in order, cut to that range. None is empty.
typedef struct {
  const struct History *history;
  size_t span;
  int64_t at, to;
} StateCursor;

StateCursor thread_spans(const ThreadStates *states, Id utid, int64_t from, int64_t to);
bool state_next(StateCursor *cursor, StateSpan *span);
