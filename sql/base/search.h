// Binary search.
#pragma once

#include "sql/base/vec.h"

// Moves the variable `at` forward, no further than `end`, past every position where `is_before`
// holds. That is an expression of `at`, and once false it must stay so.
#define BISECT(at, end, is_before)             \
  do {                                         \
    __typeof__(at) low_ = (at), high_ = (end); \
    while (low_ < high_) {                     \
      (at) = low_ + (high_ - low_) / 2;        \
      if (is_before) {                         \
        low_ = (at) + 1;                       \
      } else {                                 \
        high_ = (at);                          \
      }                                        \
    }                                          \
    (at) = low_;                               \
  } while (0)

// The position of `id` among ascending ids, or NO_ID.
static inline Id find_sorted_id(const IdVec *ids, Id id) {
  size_t at = 0;
  BISECT(at, ids->count, ids->items[at] < id);
  return at < ids->count && ids->items[at] == id ? (Id)at : NO_ID;
}
