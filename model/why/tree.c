#include "model/why/tree.h"

// In parts of the slice: the least that a link needs to start unfolded, and a cause to be major.
enum { UNFOLDED_PART = 10, MAJOR_PART = 100 };

// The place that follows everything under the cause at `place`.
static size_t after_subtree(const CauseTree *tree, size_t place) {
  size_t end = place + 1;
  while (end < tree->order.count && cause_at(tree, end)->depth > cause_at(tree, place)->depth)
    end++;
  return end;
}

static uint8_t *unfolding_at(const CauseTree *tree, size_t place) {
  return &tree->unfolding[tree->order.items[place]];
}

// The largest cause under a link comes right after it, and always shows.
static bool is_minor(const CauseTree *tree, size_t place) {
  const Cause *cause = cause_at(tree, place);
  Id link = cause->key.parent;
  return link != NO_ID && tree->unfolding[link] == CAUSES_MAJOR &&
         cause->total < tree->least_major && tree->order.items[place - 1] != link;
}

// Gives the row of the cause at `place`, or of what hides it.
static size_t list_rows(CauseTree *tree, size_t place) {
  size_t selected = 0;
  tree->rows.count = 0;
  for (size_t at = 0; at < tree->order.count;) {
    const Cause *cause = cause_at(tree, at);
    bool minor = is_minor(tree, at);
    CauseRow *last = minor ? &vec_last(&tree->rows) : NULL;
    if (last && last->minor && cause_at(tree, last->place)->key.parent == cause->key.parent) {
      last->minor++;
      last->time = add_clamped(last->time, cause->total);
    } else {
      if (at <= place) selected = tree->rows.count;
      vec_push(&tree->rows, (CauseRow){(Id)at, minor, cause->total});
    }
    at = minor || *unfolding_at(tree, at) == CAUSES_FOLDED ? after_subtree(tree, at) : at + 1;
  }
  return selected;
}

static size_t open_heaviest(CauseTree *tree, size_t place) {
  for (; cause_is_link(cause_at(tree, place)); place++) {
    *unfolding_at(tree, place) = MAX(*unfolding_at(tree, place), CAUSES_MAJOR);
  }
  return place;
}

CauseTree cause_tree_new(const Why *why) {
  CauseTree tree = {why, why_tree_order(why), NEW_ARRAY(uint8_t, why->causes.count), 0, {0}};
  tree.least_major = why->dur / MAJOR_PART;
  for (size_t i = 0; i < why->causes.count; i++) {
    if (why->causes.items[i].total >= why->dur / UNFOLDED_PART) tree.unfolding[i] = CAUSES_MAJOR;
  }
  if (tree.order.count) open_heaviest(&tree, 0);
  list_rows(&tree, 0);
  return tree;
}

void cause_tree_free(CauseTree *tree) {
  vec_free(&tree->order);
  vec_free(&tree->rows);
  free(tree->unfolding);
}

bool cause_row_is_unfolded(const CauseTree *tree, CauseRow row) {
  return !row.minor && cause_is_link(cause_at(tree, row.place)) &&
         *unfolding_at(tree, row.place) != CAUSES_FOLDED;
}

size_t cause_tree_reveal(CauseTree *tree, size_t place) {
  const Cause *causes = tree->why->causes.items;
  for (const Cause *at = cause_at(tree, place); at->depth; at = &causes[at->key.parent]) {
    uint8_t needed = at->total < tree->least_major ? CAUSES_ALL : CAUSES_MAJOR;
    tree->unfolding[at->key.parent] = MAX(tree->unfolding[at->key.parent], needed);
  }
  return list_rows(tree, place);
}

size_t cause_tree_unfold(CauseTree *tree, size_t row) {
  CauseRow chosen = tree->rows.items[row];
  if (chosen.minor) return cause_tree_reveal(tree, chosen.place);
  if (cause_row_is_unfolded(tree, chosen)) return row + 1;
  *unfolding_at(tree, chosen.place) = CAUSES_ALL;
  return list_rows(tree, chosen.place);
}

size_t cause_tree_fold(CauseTree *tree, size_t row) {
  CauseRow chosen = tree->rows.items[row];
  if (cause_row_is_unfolded(tree, chosen)) {
    *unfolding_at(tree, chosen.place) = CAUSES_FOLDED;
    return list_rows(tree, chosen.place);
  }
  Id depth = cause_at(tree, chosen.place)->depth;
  while (depth && cause_at(tree, tree->rows.items[row].place)->depth >= depth) row--;
  return row;
}

size_t cause_tree_set_all(CauseTree *tree, size_t row, Unfolding unfolding) {
  size_t place = tree->rows.items[row].place;
  for (size_t at = place, end = after_subtree(tree, place); at < end; at++) {
    *unfolding_at(tree, at) = (uint8_t)unfolding;
  }
  return cause_tree_reveal(tree, place);
}

size_t cause_tree_unfold_heaviest(CauseTree *tree, size_t row) {
  size_t place = tree->rows.items[row].place;
  cause_tree_reveal(tree, place);
  return list_rows(tree, open_heaviest(tree, place));
}
