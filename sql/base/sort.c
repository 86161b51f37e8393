#include "sql/base/sort.h"

#include <string.h>

#include "sql/base/memory.h"

enum { DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS, FEW_ITEMS = 96 };

static void insertion_sort(SortItem *items, size_t count) {
  for (size_t i = 1; i < count; i++) {
    SortItem item = items[i];
    size_t at = i;
    for (; at > 0 && items[at - 1].key > item.key; at--) items[at] = items[at - 1];
    items[at] = item;
  }
}

static void sort_by_digit(const SortItem *from, SortItem *to, size_t count, uint64_t least,
                          unsigned shift) {
  size_t starts[DIGITS] = {0};
  for (size_t i = 0; i < count; i++) starts[(from[i].key - least) >> shift & (DIGITS - 1)]++;
  for (size_t digit = 0, start = 0; digit < DIGITS; digit++) {
    size_t size = starts[digit];
    starts[digit] = start;
    start += size;
  }
  for (size_t i = 0; i < count; i++) {
    to[starts[(from[i].key - least) >> shift & (DIGITS - 1)]++] = from[i];
  }
}

void sort_items(SortItem *items, size_t count) {
  if (count <= FEW_ITEMS) {
    insertion_sort(items, count);
    return;
  }
  uint64_t least = items[0].key, varying = 0;
  bool sorted = true;
  for (size_t i = 1; i < count; i++) {
    sorted &= items[i - 1].key <= items[i].key;
    least = MIN(least, items[i].key);
  }
  if (sorted) return;
  for (size_t i = 0; i < count; i++) varying |= items[i].key - least;

  SortItem *spare = NEW_ARRAY(SortItem, count), *from = items, *to = spare;
  for (unsigned shift = 0; shift < 64; shift += DIGIT_BITS) {
    if (!(varying >> shift & (DIGITS - 1))) continue;
    sort_by_digit(from, to, count, least, shift);
    SortItem *done = to;
    to = from;
    from = done;
  }
  if (from != items) memcpy(items, from, count * sizeof *items);
  free(spare);
}
