// A tree's stacks, after its filters, for other tools. The shape makes no difference.
#pragma once

#include <stdio.h>

#include "model/callstacks/tree.h"

// A line "root;...;leaf value" for each stack. Against a base trace it has two values, the base's
// and then the trace's, as differential flame graphs take them.
void stacks_write_folded(const StackTree *tree, FILE *out);
// Appends a pprof file. A heap's has all four measures, with the query's as the default. It has
// files and lines if the query groups by line.
void stacks_add_pprof(const StackTree *tree, Buffer *out);
// Appends the heaviest recorded stack through a node, unfiltered, innermost frame first, a line for
// each.
void stacks_add_backtrace(const StackTree *tree, Id node, Buffer *out);
