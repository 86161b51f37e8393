#include "model/why/tree.h"

#include <inttypes.h>

#include "tests/support/random_threads.h"
#include "tests/support/testing.h"
#include "tests/support/traces.h"

enum { APP = 10, WORKER, READER, SERVER = 20 };

static Builder *new_app(void) {
  Builder *b = builder_new();
  builder_process(b, APP, "app");
  builder_thread(b, WORKER, APP, "worker");
  builder_thread(b, READER, APP, "reader");
  builder_process(b, SERVER, "server");
  return b;
}

static Id find_slice(const Store *store, const char *name) {
  Id slice = 0;
  while (slice < slice_rows(store) && !slice_is_named(store, slice, text_of(name))) slice++;
  require(slice < slice_rows(store));
  return slice;
}

// Compares the steps of the slice called "task", as lines of "dur tid reason".
static void check_steps(Builder *b, const char *expected) {
  Store *store = built_store(b);
  Why why = why_explain(store, find_slice(store, "task"), &WHOLE_TRACE, NULL);
  Buffer text = {0};
  VEC_EACH (step, &why.steps) {
    const Cause *cause = &why.causes.items[step->cause];
    int64_t tid = cause->key.utid == NO_ID ? -1 : thread_tid(store, cause->key.utid);
    buffer_format(&text, "%" PRId64 " %" PRId64 " ", step->dur, tid);
    cause_explain(store, &why, cause, &text);
    buffer_add_byte(&text, '\n');
  }
  assert_string_equal(buffer_string(&text), expected);
  buffer_free(&text);
  why_free(&why);
  store_free(store);
}

TEST(follows_the_waker_and_its_waker) {
  Builder *b = new_app();
  builder_slice(b, 100, 200, APP, "task");
  builder_run(b, 90, 20, 0, APP, "S");
  builder_run(b, 90, 30, 1, WORKER, "S");
  builder_run(b, 90, 40, 2, READER, "D");
  builder_slice(b, 95, 110, READER, "read");
  builder_blocked_reason(b, 131, READER, true, "submit_bio_wait");
  builder_waking(b, 200, 2, 0, READER);
  builder_run(b, 200, 20, 2, READER, "S");
  builder_waking(b, 210, 1, READER, WORKER);
  builder_run(b, 210, 90, 1, WORKER, "S");
  builder_slice(b, 210, 80, WORKER, "inflate");
  builder_waking(b, 280, 1, WORKER, APP);
  builder_run(b, 290, 20, 0, APP, "S");
  check_steps(b,
              "10 10 running in task\n"
              "10 11 running; wakes app (10)\n"
              "10 12 running in read; wakes worker (11)\n"
              "70 12 I/O in submit_bio_wait, during read; wakes worker (11)\n"
              "5 12 running in read; wakes worker (11)\n"
              "5 12 running; wakes worker (11)\n"
              "70 11 running in inflate; wakes app (10)\n"
              "10 10 runnable, CPU idle\n"
              "10 10 running in task\n");
}

TEST(names_who_held_the_cpu) {
  Builder *b = new_app();
  builder_slice(b, 100, 100, APP, "task");
  builder_switch(b, 90, 0, 0, "R", APP);
  builder_switch(b, 110, 0, APP, "R+", SERVER);
  builder_switch(b, 150, 0, SERVER, "S", WORKER);
  builder_switch(b, 180, 0, WORKER, "S", APP);
  check_steps(b,
              "10 10 running in task\n"
              "40 10 preempted, CPU held by server (20)\n"
              "30 10 preempted, CPU held by worker (11)\n"
              "20 10 running in task\n");
}

