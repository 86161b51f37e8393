// Size and effective size. Each pass visits a node once, after or before both its children and its
// owners. The arithmetic is Chrome's, so that the figures agree with its tools to the byte.
#include "importers/trackers/memory_graph_state.h"
#include "sql/base/sort.h"

typedef struct {
  int64_t children;  // The sum of their sizes.
  int64_t repeated;  // How much of that sum owns other bytes under this node.
  int64_t largest_owner;
  int64_t not_owning, not_owned;  // Its bytes, less those of descendants that own or are owned.
  double owning, owned;  // The part of its bytes that it keeps as an owner, and as a target.
  Id repeated_at;        // The deepest ancestor under which its bytes are also another node's.
} Tally;

typedef struct {
  MemoryGraph *graph;
  IdVec order;  // A node follows its parent and what it owns.
  VEC(Tally) tallies;
} Measurer;

static const Tally NEW_TALLY = {.owning = 1, .owned = 1, .repeated_at = NO_ID};

static Id target_of(const MemoryGraph *graph, const MemoryNode *node) {
  return node->owns == NO_ID ? NO_ID : graph->edges.items[node->owns].target;
}

typedef enum { UNSEEN, WAITING, PLACED } Visit;

// `stack` has led back to one of its own nodes. Forgets the last edge that it followed, and the
// few parents that it has climbed since.
static void break_cycle(MemoryGraph *graph, IdVec *stack, uint8_t *visits, Id next) {
  MemoryNode *nodes = graph->nodes.items;
  while (nodes[vec_last(stack)].parent == next) {
    next = vec_pop(stack);
    visits[next] = UNSEEN;
  }
  nodes[vec_last(stack)].owns = NO_ID;
  stat_count(graph->store, STAT_memory_snapshot_ownership_cycles);
}

static void place(Measurer *measurer, IdVec *stack, uint8_t *visits) {
  MemoryGraph *graph = measurer->graph;
  while (stack->count) {
    const MemoryNode *node = &graph->nodes.items[vec_last(stack)];
    visits[vec_last(stack)] = WAITING;
    Id next = node->parent;
    if (next == NO_ID || visits[next] == PLACED) next = target_of(graph, node);
    if (next == NO_ID || visits[next] == PLACED) {
      visits[vec_last(stack)] = PLACED;
      vec_push(&measurer->order, vec_pop(stack));
    } else if (visits[next] == WAITING) {
      break_cycle(graph, stack, visits, next);
    } else {
      vec_push(stack, next);
    }
  }
}

static void put_in_order(Measurer *measurer) {
  const MemoryGraph *graph = measurer->graph;
  uint8_t *visits = NEW_ARRAY(uint8_t, graph->nodes.count);
  IdVec stack = {0};
  for (Id node = 0; node < graph->nodes.count; node++) {
    if (visits[node] == PLACED || graph->nodes.items[node].discarded) continue;
    vec_push(&stack, node);
    place(measurer, &stack, visits);
  }
  vec_free(&stack);
  free(visits);
}

// NO_ID for nodes of two trees.
static Id common_ancestor(const MemoryNode *nodes, Id a, Id b) {
  while (a != b && a != NO_ID && b != NO_ID) {
    if (a < b) SWAP(a, b);
    a = nodes[a].parent;
  }
  return a == b ? a : NO_ID;
}

static void find_repeats(Measurer *measurer) {
  const MemoryGraph *graph = measurer->graph;
  Tally *tallies = measurer->tallies.items;
  VEC_EACH (id, &measurer->order) {
    const MemoryNode *node = &graph->nodes.items[*id];
    tallies[*id] = NEW_TALLY;
    if (node->parent == NO_ID) continue;
    Id own = common_ancestor(graph->nodes.items, *id, target_of(graph, node));
    Id inherited = tallies[node->parent].repeated_at;
    // Of two ancestors the deeper has the greater id; NO_ID wraps round to the least.
    tallies[*id].repeated_at = MAX(own + 1, inherited + 1) - 1;
  }
}

static void note_leaf_bytes(Measurer *measurer, Id leaf, int64_t bytes) {
  Tally *tallies = measurer->tallies.items;
  Id above = tallies[leaf].repeated_at;
  if (above != NO_ID) tallies[above].repeated = add_clamped(tallies[above].repeated, bytes);
}

static void add_remainder_node(Measurer *measurer, Id parent) {
  MemoryGraph *graph = measurer->graph;
  Id path = memory_remainder_path(graph, graph->nodes.items[parent].path);
  Id node = memory_add_node(graph, parent, path);
  graph->nodes.items[node].size = 0;
  vec_push(&measurer->order, node);
  vec_push(&measurer->tallies, NEW_TALLY);
  vec_last(&measurer->tallies).repeated_at = measurer->tallies.items[parent].repeated_at;
}

// Gives the bytes that the children leave unexplained to a child of their own, which the trace may
// have declared already.
static void add_remainder(Measurer *measurer, Id node, int64_t bytes) {
  MemoryGraph *graph = measurer->graph;
  while (graph->nodes.items[node].has_children) {
    if (graph->nodes.items[node].remainder == NO_ID) add_remainder_node(measurer, node);
    node = graph->nodes.items[node].remainder;
    graph->nodes.items[node].size = add_clamped(graph->nodes.items[node].size, bytes);
  }
  note_leaf_bytes(measurer, node, bytes);
}

