// Finding rows by name, folded away or not.
#pragma once

#include "model/callstacks/tree.h"

// For one tree. A zeroed one matches nothing.
typedef struct {
  bool *frames;    // By frame, whether it matches.
  uint8_t *paths;  // By path, whether a match lies below or above it.
  int64_t weight;  // The magnitude of the stacks that have a match.
} StackSearch;

StackSearch stack_search_new(const StackTree *tree, Pattern *pattern);
void stack_search_free(StackSearch *search);

static inline bool stack_search_matches(const StackSearch *search, const StackTree *tree, Id node) {
  return search->frames && node != TREE_ROOT && search->frames[stack_node(tree, node)->frame];
}

// The next match after `node` in the order of the wholly unfolded outline, or before it, going
// round at the ends. NO_ID if no row matches. A flat list is searched without its callers.
Id stack_search_next(const StackSearch *search, StackTree *tree, Id node, bool backward);
