// Follows a slice's waits from thread to thread. Time only moves forward, on every thread and CPU,
// so each is read through a place that is kept between visits.
#include "model/why/cpu_holder.h"
#include "model/why/why.h"
#include "sql/analysis/binder.h"
#include "sql/analysis/contention.h"
#include "sql/analysis/frames.h"
#include "sql/analysis/wakeups.h"
#include "sql/base/parallel.h"

// Rows in time order, and how many of them have begun.
typedef struct {
  Rows rows;
  size_t begun;
} Lane;

typedef struct {
  Id utid;  // NO_ID if it is not known.
  int64_t until;
} Holder;

// Who holds a lock while a thread sleeps for it, the latest first.
typedef VEC(Holder) Holders;

typedef struct {
  Lane slices;
  Id hint;
  Id lock_slice;  // That `holders` are for.
  Holders holders;
  bool is_ready, is_in_chain;
} ThreadPlace;

typedef struct {
  Store *store;
  const ThreadStates *states;
  const Wakeups *wakeups;
  Progress *progress;
  Why why;
  StringPool keys;  // A key's id, less one, is its cause.
  ThreadPlace *threads;
  CpuReader cpus;
  size_t chain_length;
} Tracer;

// A stretch in which one thread stays in one slice and one state.
typedef struct {
  Id link, utid, slice;
  StateSpan span;
  StateSpan whole;  // The state, from its own start to its own end.
} Stretch;

static void follow_thread(Tracer *tracer, Id link, Id utid, int64_t from, int64_t to);

// The last row that began by `ts`, or NO_ID. Lowers `until` to when the next one begins.
static Id lane_seek(Lane *lane, const Table *table, size_t column, int64_t ts, int64_t *until) {
  const Id *rows = lane->rows.rows;
  size_t reach = 1;
  for (; lane->begun + reach <= lane->rows.count; lane->begun += reach, reach *= 2) {
    if (int_from_cell(table_cell(table, column, rows[lane->begun + reach - 1])) > ts) break;
  }
  Rows near = {rows + lane->begun, MIN(reach - 1, lane->rows.count - lane->begun)};
  lane->begun += rows_up_to(near, table, column, ts);
  if (lane->begun < lane->rows.count) {
    *until = MIN(*until, int_from_cell(table_cell(table, column, rows[lane->begun])));
  }
  return lane->begun ? rows[lane->begun - 1] : NO_ID;
}

// The deepest slice at `ts`, or NO_ID. Lowers `until` to when that may change.
static Id slice_at(const Store *store, Lane *lane, int64_t ts, int64_t *until) {
  Id slice = lane_seek(lane, &store->tables[TABLE_slice], COLUMN_slice_ts, ts, until);
  for (; slice != NO_ID; slice = slice_parent_id(store, slice)) {
    int64_t end = end_of_slice(store, slice);
    if (end <= ts) continue;
    *until = MIN(*until, end);
    break;
  }
  return slice;
}

// A thread's own stack of slices, rather than an async track that belongs to it.
static Rows stack_of_thread(Store *store, Id utid) {
  Rows tracks = groups_get(tracks_by_thread(store), utid), best = {tracks.rows, 0};
  for (size_t i = 0; i < tracks.count; i++) {
    Rows slices = groups_get(slices_by_track(store), tracks.rows[i]);
    Text type = store_text(store, track_type(store, tracks.rows[i]));
    if (slices.count && text_equal(type, TEXT("thread_execution"))) return slices;
    if (slices.count > best.count) best = slices;
  }
  return best;
}

static ThreadPlace *place_of(Tracer *tracer, Id utid) {
  ThreadPlace *place = &tracer->threads[utid];
  if (!place->is_ready) place->slices.rows = stack_of_thread(tracer->store, utid);
  place->is_ready = true;
  return place;
}

static StateSpan state_at(const Tracer *tracer, Id utid, int64_t ts) {
  return thread_state_hinted(tracer->states, utid, ts, &tracer->threads[utid].hint);
}

static CauseKey key_of(const Tracer *tracer, const Stretch *at, CauseKind kind, Id other) {
  const Store *store = tracer->store;
  bool in_kernel = at->span.kind == STATE_IO || at->span.kind == STATE_BLOCKED;
  return (CauseKey){at->link,
                    kind,
                    at->utid,
                    at->span.kind,
                    other,
                    at->slice == NO_ID ? NO_STRING : slice_name(store, at->slice),
                    in_kernel ? thread_state_blocked_function(store, at->span.row) : NO_STRING,
                    NO_STRING};
}

