// The causes of a slice as a tree that folds.
#pragma once

#include "model/why/why.h"

typedef struct {
  Id place;      // In `order`.
  Id minor;      // If not 0, the row stands for this many small causes, from `place` on.
  int64_t time;  // Of its cause, or of all that it stands for.
} CauseRow;

typedef enum { CAUSES_FOLDED, CAUSES_MAJOR, CAUSES_ALL } Unfolding;

typedef struct {
  const Why *why;
  IdVec order;         // The causes depth first, largest first under each link.
  uint8_t *unfolding;  // By cause: which of those under it show.
  int64_t least_major;
  VEC(CauseRow) rows;  // Those that show.
} CauseTree;

// Starts with the heaviest chain and every other large link unfolded, but for their small causes.
CauseTree cause_tree_new(const Why *why);
void cause_tree_free(CauseTree *tree);

static inline const Cause *cause_at(const CauseTree *tree, size_t place) {
  return &tree->why->causes.items[tree->order.items[place]];
}

// Whether the row is a link that shows causes under it.
bool cause_row_is_unfolded(const CauseTree *tree, CauseRow row);

// Each of these changes the rows, and gives the one to select.
// On a row of small causes, this shows them.
size_t cause_tree_unfold(CauseTree *tree, size_t row);
// Folds the row or, if it is folded, goes to its parent.
size_t cause_tree_fold(CauseTree *tree, size_t row);
size_t cause_tree_set_all(CauseTree *tree, size_t row, Unfolding unfolding);
size_t cause_tree_unfold_heaviest(CauseTree *tree, size_t row);
size_t cause_tree_reveal(CauseTree *tree, size_t place);
