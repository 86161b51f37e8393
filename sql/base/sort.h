// Sorting of many rows by an integer key, in linear time.
#pragma once

#include <stddef.h>

#include "sql/base/numbers.h"

typedef struct __attribute__((packed, aligned(4))) {
  uint64_t key;  // signed_key() makes one from a signed number; its complement sorts descending.
  Id id;
} SortItem;

// Ascending and stable.
void sort_items(SortItem *items, size_t count);
