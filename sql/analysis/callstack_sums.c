#include "sql/analysis/callstack_sums.h"

CallstackSums callstack_sums_new(Store *store, size_t measures) {
  const Forest *forest = callstack_forest(store);
  return (CallstackSums){forest, measures, NEW_ARRAY(bool, forest->callsite_count),
                         NEW_ARRAY(CallsiteSum, forest->callsite_count * measures)};
}

void callstack_sums_add(CallstackSums *sums, Id callsite, const int64_t *values) {
  if (callsite >= sums->forest->callsite_count) return;
  sums->reached[callsite] = true;
  CallsiteSum *own = callsite_sums(sums, callsite);
  for (size_t i = 0; i < sums->measures; i++) {
    own[i].cumulative = own[i].self = add_clamped(own[i].self, values[i]);
  }
}

void callstack_sums_finish(CallstackSums *sums) {
  for (Id callsite = sums->forest->callsite_count; callsite-- > 0;) {
    Id parent = sums->forest->callsites[callsite].parent;
    if (!sums->reached[callsite] || parent == NO_ID) continue;
    sums->reached[parent] = true;
    CallsiteSum *own = callsite_sums(sums, callsite), *caller = callsite_sums(sums, parent);
    for (size_t i = 0; i < sums->measures; i++) {
      caller[i].cumulative = add_clamped(caller[i].cumulative, own[i].cumulative);
    }
  }
}

void callstack_sums_free(CallstackSums *sums) {
  free(sums->reached);
  free(sums->sums);
}
