// The search for dense stretches skips most of a trace, so it is checked against one that does not.
#include "model/summary/stretches.h"
#include "tests/support/android_traces.h"
#include "tests/support/testing.h"
#include "tests/support/traces.h"

enum { RUNS = 300 };

typedef struct {
  int64_t start, end;
} Burst;

// The greatest excess among all stretches that start densely and hold enough.
static int64_t greatest_excess(const Burst *runs, StretchRule rule) {
  int64_t best = 0;
  for (size_t first = 0; first < RUNS; first++) {
    int64_t ns = 0;
    for (size_t last = first; last < RUNS; last++) {
      if (last > first && ns * 100 <= (runs[last].start - runs[first].start) * rule.percent) break;
      ns += runs[last].end - runs[last].start;
      if (ns >= rule.least)
        best = MAX(best, ns * 100 - (runs[last].end - runs[first].start) * rule.percent);
    }
  }
  return best;
}

TEST(skipping_finds_what_a_full_search_does) {
  int found = 0;
  for (uint64_t seed = 1; seed <= 60; seed++) {
    Random random = {seed};
    Builder *b = android_builder(34);
    Burst runs[RUNS];
    int64_t ts = MS(1), gap = 1;
    for (size_t i = 0; i < RUNS; i++) {
      if (i % 12 == 0)
        gap = random_chance(&random, 8) ? MS(1) : MS(random_between(&random, 20, 400));
      runs[i] = (Burst){ts, ts + random_between(&random, MS(1), MS(14))};
      builder_run(b, ts, runs[i].end - ts, 0, APP, "S");
      ts = runs[i].end + random_between(&random, 1, gap);
    }
    Store *store = built_store(b);
    StretchRule rule = {STATE_RUNNING, HOG_PERCENT, NOTICED_DELAY};
    Id utid = thread_state_utid(store, 0);
    Stretch stretch = densest_stretch(store, &WHOLE_TRACE, utid, rule);
    assert_int_equal(stretch.ns * 100 - (stretch.end - stretch.start) * rule.percent,
                     greatest_excess(runs, rule));
    found += stretch.ns > 0;
    store_free(store);
  }
  assert_in_range(found, 10, 50);
}

RUN_TESTS(cmocka_unit_test(skipping_finds_what_a_full_search_does))
