// What went wrong in recording or importing a trace, in words for the user.
#pragma once

#include "sql/base/buffer.h"
#include "sql/store/store.h"

// The kinds of data whose numbers a problem may make wrong.
typedef enum {
  DATA_SCHEDULING = 1 << 0,  // Thread states, CPU time, wakers.
  DATA_SLICES = 1 << 1,      // Start-ups, binder calls and locks too.
  DATA_FRAMES = 1 << 2,
  DATA_HEAP = 1 << 3,
  DATA_SAMPLES = 1 << 4,
  DATA_DMABUF = 1 << 5,
  DATA_COUNTERS = 1 << 6,  // The memory of processes too, and kills.
  DATA_MEMORY_GRAPH = 1 << 7,
  DATA_LOGS = 1 << 8,
  DATA_ALL = (1 << 9) - 1,
} DataKinds;

typedef struct {
  const char *name, *description;  // Of the counter in `stats`.
  // A clause with the count or the offset in it: "the file is cut short at byte 1,234".
  char words[200];
  const char *advice;  // A clause that says how to avoid it; NULL if the user can do nothing.
  int64_t count;       // Summed over CPUs, buffers or processes.
  int64_t offset;      // Of the first damage, in the layer that is damaged; NO_INT if none.
  unsigned touches;    // DataKinds; 0 if no view's numbers depend on it.
  bool data_loss;
} Problem;

typedef VEC(Problem) Problems;

// Damage to the file first, then other loss of data, then errors. Free with vec_free.
Problems trace_problems(Store *store);

// Appends "WORDS; ADVICE (and 2 more problems)" for the worst of the problems that touch any of
// `kinds`, and gives how many those are. Without `advice`, it is short enough for a status line.
size_t problems_describe(Store *store, unsigned kinds, bool advice, Buffer *out);
