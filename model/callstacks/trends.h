// How stacks change from point to point in time. Memory follows the number of changes, not stacks
// times points, and the sum over any run of stacks costs at most a few times the number of points.
#pragma once

#include "sql/base/numbers.h"
#include "sql/base/vec.h"

typedef struct {
  Id stack;
  uint32_t point;
  int64_t amount;
} TrendStep;

typedef VEC(TrendStep) TrendSteps;

typedef struct {
  size_t point_count;
  size_t *starts;    // By stack, its first step.
  TrendStep *steps;  // By stack.
  uint64_t *sums;    // For every `point_count` steps, the sums by point of all steps before them.
} Trends;

// `numbers` gives each step's stack a new number below `count`, or NO_ID to drop the step.
Trends trends_new(const TrendSteps *steps, const Id *numbers, size_t count, size_t point_count);
void trends_free(Trends *trends);

// Adds the steps of the stacks from `first` up to `end` to `sums`, by point. Sums wrap around.
void trends_add(const Trends *trends, Id first, Id end, uint64_t *sums);