TEST(stops_at_interrupts_and_missing_data) {
  Builder *b = new_app();
  builder_compact_sched(b, true);
  builder_run(b, 10, 10, 0, READER, "S");
  builder_run(b, 10, 10, 1, READER + 1, "S");
  builder_begin(b, 100, APP, "task");
  builder_run(b, 110, 10, 0, APP, "S");
  builder_run(b, 100, 400, 1, SERVER, "S");
  builder_irq_waking(b, 150, 1, SERVER, APP);
  builder_run(b, 152, 8, 0, APP, "S");
  builder_irq(b, 195, 10, 1, 7, "touch");
  builder_waking(b, 200, 1, SERVER, APP);
  builder_run(b, 201, 9, 0, APP, "S");
  builder_run(b, 300, 10, 0, APP, "S");
  check_steps(b,
              "10 10 in task, with no scheduling data\n"
              "10 10 running in task\n"
              "30 10 asleep in task until an interrupt (timer or device)\n"
              "2 10 runnable, CPU idle\n"
              "8 10 running in task\n"
              "40 10 asleep in task until an interrupt, IRQ (touch)\n"
              "1 10 runnable, CPU idle\n"
              "9 10 running in task\n"
              "90 10 asleep in task, waker missing from the trace\n"
              "10 10 running in task\n"
              "190 10 asleep in task until the trace ends, with no waker\n");
}

TEST(follows_a_binder_call_without_wakings) {
  Builder *b = new_app();
  builder_slice(b, 100, 100, APP, "task");
  builder_run(b, 100, 20, 0, APP, "S");
  builder_binder_call(b, 110, 80, APP, 120, 60, SERVER);
  builder_run(b, 120, 65, 1, SERVER, "S");
  builder_slice(b, 121, 59, SERVER, "AIDL::java::IPower::wake::server");
  builder_run(b, 190, 20, 0, APP, "S");
  check_steps(
      b,
      "10 10 running in task\n"
      "10 10 running in binder transaction\n"
      "1 20 running in binder reply; server (20) serves binder call IPower.wake from app (10)\n"
      "59 20 running in AIDL::java::IPower::wake::server;"
      " server (20) serves binder call IPower.wake from app (10)\n"
      "10 10 asleep in binder transaction, waker missing from the trace\n"
      "10 10 running in task\n");
}

TEST(follows_a_call_within_a_call_until_each_server_wakes_its_caller) {
  Builder *b = new_app();
  builder_process(b, 30, "hal");
  builder_slice(b, 110, 80, APP, "task");
  builder_run(b, 100, 10, 0, APP, "S");
  builder_binder_call(b, 110, 80, APP, 110, 70, SERVER);
  builder_run(b, 110, 10, 1, SERVER, "S");
  builder_binder_call(b, 120, 50, SERVER, 120, 45, 30);
  builder_run(b, 120, 55, 2, 30, "S");
  builder_waking(b, 169, 2, 30, SERVER);
  builder_run(b, 170, 25, 1, SERVER, "S");
  builder_waking(b, 189, 1, SERVER, APP);
  builder_run(b, 190, 10, 0, APP, "S");
#define OUTER "; server (20) serves binder call from app (10)\n"
#define INNER "; hal (30) serves binder call from server (20)" OUTER
  check_steps(b,  // clang-format off
              "10 20 running in binder reply" OUTER
              "45 30 running in binder reply" INNER
              "4 30 running" INNER
              "1 20 runnable, CPU idle" OUTER
              "10 20 running in binder reply" OUTER
              "9 20 running" OUTER
              "1 10 runnable, CPU idle\n");  // clang-format on
}

#define MONITOR                                                                      \
  "monitor contention with owner worker (11) at void a.Cache.fill()(Cache.java:12) " \
  "waiters=0 blocking from void a.Cache.get()(Cache.java:30)"

TEST(a_lock_passes_from_its_owner_through_other_waiters) {
  Builder *b = new_app();
  builder_run(b, 50, 100, 1, WORKER, "S");
  builder_run(b, 60, 10, 2, READER, "S");
  builder_slice(b, 65, 85, READER, MONITOR);
  builder_waking(b, 150, 1, WORKER, READER);
  builder_run(b, 150, 30, 2, READER, "S");
  builder_run(b, 60, 20, 3, SERVER, "S");
  builder_slice(b, 75, 95, SERVER, MONITOR);
  builder_waking(b, 170, 2, READER, SERVER);
  builder_run(b, 170, 40, 3, SERVER, "S");
  builder_run(b, 90, 10, 0, APP, "S");
  builder_slice(b, 100, 100, APP, "task");
  builder_slice(b, 100, 100, APP, MONITOR);
  builder_waking(b, 200, 0, SERVER, APP);
  builder_run(b, 200, 10, 0, APP, "S");
  check_steps(b,
              "50 11 running; app (10) waits for a lock held by worker (11) in a.Cache.fill\n"
              "20 12 running; app (10) waits for a lock held by reader (12)\n"
              "30 20 running; app (10) waits for a lock held by server (20)\n");
}

