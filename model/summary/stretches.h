// Stretches of time for most of which a thread ran, or waited for a CPU.
#pragma once

#include "model/summary/evidence.h"

typedef struct {
  Id utid;
  int64_t start, end, ns;  // `ns` of it were in the state.
} Stretch;

typedef struct {
  StateKind state;  // Running or runnable, which includes preempted.
  int percent;      // Of a stretch that must be in that state.
  int64_t least;    // And how long in all.
} StretchRule;

// The stretch in scope whose time in the state most exceeds the rule's part of its length. Its `ns`
// is 0 if there is none.
Stretch densest_stretch(Store *store, const Scope *scope, Id utid, StretchRule rule);

// Who had the CPU that a thread ran on or waited for, as seen at some even times.
typedef struct {
  // Whether that CPU was nearly always known to be busy. If not, events were lost: the one that
  // ended a run, or the one that ended a wait for an idle CPU.
  bool is_sound;
  Id holder;  // The thread seen most, or NO_ID.
} CpuWitness;

CpuWitness stretch_witness(Store *store, const Stretch *stretch, StateKind state);
