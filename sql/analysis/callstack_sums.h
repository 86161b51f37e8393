// Quantities that samples give to callsites, added up over the forest.
#pragma once

#include "sql/analysis/callstack_forest.h"

// Most callsites have no sample and one callee, and so share its sums.
typedef struct {
  Id owner;            // The one callsite whose `self` this is.
  int64_t self;        // Given to the callsite itself, and so to its leaf alone.
  int64_t cumulative;  // With that of all it calls; the same for each of its nodes.
} CallsiteSum;

typedef struct {
  const Forest *forest;
  size_t measures;
  Id slot_count;
  Id *slots;              // By callsite; NO_ID if it is in the stack of no sample.
  VEC(CallsiteSum) sums;  // By slot, then measure.
} CallstackSums;

CallstackSums callstack_sums_new(Store *store, size_t measures);
// Takes a value for each measure. A callsite that does not exist, NO_ID included, is ignored.
void callstack_sums_add(CallstackSums *sums, Id callsite, const int64_t *values);
// After the last sample: carries each callsite's sums up to its callers.
void callstack_sums_finish(CallstackSums *sums);
void callstack_sums_free(CallstackSums *sums);

static inline bool callsite_reached(const CallstackSums *sums, Id callsite) {
  return sums->slots[callsite] != NO_ID;
}

// For a callsite that was reached.
static inline CallsiteSum callsite_sum(const CallstackSums *sums, Id callsite, size_t measure) {
  CallsiteSum sum = sums->sums.items[sums->slots[callsite] * sums->measures + measure];
  return (CallsiteSum){callsite, sum.owner == callsite ? sum.self : 0, sum.cumulative};
}
