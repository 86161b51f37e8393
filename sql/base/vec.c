#include "sql/base/vec.h"

void *vec_grow(void *items, size_t *capacity, size_t needed, size_t item_size) {
  *capacity = MAX(MAX(needed, 4), *capacity * 2);
  return xrealloc(items, *capacity, item_size);
}

void *vec_resized(void *items, size_t *count, size_t *capacity, size_t new_count,
                  size_t item_size) {
  if (!items || new_count > *capacity) items = vec_grow(items, capacity, new_count, item_size);
  if (new_count > *count) {
    memset((char *)items + *count * item_size, 0, (new_count - *count) * item_size);
  }
  *count = new_count;
  return items;
}

void vec_delete(void *vec) {
  void *items;
  memcpy(&items, vec, sizeof items);
  free(items);
  free(vec);
}
