#include "sql/analysis/callstack_sums.h"

CallstackSums callstack_sums_new(Store *store, size_t measures) {
  const Forest *forest = callstack_forest(store);
  Id *slots = xrealloc(NULL, forest->callsite_count, sizeof *slots);
  for (Id callsite = 0; callsite < forest->callsite_count; callsite++) slots[callsite] = NO_ID;
  return (CallstackSums){.forest = forest, .measures = measures, .slots = slots};
}

// Sums that are the callsite's alone, and so may be changed.
static CallsiteSum *own_sums(CallstackSums *sums, Id callsite) {
  bool reached = callsite_reached(sums, callsite);
  if (!reached || sums->sums.items[sums->slots[callsite] * sums->measures].owner != callsite) {
    Id slot = sums->slot_count++;
    for (size_t i = 0; i < sums->measures; i++) {
      vec_push(&sums->sums,
               reached ? callsite_sum(sums, callsite, i) : (CallsiteSum){.owner = callsite});
    }
    sums->slots[callsite] = slot;
  }
  return &sums->sums.items[sums->slots[callsite] * sums->measures];
}

void callstack_sums_add(CallstackSums *sums, Id callsite, const int64_t *values) {
  if (callsite >= sums->forest->callsite_count) return;
  CallsiteSum *own = own_sums(sums, callsite);
  for (size_t i = 0; i < sums->measures; i++) {
    own[i].cumulative = own[i].self = add_clamped(own[i].self, values[i]);
  }
}

void callstack_sums_finish(CallstackSums *sums) {
  for (Id callsite = sums->forest->callsite_count; callsite-- > 0;) {
    Id parent = sums->forest->callsites[callsite].parent;
    if (!callsite_reached(sums, callsite) || parent == NO_ID) continue;
    if (!callsite_reached(sums, parent)) {
      sums->slots[parent] = sums->slots[callsite];
      continue;
    }
    CallsiteSum *caller = own_sums(sums, parent);
    for (size_t i = 0; i < sums->measures; i++) {
      caller[i].cumulative =
          add_clamped(caller[i].cumulative, callsite_sum(sums, callsite, i).cumulative);
    }
  }
}

void callstack_sums_free(CallstackSums *sums) {
  free(sums->slots);
  vec_free(&sums->sums);
}
