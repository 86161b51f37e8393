// What each frame of a callstack expands to: the chain of functions inlined at its address.
#pragma once

#include "sql/store/store.h"

// One function of one frame.
typedef struct {
  StringId name;     // Demangled, with its parameters. Never NO_STRING, though it may be empty.
  StringId mapping;  // The library's whole path.
  StringId file;     // NO_STRING if unknown.
  uint32_t line;     // 0 if unknown.
  Id frame;          // Its row of stack_profile_frame.
  Id symbol;         // Its row of stack_profile_symbol, if any.
  bool inlined;      // Into the location that follows it.
  bool nameless;     // Nothing names the function, and `name` is a stand-in.
} Location;

// Locations are few beside callsites, so decide things once for each, in an array indexed alike.
typedef struct {
  VEC(Location) locations;  // By frame; within a frame, the innermost function first.
  IdVec starts;             // Frame f has locations starts[f] up to starts[f + 1]: at least one.
} FrameChains;

// The chains as the trace gives them, built on first use and kept with the store. A function is
// named by its symbol, else by its frame's deobfuscated or recorded name, else "unknown".
const FrameChains *frame_chains(Store *store);

static inline Id chain_start(const FrameChains *chains, Id frame) {
  return chains->starts.items[frame];
}

static inline Id chain_length(const FrameChains *chains, Id frame) {
  return chains->starts.items[frame + 1] - chains->starts.items[frame];
}

// Chains are built by pushing a frame's locations, then ending it, for every frame in order.
void frame_chains_end_frame(FrameChains *chains);
void frame_chains_free(FrameChains *chains);

// The string id of `symbol` as its source spells it.
StringId intern_demangled(Store *store, Text symbol);
