// What a store that was loaded for part of a trace holds, and what it knows of the rest.
#pragma once

#include "sql/base/map.h"
#include "sql/store/numbering.h"

enum { STATE_KINDS = 8 };

// Nanoseconds in each kind of thread state, in the order of sql/analysis/thread_states.h.
typedef struct {
  int64_t ns[STATE_KINDS];
} StateTimes;

// A thread's time in each state from its first checkpoint to this one. The rows between two
// checkpoints may have been left out.
typedef struct {
  Id utid;
  int64_t ts;
  StateTimes total;
} Checkpoint;

typedef VEC(Checkpoint) Checkpoints;

// The time of a slice's children that were left out.
typedef struct {
  Map places;  // By the slice's public id.
  VEC(StateTimes) times;
} HiddenChildren;

typedef struct {
  int64_t from, to;         // Trace times, ends included; INT64_MIN and INT64_MAX for no edge.
  bool *processes;          // By upid; NULL for all.
  Checkpoints checkpoints;  // By thread, then by time.
  HiddenChildren hidden;
} Narrowing;
