// Mappings, frames and callsites, each stored once however often it is reported.
#pragma once

#include "importers/trackers/trackers.h"

// Both specs are compared byte by byte, so they have no padding.
typedef struct {
  uint64_t exact_offset, start_offset, start, end, load_bias;
  StringId name, build_id;
  Id upid;  // Keeps apart the stacks of different processes; NO_ID shares them.
  Id copy;  // Keeps apart mappings of one process that are otherwise equal.
} MappingSpec;

typedef struct {
  uint64_t rel_pc;
  int64_t line;  // NO_INT if unknown. A line or a file gives the frame a symbol.
  Id mapping;
  StringId name, file, type;
} FrameSpec;

typedef struct StackTracker StackTracker;

StackTracker *stack_tracker(Trackers *trackers);

Id stacks_mapping(StackTracker *tracker, const MappingSpec *spec);
Id stacks_frame(StackTracker *tracker, const FrameSpec *spec);
// `parent` is NO_ID at a root.
Id stacks_callsite(StackTracker *tracker, Id parent, Id frame);

// Adds a symbol to `set`, which is the row count of stack_profile_symbol before its first symbol.
Id stacks_add_symbol(Store *store, Id set, StringId name, StringId file, int64_t line);
// A raw build id as the tables show it.
StringId stacks_build_id(Store *store, Text raw);
