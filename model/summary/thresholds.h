// What it takes to be a finding, and how findings are weighed. docs/summary.md explains each.
#pragma once

#include <stdint.h>

#define MILLISECOND INT64_C(1000000)
#define MEBIBYTE (INT64_C(1) << 20)

// A frame at 60 Hz: the least wait that is a finding.
#define FRAME_TIME (16 * MILLISECOND)
// A delay that people notice. On a thread that they wait for, it has an impact of 1.
#define NOTICED_DELAY (100 * MILLISECOND)
// How long a thread must hog a CPU, or starve for one.
#define SUSTAINED_TIME (1000 * MILLISECOND)
// Growth, or buffers held, with an impact of 1.
#define NOTICED_MEMORY (16 * MEBIBYTE)
// Less than this is no finding, however large a part it is.
#define LEAST_GROWTH (NOTICED_MEMORY / 4)
// A leak of this size is a finding in a heap of any size, and has an impact of 1.
#define NOTICED_LEAK MEBIBYTE
#define LEAST_LEAK (INT64_C(64) << 10)

enum {
  NOTICED_PERCENT = 10,  // Of a heap, of a process's memory, or of a size in the base trace.
  HOG_PERCENT = 80,      // Of its time that a thread must run to hog a CPU.
  STARVED_PERCENT = 45,  // Of its time that it must wait for one: two that share a CPU starve.
  FLOOD_CALLS = 100,     // Two-way binder calls from one thread within FLOOD_SECONDS.
  FLOOD_SECONDS = 3,
  BACKGROUND_DISCOUNT = 10,  // How much less a delay weighs where no user waits for it.
  MANY_ERRORS = 100,         // Events of one kind that could not be read.
  HIGH_IMPACT = 4,
  FINDINGS_OF_A_KIND = 3,  // The rest are named in the last one's detail.
};

static inline double delay_impact(int64_t ns) { return (double)ns / (double)NOTICED_DELAY; }
static inline double memory_impact(int64_t bytes) { return (double)bytes / (double)NOTICED_MEMORY; }
