// How each shape makes a node's children from its members. For tree.c.
#pragma once

#include "model/callstacks/tree.h"

// Whether a member weighs what its origin holds itself, rather than all that is below it too.
static inline bool weighs_own(const StackTree *tree) {
  return tree->query.shape == SHAPE_BOTTOM_UP || tree->query.shape == SHAPE_LEAKS;
}

static inline Id member_end(const StackTree *tree, Id origin) {
  return origin != ROOT_PATH && weighs_own(tree) ? origin + 1 : tree->paths.all[origin].end;
}

static inline int64_t member_figure(const StackTree *tree, Id origin, size_t figure) {
  return paths_sum(&tree->paths, origin, member_end(tree, origin), figure);
}

// Appends the node's children to the tree, in display order. Call it once for a node.
void branch_node(StackTree *tree, Id id);
