#include "importers/trackers/state.h"

#include "sql/base/memory.h"

void *states_add(States *states, const StateSpec *spec) {
  StateNode *node = xcalloc(1, sizeof *node + spec->size);
  node->next = states->first;
  node->spec = spec;
  states->first = node;
  return node->state;
}

void states_free(States *states) {
  while (states->first) {
    StateNode *node = states->first;
    states->first = node->next;
    if (node->spec->free) node->spec->free(node->state);
    free(node);
  }
}
