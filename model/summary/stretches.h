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

// Who had the CPU that a thread waited for, as seen at some even times.
typedef struct {
  int waiting, held;  // How often it was waiting, and another thread had the CPU.
  Id rival;           // The one seen most, or NO_ID.
} Rivals;

Rivals stretch_rivals(Store *store, const Stretch *stretch);
