// What a trace holds that no view shows, for when there is nothing else to say about it.
#pragma once

#include "sql/store/store.h"

typedef struct {
  char what[80];  // A plural, to follow the count: "ProtoLog messages".
  int64_t count;
} Unshown;

typedef VEC(Unshown) UnshownList;

// The most numerous first. Free with vec_free.
UnshownList trace_unshown(const Store *store);
