// Which of Chrome's allocators grew most.
#pragma once

#include "model/scope.h"

typedef struct {
  Id upid;
  const char *allocator;  // "malloc", "v8". The store's.
  uint32_t since, dump;   // The two snapshots, counted from 1, as --since and --dump take them.
  int64_t before, after;  // Effective sizes.
} AllocatorGrowth;

// Compares each process's last snapshot in the scope with its first at the same level of detail.
// False if no allocator grew.
bool memory_greatest_growth(Store *store, const Scope *scope, AllocatorGrowth *growth);
