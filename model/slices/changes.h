// How the slices of each name differ from those of a base trace.
#pragma once

#include "model/slices/slices.h"

typedef struct {
  int64_t count, total, self, median, p95, max;
  StateTimes times;
} NameFigures;

typedef struct {
  Text name;  // In one of the two stores.
  NameFigures now, base;
  Id longest;  // The longest such slice in the trace; NO_ID if only the base has any.
} SliceChange;

typedef VEC(SliceChange) SliceChanges;

// The names whose count or time differ. They are ordered by the size of the change in the query's
// key, whatever its sign. The base's threads and processes are matched by name.
SliceChanges slice_changes(Store *store, Store *base, const SliceQuery *query, Progress *progress);
// The figure that a key stands for.
int64_t name_figure(const NameFigures *figures, int key);
// Now, less the base.
int64_t slice_change(const SliceChange *change, int key);
