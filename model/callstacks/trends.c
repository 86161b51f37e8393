#include "model/callstacks/trends.h"

static void add_steps(const Trends *trends, size_t first, size_t end, uint64_t *sums) {
  for (; first < end; first++)
    sums[trends->steps[first].point] += (uint64_t)trends->steps[first].amount;
}

Trends trends_new(const TrendSteps *steps, const Id *numbers, size_t count, size_t point_count) {
  Trends trends = {point_count, .starts = NEW_ARRAY(size_t, count + 1)};
  VEC_EACH (step, steps) {
    if (numbers[step->stack] != NO_ID) trends.starts[numbers[step->stack]]++;
  }
  for (size_t stack = 1; stack <= count; stack++) trends.starts[stack] += trends.starts[stack - 1];
  size_t total = trends.starts[count];
  trends.steps = NEW_ARRAY(TrendStep, total);
  VEC_EACH (step, steps) {
    if (numbers[step->stack] != NO_ID) trends.steps[--trends.starts[numbers[step->stack]]] = *step;
  }
  trends.sums = NEW_ARRAY(uint64_t, total + point_count);
  for (size_t at = point_count; at && at <= total; at += point_count) {
    memcpy(trends.sums + at, trends.sums + at - point_count, point_count * sizeof *trends.sums);
    add_steps(&trends, at - point_count, at, trends.sums + at);
  }
  return trends;
}

void trends_free(Trends *trends) {
  free(trends->starts);
  free(trends->steps);
  free(trends->sums);
}

void trends_add(const Trends *trends, Id first, Id end, uint64_t *sums) {
  size_t from = trends->starts[first], to = trends->starts[end], points = trends->point_count;
  if (to - from > 2 * points) {
    size_t low = (from + points - 1) / points * points, high = to / points * points;
    for (size_t i = 0; i < points; i++) sums[i] += trends->sums[high + i] - trends->sums[low + i];
    add_steps(trends, high, to, sums);
    to = low;
  }
  add_steps(trends, from, to, sums);
}
