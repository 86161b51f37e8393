#include "tests/support/random_threads.h"

#include <stdio.h>

#include "tests/support/testing.h"

enum { THREADS = 6, CPUS = 2, FIRST_TID = 100 };

// The track of thread n is track n. Thread 0 is idle, and its track is on no thread.
typedef struct {
  Store *store;
  Random random;
  Id last_state[THREADS], last_run[CPUS];
  IdVec open[THREADS];
  Id last_call;
} World;

static Id any(World *world, Id count) { return (Id)random_between(&world->random, 0, count - 1); }

static void change_state(World *world, Id utid, int64_t ts) {
  static const char *const names[] = {"Running", "Running", "R", "R", "R",  "R+",
                                      "S",       "S",       "S", "D", "DK", "I"};
  Store *store = world->store;
  Id last = world->last_state[utid], row = world->last_state[utid] = thread_state_add(store);
  if (last != NO_ID && random_chance(&world->random, 95)) {
    int64_t dur = ts - thread_state_ts(store, last);
    thread_state_set_dur(store, last, random_chance(&world->random, 95) ? dur : dur / 2);
  }
  const char *name = names[any(world, COUNT_OF(names))];
  thread_state_set_ts(store, row, ts);
  thread_state_set_dur(store, row, -1);
  thread_state_set_utid(store, row, utid);
  thread_state_set_state(store, row, store_intern_string(store, name));
  if (random_chance(&world->random, 70)) thread_state_set_io_wait(store, row, any(world, 2));
  if (strcmp(name, "Running") == 0) {
    thread_state_set_cpu(store, row, utid % CPUS);
    thread_state_set_ucpu(store, row, utid % CPUS);
  } else if (strcmp(name, "R") == 0 && random_chance(&world->random, 90)) {
    thread_state_set_waker_utid(store, row, any(world, THREADS));
    thread_state_set_irq_context(store, row, random_chance(&world->random, 10));
  }
}

static void switch_cpu(World *world, Id cpu, int64_t ts) {
  Store *store = world->store;
  Id last = world->last_run[cpu], row = world->last_run[cpu] = sched_add(store);
  if (last != NO_ID && random_chance(&world->random, 95)) {
    sched_set_dur(store, last, ts - sched_ts(store, last));
  }
  sched_set_ts(store, row, ts);
  sched_set_dur(store, row, -1);
  sched_set_cpu(store, row, cpu);
  sched_set_ucpu(store, row, cpu);
  sched_set_utid(store, row, any(world, THREADS));
}

static void begin_slice(World *world, Id track, int64_t ts) {
  Store *store = world->store;
  char lock[64];
  snprintf(lock, sizeof lock, "Lock contention on a lock (owner tid: %u)",
           FIRST_TID + any(world, THREADS + 1));
  const char *names[] = {"binder transaction", "binder reply", lock, "draw", "load", "parse"};
  Id choice = any(world, COUNT_OF(names)), slice = slice_add(store);
  IdVec *open = &world->open[track];
  slice_set_ts(store, slice, ts);
  slice_set_dur(store, slice, -1);
  slice_set_track_id(store, slice, track);
  slice_set_name(store, slice, store_intern_string(store, names[choice]));
  slice_set_depth(store, slice, (Id)open->count);
  slice_set_parent_id(store, slice, open->count ? vec_last(open) : NO_ID);
  vec_push(open, slice);
  if (choice == 0) world->last_call = slice;
  if (choice == 1 && world->last_call != NO_ID) {
    Id flow = flow_add(store);
    flow_set_slice_out(store, flow, world->last_call);
    flow_set_slice_in(store, flow, slice);
  }
}

// The outermost slice of thread 1 never ends, so that it gathers many children.
static void change_slice(World *world, Id track, int64_t ts) {
  IdVec *open = &world->open[track];
  if (open->count <= (track == 1) || random_chance(&world->random, track == 1 ? 15 : 42)) {
    begin_slice(world, track, ts);
    return;
  }
  Id slice = vec_pop(open);
  slice_set_dur(world->store, slice, ts - slice_ts(world->store, slice));
}

static void add_thread(World *world) {
  Store *store = world->store;
  Id utid = thread_add(store), track = track_add(store);
  thread_set_tid(store, utid, utid ? FIRST_TID + utid : 0);
  thread_set_is_idle(store, utid, !utid);
  thread_set_upid(store, utid, 0);
  track_set_utid(store, track, utid ? utid : NO_ID);
  world->last_state[utid] = NO_ID;
}

Store *random_threads(uint64_t seed) {
  World world = {store_new(), {seed}, .last_run = {NO_ID, NO_ID}, .last_call = NO_ID};
  process_set_pid(world.store, process_add(world.store), FIRST_TID + 1);
  for (Id i = 0; i < THREADS; i++) add_thread(&world);
  for (int64_t ts = 0; ts < RANDOM_TRACE_END - 20; ts += any(&world, 2)) {
    if (ts > 30 && random_chance(&world.random, 15)) {
      change_state(&world, 1 + any(&world, THREADS - 1), ts);
    }
    if (random_chance(&world.random, 5)) switch_cpu(&world, any(&world, CPUS), ts);
    if (random_chance(&world.random, 10)) change_slice(&world, any(&world, THREADS), ts);
    if (random_chance(&world.random, 12)) change_slice(&world, 1, ts);
  }
  for (Id i = 0; i < THREADS; i++) vec_free(&world.open[i]);
  world.store->start_ts = 0;
  world.store->end_ts = RANDOM_TRACE_END;
  store_freeze(world.store);
  return world.store;
}

static bool end_was_lost(const Store *store, Id row) {
  for (Id later = row + 1; later < thread_state_rows(store); later++) {
    if (thread_state_utid(store, later) == thread_state_utid(store, row)) return true;
  }
  for (Id run = 0; run < sched_rows(store); run++) {
    bool same_cpu = sched_cpu(store, run) == thread_state_cpu(store, row);
    if (same_cpu && sched_ts(store, run) > thread_state_ts(store, row)) return true;
  }
  return false;
}

// A running state that has an end, though its run has none.
static bool outlasts_its_run(const Store *store, Id row) {
  if (state_of_row(store, row) != STATE_RUNNING || thread_state_dur(store, row) < 0) return false;
  for (Id run = 0; run < sched_rows(store); run++) {
    if (sched_dur(store, run) < 0 && sched_ts(store, run) == thread_state_ts(store, row) &&
        sched_utid(store, run) == thread_state_utid(store, row))
      return true;
  }
  return false;
}

void states_by_nanosecond(const Store *store, Id utid, StateKind kinds[RANDOM_TRACE_END]) {
  for (size_t ts = 0; ts < RANDOM_TRACE_END; ts++) kinds[ts] = STATE_UNKNOWN;
  for (Id row = 0; row < thread_state_rows(store); row++) {
    int64_t ts = thread_state_ts(store, row), dur = thread_state_dur(store, row);
    if (thread_state_utid(store, row) != utid || (dur < 0 && end_was_lost(store, row))) continue;
    if (outlasts_its_run(store, row)) continue;
    for (int64_t at = ts; at < store_span_end(store, ts, dur); at++) {
      kinds[at] = state_of_row(store, row);
    }
  }
}
