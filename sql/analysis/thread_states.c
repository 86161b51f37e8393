#include "sql/analysis/thread_states.h"

#include <sys/mman.h>

#include "sql/base/parallel.h"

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

// A history being written. Its last span waits here until its end is known.
typedef struct {
  StateSpan last;  // Its end is NO_INT while it is open.
  Page *page;
  size_t count;
  uint64_t totals[STATE_COUNT];
} Recorder;

// States have few names, so the kind of each is remembered.
typedef struct {
  StringId name;
  StateKind kind;  // Without the I/O flag.
} KnownName;

typedef struct {
  const Store *store;
  ThreadStates *states;
  Id parity;
  Half half;
  Recorder **recorders;  // By half the utid; NULL until the thread has two rows.
  Arena recorder_arena;
  KnownName known[256];
} Indexer;

const char *state_name(StateKind kind) {
  static const char *const names[STATE_COUNT] = {"running", "runnable", "preempted", "sleeping",
                                                 "io",      "blocked",  "other",     "unknown"};
  return names[kind];
}

static StateKind classify(const char *state, int64_t io_wait) {
  if (!state) return STATE_OTHER;
  switch (state[0]) {
    case 'R': return !state[1] ? STATE_RUNNABLE : state[1] == '+' ? STATE_PREEMPTED : STATE_RUNNING;
    case 'S': return STATE_SLEEPING;
    case 'D': return io_wait > 0 ? STATE_IO : STATE_BLOCKED;
    default: return STATE_OTHER;
  }
}

