// Reads FtraceEventBundles into the queues.
#pragma once

#include "importers/ftrace/event.h"
#include "importers/perfetto/reader.h"

extern const PacketHandler bundles_handler;

static inline Thresholds ftrace_thresholds(const Machine *machine) {
  int64_t discard = machine->keeps_early_events ? 0 : machine->tracing_started;
  return (Thresholds){discard, MAX(discard, machine->all_cpus_recording)};
}

// NO_STRING if the sequence has no such symbol.
static inline StringId kernel_symbol(Store *store, const SequenceState *state, uint64_t iid) {
  return interned_string(store, state->generation, INTERNED_KERNEL_SYMBOLS, (uint32_t)iid);
}
