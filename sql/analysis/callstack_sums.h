// A quantity that samples give to callsites, added up over the forest.
#pragma once

#include "sql/analysis/callstack_forest.h"

typedef struct {
  int64_t self;        // Given to the callsite itself, and so to its leaf alone.
  int64_t cumulative;  // With that of all it calls; the same for each of its nodes.
} CallsiteSum;

typedef struct {
  const Forest *forest;
  size_t measures;
  bool *reached;      // By callsite: whether it is in the stack of any sample.
  CallsiteSum *sums;  // By callsite, then measure.
} CallstackSums;

CallstackSums callstack_sums_new(Store *store, size_t measures);
// Takes a value for each measure. A callsite that does not exist, NO_ID included, is ignored.
void callstack_sums_add(CallstackSums *sums, Id callsite, const int64_t *values);
// After the last sample: carries each callsite's sums, and its being reached, up to its callers.
void callstack_sums_finish(CallstackSums *sums);
void callstack_sums_free(CallstackSums *sums);

static inline CallsiteSum *callsite_sums(const CallstackSums *sums, Id callsite) {
  return &sums->sums[callsite * sums->measures];
}
