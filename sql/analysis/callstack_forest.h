// Every callstack of a trace as one forest, with a node for each function of each callsite's frame.
// Nodes are numbered by callsite, and within one the innermost function first. That innermost node
// is the callsite's leaf: it takes the callsite's samples and is the parent of its callees.
#pragma once

#include "sql/analysis/callstack_frames.h"

typedef struct {
  Id parent;  // The calling callsite, whose id is less; NO_ID at a root.
  Id frame;
} Callsite;

// The callsites as a plain array, by id, built on first use and kept with the store.
const Callsite *callsite_array(Store *store);

typedef struct {
  const FrameChains *chains;
  const Callsite *callsites;
  Id callsite_count;
  Id *leaves;  // Callsite c has nodes leaves[c] up to leaves[c + 1].
} Forest;

// Over the trace's own chains; built on first use and kept with the store.
const Forest *callstack_forest(Store *store);

// `node` is one of `callsite`'s. NO_ID at a root.
static inline Id forest_parent(const Forest *forest, Id callsite, Id node) {
  if (node + 1 < forest->leaves[callsite + 1]) return node + 1;
  Id caller = forest->callsites[callsite].parent;
  return caller == NO_ID ? NO_ID : forest->leaves[caller];
}

// `node` is one of `callsite`'s.
static inline const Location *forest_location(const Forest *forest, Id callsite, Id node) {
  Id start = chain_start(forest->chains, forest->callsites[callsite].frame);
  return &forest->chains->locations.items[start + (node - forest->leaves[callsite])];
}
