#include "model/callstacks/tree.h"

#include "model/callstacks/branches.h"

static uint64_t identity_after(uint64_t parent, uint64_t key) {
  uint64_t mixed = (parent ^ key) * UINT64_C(0x9E3779B97F4A7C15);
  return (mixed ^ mixed >> 29) + parent;
}

// Whether all of a node's weight goes on to one child. Its children have been worked out.
static bool passes_through(const StackTree *tree, Id id) {
  const StackNode *node = stack_node(tree, id);
  return node->child_count == 1 &&
         stack_node(tree, node->first_child)->magnitude == node->magnitude;
}

// Replaces the only child of a node with the last frame of the chain that it starts.
static void fold_chain(StackTree *tree, Id id) {
  while (stack_node(tree, id)->has_children) {
    branch_node(tree, id);
    if (!passes_through(tree, id)) return;
    StackNode *node = stack_node(tree, id), next = vec_pop(&tree->nodes);
    next.parent = node->parent;
    next.depth = node->depth;
    next.skipped = node->skipped + 1;
    *node = next;
  }
}

static uint32_t indent_below(const StackTree *tree, Id id) {
  enum { ALWAYS_INDENTED = 6 };
  const StackNode *node = stack_node(tree, id);
  if (id == TREE_ROOT) return 0;
  bool in_run = node->child_count == 1 && stack_node(tree, node->parent)->child_count == 1;
  return node->indent + (!in_run || node->depth < ALWAYS_INDENTED);
}

// Gives a node's children their indent and their identities, and so their folding.
static void identify_children(StackTree *tree, Id id) {
  const StackNode *parent = stack_node(tree, id);
  for (Id i = 0; i < parent->child_count; i++) {
    StackNode *node = stack_node(tree, parent->first_child + i);
    node->indent = indent_below(tree, id);
    node->identity = identity_after(parent->identity, pair_key(node->upward, node->frame));
    uint64_t fold = parent->open_below ? FOLD_OPEN | FOLD_OPEN_BELOW : 0;
    node->overrides_folds = parent->overrides_folds;
    if (!parent->overrides_folds) fold = map_get(&tree->folds, node->identity, fold);
    node->open = fold & FOLD_OPEN;
    node->open_below = fold & FOLD_OPEN_BELOW;
  }
}

Children stack_children(StackTree *tree, Id id) {
  if (!stack_node(tree, id)->has_children) return (Children){0, 0};
  if (stack_node(tree, id)->first_child == NO_ID) {
    branch_node(tree, id);
    Id first = stack_node(tree, id)->first_child;
    bool chain = tree->query.fold_chains && id != TREE_ROOT && passes_through(tree, id);
    if (chain) fold_chain(tree, first);
    identify_children(tree, id);
    if (chain) identify_children(tree, first);
  }
  const StackNode *node = stack_node(tree, id);
  return (Children){node->first_child, node->first_child + node->child_count};
}

Id stack_next_sibling(const StackTree *tree, Id node) {
  const StackNode *parent = stack_node(tree, stack_node(tree, node)->parent);
  return node != TREE_ROOT && node + 1 < parent->first_child + parent->child_count ? node + 1
                                                                                   : NO_ID;
}

Id stack_previous_sibling(const StackTree *tree, Id node) {
  return node > stack_node(tree, stack_node(tree, node)->parent)->first_child ? node - 1 : NO_ID;
}

StackTree *stack_tree_over(const StackSource *source, const StackQuery *query, Paths paths) {
  StackTree *tree = NEW(StackTree);
  tree->source = source;
  tree->query = stack_query_copy(query, source->sides[SIDE_TRACE].store);
  tree->paths = paths;
  vec_push(&tree->members, (Member){ROOT_PATH, ROOT_PATH});
  vec_push(&tree->nodes, (StackNode){
                             .cumulative = path_total(&tree->paths, ROOT_PATH, TALLY_VALUE),
                             .magnitude = path_total(&tree->paths, ROOT_PATH, TALLY_MAGNITUDE),
                             .identity = identity_after(1, pair_key(query->shape, query->grouping)),
                             .first_child = NO_ID,
                             .member_count = 1,
                             .has_children = true,
                             .open = true,
                         });
  return tree;
}

StackTree *stack_tree_new(const StackSource *source, const StackQuery *query, Progress *progress,
                          Error *error) {
  Paths paths;
  return paths_build(&paths, source, query, progress, error) ? stack_tree_over(source, query, paths)
                                                             : NULL;
}

void stack_tree_free(StackTree *tree) {
  if (!tree) return;
  stack_query_free(&tree->query);
  paths_free(&tree->paths);
  vec_free(&tree->nodes);
  vec_free(&tree->members);
  map_free(&tree->folds);
  map_free(&tree->tally_indexes);
  VEC_EACH (tally, &tree->tallies) free(tally->trend);
  vec_free(&tree->tallies);
  free(tree);
}

