// A quantity over time, such as a process's RSS: each value holds until the next.
#pragma once

#include "model/scope.h"

typedef struct {
  int64_t ts, value;
} SeriesPoint;

// A zeroed series is empty.
typedef struct {
  VEC(SeriesPoint) points;
  IdVec run_peaks;  // For each whole run of points, the first with its greatest value.
} Series;

// Times never go back. The last value given for a time is the one that counts.
void series_push(Series *series, int64_t ts, int64_t value);
// Adds to the latest value, which is 0 before the first change.
void series_change(Series *series, int64_t ts, int64_t change);
// The sum of the parts. Each counts with its first value until that is sampled, so that coming to
// know a part does not look like growth.
Series series_sum(const Series *const *parts, size_t count);
void series_free(Series *series);

// The value just after `ts`; NO_INT before the first.
int64_t series_at(const Series *series, int64_t ts);
// The greatest value in [from, to] and when it was first reached; a value of NO_INT if there is
// none. It costs a step for every 64 points or so.
SeriesPoint series_peak(const Series *series, int64_t from, int64_t to);
// The least value likewise, at a step for every point.
SeriesPoint series_trough(const Series *series, int64_t from, int64_t to);
// When part `index` begins, of `count` equal parts of [from, to].
int64_t time_of_part(int64_t from, int64_t to, size_t index, size_t count);
// The greatest value in each such part, for a chart.
void series_sample(const Series *series, int64_t from, int64_t to, int64_t *values, size_t count);

// The heights of a sparkline of such values, in place: 0 where there was none, else from 1 for the
// least to SPARK_HEIGHT for the greatest. Changes of under a tenth of the values stay lower than
// that, so that noise does not look like growth.
enum { SPARK_HEIGHT = 64 };
void scale_sparkline(int64_t *values, size_t count, bool from_zero);

// What a series did over some time. All are NO_INT if it had no value by the end of that.
typedef struct {
  int64_t first, last, growth;
  int64_t peak, peak_ts;
} Level;

Level series_level(const Series *series, int64_t from, int64_t to);

// The scope's time, within the trace's.
static inline int64_t scope_start(const Scope *scope, const Store *store) {
  return CLAMP(scope->from, store->start_ts, store->end_ts);
}

static inline int64_t scope_end(const Scope *scope, const Store *store) {
  return CLAMP(scope->to, scope_start(scope, store), store->end_ts);
}
