#include "model/callstacks/growth.h"

#include <math.h>

static int compare_reals(const void *a, const void *b) {
  return COMPARE(*(const double *)a, *(const double *)b);
}

static double slope_between(const int64_t *trend, const Coverage *coverage, size_t from,
                            size_t to) {
  return ((double)trend[to] - (double)trend[from]) /
         (coverage->point_dumps[to] - coverage->point_dumps[from]);
}

// The mean change from one dump to the next, without the highest and lowest quarter of them.
static double typical_change(const int64_t *trend, const Coverage *coverage) {
  double steps[MAX_TREND_POINTS];
  size_t count = coverage->point_count - 1;
  for (size_t i = 0; i < count; i++) steps[i] = slope_between(trend, coverage, i, i + 1);
  qsort(steps, count, sizeof *steps, compare_reals);
  if (count == 2) return steps[0];  // Both must rise.
  size_t trimmed = (count + 1) / 4;
  double sum = 0;
  for (size_t i = trimmed; i < count - trimmed; i++) sum += steps[i];
  return sum / (double)(count - 2 * trimmed);
}

// The median of the slopes between every two points.
static double median_slope(const int64_t *trend, const Coverage *coverage) {
  double slopes[MAX_TREND_POINTS * MAX_TREND_POINTS / 2];
  size_t count = 0;
  for (size_t to = 1; to < coverage->point_count; to++) {
    for (size_t from = 0; from < to; from++)
      slopes[count++] = slope_between(trend, coverage, from, to);
  }
  qsort(slopes, count, sizeof *slopes, compare_reals);
  return slopes[count / 2];
}

// Two standard deviations of the sampling error in the trend's change. Samples fall as a Poisson
// process, so the variance of a number of bytes is at most that number times the interval.
static double noise_of(const int64_t *trend, const Coverage *coverage, Measure measure) {
  double moved = 0;
  for (size_t i = 1; i < coverage->point_count; i++) {
    moved += fabs((double)trend[i] - (double)trend[i - 1]);
  }
  if (coverage->sampling_interval <= 1) return 0;
  return 2 * sqrt(moved * (measure_is_count(measure) ? 1 : (double)coverage->sampling_interval));
}

static GrowthKind kind_without_growth(const int64_t *trend, size_t count) {
  if (trend[count - 1]) return count == 1 ? GROWTH_UNKNOWN : GROWTH_HELD;
  for (size_t i = 0; i < count; i++) {
    if (trend[i]) return GROWTH_RELEASED;
  }
  return GROWTH_CHURN;
}

Growth growth_of(const int64_t *tally, const Coverage *coverage, Measure measure) {
  const int64_t *trend = tally + TALLY_TREND;
  size_t count = coverage->point_count;
  if (!count) return (Growth){.kind = GROWTH_CHURN};
  Growth growth = {.change = subtract_clamped(trend[count - 1], trend[0])};
  if (count > 1) {
    // A sawtooth's typical change is its rising edge, which overstates what it keeps.
    double typical = typical_change(trend, coverage);
    double slope = typical > 0 ? median_slope(trend, coverage) : 0;
    if (slope > 0) typical = MIN(typical, slope);
    growth.per_dump = (int64_t)CLAMP(typical, -0x1p62, 0x1p62);
  }
  if (growth.change <= 0) {
    growth.kind = kind_without_growth(trend, count);
  } else if ((double)growth.change <= noise_of(trend, coverage, measure)) {
    growth.kind = GROWTH_NOISE;
  } else {
    growth.kind = typical_change(trend, coverage) > 0 ? GROWTH_STEADY : GROWTH_STEP;
  }
  return growth;
}

const char *growth_name(GrowthKind kind) {
  static const char *const names[] = {"growing", "one dump", "jumped", "within noise",
                                      "held",    "released", "churn"};
  return names[kind];
}

const char *growth_explanation(GrowthKind kind) {
  static const char *const phrases[] = {
      "grows from dump to dump",
      "one dump cannot show growth",
      "grew in a few jumps, not steadily",
      "grew by no more than the sampling interval's noise",
      "holds no more than at the first dump",
      "held memory for a while, then freed it",
      "frees what it allocates",
  };
  return phrases[kind];
}
