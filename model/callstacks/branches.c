#include "model/callstacks/branches.h"

#include "sql/base/sort.h"

// Adds a child to `parent` for members that have one key.
static void add_node(StackTree *tree, Id parent, size_t first, size_t end, bool upward) {
  const Paths *paths = &tree->paths;
  StackNode node = {.parent = parent, .first_child = NO_ID, .upward = upward};
  node.first_member = (Id)first;
  node.member_count = (Id)(end - first);
  if (parent != TREE_ROOT) {
    node.depth = stack_node(tree, parent)->depth + 1;
    node.steps = stack_node(tree, parent)->steps + 1;
  }
  int64_t heaviest = INT64_MIN;
  for (const Member *member = tree->members.items + first; first < end; first++, member++) {
    int64_t magnitude = member_figure(tree, member->origin, TALLY_MAGNITUDE);
    node.magnitude = add_clamped(node.magnitude, magnitude);
    node.cumulative =
        add_clamped(node.cumulative, member_figure(tree, member->origin, TALLY_VALUE));
    if (magnitude >= heaviest) node.line = paths->all[member->at].line;
    heaviest = MAX(heaviest, magnitude);
    if (upward) {
      node.has_children |= paths->all[member->at].parent != ROOT_PATH;
    } else {
      node.self = add_clamped(node.self, path_own(paths, member->at, TALLY_VALUE));
      node.has_children |= magnitude != path_own(paths, member->at, TALLY_MAGNITUDE);
    }
  }
  if (parent == TREE_ROOT && weighs_own(tree)) node.self = node.cumulative;
  node.frame = paths->keys[node.line];
  vec_push(&tree->nodes, node);
}

// Sorts the members from `first` up to `end` by key, and adds a child of `parent` for each key.
static void add_nodes(StackTree *tree, Id parent, size_t first, size_t end, bool upward) {
  size_t count = end - first;
  if (!count) return;
  Member *members = tree->members.items + first;
  SortItem *order = xrealloc(NULL, count, sizeof *order);
  for (size_t i = 0; i < count; i++) {
    Id key = members[i].at == ROOT_PATH ? 0 : path_key(&tree->paths, members[i].at) + 1;
    order[i] = (SortItem){key, (Id)i};
  }
  sort_items(order, count);
  for (size_t i = 0; i < count; i++) {
    Member member = members[order[i].id];
    order[i] = (SortItem){pair_key((Id)order[i].key, member.origin), member.at};
  }
  for (size_t start = 0, i = 0; i < count; i++) {
    members[i] = (Member){(Id)order[i].key, order[i].id};
    if (i + 1 < count && order[i + 1].key >> 32 == order[i].key >> 32) continue;
    if (members[i].at != ROOT_PATH) add_node(tree, parent, first + start, first + i + 1, upward);
    start = i + 1;
  }
  free(order);
}

static void add_callees(StackTree *tree, Id parent) {
  const Paths *paths = &tree->paths;
  const StackNode *node = stack_node(tree, parent);
  size_t first = tree->members.count;
  for (Id i = 0; i < node->member_count; i++) {
    Id path = tree->members.items[node->first_member + i].at;
    for (Id child = path + 1; child < paths->all[path].end; child = paths->all[child].end) {
      if (path_total(paths, child, TALLY_MAGNITUDE))
        vec_push(&tree->members, (Member){child, child});
    }
  }
  add_nodes(tree, parent, first, tree->members.count, false);
}

// The node's members step up and are shared out among its children, in place.
static void add_callers(StackTree *tree, Id parent) {
  size_t first = stack_node(tree, parent)->first_member;
  size_t end = first + stack_node(tree, parent)->member_count;
  for (Member *member = tree->members.items + first; member < tree->members.items + end; member++) {
    member->at = tree->paths.all[member->at].parent;
  }
  add_nodes(tree, parent, first, end, true);
}

static void add_leaves(StackTree *tree) {
  const Paths *paths = &tree->paths;
  size_t first = tree->members.count;
  for (Id path = 1; path < paths->count; path++) {
    if (!path_is_stack(paths, path)) continue;
    if (tree->query.shape == SHAPE_LEAKS || path_own(paths, path, TALLY_MAGNITUDE)) {
      vec_push(&tree->members, (Member){path, path});
    }
  }
  add_nodes(tree, TREE_ROOT, first, tree->members.count, true);
}

typedef struct {
  int64_t self;
  Id covered;  // Paths before this lie below one that has the key. NO_ID if the key is not wanted.
  Id first, count;  // Its members.
} FunctionScan;

// Counts each key's outermost paths, or with `members` stores them.
static void scan_functions(const Paths *paths, FunctionScan *scans, Member *members) {
  for (Id path = 1; path < paths->count; path++) {
    if (!path_total(paths, path, TALLY_MAGNITUDE)) {
      path = paths->all[path].end - 1;
      continue;
    }
    FunctionScan *scan = &scans[path_key(paths, path)];
    if (members) scan->self = add_clamped(scan->self, path_own(paths, path, TALLY_VALUE));
    if (path < scan->covered) continue;
    scan->covered = paths->all[path].end;
    if (members) members[scan->first + scan->count] = (Member){path, path};
    scan->count++;
  }
}

