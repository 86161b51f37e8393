// Growable typed arrays. A zeroed vector is empty. The macros evaluate `vec` more than once.
#pragma once

#include <string.h>

#include "sql/base/memory.h"
#include "sql/base/numbers.h"

// NOLINTBEGIN(bugprone-macro-parentheses): a type or a declared name takes no brackets.
#define VEC(Type)           \
  struct {                  \
    Type *items;            \
    size_t count, capacity; \
  }

// Declares `item` as a pointer to each element in turn. The body must not grow the vector.
#define VEC_EACH(item, vec)                                                                        \
  for (__typeof__(*(vec)->items) *item = (vec)->items; item && item < (vec)->items + (vec)->count; \
       item++)
// NOLINTEND(bugprone-macro-parentheses)

typedef VEC(Id) IdVec;
typedef VEC(int64_t) IntVec;

ALLOCATES void *vec_grow(void *items, size_t *capacity, size_t needed, size_t item_size);
ALLOCATES void *vec_resized(void *items, size_t *count, size_t *capacity, size_t new_count,
                            size_t item_size);

#define vec_reserve(vec, needed)                           \
  ((void)((!(vec)->items || (needed) > (vec)->capacity) && \
          ((vec)->items =                                  \
               vec_grow((vec)->items, &(vec)->capacity, needed, sizeof *(vec)->items))))

// The new element may be a compound literal, and may read the vector.
#define vec_push(vec, ...)                             \
  do {                                                 \
    __typeof__(*(vec)->items) pushed_ = (__VA_ARGS__); \
    vec_reserve(vec, (vec)->count + 1);                \
    (vec)->items[(vec)->count++] = pushed_;            \
  } while (0)

// New elements are zeroed.
#define vec_resize(vec, new_count)                                                             \
  ((void)((vec)->items = vec_resized((vec)->items, &(vec)->count, &(vec)->capacity, new_count, \
                                     sizeof *(vec)->items)))

#define vec_last(vec) ((vec)->items[(vec)->count - 1])
#define vec_pop(vec) ((vec)->items[--(vec)->count])

#define vec_remove(vec, index)                                       \
  ((void)memmove((vec)->items + (index), (vec)->items + (index) + 1, \
                 ((vec)->count - (index)-1) * sizeof *(vec)->items), \
   (void)(vec)->count--)

#define vec_sort(vec, compare) \
  ((vec)->count > 1 ? qsort((vec)->items, (vec)->count, sizeof *(vec)->items, compare) : (void)0)

#define vec_free(vec) (free((vec)->items), (void)memset(vec, 0, sizeof *(vec)))

// Frees a vector of any type that was itself allocated, as the result of a Derivation is.
void vec_delete(void *vec);
