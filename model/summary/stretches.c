#include "model/summary/stretches.h"

#include "model/why/cpu_holder.h"

enum { PROBES = 64 };

static bool is_state(StateKind kind, StateKind wanted) {
  return (kind == STATE_PREEMPTED ? STATE_RUNNABLE : kind) == wanted;
}

typedef struct {
  const ThreadStates *states;
  StretchRule rule;
  int64_t to;
  Id hint;
  Stretch best;
  double best_excess;
} Search;

static int64_t time_in_state(Search *search, int64_t from, int64_t to) {
  StateTimes times = thread_times_hinted(search->states, search->best.utid, from,
                                         MIN(to, search->to), &search->hint);
  return search->rule.state == STATE_RUNNING ? times.ns[STATE_RUNNING]
                                             : state_times_runnable(&times);
}

// Walks from `from` to at least `until`, and on to the end of any stretch that is then open. Gives
// the time reached.
static int64_t walk(Search *search, int64_t from, int64_t until) {
  StretchRule rule = search->rule;
  StateCursor cursor = thread_spans(search->states, search->best.utid, from, search->to);
  Stretch open = search->best;
  double excess = 0;
  for (StateSpan span; (excess > 0 || cursor.at < until) && state_next(&cursor, &span);) {
    int64_t length = subtract_clamped(span.end, span.start);
    if (!is_state(span.kind, rule.state)) {
      excess -= (double)length * rule.percent;
      continue;
    }
    if (excess <= 0) open = (Stretch){open.utid, span.start, 0, 0};
    excess = MAX(excess, 0) + (double)length * (100 - rule.percent);
    open.end = span.end;
    open.ns = add_clamped(open.ns, length);
    if (excess <= search->best_excess || open.ns < rule.least) continue;
    search->best_excess = excess;
    search->best = open;
  }
  return cursor.at;
}

// Every start of a stretch is dense too. So none begins before `next` unless the time until `least`
// after that holds the rule's part of `least`, and most of a trace is skipped by ever longer sums.
Stretch densest_stretch(Store *store, const Scope *scope, Id utid, StretchRule rule) {
  Search search = {thread_states(store), rule, scope_end(scope, store), .best = {.utid = utid}};
  int64_t at = scope_start(scope, store), dense = rule.least / 100 * rule.percent;
  if (time_in_state(&search, at, search.to) < rule.least) return search.best;
  for (int64_t reach = rule.least; at < search.to;) {
    int64_t next = add_clamped(at, reach);
    int64_t ahead = time_in_state(&search, at, add_clamped(next, rule.least));
    if (ahead < dense) {
      at = next;
      if (ahead < dense / 2) reach = add_clamped(reach, reach);
    } else if (reach > rule.least) {
      reach = MAX(reach / 4, rule.least);
    } else {
      at = walk(&search, at, next);
    }
  }
  return search.best;
}

// A waiting thread is taken to have wanted the CPU that it next ran on or, failing that, last did.
static Id awaited_cpu(Store *store, Id utid, StateSpan wait) {
  const ThreadStates *states = thread_states(store);
  StateSpan run = thread_state_at(states, utid, wait.end);
  if (run.kind != STATE_RUNNING)
    run = thread_state_at(states, utid, subtract_clamped(wait.start, 1));
  return run.kind == STATE_RUNNING ? thread_state_ucpu(store, run.row) : NO_ID;
}

CpuWitness stretch_witness(Store *store, const Stretch *stretch, StateKind state) {
  Map seen = {0};
  Id most_seen = NO_ID;
  int probed = 0, busy = 0;
  CpuReader reader = {.store = store, .states = thread_states(store)};
  for (size_t probe = 0; probe < PROBES; probe++) {
    int64_t ts = time_of_part(stretch->start, stretch->end, probe, PROBES), until = ts;
    StateSpan span = thread_state_at(reader.states, stretch->utid, ts);
    if (!is_state(span.kind, state)) continue;
    probed++;
    Id cpu = state == STATE_RUNNING ? thread_state_ucpu(store, span.row)
                                    : awaited_cpu(store, stretch->utid, span);
    Id holder = cpu_holder(&reader, cpu, ts, &until);
    if (holder == NO_ID || thread_is_idle(store, holder) == 1) continue;
    busy++;
    uint64_t most = map_get(&seen, most_seen, 0);
    if (++*map_slot(&seen, holder, 0) > most) most_seen = holder;
  }
  vec_free(&reader.places);
  map_free(&seen);
  return (CpuWitness){busy && busy * 100 >= probed * HOG_PERCENT, most_seen};
}