// Adds a root for each key that matches (NULL matches all), in which recursion counts once.
static void add_functions(StackTree *tree, const char *wanted, bool upward) {
  size_t count = tree->source->frames.all.count;
  FunctionScan *scans = NEW_ARRAY(FunctionScan, count);
  Pattern *pattern = wanted ? pattern_for_search(wanted) : NULL;
  for (Id key = 0; pattern && key < count; key++) {
    if (tree->paths.keys[key] != key ||
        !stack_frame_matches(stack_frame(tree->source, key), pattern)) {
      scans[key].covered = NO_ID;
    }
  }
  pattern_free(pattern);
  scan_functions(&tree->paths, scans, NULL);
  size_t member_count = tree->members.count;
  for (FunctionScan *scan = scans; scan < scans + count; scan++) {
    Id first = (Id)member_count;
    member_count += scan->count;
    *scan = (FunctionScan){.covered = scan->count ? 0 : NO_ID, .first = first};
  }
  vec_resize(&tree->members, member_count);
  scan_functions(&tree->paths, scans, tree->members.items);
  for (const FunctionScan *scan = scans; scan < scans + count; scan++) {
    if (!scan->count) continue;
    add_node(tree, TREE_ROOT, scan->first, (size_t)scan->first + scan->count, upward);
    if (upward) vec_last(&tree->nodes).self = scan->self;
  }
  free(scans);
}

static void add_roots(StackTree *tree) {
  const StackQuery *query = &tree->query;
  switch (query->shape) {
    case SHAPE_TOP_DOWN: add_callees(tree, TREE_ROOT); break;
    case SHAPE_BOTTOM_UP:
    case SHAPE_LEAKS: add_leaves(tree); break;
    case SHAPE_FLAT: add_functions(tree, NULL, true); break;
    case SHAPE_NEIGHBOURS:
      if (query->callers_of) add_functions(tree, query->callers_of, true);
      if (query->callees_of) add_functions(tree, query->callees_of, false);
      break;
  }
}

typedef struct {
  int64_t figures[4];  // Greatest first.
  const char *name;
  int direction;
  bool by_name;
  StackNode node;
} Ranked;

static int compare_ranked(const void *first, const void *second) {
  const Ranked *a = first, *b = second;
  if (a->node.upward != b->node.upward) return a->node.upward ? -1 : 1;
  int order = 0;
  for (size_t i = 0; i < COUNT_OF(a->figures) && !order && !a->by_name; i++) {
    order = COMPARE(b->figures[i], a->figures[i]);
  }
  if (!order) order = strcmp(a->name, b->name);
  return a->direction * (order ? order : COMPARE(a->node.frame, b->node.frame));
}

static Ranked rank_node(const StackTree *tree, const StackNode *node) {
  const StackQuery *query = &tree->query;
  Ranked ranked = {{0, magnitude_of(node->cumulative), node->magnitude, magnitude_of(node->self)},
                   stack_frame(tree->source, node->frame)->name,
                   query->reversed ? -1 : 1,
                   query->sort == STACK_SORT_NAME,
                   *node};
  if (query->sort == STACK_SORT_SELF) {
    ranked.figures[0] = magnitude_of(node->self);
  } else if (query->shape == SHAPE_LEAKS) {
    Tally tally = stack_node_sum(tree, node);
    Growth growth = tally.growth;
    free(tally.trend);
    ranked.figures[0] = -(int64_t)growth.kind;
    ranked.figures[1] = growth.kind == GROWTH_STEADY ? growth.per_dump : MAX(growth.change, 0);
    ranked.figures[3] = tally.figures[TALLY_MEASURES + MEASURE_ALLOCATED];
  }
  return ranked;
}

static void sort_nodes(StackTree *tree, Id first, size_t count) {
  if (count < 2) return;
  StackNode *nodes = stack_node(tree, first);
  Ranked *ranked = xrealloc(NULL, count, sizeof *ranked);
  for (size_t i = 0; i < count; i++) ranked[i] = rank_node(tree, &nodes[i]);
  qsort(ranked, count, sizeof *ranked, compare_ranked);
  for (size_t i = 0; i < count; i++) nodes[i] = ranked[i].node;
  free(ranked);
}

void branch_node(StackTree *tree, Id id) {
  Id first = (Id)tree->nodes.count;
  if (id == TREE_ROOT) {
    add_roots(tree);
  } else if (stack_node(tree, id)->upward) {
    add_callers(tree, id);
  } else {
    add_callees(tree, id);
  }
  StackNode *node = stack_node(tree, id);
  node->first_child = first;
  node->child_count = (Id)tree->nodes.count - first;
  sort_nodes(tree, first, node->child_count);
}