// Charges the stretch to the cause that has this key.
static WhyStep charge(Tracer *tracer, const CauseKey *key, const Stretch *at, Id cpu) {
  Causes *causes = &tracer->why.causes;
  Id id = strings_intern(&tracer->keys, (Text){(const char *)key, sizeof *key}) - 1;
  if (id == causes->count) {
    Id depth = key->parent == NO_ID ? 0 : causes->items[key->parent].depth + 1;
    vec_push(causes, (Cause){.key = *key, .depth = depth});
  }
  WhyStep step = {at->span.start, subtract_clamped(at->span.end, at->span.start), id, at->slice,
                  cpu};
  Cause *cause = &causes->items[id];
  cause->total = add_clamped(cause->total, step.dur);
  cause->count++;
  if (step.dur > cause->longest.dur) cause->longest = step;
  return step;
}

// Ends the chain here. A step that only continues the last one joins it.
static void add_step(Tracer *tracer, const CauseKey *key, const Stretch *at, Id cpu) {
  WhyStep step = charge(tracer, key, at, cpu);
  WhyStep *last = tracer->why.steps.count ? &vec_last(&tracer->why.steps) : NULL;
  if (!last || last->cause != step.cause || last->slice != step.slice || last->cpu != cpu) {
    vec_push(&tracer->why.steps, step);
    return;
  }
  Cause *cause = &tracer->why.causes.items[step.cause];
  last->dur = add_clamped(last->dur, step.dur);
  cause->count--;
  if (last->dur > cause->longest.dur) cause->longest = *last;
}

static void stop(Tracer *tracer, const Stretch *at, CauseKind kind) {
  CauseKey key = key_of(tracer, at, kind, NO_ID);
  add_step(tracer, &key, at,
           kind == CAUSE_RUNNING ? thread_state_cpu(tracer->store, at->span.row) : NO_ID);
}

static void follow(Tracer *tracer, CauseKey key, const Stretch *at) {
  bool is_cycle = tracer->threads[key.other].is_in_chain;
  if (is_cycle || tracer->chain_length == LONGEST_CHAIN) {
    key.kind = is_cycle ? CAUSE_CYCLE : CAUSE_TOO_DEEP;
    add_step(tracer, &key, at, NO_ID);
    return;
  }
  Id link = charge(tracer, &key, at, NO_ID).cause;
  follow_thread(tracer, link, key.other, at->span.start, at->span.end);
}

// The Running row on whose CPU a runnable thread queued: the one it lost if it never stopped being
// runnable, else the one it got. NO_ID if the trace shows neither.
static Id awaited_run(const Tracer *tracer, const Stretch *at) {
  StateSpan whole = at->whole;
  StateSpan before = state_at(tracer, at->utid, subtract_clamped(whole.start, 1));
  if (before.kind == STATE_RUNNING) return before.row;
  StateSpan after = state_at(tracer, at->utid, whole.end);
  return after.kind == STATE_RUNNING ? after.row : NO_ID;
}

static void explain_runnable(Tracer *tracer, const Stretch *at) {
  Store *store = tracer->store;
  Id run = awaited_run(tracer, at);
  Id cpu = run == NO_ID ? NO_ID : thread_state_cpu(store, run);
  Id ucpu = run == NO_ID ? NO_ID : thread_state_ucpu(store, run);
  CauseKey key = {at->link, CAUSE_CPU, at->utid,  STATE_RUNNABLE,
                  NO_ID,    NO_STRING, NO_STRING, NO_STRING};
  key.parent = charge(tracer, &key, at, cpu).cause;
  key.state = at->span.kind;
  for (Stretch part = *at; part.span.start < at->span.end; part.span.start = part.span.end) {
    part.span.end = at->span.end;
    Id holder = cpu_holder(&tracer->cpus, ucpu, part.span.start, &part.span.end);
    key.kind = holder == NO_ID || holder == at->utid ? CAUSE_CPU_UNKNOWN
               : thread_is_idle(store, holder) > 0   ? CAUSE_CPU_IDLE
                                                     : CAUSE_CPU_HELD;
    key.other = key.kind == CAUSE_CPU_HELD ? holder : NO_ID;
    add_step(tracer, &key, &part, cpu);
  }
}

static Wakeup woken_at(const Tracer *tracer, Id utid, int64_t ts) {
  return wakeup_at(tracer->wakeups, utid, ts, &tracer->threads[utid].hint);
}