TEST(a_deadlock_is_a_cycle) {
  Builder *b = new_app();
  builder_run(b, 90, 10, 0, APP, "S");
  builder_run(b, 90, 10, 1, WORKER, "S");
  builder_begin(b, 100, APP, "task");
  builder_begin(b, 100, APP, "Lock contention on A (owner tid: 11)");
  builder_begin(b, 100, WORKER, "Lock contention on B (owner tid: 10)");
  builder_run(b, 190, 10, 2, SERVER, "S");
  check_steps(b,
              "100 11 asleep in a cycle of waits, on app (10), during Lock contention on B (owner "
              "tid: 10); app (10) waits for a lock held by worker (11) (A)\n");
}

TEST(a_new_thread_waits_for_its_creator) {
  Builder *b = new_app();
  builder_run(b, 90, 10, 0, APP, "S");
  builder_slice(b, 100, 60, APP, "task");
  builder_run(b, 90, 60, 1, WORKER, "S");
  builder_new_thread(b, 140, WORKER, 13, "helper");
  builder_run(b, 140, 30, 2, 13, "S");
  builder_waking(b, 160, 0, 13, APP);
  builder_run(b, 160, 10, 0, APP, "S");
  check_steps(b, "40 11 running; starts helper (13)\n20 13 running; wakes app (10)\n");
}

TEST(an_async_slice_says_that_it_has_no_thread) {
  Builder *b = new_app();
  builder_async_begin(b, 100, APP, "task", 1);
  builder_async_end(b, 150, APP, "task", 1);
  check_steps(b, "50 -1 not on a thread, so no scheduling data\n");
}

TEST(a_chain_has_a_limit) {
  enum { RELAY = LONGEST_CHAIN + 50, FIRST = 1000 };
  Builder *b = builder_new();
  for (int32_t i = 0; i < RELAY; i++) {
    builder_run(b, 10 + i, 1, 0, FIRST + i, "S");
    if (i) builder_waking(b, 1000 + i * 10 - 1, 0, FIRST + i - 1, FIRST + i);
    builder_run(b, 1000 + i * 10, 9, 0, FIRST + i, "S");
  }
  builder_slice(b, 900, 100 + (RELAY - 1) * 10, FIRST + RELAY - 1, "task");
  Store *store = built_store(b);
  Why why = why_explain(store, 0, &WHOLE_TRACE, NULL);
  const Cause *first = &why.causes.items[why.steps.items[0].cause];
  assert_int_equal(first->key.kind, CAUSE_TOO_DEEP);
  assert_int_equal(first->depth, LONGEST_CHAIN - 1);
  why_free(&why);
  store_free(store);
}

// Steps tile the slice, and each shows the state that its thread was really in.
static void check_tiling(Store *store, const Why *why) {
  int64_t at = slice_ts(store, why->slice);
  VEC_EACH (step, &why->steps) {
    const Cause *cause = &why->causes.items[step->cause];
    assert_int_equal(step->ts, at);
    assert_true(step->dur > 0);
    assert_false(cause_is_link(cause));
    at += step->dur;
    StateTimes times = thread_times(thread_states(store), cause->key.utid, step->ts, at);
    assert_int_equal(times.ns[cause->key.state], step->dur);
    if (step->slice == NO_ID) continue;
    assert_int_equal(thread_of_slice(store, step->slice), cause->key.utid);
    assert_true(slice_ts(store, step->slice) <= step->ts && end_of_slice(store, step->slice) >= at);
  }
  assert_int_equal(at, end_of_slice(store, why->slice));
}

