// A quantity over time, such as a process's RSS: each value holds until the next.
#pragma once

#include "sql/base/vec.h"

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
// When part `index` begins, of `count` equal parts of [from, to].
int64_t time_of_part(int64_t from, int64_t to, size_t index, size_t count);
// The greatest value in each such part, for a chart.
void series_sample(const Series *series, int64_t from, int64_t to, int64_t *values, size_t count);

// What a series did over some time. All are NO_INT if it had no value by the end of that.
typedef struct {
  int64_t first, last, growth;
  int64_t peak, peak_ts;
} Level;

Level series_level(const Series *series, int64_t from, int64_t to);
