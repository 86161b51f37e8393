// What a row of a result is about, so that a view can open on it.
#pragma once

#include "model/console/result.h"

// NO_ID and NO_INT where the row does not say.
typedef struct {
  Id slice, callsite, utid, upid;
  int64_t ts, dur;
  bool cpu_samples;  // The callsite is of CPU samples rather than of a heap.
} RowSubject;

// Goes by the columns' names. If column `chosen` names a slice, a callsite or a thread, it wins.
RowSubject row_subject(const Store *store, const Result *result, size_t row, size_t chosen);
