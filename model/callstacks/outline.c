#include "model/callstacks/outline.h"

static Children shown_children(StackTree *tree, Id node) {
  return stack_node(tree, node)->open ? stack_children(tree, node) : (Children){0, 0};
}

Id stack_outline_next(StackTree *tree, Id node) {
  Children children = shown_children(tree, node);
  if (children.first < children.end) return children.first;
  for (; node != TREE_ROOT; node = stack_node(tree, node)->parent) {
    if (stack_next_sibling(tree, node) != NO_ID) return node + 1;
  }
  return NO_ID;
}

static Id last_line_under(StackTree *tree, Id node) {
  for (;;) {
    Children children = shown_children(tree, node);
    if (children.first == children.end) return node == TREE_ROOT ? NO_ID : node;
    node = children.end - 1;
  }
}

Id stack_outline_previous(StackTree *tree, Id node) {
  Id sibling = stack_previous_sibling(tree, node), parent = stack_node(tree, node)->parent;
  if (sibling != NO_ID) return last_line_under(tree, sibling);
  return parent == TREE_ROOT ? NO_ID : parent;
}

Id stack_outline_last(StackTree *tree) { return last_line_under(tree, TREE_ROOT); }

Id stack_outline_step(StackTree *tree, Id node, int64_t count) {
  for (; count; count += count < 0 ? 1 : -1) {
    Id next = count < 0 ? stack_outline_previous(tree, node) : stack_outline_next(tree, node);
    if (next == NO_ID) break;
    node = next;
  }
  return node;
}

void stack_outline_reveal(StackTree *tree, Id node) {
  while (node != TREE_ROOT) {
    node = stack_node(tree, node)->parent;
    stack_node(tree, node)->open = true;
  }
}

void stack_outline_set_below(StackTree *tree, Id node, bool open) {
  IdVec pending = {0};
  vec_push(&pending, node);
  while (pending.count) {
    StackNode *row = stack_node(tree, vec_pop(&pending));
    row->open = row->open_below = open;
    row->overrides_folds = true;
    for (Id i = 0; i < row->child_count; i++) vec_push(&pending, row->first_child + i);
  }
  vec_free(&pending);
}

void stack_outline_open_levels(StackTree *tree, uint32_t levels, Progress *progress) {
  Id node = stack_outline_next(tree, TREE_ROOT);
  for (; node != NO_ID && !progress_cancelled(progress); node = stack_outline_next(tree, node)) {
    stack_node(tree, node)->open = stack_node(tree, node)->depth + 1 < levels;
  }
}

Id stack_outline_open_heaviest(StackTree *tree, Id node, uint32_t levels) {
  for (Id start = node; levels; levels--) {
    Children children = stack_children(tree, node);
    if (children.first == children.end) break;
    Id heaviest = children.first;
    int64_t own = stack_node(tree, node)->magnitude;
    for (Id child = children.first; child < children.end; child++) {
      own = subtract_clamped(own, stack_node(tree, child)->magnitude);
      if (magnitude_of(stack_node(tree, child)->cumulative) >
          magnitude_of(stack_node(tree, heaviest)->cumulative)) {
        heaviest = child;
      }
    }
    if (node != start && own > stack_node(tree, heaviest)->magnitude) break;
    stack_node(tree, node)->open = true;
    node = heaviest;
  }
  return node;
}
