// The Why view's state, shared by its files.
#pragma once

#include "model/why/tree.h"
#include "tui/app/view.h"
#include "tui/widgets/list.h"

typedef enum { MODE_TREE, MODE_RANKED, MODE_STEPS, MODE_COUNT } Mode;

typedef struct {
  Store *store;
  Id slice;
  Scope range;
  Error problem;  // Why there is no slice.
  Why why;
  CauseTree tree;
  Causes ranked;
  StateTimes times;
} Answer;

typedef struct {
  View view;
  Answer answer;
  Mode mode;
  int64_t wanted_row;  // From --select, counting from 1, until the first answer; else 0.
  List lists[MODE_COUNT];
  size_t shift;
  int list_top;
  Buffer text;
} WhyView;

// A row of any mode: a cause, the time that the row stands for, and its longest step.
typedef struct {
  const Cause *cause;
  int64_t time;
  WhyStep step;
  Id minor;  // As in a CauseRow.
} Finding;

Finding finding_at(const WhyView *view, size_t row);
// It lasts until `view->text` is next used.
Text cause_text(WhyView *view, const Cause *cause);
void draw_why(View *base, Canvas canvas);
