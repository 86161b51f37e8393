// What went wrong in recording or importing a trace.
#pragma once

#include "sql/store/store.h"

typedef struct {
  const char *name, *description;
  int64_t count;  // Summed over CPUs, buffers or processes.
  bool data_loss;
} Problem;

typedef VEC(Problem) Problems;

// The `stats` of severity error or data_loss that are not 0, data loss first. Free with vec_free.
Problems trace_problems(Store *store);
