// The likeliest leak in a trace, for the summary.
#pragma once

#include "model/callstacks/growth.h"
#include "model/scope.h"
#include "sql/base/progress.h"

typedef struct {
  char *function;  // Its short name.
  char *position;  // "pool.cc:88", or else its library's name.
  Id upid;         // The process whose heaviest stack it is.
  Id callsite;     // That stack.
  int64_t unreleased;
  Growth growth;  // GROWTH_STEADY, or GROWTH_UNKNOWN for the largest holder in a single dump.
  uint32_t dump_count;
} LeakSuspect;

// The first row of `heap --leaks` for the scope. False if there is none, or if it neither grows
// steadily nor comes from a profile with one dump.
bool find_leak_suspect(Store *store, const Scope *scope, Progress *progress, LeakSuspect *suspect);
void leak_suspect_free(LeakSuspect *suspect);
