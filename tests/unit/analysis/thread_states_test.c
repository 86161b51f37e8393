#include "sql/analysis/slice_times.h"
#include "tests/support/random_threads.h"
#include "tests/support/testing.h"

enum { SEEDS = 25 };

static StateKind kind_of(const char *state, int64_t io_wait) {
  Store *store = store_new();
  Id row = thread_state_add(store);
  thread_state_set_state(store, row, store_intern_string(store, state));
  thread_state_set_io_wait(store, row, io_wait);
  StateKind kind = state_of_row(store, row);
  store_free(store);
  return kind;
}

TEST(kernel_states_are_classified) {
  assert_int_equal(kind_of("Running", NO_INT), STATE_RUNNING);
  assert_int_equal(kind_of("R", NO_INT), STATE_RUNNABLE);
  assert_int_equal(kind_of("R+", 1), STATE_PREEMPTED);
  assert_int_equal(kind_of("S", 1), STATE_SLEEPING);
  assert_int_equal(kind_of("D", 1), STATE_IO);
  assert_int_equal(kind_of("DK", 1), STATE_IO);
  assert_int_equal(kind_of("D", 0), STATE_BLOCKED);
  assert_int_equal(kind_of("D", NO_INT), STATE_BLOCKED);
  assert_int_equal(kind_of("DK", NO_INT), STATE_BLOCKED);
  assert_int_equal(kind_of("I", NO_INT), STATE_OTHER);
  assert_int_equal(kind_of("Z", NO_INT), STATE_OTHER);
  assert_int_equal(kind_of(NULL, NO_INT), STATE_OTHER);
}

static void check_range(Store *store, Id utid, const StateKind *kinds, int64_t from, int64_t to,
                        Id *hint) {
  const ThreadStates *states = thread_states(store);
  StateTimes expected = {0}, walked = {0};
  for (int64_t ts = from; ts < to; ts++) {
    expected.ns[ts >= 0 && ts < RANDOM_TRACE_END ? kinds[ts] : STATE_UNKNOWN]++;
  }
  StateTimes plain = thread_times(states, utid, from, to);
  StateTimes hinted = thread_times_hinted(states, utid, from, to, hint);
  StateCursor cursor = thread_spans(states, utid, from, to);
  for (StateSpan span; state_next(&cursor, &span);) {
    assert_true(span.start < span.end);
    assert_int_equal(thread_state_at(states, utid, span.start).row, span.row);
    walked.ns[span.kind] += span.end - span.start;
  }
  assert_memory_equal(&plain, &expected, sizeof expected);
  assert_memory_equal(&hinted, &expected, sizeof expected);
  assert_memory_equal(&walked, &expected, sizeof expected);
}

TEST(any_range_matches_a_count_of_its_nanoseconds) {
  for (uint64_t seed = 1; seed <= SEEDS; seed++) {
    Store *store = random_threads(seed);
    Random random = {seed};
    for (Id utid = 0; utid < thread_rows(store); utid++) {
      StateKind kinds[RANDOM_TRACE_END];
      states_by_nanosecond(store, utid, kinds);
      Id hint = 0;
      for (int i = 0; i < 40; i++) {
        int64_t from = random_between(&random, -50, RANDOM_TRACE_END);
        int64_t length = random_between(&random, 0, i % 2 ? 30 : RANDOM_TRACE_END);
        check_range(store, utid, kinds, from, from + length, &hint);
      }
    }
    assert_int_equal(thread_times(thread_states(store), NO_ID, 5, 12).ns[STATE_UNKNOWN], 7);
    store_free(store);
  }
}

// The deepest slice of the track at each nanosecond, and the sum of each slice's share.
static void count_self_times(const Store *store, Id track, StateTimes *self) {
  StateKind kinds[RANDOM_TRACE_END];
  Id deepest[RANDOM_TRACE_END];
  states_by_nanosecond(store, track_utid(store, track), kinds);
  memset(deepest, 0xFF, sizeof deepest);
  for (Id slice = 0; slice < slice_rows(store); slice++) {
    if (slice_track_id(store, slice) != track) continue;
    for (int64_t ts = slice_ts(store, slice); ts < end_of_slice(store, slice); ts++) {
      deepest[ts] = slice;
    }
  }
  for (size_t ts = 0; ts < RANDOM_TRACE_END; ts++) {
    if (deepest[ts] != NO_ID) self[deepest[ts]].ns[kinds[ts]]++;
  }
}

static void check_slice(SliceMeter *meter, PieceWalk *walk, const StateTimes *self, Id slice) {
  const Store *store = meter->store;
  StateTimes total = meter_total(meter, slice), own = meter_self(meter, slice);
  assert_int_equal(state_times_total(&total), slice_length(store, slice));
  assert_memory_equal(&own, &self[slice], sizeof own);
  assert_int_equal(meter_self_length(meter, slice), state_times_total(&own));
  int64_t at = slice_ts(store, slice);
  SlicePiece piece;
  for (pieces_start(walk, slice); pieces_next(walk, &piece); at = piece.end) {
    assert_int_equal(piece.start, at);
    assert_true(piece.start < piece.end);
  }
  assert_int_equal(at, end_of_slice(store, slice));
}

TEST(total_and_self_times_add_up) {
  size_t most_children = 0;
  for (uint64_t seed = 1; seed <= SEEDS; seed++) {
    Store *store = random_threads(seed);
    StateTimes *self = NEW_ARRAY(StateTimes, slice_rows(store));
    for (Id track = 0; track < track_rows(store); track++) count_self_times(store, track, self);
    SliceMeter meter = meter_new(store);
    PieceWalk walk = pieces_new(store, true);
    for (Id slice = 0; slice < slice_rows(store); slice++) {
      check_slice(&meter, &walk, self, slice);
      most_children = MAX(most_children, groups_get(walk.children, slice).count);
    }
    pieces_free(&walk);
    meter_free(&meter);
    free(self);
    store_free(store);
  }
  assert_true(most_children > 256);  // Enough for the kept sums to be used.
}

RUN_TESTS(cmocka_unit_test(kernel_states_are_classified),
          cmocka_unit_test(any_range_matches_a_count_of_its_nanoseconds),
          cmocka_unit_test(total_and_self_times_add_up))
