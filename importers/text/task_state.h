// The `prev_state` of a switch, which the kernel prints as letters and trace-cmd may print raw.
#pragma once

#include "importers/trackers/trackers.h"

// Text does not give the kernel's version, so the states themselves must tell what raw ones mean.
// A zeroed one has seen nothing.
typedef struct {
  bool from_4_8, before_4_14, from_4_14;
} StateEvidence;

// Gives the bits of the state for the kernel that task_states_settle() will choose.
uint16_t task_state_parse(StateEvidence *evidence, Store *store, Text text, bool by_trace_cmd);
// Once all states are read, tells the scheduling tracker which kernel they are from.
void task_states_settle(const StateEvidence *evidence, Trackers *trackers);
