// Which states, runs and log lines stay.
#include "model/narrowing/sweep.h"
#include "sql/analysis/thread_states.h"

// For a row inside the window. Notes the loss if the answer is no.
static bool wants_thread(Sweep *sweep, Id utid) {
  if (!sweep->threads) return true;
  if (utid == NO_ID) return false;
  sweep->thread_lost[utid] |= !sweep->threads[utid];
  return sweep->threads[utid];
}

bool sweep_wants_track(Sweep *sweep, Id track) {
  if (!sweep->processes) return true;
  const Store *store = sweep->store;
  Id upid = track_upid(store, track);
  if (track_utid(store, track) != NO_ID) return wants_thread(sweep, track_utid(store, track));
  if (upid == NO_ID) return track_is_counter(store, track) == 1 && track_cpu(store, track) == NO_ID;
  sweep->process_lost[upid] |= !sweep->processes[upid];
  return sweep->processes[upid];
}

// A block of rows that have a time, a duration and a thread.
typedef struct {
  Id first, count;
  uint64_t ts[BLOCK_ROWS], dur[BLOCK_ROWS], utid[BLOCK_ROWS];
} Spans;

static bool next_spans(const Table *table, size_t ts, size_t dur, size_t utid, Spans *spans) {
  spans->first += spans->count;
  spans->count = MIN(BLOCK_ROWS, table->rows - spans->first);
  column_read(&table->columns[ts], spans->first, spans->count, spans->ts);
  column_read(&table->columns[dur], spans->first, spans->count, spans->dur);
  column_read(&table->columns[utid], spans->first, spans->count, spans->utid);
  return spans->count;
}

// A row that is only recent has not been lost yet, so its thread is not asked about.
static bool keeps_span(Sweep *sweep, int64_t ts, int64_t dur, Id utid) {
  int64_t reach = reach_of(ts, dur);
  return (dur >= 0 && sweep_is_recent(sweep, reach)) ||
         (sweep_overlaps(sweep, ts, reach) && wants_thread(sweep, utid));
}

static bool is_runnable(const Store *store, Id state) {
  StateKind kind = state_of_row(store, state);
  return kind == STATE_RUNNABLE || kind == STATE_PREEMPTED;
}

// One more than a thread's last two rows so far.
typedef struct {
  Id last, before;
} Tail;

static void keep_state(Sweep *sweep, Id row) {
  if (row != NO_ID) sweep->kept[TABLE_thread_state][row] = true;
}

// Whether `why` reads `row`, which follows the kept row `last`: it tells how a wait that reaches
// into the window ended. Rows that last no time may come between.
static bool ends_wanted_state(const Sweep *sweep, Id row, Id last) {
  const Store *store = sweep->store;
  return sweep->has_context && thread_state_ts(store, row) > sweep->to &&
         (thread_state_ts(store, last) <= sweep->to || !thread_state_dur(store, last));
}

static void follow_kept_state(Sweep *sweep, Id row, Id last) {
  const Store *store = sweep->store;
  if (ends_wanted_state(sweep, row, last)) {
    keep_state(sweep, row);
    keep_state(sweep, thread_state_waker_id(store, row));
    vec_push(&sweep->late_wakings, row);
  } else if (thread_state_dur(store, last) < 0) {
    keep_state(sweep, row);  // Without it, a state whose end was lost would seem to go on.
  }
}

// What came before a runnable state says whether it was preempted, and may yet be given a reason.
static void keep_state_before(Sweep *sweep, Id row, Id before) {
  if (before != NO_ID && is_runnable(sweep->store, row)) keep_state(sweep, before);
}

static void keep_tails(Sweep *sweep, const Tail *tails) {
  const Store *store = sweep->store;
  sweep->frontiers = NEW_ARRAY(int64_t, thread_rows(store) + 1);
  for (Id utid = 0; utid <= thread_rows(store); utid++) {
    Id last = tails[utid].last - 1, before = tails[utid].before - 1;
    sweep->frontiers[utid] = sweep->recent;
    if (last == NO_ID) continue;
    keep_state(sweep, last);
    keep_state_before(sweep, last, before);
    Id first = before != NO_ID && is_runnable(store, last) ? before : last;
    sweep->frontiers[utid] = MIN(sweep->recent, thread_state_ts(store, first));
  }
}

void mark_states(Sweep *sweep) {
  const Store *store = sweep->store;
  bool *kept = sweep->kept[TABLE_thread_state];
  Tail *tails = NEW_ARRAY(Tail, thread_rows(store) + 1);
  Spans *spans = NEW(Spans);
  while (next_spans(&store->tables[TABLE_thread_state], COLUMN_thread_state_ts,
                    COLUMN_thread_state_dur, COLUMN_thread_state_utid, spans)) {
    for (Id i = 0, row = spans->first; i < spans->count; i++, row++) {
      int64_t ts = int_from_cell(spans->ts[i]);
      Id utid = id_from_cell(spans->utid[i]), last = tails[utid].last - 1;
      kept[row] |= keeps_span(sweep, ts, int_from_cell(spans->dur[i]), utid);
      if (kept[row] && ts < sweep->from && sweep->has_context) keep_state_before(sweep, row, last);
      if (last != NO_ID && kept[last]) follow_kept_state(sweep, row, last);
      tails[utid] = (Tail){row + 1, last + 1};
    }
  }
  if (!sweep_is_last(sweep)) keep_tails(sweep, tails);
  free(spans);
  free(tails);
}

// A CPU's last run shows that the earlier ones with no duration lost their ends. It is also how
// CPUs are counted.
void mark_runs(Sweep *sweep) {
  const Store *store = sweep->store;
  bool *kept = sweep->kept[TABLE_sched];
  Map last_runs = {0};
  Spans *spans = NEW(Spans);
  while (next_spans(&store->tables[TABLE_sched], COLUMN_sched_ts, COLUMN_sched_dur,
                    COLUMN_sched_utid, spans)) {
    for (Id i = 0, row = spans->first; i < spans->count; i++, row++) {
      int64_t dur = int_from_cell(spans->dur[i]);
      Id utid = id_from_cell(spans->utid[i]);
      kept[row] |= keeps_span(sweep, int_from_cell(spans->ts[i]), dur, utid);
      if (dur >= 0) continue;
      kept[row] |= !sweep_is_last(sweep);  // Its running state may yet be ended, and summed.
      uint64_t cpu = pair_key(thread_machine_id(store, utid), sched_cpu(store, row));
      if (kept[row] || sweep->has_context || !sweep_is_last(sweep) || map_find(&last_runs, cpu)) {
        map_put(&last_runs, cpu, row);
      }
    }
  }
  MAP_EACH (entry, &last_runs) kept[entry->value] = true;
  map_free(&last_runs);
  free(spans);
}

// --tag means a whole tag if any line has it, so the first line of each stays.
void mark_moments(Sweep *sweep) {
  const Store *store = sweep->store;
  Map tags = {0};
  for (Id row = 0; row < android_logs_rows(store); row++) {
    bool is_first =
        sweep->has_context && *map_slot(&tags, android_logs_tag(store, row), row) == row;
    sweep->kept[TABLE_android_logs][row] |=
        is_first ||
        keeps_span(sweep, android_logs_ts(store, row), 0, android_logs_utid(store, row));
  }
  map_free(&tags);
  for (Id row = 0; row < spurious_sched_wakeup_rows(store); row++) {
    sweep->kept[TABLE_spurious_sched_wakeup][row] = keeps_span(
        sweep, spurious_sched_wakeup_ts(store, row), 0, spurious_sched_wakeup_utid(store, row));
  }
}