static void explain_by_wakeup(Tracer *tracer, const Stretch *at) {
  Wakeup wakeup = woken_at(tracer, at->utid, at->whole.end);
  if (at->span.kind == STATE_UNKNOWN) {
    if (wakeup.waker != NO_ID && thread_start_ts(tracer->store, at->utid) == wakeup.ts) {
      follow(tracer, key_of(tracer, at, CAUSE_CREATOR, wakeup.waker), at);
    } else {
      stop(tracer, at, CAUSE_NO_STATE);
    }
  } else if (wakeup.waker != NO_ID) {
    follow(tracer, key_of(tracer, at, CAUSE_WAKER, wakeup.waker), at);
  } else if (wakeup.is_interrupt) {
    CauseKey key = key_of(tracer, at, CAUSE_INTERRUPT, NO_ID);
    key.detail = wakeup.interrupt;
    add_step(tracer, &key, at, NO_ID);
  } else {
    bool ended = thread_state_dur(tracer->store, at->span.row) >= 0;
    stop(tracer, at, ended ? CAUSE_NO_WAKER : CAUSE_NEVER_WOKEN);
  }
}

static bool is_lock_wait(const Store *store, Id slice) {
  Contention contention;
  return slice != NO_ID && contention_parse(slice_name_text(store, slice), &contention);
}

// The thread's last sleep for a lock that ended after `from` and before `to`; else an empty span.
static StateSpan last_lock_wait(Tracer *tracer, Id utid, int64_t from, int64_t to) {
  StateSpan span = state_at(tracer, utid, to - 1);
  for (; span.end > from; span = state_at(tracer, utid, span.start - 1)) {
    Lane lane = {place_of(tracer, utid)->slices.rows, 0};
    int64_t until = INT64_MAX;
    if (span.kind == STATE_SLEEPING && span.end < to &&
        is_lock_wait(tracer->store, slice_at(tracer->store, &lane, span.start, &until))) {
      return span;
    }
    if (span.start <= from) break;
  }
  return (StateSpan){0};
}

// A contention slice names only the first owner. The last is the thread that ends the sleep, and if
// that one had itself slept for the lock, whoever woke it came before, and so on.
static void find_holders(Tracer *tracer, const Stretch *at, Id owner, Holders *holders) {
  StateSpan sleep = at->whole;
  Id holder = sleep.kind == STATE_SLEEPING ? woken_at(tracer, at->utid, sleep.end).waker : NO_ID;
  holders->count = 0;
  int64_t until = sleep.end;
  while (holder != NO_ID && holder != owner) {
    StateSpan wait = last_lock_wait(tracer, holder, sleep.start, until);
    if (wait.start == wait.end) break;
    vec_push(holders, (Holder){holder, until});
    until = wait.end;
    holder = woken_at(tracer, holder, until).waker;
  }
  // After an earlier sleep in the same slice, the first owner has already let go.
  StateTimes before =
      thread_times(tracer->states, at->utid, slice_ts(tracer->store, at->slice), sleep.start);
  if (holder == NO_ID || (owner != NO_ID && !before.ns[STATE_SLEEPING])) holder = owner;
  vec_push(holders, (Holder){holder, until});
}

static bool explain_by_lock(Tracer *tracer, const Stretch *at) {
  Store *store = tracer->store;
  Contention contention;
  if (!contention_of_slice(store, at->slice, &contention)) return false;
  ThreadPlace *place = &tracer->threads[at->utid];
  Holders *holders = &place->holders;
  if (place->lock_slice != at->slice || !holders->count ||
      holders->items[0].until <= at->span.start) {
    find_holders(tracer, at, contention_owner(store, at->slice, &contention), holders);
    place->lock_slice = at->slice;
  }
  Stretch part = *at;
  Id parent = slice_parent_id(store, at->slice);
  if (contention.is_monitor && is_lock_wait(store, parent)) part.slice = parent;
  for (; part.span.start < at->span.end; part.span.start = part.span.end) {
    while (vec_last(holders).until <= part.span.start) holders->count--;
    Holder holder = vec_last(holders);
    part.span.end = MIN(holder.until, at->span.end);
    if (holder.utid == NO_ID) {
      explain_by_wakeup(tracer, &part);
    } else {
      follow(tracer, key_of(tracer, &part, CAUSE_LOCK, holder.utid), &part);
    }
  }
  return true;
}

static bool explain_by_binder(Tracer *tracer, Stretch at) {
  Store *store = tracer->store;
  if (!slice_is_named(store, at.slice, BINDER_CALL)) return false;
  Id reply = binder_reply_of(store, at.slice), server = thread_of_slice(store, reply);
  if (server == NO_ID) return false;
  // The server's slice ends a little before it wakes the caller.
  bool server_wakes = woken_at(tracer, at.utid, at.whole.end).waker == server;
  int64_t served = server_wakes ? at.span.end : MIN(at.span.end, end_of_slice(store, reply));
  if (served <= at.span.start) return false;
  CauseKey key = key_of(tracer, &at, CAUSE_BINDER, server);
  const BinderCall *call = binder_find_call(store, at.slice);
  if (call && call->endpoint != NO_ID) key.detail = slice_name(store, call->endpoint);
  Stretch rest = at;
  at.span.end = rest.span.start = served;
  follow(tracer, key, &at);
  if (rest.span.start < rest.span.end) explain_by_wakeup(tracer, &rest);
  return true;
}

