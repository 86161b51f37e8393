#include "sql/analysis/thread_states.h"

enum { CHANGES_PER_TOTAL = 32 };

// A state that holds until the next change.
typedef struct __attribute__((packed)) StateChange {
  int64_t ts;
  Id row;
  uint8_t kind;
} StateChange;

typedef struct {
  VEC(StateChange) changes;  // The first is at INT64_MIN; times rise strictly.
  StateTimes *totals;        // Known time before every CHANGES_PER_TOTAL-th change.
  int64_t last_end;          // While building: when the last change ends, or NO_INT if it is open.
} History;

struct ThreadStates {
  History *threads;  // One more than `count`, for threads of which nothing is known.
  Id count;
};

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
    sum->ns[kind] = subtract_clamped(sum->ns[kind], times->ns[kind]);
  }
}

static void add_time(StateTimes *times, uint8_t kind, int64_t from, int64_t to) {
  times->ns[kind] = add_clamped(times->ns[kind], subtract_clamped(to, from));
}

// A change at the time of the last one replaces it, as that one lasted no time.
static void add_change(History *history, int64_t ts, Id row, StateKind kind) {
  int64_t last_ts = vec_last(&history->changes).ts;
  if (ts <= last_ts) history->changes.count--;
  vec_push(&history->changes, (StateChange){MAX(ts, last_ts), row, (uint8_t)kind});
}

static void forget_last_state(History *history) {
  add_change(history, vec_last(&history->changes).ts, NO_ID, STATE_UNKNOWN);
}

static void add_row(History *history, Id row, int64_t ts, int64_t dur, StateKind kind) {
  if (history->last_end == NO_INT) {
    forget_last_state(history);
  } else if (history->last_end < ts) {
    add_change(history, history->last_end, NO_ID, STATE_UNKNOWN);
  }
  add_change(history, ts, row, kind);
  history->last_end = dur < 0 ? NO_INT : add_clamped(ts, dur);
}

static size_t read_block(const Store *store, size_t column, Id first, uint64_t *cells) {
  size_t count = MIN(BLOCK_ROWS, thread_state_rows(store) - first);
  column_read(&store->tables[TABLE_thread_state].columns[column], first, count, cells);
  return count;
}

static void start_histories(ThreadStates *states, const Store *store) {
  size_t *sizes = NEW_ARRAY(size_t, states->count + 1);
  uint64_t utids[BLOCK_ROWS];
  for (Id first = 0; first < thread_state_rows(store); first += BLOCK_ROWS) {
    size_t count = read_block(store, COLUMN_thread_state_utid, first, utids);
    for (size_t i = 0; i < count; i++) sizes[MIN(id_from_cell(utids[i]), states->count)]++;
  }
  for (Id utid = 0; utid <= states->count; utid++) {
    History *history = &states->threads[utid];
    vec_reserve(&history->changes, sizes[utid] + 2);
    vec_push(&history->changes, (StateChange){INT64_MIN, NO_ID, STATE_UNKNOWN});
    history->last_end = NO_INT;
  }
  free(sizes);
}

static void add_block(ThreadStates *states, const Store *store, Id first) {
  uint64_t utids[BLOCK_ROWS], times[BLOCK_ROWS], durs[BLOCK_ROWS], names[BLOCK_ROWS],
      io[BLOCK_ROWS];
  size_t count = read_block(store, COLUMN_thread_state_utid, first, utids);
  read_block(store, COLUMN_thread_state_ts, first, times);
  read_block(store, COLUMN_thread_state_dur, first, durs);
  read_block(store, COLUMN_thread_state_state, first, names);
  read_block(store, COLUMN_thread_state_io_wait, first, io);
  for (Id i = 0; i < count; i++) {
    Id utid = id_from_cell(utids[i]);
    if (utid >= states->count) continue;
    StateKind kind =
        classify(store_string(store, string_from_cell(names[i])), int_from_cell(io[i]));
    add_row(&states->threads[utid], first + i, int_from_cell(times[i]), int_from_cell(durs[i]),
            kind);
  }
}

// By CPU, when it was last given to a thread. Only a run that never ended is followed by none.
static Map last_switches(const Store *store) {
  Map last = {0};
  uint64_t durs[BLOCK_ROWS];
  for (Id first = 0; first < sched_rows(store); first += BLOCK_ROWS) {
    Id count = MIN(BLOCK_ROWS, sched_rows(store) - first);
    column_read(&store->tables[TABLE_sched].columns[COLUMN_sched_dur], first, count, durs);
    for (Id i = 0; i < count; i++) {
      if (int_from_cell(durs[i]) >= 0) continue;
      map_put(&last, sched_ucpu(store, first + i), signed_key(sched_ts(store, first + i)));
    }
  }
  return last;
}

