// The index of thread states, which state_index.c builds and thread_states.c reads.
#pragma once

#include "sql/analysis/thread_states.h"

enum { PAGE_SPANS = 32 };

// Consecutive spans of one thread, each of which lasts until the next. Sums of time are unsigned
// and may wrap, as only their differences are used.
typedef struct {
  int64_t starts[PAGE_SPANS];  // Those unused are INT64_MAX.
  uint8_t kinds[PAGE_SPANS];
  Id rows[PAGE_SPANS];
  uint64_t before[STATE_COUNT];  // The thread's time in each state before this page.
} Page;

typedef struct {
  int64_t start;
  Page *page;
} PageEntry;

// The first span starts at INT64_MIN, the last ends at INT64_MAX, and none is empty.
typedef struct History {
  union {
    VEC(PageEntry) pages;
    StateSpan lone;  // Between two unknown spans. Most threads of a long trace's window have one.
  };
  Id count;
  bool is_lone;
} History;

// The threads with even utids and those with odd ones are indexed at the same time.
typedef struct {
  Map wakings;  // By pair_key(span, utid): the runnable row at its start, if that is not its own.
  Arena arena;
} Half;

struct ThreadStates {
  History *threads;  // One more than `count`, for threads of which nothing is known.
  Id count;
  Half halves[2];
  Map last_switches;               // By CPU, when it was last given to a thread.
  Map open_runs;                   // By run_key(), the start of each run that never ended.
  const Checkpoints *checkpoints;  // NULL if no states were left out.
};
