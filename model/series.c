#include "model/series.h"

#include "sql/base/search.h"

enum { RUN = 64 };

// A run is indexed once no later push can change it.
static void index_runs(Series *series) {
  const SeriesPoint *points = series->points.items;
  size_t first = series->run_peaks.count * RUN, peak = first;
  if (first + RUN >= series->points.count - 1) return;
  for (size_t i = first; i < first + RUN; i++) {
    if (points[i].value > points[peak].value) peak = i;
  }
  vec_push(&series->run_peaks, (Id)peak);
}

void series_push(Series *series, int64_t ts, int64_t value) {
  if (series->points.count && vec_last(&series->points).ts >= ts) {
    vec_last(&series->points).value = value;
  } else if (!series->points.count || vec_last(&series->points).value != value) {
    vec_push(&series->points, (SeriesPoint){ts, value});
    index_runs(series);
  }
}

void series_change(Series *series, int64_t ts, int64_t change) {
  if (!series->points.count) series_push(series, INT64_MIN, 0);
  series_push(series, ts, add_clamped(vec_last(&series->points).value, change));
}

Series series_sum(const Series *const *parts, size_t count) {
  Series sum = {0};
  size_t *next = NEW_ARRAY(size_t, count);
  for (;;) {
    const SeriesPoint *earliest = NULL;
    size_t moved = 0;
    for (size_t i = 0; i < count; i++) {
      if (next[i] == parts[i]->points.count) continue;
      const SeriesPoint *point = &parts[i]->points.items[next[i]];
      if (earliest && earliest->ts <= point->ts) continue;
      earliest = point;
      moved = i;
    }
    if (!earliest) break;
    next[moved]++;
    int64_t total = 0;
    for (size_t i = 0; i < count; i++) {
      const SeriesPoint *points = parts[i]->points.count ? parts[i]->points.items : NULL;
      if (points) total = add_clamped(total, points[MAX(next[i], 1) - 1].value);
    }
    series_push(&sum, earliest->ts, total);
  }
  free(next);
  return sum;
}

void series_free(Series *series) {
  vec_free(&series->points);
  vec_free(&series->run_peaks);
}

static size_t points_up_to(const Series *series, int64_t ts) {
  size_t count = 0;
  BISECT(count, series->points.count, series->points.items[count].ts <= ts);
  return count;
}

int64_t series_at(const Series *series, int64_t ts) {
  size_t count = points_up_to(series, ts);
  return count ? series->points.items[count - 1].value : NO_INT;
}

SeriesPoint series_peak(const Series *series, int64_t from, int64_t to) {
  size_t at = points_up_to(series, from), end = points_up_to(series, to);
  SeriesPoint peak = {from, at ? series->points.items[at - 1].value : NO_INT};
  while (at < end) {
    bool is_run = at % RUN == 0 && at + RUN <= end && at / RUN < series->run_peaks.count;
    SeriesPoint point = series->points.items[is_run ? series->run_peaks.items[at / RUN] : at];
    if (point.value > peak.value) peak = point;
    at += is_run ? RUN : 1;
  }
  return peak;
}

SeriesPoint series_trough(const Series *series, int64_t from, int64_t to) {
  SeriesPoint trough = {from, series_at(series, from)};
  for (size_t at = points_up_to(series, from), end = points_up_to(series, to); at < end; at++) {
    SeriesPoint point = series->points.items[at];
    if (trough.value == NO_INT || point.value < trough.value) trough = point;
  }
  return trough;
}

int64_t time_of_part(int64_t from, int64_t to, size_t index, size_t count) {
  int64_t length = MAX(subtract_clamped(to, from), 0), parts = (int64_t)MAX(count, 1);
  return add_clamped(from,
                     length / parts * (int64_t)index + length % parts * (int64_t)index / parts);
}

void series_sample(const Series *series, int64_t from, int64_t to, int64_t *values, size_t count) {
  for (size_t i = 0; i < count; i++) {
    int64_t start = time_of_part(from, to, i, count), end = time_of_part(from, to, i + 1, count);
    values[i] = series_peak(series, start, i + 1 < count && end > start ? end - 1 : end).value;
  }
}

void scale_sparkline(int64_t *values, size_t count, bool from_zero) {
  int64_t low = from_zero ? 0 : INT64_MAX, high = -INT64_MAX;
  for (size_t i = 0; i < count; i++) {
    if (values[i] == NO_INT) continue;
    low = MIN(low, values[i]);
    high = MAX(high, values[i]);
  }
  double range = (double)MAX(subtract_clamped(high, low), MAX(high / 10, 1));
  for (size_t i = 0; i < count; i++) {
    double share = (double)subtract_clamped(values[i], low) / range;
    values[i] = values[i] == NO_INT ? 0 : 1 + (int64_t)(share * (SPARK_HEIGHT - 1));
  }
}

Level series_level(const Series *series, int64_t from, int64_t to) {
  SeriesPoint peak = series_peak(series, from, to);
  if (peak.value == NO_INT) return (Level){NO_INT, NO_INT, NO_INT, NO_INT, NO_INT};
  size_t before = points_up_to(series, subtract_clamped(from, 1));
  int64_t first = series->points.items[MAX(before, 1) - 1].value, last = series_at(series, to);
  return (Level){first, last, subtract_clamped(last, first), peak.value, peak.ts};
}
