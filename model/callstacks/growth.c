#include "model/callstacks/growth.h"

#include <math.h>
#include <stdlib.h>

#include "sql/base/numbers.h"

enum { MOST_FLOORS = 16, LEAST_JUDGED = 5 };

// The least amount in each of some even stretches of dumps. What is freed again does not raise
// these, and a slow leak raises each of them however close together the dumps are.
typedef struct {
  size_t count;
  double amounts[MOST_FLOORS], dumps[MOST_FLOORS];
} Floors;

// A leak may begin late, so a flat start is left out, down to a third of the dumps.
static Floors floors_of(const int64_t *trend, size_t count) {
  for (size_t kept = MAX(count / 3, LEAST_JUDGED); count > kept && trend[1] == trend[0]; count--)
    trend++;
  Floors floors = {.count = MIN(count, MOST_FLOORS)};
  for (size_t i = 0, dump = 0; i < floors.count; i++) {
    int64_t least = INT64_MAX;
    floors.dumps[i] = (double)dump;
    for (; dump < (i + 1) * count / floors.count; dump++) least = MIN(least, trend[dump]);
    floors.amounts[i] = (double)least;
  }
  return floors;
}

static int compare_reals(const void *a, const void *b) {
  return COMPARE(*(const double *)a, *(const double *)b);
}

static double slope_between(const Floors *floors, size_t from, size_t to) {
  return (floors->amounts[to] - floors->amounts[from]) / (floors->dumps[to] - floors->dumps[from]);
}

// The mean change from one dump to the next, without the highest and lowest quarter of them.
static double typical_change(const Floors *floors) {
  double steps[MOST_FLOORS];
  size_t count = floors->count - 1;
  for (size_t i = 0; i < count; i++) steps[i] = slope_between(floors, i, i + 1);
  qsort(steps, count, sizeof *steps, compare_reals);
  if (count == 2) return steps[0];  // Both must rise.
  size_t trimmed = (count + 1) / 4;
  double sum = 0;
  for (size_t i = trimmed; i < count - trimmed; i++) sum += steps[i];
  return sum / (double)(count - 2 * trimmed);
}

// The median of the slopes between every two floors.
static double median_slope(const Floors *floors) {
  double slopes[MOST_FLOORS * MOST_FLOORS / 2];
  size_t count = 0;
  for (size_t to = 1; to < floors->count; to++) {
    for (size_t from = 0; from < to; from++) slopes[count++] = slope_between(floors, from, to);
  }
  qsort(slopes, count, sizeof *slopes, compare_reals);
  return slopes[count / 2];
}

// Whether the last third stays within a twentieth of the whole rise.
static bool has_levelled(const Floors *floors) {
  size_t late = floors->count / 3;
  double last = floors->amounts[floors->count - 1], low = last, high = last;
  for (size_t i = floors->count - 1 - late; i < floors->count; i++) {
    low = MIN(low, floors->amounts[i]);
    high = MAX(high, floors->amounts[i]);
  }
  return late > 1 && high - low < (last - floors->amounts[0]) / 20;
}

// Whether in the later half it drops by half of its whole rise or more, to within a twentieth of
// that rise from the least that it had held.
static bool falls_back(const int64_t *trend, size_t count) {
  double low = (double)trend[0], high = low, rise = (double)trend[count - 1] - low;
  for (size_t i = 1; i < count; i++) {
    double amount = (double)trend[i];
    if (i >= count / 2 && high - amount >= rise / 2 && amount - low <= rise / 20) return true;
    low = MIN(low, amount);
    high = MAX(high, amount);
  }
  return false;
}

// Two standard deviations of the sampling error in the trend's change. Samples fall as a Poisson
// process, so the variance of an amount is at most that amount times what a sample stands for. Only
// what came or went counts, and only if it is there at one of the ends.
static double noise_of(const int64_t *trend, size_t count, int64_t sample) {
  double moved = 0, at_ends = fabs((double)trend[0]) + fabs((double)trend[count - 1]);
  for (size_t i = 1; i < count; i++) moved += fabs((double)trend[i] - (double)trend[i - 1]);
  return 2 * sqrt(MIN(moved, at_ends) * (double)sample);
}

static GrowthKind kind_without_growth(const int64_t *trend, size_t count) {
  if (trend[count - 1]) return count == 1 ? GROWTH_UNKNOWN : GROWTH_HELD;
  for (size_t i = 0; i < count; i++) {
    if (trend[i]) return GROWTH_RELEASED;
  }
  return GROWTH_CHURN;
}

Growth growth_of(const int64_t *trend, size_t count, int64_t sample) {
  Floors floors = floors_of(trend, count);
  double typical = count > 1 ? typical_change(&floors) : 0;
  // A sawtooth's typical change is its rising edge, which overstates what it keeps.
  double slope = typical > 0 ? median_slope(&floors) : 0;
  double per_dump = slope > 0 ? MIN(typical, slope) : typical;
  Growth growth = {GROWTH_STEP, subtract_clamped(trend[count - 1], trend[0]),
                   (int64_t)CLAMP(per_dump, -0x1p62, 0x1p62)};
  if (growth.change <= 0) {
    growth.kind = kind_without_growth(trend, count);
  } else if ((double)growth.change <= noise_of(trend, count, sample)) {
    growth.kind = GROWTH_NOISE;
  } else if (falls_back(trend, count)) {
    growth.kind = GROWTH_CYCLIC;
  } else if (typical > 0) {
    growth.kind = has_levelled(&floors) ? GROWTH_LEVELLED : GROWTH_STEADY;
  }
  return growth;
}

const char *growth_name(GrowthKind kind) {
  static const char *const names[] = {"growing", "one dump", "levelled off",
                                      "jumped",  "cycles",   "within noise",
                                      "held",    "released", "churn"};
  return names[kind];
}

const char *growth_explanation(GrowthKind kind) {
  static const char *const phrases[] = {
      "grows from dump to dump",
      "one dump cannot show growth",
      "grew, then levelled off",
      "grew in a few jumps, not steadily",
      "grows, but falls back to where it began",
      "grew by no more than the sampling interval's noise",
      "holds no more than at the first dump",
      "held memory for a while, then freed it",
      "frees what it allocates",
  };
  return phrases[kind];
}
