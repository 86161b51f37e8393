// The selection and folding of a tree, in terms that outlast it, so that they carry over to the
// tree of another shape, dump or filter.
#pragma once

#include "model/callstacks/tree.h"

// A frame of a recorded stack.
typedef struct {
  StackOrigin origin;
  Id line;
  uint32_t repeats;  // How often its function occurs further out in the stack.
  uint32_t depth;
} StackAnchor;

typedef struct {
  bool anchored;
  StackAnchor anchor;
  VEC(uint64_t) trail;  // The identities of the selected row and those above it.
  Map folds;            // Always has the first row, which tells that its shape has been seen.
} StackPlace;

// `selected` may be NO_ID.
StackPlace stack_place_of(const StackTree *tree, Id selected);
// The innermost frame of a callsite of the trace, which must exist.
StackPlace stack_place_at_callsite(const StackSource *source, Id callsite);
// The function or library of this whole name: in that callsite's stack if it is there, else at its
// heaviest. `callsite` may be NO_ID.
StackPlace stack_place_at_function(const StackSource *source, const char *name, Id callsite);
// What the above needs to tell a row from others of its name; NO_ID if it needs nothing.
Id stack_place_callsite(const StackTree *tree, Id node);
// Makes `place` select what `other` does.
void stack_place_select_as(StackPlace *place, const StackPlace *other);
void stack_place_free(StackPlace *place);

// Moves the place's folding into a new tree, then reveals and gives the row that best matches its
// selection: the same row, else the same frame of the same stack, else the same function, else
// the first. NO_ID if the tree is empty.
Id stack_place_restore(StackPlace *place, StackTree *tree);
