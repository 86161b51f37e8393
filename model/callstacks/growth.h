// Whether a row's trend over the dumps looks like a leak.
#pragma once

#include <stddef.h>
#include <stdint.h>

// Most suspicious first.
typedef enum {
  GROWTH_STEADY,    // It grows from dump to dump.
  GROWTH_UNKNOWN,   // It holds memory, and there is only one dump.
  GROWTH_LEVELLED,  // It grew from dump to dump, and then stopped.
  GROWTH_STEP,      // It grew, in a few jumps.
  GROWTH_CYCLIC,    // It grows, but also falls back to its least.
  GROWTH_NOISE,     // It grew by no more than sampling could explain.
  GROWTH_HELD,      // It holds no more than at the first dump.
  GROWTH_RELEASED,  // It held memory at some dump, and holds none now.
  GROWTH_CHURN,     // It frees all that it allocates before each dump.
} GrowthKind;

typedef struct {
  GrowthKind kind;
  int64_t change;    // From the first dump to the last.
  int64_t per_dump;  // The typical change, which leaves out spikes and single jumps.
} Growth;

// `trend` is the amount at each dump, of which there is at least one. `sample` is the amount that
// one sample stands for; 0 if amounts are exact.
Growth growth_of(const int64_t *trend, size_t count, int64_t sample);
// A word or two: "growing", "within noise".
const char *growth_name(GrowthKind kind);
// What that means, as a phrase.
const char *growth_explanation(GrowthKind kind);
