#include "model/symbols/ranges.h"

static int compare_ranges(const void *left, const void *right) {
  const Range *a = left, *b = right;
  if (a->start != b->start) return COMPARE(a->start, b->start);
  return a->end != b->end ? COMPARE(a->end, b->end) : COMPARE(b->value, a->value);
}

void ranges_sort(Ranges *ranges) { vec_sort(ranges, compare_ranges); }

const Range *ranges_find(const Ranges *ranges, uint64_t address) {
  size_t low = 0, high = ranges->count;
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    if (ranges->items[middle].start <= address) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low && address < ranges->items[low - 1].end ? &ranges->items[low - 1] : NULL;
}
