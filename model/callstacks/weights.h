// What each recorded callstack weighs under a query, before any filter.
#pragma once

#include "model/callstacks/query.h"
#include "model/callstacks/trends.h"

// The figures kept for a stack, and summed for a row of the tree.
enum {
  TALLY_VALUE,      // In the query's measure, less the base trace's.
  TALLY_MAGNITUDE,  // The sum of its stacks' absolute values: 0 only if nothing is there.
  TALLY_BASE,       // The base trace's own value.
  TALLY_MEASURES,   // One for each Measure.
  TALLY_COUNT = TALLY_MEASURES + MEASURE_COUNT
};

// What a query covers, for headers and notes. Dumps are the trace's, not its base's.
typedef struct {
  uint32_t dump_count;   // The most dumps that any of its heaps has.
  DumpRange dumps;       // The greatest numbers among its heaps.
  uint32_t point_count;  // Of a trend: one for each dump, or for each stretch of the samples' time.
  uint32_t
      stride;  // How many dumps each point after the first stands for; 1 but for hundreds of them.
  int64_t sampling_interval;  // The greatest, in bytes; 0 if not recorded.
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
  VEC(StackOrigin) stacks;
  IntVec tallies;    // TALLY_COUNT for each stack. Magnitudes are left at 0.
  TrendSteps steps;  // In the query's measure.
  TrendSteps ends;   // A step of 1 for each stack of a heap, at that heap's last dump.
} Weights;

Weights stack_weights(const StackSource *source, const StackQuery *query);
void weights_free(Weights *weights);

static inline int64_t magnitude_of(int64_t value) {
  return value < 0 ? subtract_clamped(0, value) : value;
}
