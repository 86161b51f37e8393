// The rows of one query, in any shape. A node's children are worked out when first asked for, so
// the cost follows what is looked at. A tree serves one thread at a time.
#pragma once

#include "model/callstacks/growth.h"
#include "model/callstacks/paths.h"
#include "sql/base/units.h"

// The parent of the outermost rows. It is no row itself; its figures are the totals.
#define TREE_ROOT 0

typedef struct {
  int64_t self, cumulative;
  int64_t magnitude;  // As TALLY_MAGNITUDE.
  uint64_t identity;  // The same for the same row in another tree of this shape and source.
  Id parent;
  Id first_child, child_count;  // Consecutive nodes, in display order. NO_ID until worked out.
  Id first_member, member_count;
  Id frame;          // What it stands for under the query's grouping.
  Id line;           // That frame as it is in the heaviest stack through it.
  uint32_t depth;    // 0 for the outermost rows.
  uint32_t indent;   // Its depth, less the levels of deep runs of single calls, which stay in line.
  uint32_t steps;    // Frames between it and its outermost row, those of folded chains included.
  uint32_t skipped;  // Frames of a folded chain between its parent and it.
  bool upward;       // Its children are its callers.
  bool has_children;
  bool open, open_below;  // Whether it is unfolded, and its children will be when worked out.
  bool overrides_folds;   // Its children follow `open_below`, whatever the tree's folds say.
} StackNode;

// One of the paths that a node merges.
typedef struct {
  Id origin;  // The path that gives it its weight.
  Id at;      // How far up from there the tree has been worked out.
} Member;

enum { FOLD_OPEN = 1, FOLD_OPEN_BELOW = 2 };

// All of a node's figures.
typedef struct {
  int64_t figures[TALLY_COUNT];
  int64_t *trend;  // By point: the measure at a dump, or the samples in a stretch of time.
  Growth growth;   // Until the last dump of its own heaps. Zeroed for samples.
} Tally;

typedef struct {
  const StackSource *source;
  StackQuery query;
  Paths paths;
  VEC(StackNode) nodes;
  VEC(Member) members;
  Map folds;  // By identity, the FOLD_ flags that a node starts with.
  Map tally_indexes;
  VEC(Tally) tallies;
} StackTree;

// The source must outlive the tree. NULL if cancelled, or if the query has too many filters.
StackTree *stack_tree_new(const StackSource *source, const StackQuery *query, Progress *progress,
                          Error *error);
// The same from paths that serve the query, which it takes.
StackTree *stack_tree_over(const StackSource *source, const StackQuery *query, Paths paths);
void stack_tree_free(StackTree *tree);

// The pointer lasts until the tree next works out children.
static inline StackNode *stack_node(const StackTree *tree, Id node) {
  return &tree->nodes.items[node];
}

static inline const StackFrame *stack_node_frame(const StackTree *tree, Id node) {
  return stack_frame(tree->source, stack_node(tree, node)->frame);
}

static inline const StackFrame *stack_node_line(const StackTree *tree, Id node) {
  return stack_frame(tree->source, stack_node(tree, node)->line);
}

typedef struct {
  Id first, end;
} Children;

Children stack_children(StackTree *tree, Id id);
// NO_ID past the last or first.
Id stack_next_sibling(const StackTree *tree, Id node);
Id stack_previous_sibling(const StackTree *tree, Id node);

// Its trend is the caller's to free().
Tally stack_node_sum(const StackTree *tree, const StackNode *node);
// The same, remembered. The tree keeps the trend.
Tally stack_tally(StackTree *tree, Id node);

// Whether figures are changes, which may be negative.
bool stack_tree_is_signed(const StackTree *tree);
bool stack_tree_counts_bytes(const StackTree *tree);

// A figure of the tree as people read it: a size or a count.
Label stack_plain_amount(const StackTree *tree, int64_t value);
// The same, with its sign if the tree's figures are changes.
Label stack_amount(const StackTree *tree, int64_t value);

// The heaviest whole stack through a node, and the node's place in it.
typedef struct {
  Id stack, at;  // Paths.
} StackSpot;

StackSpot stack_spot(const StackTree *tree, Id id);

// Gives `visit` the rows of the first `levels` levels, depth first, until it returns false. Memory
// is reused along the way, so `visit` must not call stack_tally, and the tree is then only fit to
// free.
typedef bool (*StackVisitor)(void *context, StackTree *tree, Id node);
// False if `visit` stopped it.
bool stack_tree_drain(StackTree *tree, uint32_t levels, StackVisitor visit, void *context);
