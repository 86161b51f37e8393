// A trace's heaps and their dumps. Each heap of each process numbers its own dumps from 1.
#pragma once

#include "sql/store/store.h"

typedef struct {
  int64_t ts;
  int64_t live;  // Bytes unreleased in the whole heap.
  Id row;        // In heap_profile; NO_ID if it has none.
} Dump;

typedef struct {
  Id upid;
  const char *name;
  VEC(Dump) dumps;  // In time order; at least one.
} Heap;

// Consecutive rows of heap_profile_allocation that belong to one dump.
typedef struct {
  Id first, end;
  Id heap;
  uint32_t dump;
} DumpRows;

typedef struct {
  VEC(Heap) all;
  VEC(DumpRows) rows;
} Heaps;

// Built on first use and kept with the store.
const Heaps *heaps_of(Store *store);

// How many of the heap's dumps were taken at or before `ts`.
uint32_t heap_dumps_until(const Heap *heap, int64_t ts);

// The Java heap's profile has allocations only, so all of it looks unreleased.
static inline bool heap_records_frees(const Heap *heap) {
  return strcmp(heap->name, "com.android.art") != 0;
}