static void check_tree(const Store *store, const Why *why) {
  size_t count = why->causes.count;
  int64_t *below = NEW_ARRAY(int64_t, count + 1);
  VEC_EACH (cause, &why->causes) below[MIN(cause->key.parent, count)] += cause->total;
  assert_int_equal(below[count], slice_length(store, why->slice));
  IdVec order = why_tree_order(why), path = {0};
  VEC_EACH (id, &order) {
    const Cause *cause = &why->causes.items[*id];
    assert_int_equal(below[*id], cause_is_link(cause) ? cause->total : 0);
    require(cause->depth <= path.count);
    if (cause->depth < path.count) {
      assert_true(why->causes.items[path.items[cause->depth]].total >= cause->total);
    }
    path.count = cause->depth;
    assert_int_equal(cause->key.parent, path.count ? vec_last(&path) : NO_ID);
    vec_push(&path, *id);
  }
  vec_free(&path);
  vec_free(&order);
  free(below);
}

static void check_ranking(const Store *store, const Why *why) {
  Causes ranked = why_ranked(why);
  int64_t total = 0, last = INT64_MAX;
  VEC_EACH (cause, &ranked) {
    assert_true(cause->total <= last);
    total += last = cause->total;
  }
  assert_int_equal(total, slice_length(store, why->slice));
  vec_free(&ranked);
}

// However it is folded, the rows that show nothing under them add up to the slice.
static void check_folding(const Store *store, const Why *why, Random *random) {
  CauseTree tree = cause_tree_new(why);
  for (int turn = 0; tree.rows.count && turn < 6; turn++) {
    int64_t total = 0;
    VEC_EACH (row, &tree.rows) total += cause_row_is_unfolded(&tree, *row) ? 0 : row->time;
    assert_int_equal(total, slice_length(store, why->slice));
    size_t row = random_next(random) % tree.rows.count,
           place = random_next(random) % tree.order.count;
    if (turn % 3 == 2) {
      row = cause_tree_reveal(&tree, place);
      assert_int_equal(tree.rows.items[row].place, place);
      assert_int_equal(tree.rows.items[row].minor, 0);
    } else {
      row = turn % 3 ? cause_tree_fold(&tree, row) : cause_tree_unfold(&tree, row);
      assert_true(row < tree.rows.count);
    }
  }
  cause_tree_free(&tree);
}

TEST(causes_add_up_whatever_the_threads_do) {
  size_t seen[CAUSE_NO_THREAD + 1] = {0};
  for (uint64_t seed = 1; seed <= 12; seed++) {
    Store *store = random_threads(seed);
    for (Id slice = 0; slice < slice_rows(store); slice += slice < 20 ? 1 : 7) {
      Why why = why_explain(store, slice, &WHOLE_TRACE, NULL);
      check_tiling(store, &why);
      check_tree(store, &why);
      check_ranking(store, &why);
      check_folding(store, &why, &(Random){seed + slice});
      VEC_EACH (cause, &why.causes) seen[cause->key.kind]++;
      why_free(&why);
    }
    store_free(store);
  }
  for (size_t kind = 0; kind < COUNT_OF(seen); kind++) {
    assert_true(seen[kind] || kind == CAUSE_CREATOR || kind == CAUSE_TOO_DEEP);
  }
}

RUN_TESTS(cmocka_unit_test(follows_a_call_within_a_call_until_each_server_wakes_its_caller),
          cmocka_unit_test(follows_the_waker_and_its_waker),
          cmocka_unit_test(names_who_held_the_cpu),
          cmocka_unit_test(stops_at_interrupts_and_missing_data),
          cmocka_unit_test(follows_a_binder_call_without_wakings),
          cmocka_unit_test(a_lock_passes_from_its_owner_through_other_waiters),
          cmocka_unit_test(a_deadlock_is_a_cycle),
          cmocka_unit_test(a_new_thread_waits_for_its_creator),
          cmocka_unit_test(an_async_slice_says_that_it_has_no_thread),
          cmocka_unit_test(a_chain_has_a_limit),
          cmocka_unit_test(causes_add_up_whatever_the_threads_do))
