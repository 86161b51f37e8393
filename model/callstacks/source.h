// The heap profile or CPU samples of a trace, and of the trace it is compared with, with their
// frames named. It never changes once open, so trees may be built from it on any thread.
#pragma once

#include "model/callstacks/frames.h"
#include "model/symbols/symbols.h"
#include "sql/analysis/callstack_forest.h"

typedef enum { PROFILE_HEAP, PROFILE_CPU } ProfileKind;

enum { SIDE_TRACE, SIDE_BASE };

typedef struct {
  Store *store;
  const Callsite *callsites;
  Symbols *symbols;
  Id *lines;  // The line frame of each location of the symbols' chains.
} StackSide;

typedef struct {
  ProfileKind kind;
  StackSide sides[2];
  uint32_t side_count;
  StackFrames frames;
} StackSource;

// `base` and `symbol_directory` may be NULL. Fails only as symbols_load does.
StackSource *stack_source_open(ProfileKind kind, Store *store, Store *base,
                               const char *symbol_directory, Progress *progress, Error *error);
void stack_source_close(StackSource *source);

static inline const StackFrame *stack_frame(const StackSource *source, Id frame) {
  return &source->frames.all.items[frame];
}

// The line frames of one callsite, innermost first.
typedef struct {
  const Id *lines;
  Id count;
} CallsiteLines;

static inline CallsiteLines callsite_lines(const StackSide *side, Id callsite) {
  const FrameChains *chains = &side->symbols->chains;
  Id frame = side->callsites[callsite].frame;
  return (CallsiteLines){side->lines + chain_start(chains, frame), chain_length(chains, frame)};
}

// The kernel's samples and then the streamed ones, as one list.
typedef struct {
  int64_t ts;
  Id utid, callsite;  // Either may be NO_ID.
} CpuSample;

static inline size_t cpu_sample_count(const Store *store) {
  return (size_t)perf_sample_rows(store) + cpu_profile_stack_sample_rows(store);
}

CpuSample cpu_sample_at(const Store *store, size_t index);