static Growth growth_of_node(const StackTree *tree, const int64_t *trend, const uint64_t *ends) {
  size_t count = tree->paths.coverage.point_count;
  while (count > 1 && !ends[count - 1]) count--;
  int64_t interval = tree->paths.coverage.sampling_interval;
  int64_t sample = measure_is_count(tree->query.measure) ? 1 : interval;
  Growth growth = growth_of(trend, count, interval > 1 ? sample : 0);
  growth.per_dump /= MAX(tree->paths.coverage.stride, 1);
  return growth;
}

Tally stack_node_sum(const StackTree *tree, const StackNode *node) {
  const Paths *paths = &tree->paths;
  size_t points = paths->coverage.point_count;
  uint64_t *trend = NEW_ARRAY(uint64_t, 2 * points), *ends = trend + points;
  Tally tally = {.trend = (int64_t *)trend};
  for (Id i = 0; i < node->member_count; i++) {
    Id origin = tree->members.items[node->first_member + i].origin, end = member_end(tree, origin);
    for (size_t figure = 0; figure < TALLY_COUNT; figure++) {
      tally.figures[figure] =
          add_clamped(tally.figures[figure], paths_sum(paths, origin, end, figure));
    }
    trends_add(&paths->trends, paths->all[origin].first_tally, paths->all[end].first_tally, trend);
    trends_add(&paths->ends, paths->all[origin].first_tally, paths->all[end].first_tally, ends);
  }
  if (tree->source->kind == PROFILE_CPU) return tally;
  for (size_t i = 1; i < points; i++) trend[i] += trend[i - 1];
  tally.growth = growth_of_node(tree, tally.trend, ends);
  return tally;
}

Tally stack_tally(StackTree *tree, Id node) {
  size_t index = *map_slot(&tree->tally_indexes, node, tree->tallies.count);
  if (index == tree->tallies.count)
    vec_push(&tree->tallies, stack_node_sum(tree, stack_node(tree, node)));
  return tree->tallies.items[index];
}

bool stack_tree_is_signed(const StackTree *tree) {
  return tree->source->side_count > 1 || tree->paths.coverage.dumps.since;
}

bool stack_tree_counts_bytes(const StackTree *tree) {
  return tree->source->kind == PROFILE_HEAP && !measure_is_count(tree->query.measure);
}

Label stack_plain_amount(const StackTree *tree, int64_t value) {
  return stack_tree_counts_bytes(tree) ? format_size(value) : format_count(value);
}

Label stack_amount(const StackTree *tree, int64_t value) {
  Label label = stack_plain_amount(tree, value);
  return stack_tree_is_signed(tree) ? with_sign(label, value) : label;
}

StackSpot stack_spot(const StackTree *tree, Id id) {
  const StackNode *node = stack_node(tree, id);
  const Member *members = tree->members.items + node->first_member;
  Id origin = members[0].origin;
  int64_t heaviest = INT64_MIN;
  for (Id i = 0; i < node->member_count; i++) {
    int64_t magnitude = member_figure(tree, members[i].origin, TALLY_MAGNITUDE);
    if (magnitude >= heaviest) origin = members[i].origin;
    heaviest = MAX(heaviest, magnitude);
  }
  StackSpot spot = {weighs_own(tree) ? origin : path_heaviest_stack(&tree->paths, origin), origin};
  for (uint32_t i = 0; node->upward && i < node->steps; i++) {
    spot.at = tree->paths.all[spot.at].parent;
  }
  return spot;
}

// Forgets the descendants of a node, which are the newest nodes, and the members they added.
static void forget_below(StackTree *tree, Id id) {
  StackNode *node = stack_node(tree, id);
  for (Id i = 0; i < node->child_count && !node->upward; i++) {
    tree->members.count =
        MIN(tree->members.count, stack_node(tree, node->first_child + i)->first_member);
  }
  if (node->child_count) tree->nodes.count = node->first_child;
  node->has_children = false;
  node->child_count = 0;
}

bool stack_tree_drain(StackTree *tree, uint32_t levels, StackVisitor visit, void *context) {
  Children roots = stack_children(tree, TREE_ROOT);
  for (Id node = roots.first < roots.end ? roots.first : TREE_ROOT; node != TREE_ROOT;) {
    if (!visit(context, tree, node)) return false;
    if (stack_node(tree, node)->depth + 1 < levels && stack_node(tree, node)->has_children) {
      node = stack_children(tree, node).first;
      continue;
    }
    while (node != TREE_ROOT && stack_next_sibling(tree, node) == NO_ID) {
      node = stack_node(tree, node)->parent;
      if (node != TREE_ROOT) forget_below(tree, node);
    }
    if (node != TREE_ROOT) node++;
  }
  return true;
}
