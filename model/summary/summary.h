// What is in a trace, what is wrong with it, and what deserves a look.
#pragma once

#include "model/scope.h"
#include "model/trace.h"

typedef enum { FINDING_LEAD, FINDING_CONTENT, FINDING_PROBLEM } FindingGroup;

typedef struct {
  FindingGroup group;
  const char *kind, *title, *detail;
  const char *command;  // Shows more, from a shell.
  // Where the explorer shows more: a view, and perhaps a part of it or a slice. NULL for nowhere.
  const char *view, *part;
  Id slice;
  double weight;  // Leads are ranked by it. 1 is about what a user of the device would notice.
} Finding;

typedef struct {
  const char *headline;   // The duration, and the device if it is known.
  VEC(Finding) findings;  // Leads, weightiest first; then contents; then problems.
  Arena arena;
} Summary;

// A cancelled summary is only good to free.
Summary summarize(const Trace *trace, const Scope *scope, Progress *progress);
void summary_free(Summary *summary);
