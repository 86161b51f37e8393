// A tree as the lines of an outline. No list of the lines exists, so unfolding a million rows costs
// no more than unfolding one.
#pragma once

#include "model/callstacks/tree.h"

// Each gives NO_ID if there is no such line. The first line is the one after TREE_ROOT.
Id stack_outline_next(StackTree *tree, Id node);
Id stack_outline_previous(StackTree *tree, Id node);
Id stack_outline_last(StackTree *tree);
// The line `count` after the node, or before it if negative, stopping at the ends.
Id stack_outline_step(StackTree *tree, Id node, int64_t count);

// Unfolds all that is above the node.
void stack_outline_reveal(StackTree *tree, Id node);
// Unfolds or folds the node and all below it.
void stack_outline_set_below(StackTree *tree, Id node, bool open);
// Unfolds all rows of the first `levels` levels but the last.
void stack_outline_open_levels(StackTree *tree, uint32_t levels, Progress *progress);
// Unfolds up to `levels` of the heaviest path below the node, and gives the row where it stops:
// the first that holds more itself than its heaviest child does.
Id stack_outline_open_heaviest(StackTree *tree, Id node, uint32_t levels);
