// Heap samples carry totals since profiling began; heap_profile_allocation holds the differences.
#pragma once

#include "importers/perfetto/sequence.h"

typedef struct {
  int64_t count, size;
} Amount;

typedef struct {
  uint64_t callstack_id;
  Generation *generation;  // In which the id was reported.
  Id dump;                 // Its row of heap_profile.
  Id callsite;             // NO_ID drops the sample.
  Amount allocated, freed;
  bool at_max;  // `allocated` is what was live when the heap was largest, and so may fall.
} HeapSample;

// The running totals of one sequence, kept for each process, heap, callstack id and callsite.
typedef struct HeapTotals HeapTotals;

HeapTotals *heap_totals_new(void);
// Writes the rows for the samples of one dump.
void heap_totals_apply(HeapTotals *totals, Store *store, const HeapSample *samples, size_t count);
void heap_totals_free(HeapTotals *totals);
