#include "model/callstacks/place.h"

#include "model/callstacks/outline.h"

// Whether a path ends in the same function as `line`, or where rows are libraries, library.
static bool ends_like(const StackTree *tree, Id path, Id line) {
  Grouping grouping = tree->query.grouping == GROUP_LIBRARY ? GROUP_LIBRARY : GROUP_FUNCTION;
  return stack_frame(tree->source, tree->paths.all[path].line)->as[grouping] ==
         stack_frame(tree->source, line)->as[grouping];
}

static StackAnchor anchor_of(const StackTree *tree, Id node) {
  const Paths *paths = &tree->paths;
  StackSpot spot = stack_spot(tree, node);
  StackAnchor anchor = {path_origin(paths, spot.stack), paths->all[spot.at].line, 0, 0};
  for (Id path = paths->all[spot.at].parent; path != ROOT_PATH; path = paths->all[path].parent) {
    anchor.depth++;
    anchor.repeats += ends_like(tree, path, anchor.line);
  }
  return anchor;
}

StackPlace stack_place_of(const StackTree *tree, Id selected) {
  StackPlace place = {.anchored = selected != NO_ID};
  map_reserve(&place.folds, tree->folds.count);
  MAP_EACH (entry, &tree->folds) map_put(&place.folds, entry->key, entry->value);
  for (Id id = 1; id < tree->nodes.count; id++) {
    const StackNode *node = stack_node(tree, id);
    uint64_t fold = (node->open ? FOLD_OPEN : 0) | (node->open_below ? FOLD_OPEN_BELOW : 0);
    bool first_row = id == stack_node(tree, TREE_ROOT)->first_child;
    if (fold || first_row || stack_node(tree, node->parent)->open_below) {
      map_put(&place.folds, node->identity, fold);
    } else {
      map_remove(&place.folds, node->identity);
    }
  }
  if (!place.anchored) return place;
  place.anchor = anchor_of(tree, selected);
  for (Id id = selected; id != TREE_ROOT; id = stack_node(tree, id)->parent) {
    vec_push(&place.trail, stack_node(tree, id)->identity);
  }
  return place;
}

StackPlace stack_place_at_callsite(const StackSource *source, Id callsite) {
  const StackSide *side = &source->sides[SIDE_TRACE];
  StackAnchor anchor = {{callsite, SIDE_TRACE}, callsite_lines(side, callsite).lines[0], 0, 0};
  Id function = stack_frame(source, anchor.line)->as[GROUP_FUNCTION];
  for (Id at = callsite; at != NO_ID; at = side->callsites[at].parent) {
    CallsiteLines frame = callsite_lines(side, at);
    for (Id i = at == callsite; i < frame.count; i++) {
      anchor.depth++;
      anchor.repeats += stack_frame(source, frame.lines[i])->as[GROUP_FUNCTION] == function;
    }
  }
  return (StackPlace){.anchored = true, .anchor = anchor};
}

static bool is_called(const StackSource *source, Id line, const char *name) {
  for (Grouping grouping = 0; grouping < GROUPING_COUNT; grouping++) {
    if (strcmp(stack_frame(source, stack_frame(source, line)->as[grouping])->name, name) == 0)
      return true;
  }
  return false;
}

StackPlace stack_place_at_function(const StackSource *source, const char *name, Id callsite) {
  const StackSide *side = &source->sides[SIDE_TRACE];
  StackAnchor anchor = {{callsite, SIDE_TRACE}, NO_ID, 0, 0};
  for (Id at = callsite; at != NO_ID; at = side->callsites[at].parent) {
    CallsiteLines frame = callsite_lines(side, at);
    for (Id i = 0; i < frame.count; i++) {
      if (is_called(source, frame.lines[i], name)) anchor.line = frame.lines[i];
    }
  }
  if (anchor.line == NO_ID) anchor.origin.callsite = NO_ID;
  for (Id line = 0; anchor.line == NO_ID && line < source->frames.all.count; line++) {
    if (strcmp(stack_frame(source, line)->name, name) == 0) anchor.line = line;
  }
  return (StackPlace){.anchored = anchor.line != NO_ID, .anchor = anchor};
}

Id stack_place_callsite(const StackTree *tree, Id node) {
  StackOrigin origin = anchor_of(tree, node).origin;
  return stack_node(tree, node)->depth && origin.side == SIDE_TRACE ? origin.callsite : NO_ID;
}

void stack_place_select_as(StackPlace *place, const StackPlace *other) {
  place->anchored = other->anchored;
  place->anchor = other->anchor;
  place->trail.count = 0;
  VEC_EACH (identity, &other->trail) vec_push(&place->trail, *identity);
}

void stack_place_free(StackPlace *place) {
  vec_free(&place->trail);
  map_free(&place->folds);
  *place = (StackPlace){0};
}

// The selected row itself, or NO_ID.
static Id follow_trail(const StackPlace *place, StackTree *tree) {
  Id node = TREE_ROOT;
  for (size_t i = place->trail.count; i-- > 0;) {
    Children children = stack_children(tree, node);
    node = children.first;
    while (node < children.end && stack_node(tree, node)->identity != place->trail.items[i]) node++;
    if (node == children.end) return NO_ID;
  }
  return node;
}

static bool is_shown(const StackTree *tree, Id stack) {
  return tree->query.shape == SHAPE_LEAKS || path_own(&tree->paths, stack, TALLY_MAGNITUDE);
}

