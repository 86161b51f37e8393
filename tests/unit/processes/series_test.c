#include "model/series.h"

#include "tests/support/testing.h"

TEST(the_peak_and_the_trough_are_those_of_a_plain_search) {
  enum { TIMES = 3000 };
  Random random = {1};
  Series series = {0};
  int64_t values[TIMES];
  for (int64_t ts = 0; ts < TIMES; ts++) {
    for (int64_t pushes = random_between(&random, 1, 2); pushes--;) {
      values[ts] = random_between(&random, -500, 500);
      series_push(&series, ts, values[ts]);
    }
  }
  for (int i = 0; i < 500; i++) {
    int64_t from = random_between(&random, 0, TIMES - 1);
    int64_t to = random_between(&random, from, TIMES - 1), peak = from, trough = from;
    for (int64_t ts = from; ts <= to; ts++) {
      if (values[ts] > values[peak]) peak = ts;
      if (values[ts] < values[trough]) trough = ts;
    }
    assert_int_equal(series_peak(&series, from, to).ts, peak);
    assert_int_equal(series_trough(&series, from, to).ts, trough);
  }
  series_free(&series);
}

TEST(a_part_that_is_sampled_late_is_not_growth) {
  Series early = {0}, late = {0};
  series_push(&early, 10, 5);
  series_push(&early, 30, 7);
  series_push(&late, 20, 100);
  Series sum = series_sum((const Series *[]){&early, &late}, 2);
  Level level = series_level(&sum, 0, 40);
  assert_true(level.first == 105 && level.last == 107 && level.growth == 2 && level.peak_ts == 30);
  assert_true(series_level(&sum, 0, 9).last == NO_INT);
  series_free(&early);
  series_free(&late);
  series_free(&sum);
}

TEST(a_sparkline_fills_its_height_only_with_a_real_change) {
  int64_t growth[] = {NO_INT, 1000, 2000}, noise[] = {1000, 1001};
  scale_sparkline(growth, COUNT_OF(growth), false);
  scale_sparkline(noise, COUNT_OF(noise), false);
  assert_true(growth[0] == 0 && growth[1] == 1 && growth[2] == SPARK_HEIGHT);
  assert_true(noise[0] == 1 && noise[1] == 1);
}

RUN_TESTS(cmocka_unit_test(the_peak_and_the_trough_are_those_of_a_plain_search),
          cmocka_unit_test(a_part_that_is_sampled_late_is_not_growth),
          cmocka_unit_test(a_sparkline_fills_its_height_only_with_a_real_change))
