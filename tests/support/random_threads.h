// Small stores of threads that do anything at all: states with gaps and lost ends, wakers that form
// cycles, unfinished slices, binder calls and locks that point anywhere.
#pragma once

#include "sql/analysis/thread_states.h"

enum { RANDOM_TRACE_END = 3000 };

// Frozen, and from time 0 to RANDOM_TRACE_END. To release with store_free().
Store *random_threads(uint64_t seed);
// A thread's state at each nanosecond of the trace, found the slow way.
void states_by_nanosecond(const Store *store, Id utid, StateKind kinds[RANDOM_TRACE_END]);
