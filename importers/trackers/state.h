// State that a tracker or packet handler hangs on an import or on a sequence: zeroed when first
// asked for, and released with its owner. The address of the spec is the key.
#pragma once

#include <stddef.h>

typedef struct {
  size_t size;
  void (*free)(void *state);  // Releases what the state holds, not the state. May be NULL.
} StateSpec;

typedef struct StateNode {
  struct StateNode *next;
  const StateSpec *spec;
  max_align_t state[];
} StateNode;

// A zeroed list is empty.
typedef struct {
  StateNode *first;
} States;

__attribute__((returns_nonnull)) void *states_add(States *states, const StateSpec *spec);

static inline void *states_get(States *states, const StateSpec *spec) {
  for (StateNode *node = states->first; node; node = node->next) {
    if (node->spec == spec) return node->state;
  }
  return states_add(states, spec);
}

void states_free(States *states);
