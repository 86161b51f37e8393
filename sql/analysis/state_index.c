#include "sql/analysis/state_index.h"

#include <sys/mman.h>

#include "sql/base/pages.h"
#include "sql/base/parallel.h"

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

// Each new chunk is faulted in by one call, which is quicker than touching its pages.
static Page *new_page(Arena *arena) {
  enum { POPULATE_WRITE = 23, ALIGNMENT = 1 << 16 };  // Older headers lack that name.
  size_t left = arena->left;
  Page *page = arena_alloc(arena, sizeof *page);
  size_t skipped = -(uintptr_t)arena->next % ALIGNMENT;
  if (arena->left > MAX(left, skipped)) {
    prefer_huge_pages(arena->next, arena->left);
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
