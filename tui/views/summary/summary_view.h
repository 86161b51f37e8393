// The first screen: what the trace is of, and what is wrong in it.
#pragma once

#include "model/summary/summary.h"
#include "tui/app/view.h"
#include "tui/widgets/list.h"

typedef struct {
  View view;
  Head head;
  Verdict verdict;
  size_t steps_done;
  bool stopped;  // By the user, before the last step.
  List list;     // Of the findings.
  // The key of the finding to keep selected as others arrive. Empty for whichever is first.
  Buffer chosen;
  // As last drawn.
  int list_top, list_bottom;  // On the view's canvas.
  IntVec row_lines;  // The line of the list on which each finding begins, then the list's length.
  int scroll;
  bool enlarged;  // Whether the detail pane has the head's room.
} SummaryView;

static inline bool summary_is_complete(const SummaryView *self) {
  return self->steps_done == SUMMARY_STEPS;
}

// Cuts the head off the top of `*canvas`.
void summary_draw_head(const SummaryView *self, Canvas *canvas);
// `top` is the line of the view's canvas at which this one starts.
void summary_draw_findings(SummaryView *self, Canvas canvas, int top);
