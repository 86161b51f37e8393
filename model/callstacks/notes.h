// A tree in words: what it covers, and why it may be empty, cut short or hard to read.
#pragma once

#include "model/callstacks/tree.h"

// A zeroed one is empty.
typedef struct {
  VEC(const char *) all;
  Arena arena;
} Phrases;

void phrases_free(Phrases *phrases);

// The process, heap or thread, measure, dump and shape.
Phrases stack_heading(const StackTree *tree);
// One sentence for each thing the reader should know, the gravest first. The tree's outermost rows
// must have been worked out.
Phrases stack_notes(const StackTree *tree);
// One line for each library with nameless frames: its name and build id. Most frames first.
Phrases stack_missing_symbols(const StackSource *source);

// Whether the trace has no profile of this kind at all.
bool profile_is_absent(ProfileKind kind, const Store *store);
// The lines of trace config that record one.
const char *profile_config(ProfileKind kind);
