#include "model/symbols/ranges.h"

#include "sql/base/search.h"

static int compare_ranges(const void *left, const void *right) {
  const Range *a = left, *b = right;
  if (a->start != b->start) return COMPARE(a->start, b->start);
  return a->end != b->end ? COMPARE(a->end, b->end) : COMPARE(b->value, a->value);
}

void ranges_sort(Ranges *ranges) { vec_sort(ranges, compare_ranges); }

const Range *ranges_find(const Ranges *ranges, uint64_t address) {
  size_t begun = 0;
  BISECT(begun, ranges->count, ranges->items[begun].start <= address);
  return begun && address < ranges->items[begun - 1].end ? &ranges->items[begun - 1] : NULL;
}
