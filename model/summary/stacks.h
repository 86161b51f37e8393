// What the finders of leaks and of hot functions share.
#pragma once

#include "model/callstacks/tree.h"
#include "model/summary/inquiry.h"

// Builds the scope's tree, has `note_rows` look at it, and gives it to `describe` as its context.
void inquire_of_stacks(Inquiry *inquiry, ProfileKind kind, Shape shape,
                       void (*note_rows)(Inquiry *, StackTree *),
                       void (*describe)(Inquiry *, Candidate *, void *tree));
// Adds the heaviest callers of a row of a bottom-up tree.
void add_callers_detail(Inquiry *inquiry, Finding *finding, StackTree *tree, Id node);
