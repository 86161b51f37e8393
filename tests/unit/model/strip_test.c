#include "model/timeline/strip.h"

#include "tests/support/testing.h"

enum { MOST_COLUMNS = 40, TRACE_START = 1000 };

typedef struct {
  Store *store;
  StripSource source;
  Strip strip;
} Fixture;

static void fixture_init(Fixture *fixture, StripKind kind) {
  *fixture = (Fixture){.store = store_new()};
  fixture->source.store = fixture->store;
  fixture->strip = (Strip){.source = &fixture->source, .kind = kind};
  fixture->store->start_ts = TRACE_START;
}

static void fixture_free(Fixture *fixture) {
  strip_free(&fixture->strip);
  map_free(&fixture->source.frames);
  store_free(fixture->store);
}

static Id add_slice(Fixture *fixture, int64_t ts, int64_t dur) {
  Id row = slice_add(fixture->store);
  slice_set_ts(fixture->store, row, ts);
  slice_set_dur(fixture->store, row, dur);
  strip_add(&fixture->strip, row);
  return row;
}

// Instants, unfinished slices, overlaps and equal times, in bursts.
static void fill_at_random(Fixture *fixture, Random *random) {
  int64_t ts = TRACE_START;
  fixture->store->end_ts = 400000;
  for (int64_t left = random_between(random, 0, 3000); left; left--) {
    ts += random_between(random, 0, random_chance(random, 2) ? 5000 : 20);
    if (fixture->strip.kind == STRIP_SAMPLES) {
      Id row = counter_add(fixture->store);
      counter_set_ts(fixture->store, row, ts);
      counter_set_value(fixture->store, row, (double)random_between(random, -500, 500));
      strip_add(&fixture->strip, row);
    } else if (random_between(random, 0, 1000) == 0) {
      add_slice(fixture, ts, -1);
    } else {
      add_slice(fixture, ts, random_between(random, 0, random_chance(random, 1) ? 3000 : 12));
    }
  }
  strip_summarise(&fixture->strip);
}

static Bin bin_by_brute_force(const Strip *strip, int64_t from, int64_t to) {
  Bin bin = {.row = NO_ID};
  for (size_t i = 0; i < strip->rows.count; i++) {
    Item item = strip_item(strip, i);
    double ns = (double)(MIN(item.span.end, to) - MAX(item.span.start, from));
    if (ns <= 0 && (item.span.start < from || item.span.start >= to)) continue;
    double rank = strip->kind == STRIP_SAMPLES ? strip_sample(strip, i) : ns;
    bin.covered += ns;
    if (strip->kind == STRIP_SAMPLES) bin.area += rank * ns;
    if (bin.row != NO_ID && rank <= bin.rank) continue;
    bin.row = item.row;
    bin.rank = rank;
  }
  return bin;
}

static void check_window(const Strip *strip, Window window) {
  Bin bins[MOST_COLUMNS];
  strip_paint(strip, window, bins);
  for (int column = 0; column < window.columns; column++) {
    Bin wanted =
        bin_by_brute_force(strip, window_time(window, column), window_time(window, column + 1));
    assert_int_equal(bins[column].row, wanted.row);
    assert_true(bins[column].covered == wanted.covered);
    assert_true(bins[column].area == wanted.area);
    assert_true(bins[column].rank == wanted.rank);
    assert_int_equal(strip_item_in(strip, window, column).row, wanted.row);
  }
}

TEST(summaries_agree_with_brute_force) {
  for (uint64_t seed = 1; seed <= 60; seed++) {
    Random random = {seed};
    Fixture fixture;
    fixture_init(&fixture, seed % 2 ? STRIP_SLICES : STRIP_SAMPLES);
    fill_at_random(&fixture, &random);
    for (int i = 0; i < 8; i++) {
      Window window = {random_between(&random, 0, i % 2 ? 2000 : fixture.store->end_ts),
                       random_between(&random, 1, INT64_C(2) << (2 * i)),
                       (int)random_between(&random, 1, MOST_COLUMNS)};
      check_window(&fixture.strip, window);
    }
    fixture_free(&fixture);
  }
}