// A node is as large as it says, as its children and as its largest owner.
static void find_sizes(Measurer *measurer) {
  MemoryGraph *graph = measurer->graph;
  for (size_t i = measurer->order.count; i-- > 0;) {
    Id id = measurer->order.items[i];
    MemoryNode *node = &graph->nodes.items[id];
    if (node->parent == NO_ID) continue;
    Tally *tallies = measurer->tallies.items;
    int64_t explained = MAX(tallies[id].children - tallies[id].repeated, 0);
    int64_t size = MAX(MAX(node->size, explained), tallies[id].largest_owner);
    node->size = size;
    tallies[node->parent].children = add_clamped(tallies[node->parent].children, size);
    Id target = target_of(graph, node);
    if (target != NO_ID) tallies[target].largest_owner = MAX(tallies[target].largest_owner, size);
    if (size > explained) add_remainder(measurer, id, size - explained);
  }
}

static void find_sub_sizes(Measurer *measurer) {
  const MemoryGraph *graph = measurer->graph;
  Tally *tallies = measurer->tallies.items;
  bool *is_owned = NEW_ARRAY(bool, graph->nodes.count);
  for (size_t i = measurer->order.count; i-- > 0;) {
    Id id = measurer->order.items[i];
    const MemoryNode *node = &graph->nodes.items[id];
    if (node->parent == NO_ID) continue;
    Tally *tally = &tallies[id], *parent = &tallies[node->parent];
    if (!node->has_children) tally->not_owning = tally->not_owned = node->size;
    if (node->owns == NO_ID) {
      parent->not_owning = add_clamped(parent->not_owning, tally->not_owning);
    } else {
      is_owned[target_of(graph, node)] = true;
    }
    int64_t not_owned = is_owned[id] ? node->size - tally->largest_owner : tally->not_owned;
    parent->not_owned = add_clamped(parent->not_owned, not_owned);
  }
  free(is_owned);
}

// The owners of one target that have one importance, smallest first, split what they overlap of
// the bytes beyond `given`. Gives how many are then given out.
static int64_t share_among_equals(Tally *tallies, const SortItem *owners, size_t count,
                                  int64_t given) {
  double share = 0;
  for (size_t i = 0; i < count; i++) {
    Tally *owner = &tallies[owners[i].id];
    if (owner->not_owning > given) {
      share += (double)(owner->not_owning - given) / (double)(count - i);
      given = owner->not_owning;
    }
    if (owner->not_owning) owner->owning = share / (double)owner->not_owning;
  }
  return given;
}

// Every owner, by target, then most important first, then smallest first. To free().
static SortItem *sorted_owners(const Measurer *measurer, size_t *count) {
  const MemoryGraph *graph = measurer->graph;
  SortItem *owners = NEW_ARRAY(SortItem, graph->edges.count);
  for (Id edge = 0; edge < graph->edges.count; edge++) {
    Id source = graph->edges.items[edge].source;
    if (graph->nodes.items[source].owns != edge) continue;
    owners[(*count)++] = (SortItem){(uint64_t)measurer->tallies.items[source].not_owning, source};
  }
  sort_items(owners, *count);
  for (size_t i = 0; i < *count; i++) {
    const MemoryEdge *edge = &graph->edges.items[graph->nodes.items[owners[i].id].owns];
    owners[i].key = pair_key(edge->target, ~edge->importance);
  }
  sort_items(owners, *count);
  return owners;
}

static void keep_the_rest(const Measurer *measurer, Tally *target, int64_t given) {
  int64_t rest = target->not_owned - given;
  if (rest < 0) stat_count(measurer->graph->store, STAT_memory_snapshot_overlapping_owners);
  if (target->not_owned) target->owned = (double)MAX(rest, 0) / (double)target->not_owned;
}

// The most important owners take a target's bytes first, and it keeps the rest.
static void find_shares(Measurer *measurer) {
  Tally *tallies = measurer->tallies.items;
  size_t count = 0;
  SortItem *owners = sorted_owners(measurer, &count);
  int64_t given = 0;
  for (size_t first = 0, end = 0; first < count; first = end) {
    while (end < count && owners[end].key == owners[first].key) end++;
    given = share_among_equals(tallies, owners + first, end - first, given);
    Id target = (Id)(owners[first].key >> 32);
    if (end < count && owners[end].key >> 32 == target) continue;
    keep_the_rest(measurer, &tallies[target], given);
    given = 0;
  }
  free(owners);
}

static void pass_shares_down(Measurer *measurer) {
  const MemoryGraph *graph = measurer->graph;
  Tally *tallies = measurer->tallies.items;
  VEC_EACH (id, &measurer->order) {
    const MemoryNode *node = &graph->nodes.items[*id];
    if (node->parent == NO_ID) continue;
    tallies[*id].owned *= tallies[node->parent].owned;
    tallies[*id].owning *=
        tallies[node->owns == NO_ID ? node->parent : target_of(graph, node)].owning;
  }
}

static void find_effective_sizes(Measurer *measurer) {
  MemoryNode *nodes = measurer->graph->nodes.items;
  for (size_t i = measurer->order.count; i-- > 0;) {
    MemoryNode *node = &nodes[measurer->order.items[i]];
    const Tally *tally = &measurer->tallies.items[measurer->order.items[i]];
    if (node->parent == NO_ID) continue;
    if (!node->has_children) {
      double kept = (double)node->size * tally->owning * tally->owned;
      node->effective_size = kept < (double)node->size ? (int64_t)kept : node->size;
    }
    nodes[node->parent].effective_size =
        add_clamped(nodes[node->parent].effective_size, node->effective_size);
  }
}

void memory_graph_measure(MemoryGraph *graph) {
  Measurer measurer = {.graph = graph};
  put_in_order(&measurer);
  vec_resize(&measurer.tallies, graph->nodes.count);
  find_repeats(&measurer);
  find_sizes(&measurer);
  find_sub_sizes(&measurer);
  find_shares(&measurer);
  pass_shares_down(&measurer);
  find_effective_sizes(&measurer);
  vec_free(&measurer.order);
  vec_free(&measurer.tallies);
}
