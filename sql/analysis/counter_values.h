// Counters that hold whole numbers, such as bytes, although the store keeps reals.
#pragma once

#include "sql/store/store.h"

// 0 for a value that no integer holds.
static inline int64_t counter_integer(const Store *store, Id sample) {
  double value = counter_value(store, sample);
  return value > -0x1p63 && value < 0x1p63 ? (int64_t)value : 0;
}
