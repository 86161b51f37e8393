// Which thread had a CPU, for times that only move forward. The runs of all CPUs are read as they
// lie, since an index of them would cost more than most answers do.
#pragma once

#include "sql/analysis/thread_states.h"

typedef struct {
  Id searched;   // How many rows of sched have been.
  Id after_run;  // The row that follows the CPU's last run among them; 0 if it has none.
} CpuPlace;

// The last two members start zeroed.
typedef struct {
  const Store *store;
  const ThreadStates *states;
  VEC(CpuPlace) places;  // By ucpu.
  Id runs_begun;
} CpuReader;

// The thread on the CPU at `ts`, or NO_ID. Lowers `until` to when that may change.
Id cpu_holder(CpuReader *reader, Id ucpu, int64_t ts, int64_t *until);