static void end_history(History *history, const Store *store, const Map *switches) {
  StateChange last = vec_last(&history->changes);
  if (last.row == NO_ID) return;
  if (history->last_end != NO_INT) {
    add_change(history, history->last_end, NO_ID, STATE_UNKNOWN);
  } else if (last.kind == STATE_RUNNING &&
             map_get(switches, thread_state_ucpu(store, last.row), 0) > signed_key(last.ts)) {
    forget_last_state(history);
  } else {
    add_change(history, store->end_ts, NO_ID, STATE_UNKNOWN);
  }
}

static void add_totals(History *history) {
  const StateChange *changes = history->changes.items;
  history->totals = NEW_ARRAY(StateTimes, history->changes.count / CHANGES_PER_TOTAL + 1);
  StateTimes total = {0};
  for (size_t i = 2; i < history->changes.count; i++) {
    add_time(&total, changes[i - 1].kind, changes[i - 1].ts, changes[i].ts);
    if (i % CHANGES_PER_TOTAL == 0) history->totals[i / CHANGES_PER_TOTAL] = total;
  }
}

static void *build_states(Store *store) {
  ThreadStates *states = NEW(ThreadStates);
  states->count = thread_rows(store);
  states->threads = NEW_ARRAY(History, states->count + 1);
  start_histories(states, store);
  for (Id first = 0; first < thread_state_rows(store); first += BLOCK_ROWS) {
    add_block(states, store, first);
  }
  Map switches = last_switches(store);
  for (Id utid = 0; utid <= states->count; utid++) {
    end_history(&states->threads[utid], store, &switches);
    add_totals(&states->threads[utid]);
  }
  map_free(&switches);
  return states;
}

static void free_states(void *result) {
  ThreadStates *states = result;
  for (Id utid = 0; utid <= states->count; utid++) {
    vec_free(&states->threads[utid].changes);
    free(states->threads[utid].totals);
  }
  free(states->threads);
  free(states);
}

const ThreadStates *thread_states(Store *store) {
  static const Derivation derivation = {build_states, free_states};
  return store_derive(store, &derivation);
}

static const History *history_of(const ThreadStates *states, Id utid) {
  return &states->threads[MIN(utid, states->count)];
}

// The last change at or before `ts`. The nearer it follows `hint`, the faster it is found.
static size_t find_change(const History *history, int64_t ts, size_t hint) {
  const StateChange *changes = history->changes.items;
  size_t count = history->changes.count, step = 1;
  size_t low = hint < count && changes[hint].ts <= ts ? hint : 0;
  if (!low) step = count;
  for (; low + step < count && changes[low + step].ts <= ts; step *= 2) low += step;
  for (size_t high = MIN(low + step, count); high - low > 1;) {
    size_t middle = low + (high - low) / 2;
    *(changes[middle].ts <= ts ? &low : &high) = middle;
  }
  return low;
}

StateSpan thread_state_at(const ThreadStates *states, Id utid, int64_t ts) {
  const History *history = history_of(states, utid);
  size_t at = find_change(history, ts, 0);
  const StateChange *change = &history->changes.items[at];
  int64_t end = at + 1 < history->changes.count ? change[1].ts : INT64_MAX;
  return (StateSpan){change->ts, end, change->kind, change->row};
}

StateTimes thread_times_hinted(const ThreadStates *states, Id utid, int64_t from, int64_t to,
                               Id *hint) {
  StateTimes times = {0};
  if (to <= from) return times;
  const History *history = history_of(states, utid);
  const StateChange *changes = history->changes.items;
  size_t at = find_change(history, from, *hint), last = find_change(history, to - 1, at);
  *hint = (Id)at;
  while (at < last) {
    add_time(&times, changes[at].kind, from, changes[at + 1].ts);
    at++;
    if (at % CHANGES_PER_TOTAL == 0 && last - at >= CHANGES_PER_TOTAL) {
      state_times_subtract(&times, &history->totals[at / CHANGES_PER_TOTAL]);
      at = last - last % CHANGES_PER_TOTAL;
      state_times_add(&times, &history->totals[at / CHANGES_PER_TOTAL]);
    }
    from = changes[at].ts;
  }
  add_time(&times, changes[last].kind, from, to);
  return times;
}

StateTimes thread_times(const ThreadStates *states, Id utid, int64_t from, int64_t to) {
  Id hint = 0;
  return thread_times_hinted(states, utid, from, to, &hint);
}

StateCursor thread_spans(const ThreadStates *states, Id utid, int64_t from, int64_t to) {
  const History *history = history_of(states, utid);
  return (StateCursor){&history->changes.items[find_change(history, from, 0)],
                       &vec_last(&history->changes), from, to};
}

bool state_next(StateCursor *cursor, StateSpan *span) {
  if (cursor->at >= cursor->to) return false;
  const StateChange *change = cursor->change;
  int64_t end = change < cursor->last ? MIN(change[1].ts, cursor->to) : cursor->to;
  *span = (StateSpan){cursor->at, end, change->kind, change->row};
  cursor->at = end;
  cursor->change++;
  return true;
}
