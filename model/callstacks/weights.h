// What each recorded callstack weighs under a query, before any filter.
#pragma once

#include "model/callstacks/query.h"

enum { MAX_TREND_POINTS = 16 };

// The figures kept for a stack, and summed for a row of the tree.
enum {
  TALLY_VALUE,      // In the query's measure, less the base trace's.
  TALLY_MAGNITUDE,  // The sum of its stacks' absolute values: 0 only if nothing is there.
  TALLY_BASE,       // The base trace's own value.
  TALLY_MEASURES,   // One for each Measure.
  // One for each point of the trend: the measure at a dump, or the samples in a stretch of time.
  TALLY_TREND = TALLY_MEASURES + MEASURE_COUNT,
  MAX_TALLY = TALLY_TREND + MAX_TREND_POINTS
};

// What a query covers, for headers and notes. Dumps are the trace's, not its base's.
typedef struct {
  uint32_t dump_count;  // The most dumps that any of its heaps has.
  DumpRange dumps;      // The greatest numbers among its heaps.
  uint32_t point_count;
  uint32_t point_dumps[MAX_TREND_POINTS];  // The dump at each point of a heap's trend.
  int64_t sampling_interval;               // The greatest, in bytes; 0 if not recorded.
  int64_t stackless_samples;
  // These three are before filters.
  int64_t total;
  size_t stack_count, base_stack_count;
} Coverage;

typedef struct {
  Id callsite;
  uint32_t side;
} StackOrigin;

typedef struct {
  Coverage coverage;
  size_t width;  // Figures in a tally.
  VEC(StackOrigin) stacks;
  IntVec tallies;  // `width` for each stack. Magnitudes are left at 0.
} Weights;

Weights stack_weights(const StackSource *source, const StackQuery *query);
void weights_free(Weights *weights);

static inline int64_t magnitude_of(int64_t value) {
  return value < 0 ? subtract_clamped(0, value) : value;
}
