// Small arithmetic, and the values that stand for "none".
#pragma once

#include <stdbool.h>
#include <stdint.h>

// A row number in some table of the store.
typedef uint32_t Id;
#define NO_ID UINT32_MAX
// An absent integer or time.
#define NO_INT INT64_MIN

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
// These evaluate an argument twice.
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define CLAMP(value, low, high) MAX(low, MIN(value, high))
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
#define SWAP(a, b)              \
  do {                          \
    __typeof__(a) spare_ = (a); \
    (a) = (b);                  \
    (b) = spare_;               \
  } while (0)

// Sums and differences of numbers from a trace, which may be anything. They stop at ±INT64_MAX.
static inline int64_t add_clamped(int64_t a, int64_t b) {
  int64_t sum;
  if (__builtin_add_overflow(a, b, &sum)) return b > 0 ? INT64_MAX : -INT64_MAX;
  return MAX(sum, -INT64_MAX);
}

static inline int64_t subtract_clamped(int64_t a, int64_t b) {
  return add_clamped(a, -MAX(b, -INT64_MAX));
}

// Two 32-bit numbers as one map or sort key.
static inline uint64_t pair_key(uint32_t high, uint32_t low) { return (uint64_t)high << 32 | low; }

// An unsigned key that orders as the signed value does.
static inline uint64_t signed_key(int64_t value) { return (uint64_t)value ^ (UINT64_C(1) << 63); }