// The path of the heaviest stack that is shown and is, or goes through, the origin; else NO_ID.
static Id stack_through(const StackTree *tree, StackOrigin origin) {
  VEC_EACH (stack, &tree->paths.stacks) {
    bool same = stack->origin.side == origin.side && stack->origin.callsite == origin.callsite;
    if (same && is_shown(tree, stack->path)) return stack->path;
  }
  const StackSide *side = &tree->source->sides[origin.side];
  Id count = stack_profile_callsite_rows(side->store), found = NO_ID;
  bool *below = NEW_ARRAY(bool, count);
  below[origin.callsite] = true;
  for (Id callsite = origin.callsite + 1; callsite < count; callsite++) {
    below[callsite] =
        side->callsites[callsite].parent != NO_ID && below[side->callsites[callsite].parent];
  }
  VEC_EACH (stack, &tree->paths.stacks) {
    bool through = stack->origin.side == origin.side && below[stack->origin.callsite];
    if (found == NO_ID && through && is_shown(tree, stack->path)) found = stack->path;
  }
  free(below);
  return found;
}

// The heaviest stack through the heaviest call of the anchor's function; else NO_ID.
static Id stack_with_function(const StackTree *tree, Id line) {
  const Paths *paths = &tree->paths;
  Id best = NO_ID;
  int64_t heaviest = 0;
  for (Id path = 1; path < paths->count; path++) {
    if (!ends_like(tree, path, line)) continue;
    if (path_total(paths, path, TALLY_MAGNITUDE) > heaviest) best = path;
    heaviest = MAX(heaviest, path_total(paths, path, TALLY_MAGNITUDE));
  }
  return best == NO_ID ? NO_ID : path_heaviest_stack(paths, best);
}

// Where the anchor is in a stack, which is innermost first. A hidden frame gives its caller.
static size_t anchor_index(const StackTree *tree, const IdVec *stack, StackAnchor anchor) {
  size_t index = stack->count - MIN(MAX(anchor.depth, 1), stack->count), seen = 0;
  for (size_t i = stack->count; i-- > 0 && seen <= anchor.repeats;) {
    if (!ends_like(tree, stack->items[i], anchor.line)) continue;
    index = i;
    seen++;
  }
  return index;
}

// Descends from `node` along a stack, from index `from` to `to`, as far as the tree has rows.
static Id descend(StackTree *tree, Id node, const IdVec *stack, size_t from, size_t to,
                  bool upward) {
  size_t steps = upward ? to - from : from - to;
  for (size_t step = 0; step <= steps;) {
    Id key = path_key(&tree->paths, stack->items[upward ? from + step : from - step]);
    Children children = stack_children(tree, node);
    Id child = children.first;
    for (; child < children.end; child++) {
      const StackNode *row = stack_node(tree, child);
      if (row->upward == upward && (row->skipped || row->frame == key)) break;
    }
    if (child == children.end) break;
    node = child;
    step += 1 + stack_node(tree, node)->skipped;
  }
  return node;
}

// Starts from the stack's outermost frame that has its own root.
static Id descend_from_pivot(StackTree *tree, const IdVec *stack, size_t index) {
  for (size_t pivot = stack->count; pivot-- > 0;) {
    Id node = descend(tree, TREE_ROOT, stack, pivot, index, pivot <= index);
    if (node == TREE_ROOT && pivot == index) node = descend(tree, node, stack, pivot, index, false);
    if (node != TREE_ROOT) return node;
  }
  return TREE_ROOT;
}

// The outermost row of the function, or NO_ID.
static Id outermost_row(StackTree *tree, Id line) {
  const char *name = stack_frame(tree->source, line)->name;
  Children rows = stack_children(tree, TREE_ROOT);
  for (Id node = rows.first; node < rows.end; node++) {
    if (strcmp(stack_node_frame(tree, node)->name, name) == 0) return node;
  }
  return NO_ID;
}

static Id follow_anchor(StackAnchor anchor, StackTree *tree) {
  bool has_stack = anchor.origin.callsite != NO_ID;
  Id node = has_stack ? NO_ID : outermost_row(tree, anchor.line);
  if (node != NO_ID) return node;
  Id path = has_stack ? stack_through(tree, anchor.origin) : NO_ID;
  if (path == NO_ID) path = stack_with_function(tree, anchor.line);
  if (path == NO_ID) return TREE_ROOT;
  IdVec stack = {0};
  path_ancestry(&tree->paths, path, &stack);
  size_t index = anchor_index(tree, &stack, anchor);
  switch (tree->query.shape) {
    case SHAPE_TOP_DOWN:
      node = descend(tree, TREE_ROOT, &stack, stack.count - 1, index, false);
      break;
    case SHAPE_FLAT: node = descend(tree, TREE_ROOT, &stack, index, index, true); break;
    case SHAPE_NEIGHBOURS: node = descend_from_pivot(tree, &stack, index); break;
    default: node = descend(tree, TREE_ROOT, &stack, 0, index, true);
  }
  vec_free(&stack);
  return node;
}

Id stack_place_restore(StackPlace *place, StackTree *tree) {
  tree->folds = place->folds;
  place->folds = (Map){0};
  Id node = place->trail.count ? follow_trail(place, tree) : NO_ID;
  if (node == NO_ID) node = place->anchored ? follow_anchor(place->anchor, tree) : TREE_ROOT;
  stack_outline_reveal(tree, node);
  return node == TREE_ROOT ? stack_outline_next(tree, node) : node;
}