static void explain_stretch(Tracer *tracer, const Stretch *at) {
  switch (at->span.kind) {
    case STATE_RUNNING: stop(tracer, at, CAUSE_RUNNING); return;
    case STATE_RUNNABLE:
    case STATE_PREEMPTED: explain_runnable(tracer, at); return;
    case STATE_IO: stop(tracer, at, CAUSE_IO); return;
    case STATE_SLEEPING:
    case STATE_UNKNOWN:
      if (at->slice != NO_ID && (explain_by_binder(tracer, *at) || explain_by_lock(tracer, at))) {
        return;
      }
      break;
    default: break;
  }
  explain_by_wakeup(tracer, at);
}

// Recurses through explain_stretch, at most LONGEST_CHAIN deep.
static void follow_thread(Tracer *tracer, Id link, Id utid, int64_t from, int64_t to) {
  ThreadPlace *place = place_of(tracer, utid);
  place->is_in_chain = true;
  tracer->chain_length++;
  Stretch at = {.link = link, .utid = utid, .whole.end = from};
  for (; from < to && !progress_cancelled(tracer->progress); from = at.span.end) {
    if (at.whole.end <= from) at.whole = state_at(tracer, utid, from);
    at.span = (StateSpan){from, MIN(at.whole.end, to), at.whole.kind, at.whole.row};
    at.slice = slice_at(tracer->store, &place->slices, from, &at.span.end);
    explain_stretch(tracer, &at);
  }
  tracer->chain_length--;
  place->is_in_chain = false;
}

static void index_states(void *store) { thread_states(store); }

static void index_slices(void *store) {
  slices_by_track(store);
  slices_by_parent(store);
  binder_calls(store);
}

static void follow_slice(Tracer *tracer, Id slice, StateSpan span) {
  Store *store = tracer->store;
  run_together((Task){index_states, store}, (Task){index_slices, store});
  tracer->states = thread_states(store);
  tracer->cpus = (CpuReader){.store = store, .states = tracer->states};
  tracer->wakeups = store_wakeups(store);
  tracer->threads = NEW_ARRAY(ThreadPlace, thread_rows(store));
  Id utid = thread_of_slice(store, slice);
  Rows stack = groups_get(slices_by_track(store), slice_track_id(store, slice));
  tracer->threads[utid] = (ThreadPlace){.slices.rows = stack, .is_ready = true};
  follow_thread(tracer, NO_ID, utid, span.start, span.end);
  vec_free(&tracer->cpus.places);
  for (Id i = 0; i < thread_rows(store); i++) vec_free(&tracer->threads[i].holders);
  free(tracer->threads);
}

Why why_explain(Store *store, Id slice, const Scope *scope, Progress *progress) {
  StateSpan span = {MAX(slice_ts(store, slice), scope->from),
                    MIN(end_of_slice(store, slice), scope->to), STATE_UNKNOWN, NO_ID};
  Why why = {.slice = slice, .ts = span.start};
  if (span.start >= span.end) return why;
  why.dur = subtract_clamped(span.end, span.start);
  Tracer tracer = {.store = store, .progress = progress, .why = why};
  strings_init(&tracer.keys);
  if (thread_of_slice(store, slice) != NO_ID) {
    follow_slice(&tracer, slice, span);
  } else {
    stop(&tracer, &(Stretch){NO_ID, NO_ID, slice, span, span}, CAUSE_NO_THREAD);
  }
  strings_free(&tracer.keys);
  return tracer.why;
}

Id why_subject(Store *store, Id slice) {
  if (thread_of_slice(store, slice) != NO_ID || !timeline_frame_rows(store)) return slice;
  // An expected frame has the name of the actual one.
  Id upid = track_upid(store, slice_track_id(store, slice));
  VEC_EACH (frame, drawn_frames(store)) {
    if (frame->upid != upid || slice_name(store, frame->slice) != slice_name(store, slice))
      continue;
    Id longer = frame->prepare;
    if (longer == NO_ID ||
        (frame->draw != NO_ID && slice_length(store, frame->draw) > slice_length(store, longer))) {
      longer = frame->draw;
    }
    if (longer != NO_ID) return longer;
  }
  return slice;
}

void why_free(Why *why) {
  vec_free(&why->steps);
  vec_free(&why->causes);
}
