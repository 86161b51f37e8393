// Durations by the MONOTONIC clock, which stops while the device is suspended.
#pragma once

#include "sql/store/store.h"

typedef struct MonotonicClock MonotonicClock;

const MonotonicClock *monotonic_clock(Store *store);
// NO_INT if the trace has no reading of that clock. Between two readings, any time suspended is
// taken to come last.
int64_t monotonic_duration(const MonotonicClock *clock, int64_t ts, int64_t dur);