TEST(a_short_janky_frame_outranks_long_good_ones) {
  Fixture fixture;
  fixture_init(&fixture, STRIP_SLICES);
  fixture.strip.holds_frames = true;
  for (int i = 0; i < 500; i++) {
    Id frame = timeline_frame_add(fixture.store);
    map_put(&fixture.source.frames, slice_rows(fixture.store), frame);
    const char *tag = i == 321 ? "Self Jank" : i == 7 ? "Buffer Stuffing" : "No Jank";
    timeline_frame_set_jank_tag(fixture.store, frame, store_intern_string(fixture.store, tag));
    add_slice(&fixture, 1000 + 100 * i, i == 321 ? 5 : 90);
  }
  strip_summarise(&fixture.strip);
  assert_int_equal(strip_bin(&fixture.strip, (TimeSpan){0, 60000}).row, 321);
  assert_int_equal(strip_bin(&fixture.strip, (TimeSpan){0, 30000}).row, 7);
  assert_int_equal(slice_jank(&fixture.source, 321), JANK_MISSED);
  assert_int_equal(slice_jank(&fixture.source, 7), JANK_MINOR);
  assert_int_equal(slice_jank(&fixture.source, 8), JANK_NONE);
  fixture_free(&fixture);
}

TEST(steps_from_an_item_or_a_time) {
  Fixture fixture;
  fixture_init(&fixture, STRIP_SLICES);
  add_slice(&fixture, 1000, 0);
  add_slice(&fixture, 1000, 10);
  add_slice(&fixture, 2000, 10);
  strip_summarise(&fixture.strip);
  const Strip *strip = &fixture.strip;
  assert_int_equal(strip_step(strip, strip_item(strip, 0), 1000, true).row, 1);
  assert_int_equal(strip_step(strip, strip_item(strip, 0), 1000, false).row, NO_ID);
  assert_int_equal(strip_step(strip, strip_item(strip, 2), 2000, true).row, NO_ID);
  assert_int_equal(strip_step(strip, NO_ITEM, 1500, true).row, 2);
  assert_int_equal(strip_step(strip, NO_ITEM, 1500, false).row, 1);
  fixture_free(&fixture);
}

static void check_zooms(TimeSpan bounds, int columns, int64_t anchor) {
  Window whole = window_over(bounds, columns), window = whole;
  for (int i = 0; i < 64; i++) {
    window = window_zoom(window, true, anchor, bounds);
    assert_true(window_holds(window, anchor));
    assert_true(window.from >= bounds.start);
  }
  assert_int_equal(window.step, 1);
  for (int i = 0; i < 64; i++) window = window_zoom(window, false, anchor, bounds);
  assert_int_equal(window.from, whole.from);
  assert_int_equal(window.step, whole.step);
}

TEST(zooms_from_the_whole_trace_to_nanoseconds_and_back) {
  Random random = {5};
  for (int i = 0; i < 500; i++) {
    int64_t start = random_between(&random, -1000, INT64_C(1) << 61);
    TimeSpan bounds = {start, start + random_between(&random, 0, INT64_C(1) << (i % 62))};
    int columns = (int)random_between(&random, 1, 300);
    check_zooms(bounds, columns, random_between(&random, bounds.start, bounds.end));
    int64_t from = random_between(&random, bounds.start, bounds.end);
    TimeSpan span = {from, random_between(&random, from, bounds.end)};
    Window fitted = window_fit(span, columns, bounds);
    assert_true(window_holds(fitted, span.start) && window_holds(fitted, span.end));
  }
}

TEST(ticks_are_round) {
  assert_int_equal(window_tick((Window){0, 1, 50}, 10), 10);
  assert_int_equal(window_tick((Window){0, 13, 50}, 10), 200);
  assert_int_equal(window_tick((Window){0, 21, 50}, 10), 500);
  assert_int_equal(window_tick((Window){0, 51, 50}, 10), 1000);
}

RUN_TESTS(cmocka_unit_test(summaries_agree_with_brute_force),
          cmocka_unit_test(a_short_janky_frame_outranks_long_good_ones),
          cmocka_unit_test(steps_from_an_item_or_a_time),
          cmocka_unit_test(zooms_from_the_whole_trace_to_nanoseconds_and_back),
          cmocka_unit_test(ticks_are_round))