StateKind state_of_row(const Store *store, Id row) {
  return classify(store_string(store, thread_state_state(store, row)),
                  thread_state_io_wait(store, row));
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

// Each new chunk is faulted in by one call, which is quicker than touching its pages.
static Page *new_page(Arena *arena) {
  enum { POPULATE_WRITE = 23, ALIGNMENT = 1 << 16 };  // Older headers lack that name.
  size_t left = arena->left;
  Page *page = arena_alloc(arena, sizeof *page);
  size_t skipped = -(uintptr_t)arena->next % ALIGNMENT;
  if (arena->left > MAX(left, skipped)) {
    madvise(arena->next + skipped, (arena->left - skipped) / ALIGNMENT * ALIGNMENT, POPULATE_WRITE);
  }
  return page;
}

static void turn_page(Indexer *indexer, Id utid, Recorder *recorder) {
  recorder->page = new_page(&indexer->half.arena);
  memcpy(recorder->page->before, recorder->totals, sizeof recorder->totals);
  vec_push(&indexer->states->threads[utid].pages,
           (PageEntry){recorder->last.start, recorder->page});
}

// Writes the last span, if it has any time before `end`, and leaves an unknown one after it.
static inline void write_span(Indexer *indexer, Id utid, Recorder *recorder, int64_t end) {
  StateSpan *last = &recorder->last;
  if (last->start < end) {
    size_t slot = recorder->count % PAGE_SPANS;
    if (!slot) turn_page(indexer, utid, recorder);
    recorder->page->starts[slot] = last->start;
    recorder->page->kinds[slot] = (uint8_t)last->kind;
    recorder->page->rows[slot] = last->row;
    recorder->totals[last->kind] += (uint64_t)end - (uint64_t)last->start;
    recorder->count++;
    last->start = end;
  } else if (last->kind == STATE_RUNNABLE) {
    map_put(&indexer->half.wakings, pair_key((Id)recorder->count, utid), last->row);
  }
  last->kind = STATE_UNKNOWN;
  last->row = NO_ID;
}

// An end that was lost is NO_INT, which leaves its span no time.
static inline void write_until(Indexer *indexer, Id utid, Recorder *recorder, int64_t ts) {
  write_span(indexer, utid, recorder, MIN(recorder->last.end, ts));
  if (recorder->last.start < ts) write_span(indexer, utid, recorder, ts);
}

static inline StateKind known_kind(Indexer *indexer, StringId name, Id row) {
  KnownName *known = &indexer->known[name % COUNT_OF(indexer->known)];
  if (known->name != name) {
    *known = (KnownName){name, classify(store_string(indexer->store, name), 0)};
  }
  return known->kind == STATE_BLOCKED ? state_of_row(indexer->store, row) : known->kind;
}

static inline uint64_t run_key(Id utid, int64_t ts) { return pair_key((uint32_t)ts, utid); }

// The thread's next switch ends its running state, even if its CPU went to others unseen.
static inline bool run_is_open(const ThreadStates *states, Id utid, int64_t ts) {
  return map_get(&states->open_runs, run_key(utid, ts), ~(uint64_t)ts) == (uint64_t)ts;
}

static inline void record_row(Indexer *indexer, Id utid, Recorder *recorder, Id row,
                              StringId name) {
  const Store *store = indexer->store;
  int64_t ts = thread_state_ts(store, row), dur = thread_state_dur(store, row);
  StateKind kind = known_kind(indexer, name, row);
  write_until(indexer, utid, recorder, ts);
  bool is_lost = kind == STATE_RUNNING && run_is_open(indexer->states, utid, ts);
  recorder->last.end = dur < 0 ? NO_INT : is_lost ? ts : add_clamped(ts, dur);
  recorder->last.kind = kind;
  recorder->last.row = row;
}

// Takes over the row that the history held as its lone one, if any.
static Recorder *start_recorder(Indexer *indexer, Id utid) {
  History *history = &indexer->states->threads[utid];
  Id row = history->is_lone ? history->lone.row : NO_ID;
  *history = (History){0};
  Recorder *recorder = arena_alloc(&indexer->recorder_arena, sizeof *recorder);
  *recorder = (Recorder){.last = {INT64_MIN, NO_INT, STATE_UNKNOWN, NO_ID}};
  if (row != NO_ID)
    record_row(indexer, utid, recorder, row, thread_state_state(indexer->store, row));
  return indexer->recorders[utid / 2] = recorder;
}

// Whether the row, as the thread's first, makes a lone history. It does so here.
static bool record_lone(Indexer *indexer, Id utid, Id row) {
  const Store *store = indexer->store;
  History *history = &indexer->states->threads[utid];
  StateSpan span = {thread_state_ts(store, row), store->end_ts, state_of_row(store, row), row};
  if (history->is_lone || thread_state_dur(store, row) >= 0 || span.kind == STATE_RUNNING ||
      span.start == INT64_MIN || span.start >= span.end || span.end == INT64_MAX) {
    return false;
  }
  *history = (History){.lone = span, .count = 3, .is_lone = true};
  return true;
}

static void record_block(Indexer *indexer, Id first) {
  const Store *store = indexer->store;
  const Column *columns = store->tables[TABLE_thread_state].columns;
  Id count = MIN(BLOCK_ROWS, thread_state_rows(store) - first), parity = indexer->parity;
  uint64_t utids[BLOCK_ROWS], names[BLOCK_ROWS];
  column_read(&columns[COLUMN_thread_state_utid], first, count, utids);
  column_read(&columns[COLUMN_thread_state_state], first, count, names);
  Id own[BLOCK_ROWS], own_count = 0;
  for (Id i = 0; i < count; i++) {  // Without a branch, which could not be predicted.
    own[own_count] = i;
    own_count += id_from_cell(utids[i]) % 2 == parity;
  }
  for (Id i = 0; i < own_count; i++) {
    Id row = first + own[i], utid = id_from_cell(utids[own[i]]);
    if (utid >= indexer->states->count) continue;
    Recorder *recorder = indexer->recorders[utid / 2];
    if (!recorder && record_lone(indexer, utid, row)) continue;
    if (!recorder) recorder = start_recorder(indexer, utid);
    record_row(indexer, utid, recorder, row, string_from_cell(names[own[i]]));
  }
}

// A CPU's last run is among those that never ended.
static void find_open_runs(ThreadStates *states, const Store *store) {
  uint64_t durs[BLOCK_ROWS];
  for (Id first = 0; first < sched_rows(store); first += BLOCK_ROWS) {
    Id count = MIN(BLOCK_ROWS, sched_rows(store) - first);
    column_read(&store->tables[TABLE_sched].columns[COLUMN_sched_dur], first, count, durs);
    for (Id i = 0; i < count; i++) {
      if (int_from_cell(durs[i]) >= 0) continue;
      int64_t ts = sched_ts(store, first + i);
      map_put(&states->last_switches, sched_ucpu(store, first + i), signed_key(ts));
      map_put(&states->open_runs, run_key(sched_utid(store, first + i), ts), (uint64_t)ts);
    }
  }
}

static void end_history(Indexer *indexer, Id utid, Recorder *recorder) {
  const Store *store = indexer->store;
  StateSpan *last = &recorder->last;
  bool lost_its_cpu = last->kind == STATE_RUNNING &&
                      map_get(&indexer->states->last_switches, thread_state_ucpu(store, last->row),
                              0) > signed_key(last->start);
  if (last->row != NO_ID && last->end == NO_INT && !lost_its_cpu) last->end = store->end_ts;
  write_until(indexer, utid, recorder, INT64_MAX);
  for (size_t slot = recorder->count % PAGE_SPANS; slot % PAGE_SPANS; slot++) {
    recorder->page->starts[slot] = INT64_MAX;
  }
  indexer->states->threads[utid].count = (Id)recorder->count;
}

static void index_half(void *context) {
  Indexer *indexer = context;
  Id count = indexer->states->count;
  indexer->known[NO_STRING] = (KnownName){NO_STRING, STATE_OTHER};
  indexer->recorders = NEW_ARRAY(Recorder *, count / 2 + 1);
  for (Id first = 0; first < thread_state_rows(indexer->store); first += BLOCK_ROWS) {
    record_block(indexer, first);
  }
  for (Id utid = indexer->parity; utid <= count; utid += 2) {
    Recorder *recorder =
        utid == count ? start_recorder(indexer, utid) : indexer->recorders[utid / 2];
    if (recorder) end_history(indexer, utid, recorder);
  }
  indexer->states->halves[indexer->parity] = indexer->half;
  free((void *)indexer->recorders);
  arena_free(&indexer->recorder_arena);
}

static void *build_states(Store *store) {
  ThreadStates *states = NEW(ThreadStates);
  states->count = thread_rows(store);
  states->threads = NEW_ARRAY(History, states->count + 1);
  find_open_runs(states, store);
  if (store->narrowing) states->checkpoints = &store->narrowing->checkpoints;
  Indexer even = {store, states, .parity = 0};
  Indexer odd = {store, states, .parity = 1};
  run_together((Task){index_half, &even}, (Task){index_half, &odd});
  return states;
}

static void free_states(void *result) {
  ThreadStates *states = result;
  for (Id utid = 0; utid <= states->count; utid++) {
    if (!states->threads[utid].is_lone) free(states->threads[utid].pages.items);
  }
  for (size_t i = 0; i < COUNT_OF(states->halves); i++) {
    arena_free(&states->halves[i].arena);
    map_free(&states->halves[i].wakings);
  }
  map_free(&states->last_switches);
  map_free(&states->open_runs);
  free(states->threads);
  free(states);
}

const ThreadStates *thread_states(Store *store) {
  static const Derivation derivation = {build_states, free_states};
  return store_derive(store, &derivation);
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
  size_t low = 0;
  for (size_t high = checkpoints->count; low < high;) {
    size_t middle = low + (high - low) / 2;
    const Checkpoint *at = &checkpoints->items[middle];
    if (at->utid < utid || (at->utid == utid && at->ts <= ts)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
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
