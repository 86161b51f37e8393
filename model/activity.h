// How busy each thread and process was, to put the ones that matter first.
#pragma once

#include "model/scope.h"

typedef struct {
  Id id;  // A utid or an upid.
  int64_t cpu_ns, slices, logs;
} Activity;

typedef VEC(Activity) Activities;

// Busiest first: by CPU time, then by slices. Those that did nothing are left out, as is the idle
// thread. Free with vec_free.
Activities thread_activities(Store *store, const Scope *scope);
Activities process_activities(Store *store);
