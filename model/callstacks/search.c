#include "model/callstacks/search.h"

enum { MATCH_BELOW = 1, MATCH_ABOVE = 2 };

static void mark_paths(StackSearch *search, const Paths *paths) {
  Id covered = 0;
  for (Id path = 1; path < paths->count; path++) {
    if (path < covered) search->paths[path] = MATCH_ABOVE;
    if (!search->frames[path_key(paths, path)]) continue;
    if (path >= covered) {
      covered = paths->all[path].end;
      search->weight = add_clamped(search->weight, path_total(paths, path, TALLY_MAGNITUDE));
    }
    if (!path_total(paths, path, TALLY_MAGNITUDE)) continue;
    Id above = paths->all[path].parent;
    for (; !(search->paths[above] & MATCH_BELOW); above = paths->all[above].parent) {
      search->paths[above] |= MATCH_BELOW;
    }
  }
}

StackSearch stack_search_new(const StackTree *tree, Pattern *pattern) {
  size_t count = tree->source->frames.all.count;
  StackSearch search = {NEW_ARRAY(bool, count), NEW_ARRAY(uint8_t, tree->paths.count), 0};
  for (Id frame = 0; frame < count; frame++) {
    search.frames[frame] = tree->paths.keys[frame] == frame &&
                           stack_frame_matches(stack_frame(tree->source, frame), pattern);
  }
  mark_paths(&search, &tree->paths);
  return search;
}

void stack_search_free(StackSearch *search) {
  free(search->frames);
  free(search->paths);
  *search = (StackSearch){0};
}

// The node's children, unless none of them can lead to a match.
static Children promising_children(const StackSearch *search, StackTree *tree, Id id) {
  const StackNode *node = stack_node(tree, id);
  if (id != TREE_ROOT && tree->query.shape == SHAPE_FLAT) return (Children){0, 0};
  bool promising = id == TREE_ROOT || node->first_child != NO_ID;
  for (Id i = 0; i < node->member_count && !promising; i++) {
    Id path = tree->members.items[node->first_member + i].at;
    promising = search->paths[path] & (node->upward ? MATCH_ABOVE : MATCH_BELOW);
  }
  return promising ? stack_children(tree, id) : (Children){0, 0};
}

// TREE_ROOT comes between the last row and the first.
static Id step_forward(const StackSearch *search, StackTree *tree, Id node) {
  Children children = promising_children(search, tree, node);
  if (children.first < children.end) return children.first;
  while (node != TREE_ROOT && stack_next_sibling(tree, node) == NO_ID) {
    node = stack_node(tree, node)->parent;
  }
  return node == TREE_ROOT ? node : node + 1;
}

static Id step_backward(const StackSearch *search, StackTree *tree, Id node) {
  if (node != TREE_ROOT) {
    if (stack_previous_sibling(tree, node) == NO_ID) return stack_node(tree, node)->parent;
    node--;
  }
  for (;;) {
    Children children = promising_children(search, tree, node);
    if (children.first == children.end) return node;
    node = children.end - 1;
  }
}

Id stack_search_next(const StackSearch *search, StackTree *tree, Id node, bool backward) {
  if (!search->frames) return NO_ID;
  for (int rounds = 0; rounds < 2; rounds += node == TREE_ROOT) {
    node = backward ? step_backward(search, tree, node) : step_forward(search, tree, node);
    if (stack_search_matches(search, tree, node)) return node;
  }
  return NO_ID;
}
