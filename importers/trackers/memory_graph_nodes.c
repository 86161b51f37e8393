// From declarations and claims to nodes and edges.
#include "importers/trackers/memory_graph_state.h"
#include "sql/base/sort.h"

typedef struct {
  MemoryGraph *graph;
  SortItem *parts;  // By pid, then as they came.
  Map node_of_id;
  uint32_t shared_tree;
} Resolver;

Id memory_add_node(MemoryGraph *graph, Id parent, Id path) {
  Id node = (Id)graph->nodes.count;
  vec_push(&graph->nodes, (MemoryNode){.size = NO_INT,
                                       .parent = parent,
                                       .path = path,
                                       .first_declaration = NO_ID,
                                       .last_declaration = NO_ID,
                                       .owns = NO_ID,
                                       .remainder = NO_ID});
  Id above = path == NO_ID ? NO_ID : graph->paths.items[path].parent;
  if (above != NO_ID && graph->paths.items[above].remainder == path) {
    graph->nodes.items[parent].remainder = node;
  }
  return node;
}

// The node at this path in the newest process, or among the shared ones. It and its ancestors are
// added if need be.
static Id node_at(const Resolver *resolver, Id path) {
  MemoryGraph *graph = resolver->graph;
  MemoryPath *paths = graph->paths.items;
  bool shared = paths[path].shared;
  uint32_t tree = shared ? resolver->shared_tree : graph->tree_count;
  Id missing[DEEPEST_MEMORY_PATH];
  size_t count = 0;
  for (; path != NO_ID && paths[path].tree != tree; path = paths[path].parent) {
    missing[count++] = path;
  }
  Id node = path != NO_ID ? paths[path].node : shared ? SHARED_ROOT : vec_last(&graph->roots).root;
  while (count--) {
    node = memory_add_node(graph, node, missing[count]);
    paths[missing[count]].node = node;
    paths[missing[count]].tree = tree;
  }
  return node;
}

// Ids are hashes, so in a large snapshot each look-up would wait for memory.
enum { LOOK_AHEAD = 8 };

static void prefetch_id(const Resolver *resolver, uint64_t id) {
  __builtin_prefetch(&resolver->node_of_id.entries[map_home(&resolver->node_of_id, id)]);
}

static void declare(Resolver *resolver, Id index) {
  MemoryGraph *graph = resolver->graph;
  const MemoryDeclaration *declaration = &graph->declarations.items[index];
  if (index + LOOK_AHEAD < graph->declarations.count)
    prefetch_id(resolver, declaration[LOOK_AHEAD].id);
  if (declaration->path == NO_ID) {
    stat_count(graph->store, STAT_memory_snapshot_parser_failure);
    return;
  }
  uint64_t anonymous = NO_ID;
  uint64_t *id =
      declaration->id ? map_slot(&resolver->node_of_id, declaration->id, NO_ID) : &anonymous;
  if (*id == NO_ID) *id = node_at(resolver, declaration->path);
  MemoryNode *node = &graph->nodes.items[*id];
  if (node->size == NO_INT) node->size = declaration->size;
  if (node->first_declaration == NO_ID) {
    node->first_declaration = index;
    node->weak = declaration->weak;
  } else {
    graph->declarations.items[node->last_declaration].next = index;
    node->weak &= declaration->weak;
  }
  node->last_declaration = index;
}

static bool starts_process(const Resolver *resolver, size_t part) {
  return !part || resolver->parts[part].key != resolver->parts[part - 1].key;
}

static void make_nodes(Resolver *resolver) {
  MemoryGraph *graph = resolver->graph;
  resolver->shared_tree = ++graph->tree_count;
  memory_add_node(graph, NO_ID, NO_ID);
  for (size_t i = 0; i < graph->parts.count; i++) {
    const MemoryPart *part = &graph->parts.items[resolver->parts[i].id];
    if (starts_process(resolver, i)) {
      graph->tree_count++;
      vec_push(&graph->roots, (MemoryRoot){part->upid, memory_add_node(graph, NO_ID, NO_ID)});
    }
    for (Id at = part->first_declaration; at < part->declaration_end; at++) declare(resolver, at);
  }
}

// A process gives a node one edge. Several processes may each give a shared node one.
static bool add_edge(const Resolver *resolver, const MemoryClaim *claim, uint32_t tree) {
  MemoryGraph *graph = resolver->graph;
  if ((size_t)(claim - graph->claims.items) + LOOK_AHEAD < graph->claims.count) {
    prefetch_id(resolver, claim[LOOK_AHEAD].source_id);
    prefetch_id(resolver, claim[LOOK_AHEAD].target_id);
  }
  Id source = map_get_id(&resolver->node_of_id, claim->source_id);
  Id target = map_get_id(&resolver->node_of_id, claim->target_id);
  if (source == NO_ID || target == NO_ID || graph->nodes.items[source].claimed_in == tree) {
    return false;
  }
  graph->nodes.items[source].claimed_in = tree;
  vec_push(&graph->edges, (MemoryEdge){source, target, claim->importance});
  return true;
}

static void make_edges(const Resolver *resolver) {
  MemoryGraph *graph = resolver->graph;
  uint32_t tree = resolver->shared_tree;
  int64_t dropped = 0;
  for (size_t i = 0; i < graph->parts.count; i++) {
    const MemoryPart *part = &graph->parts.items[resolver->parts[i].id];
    tree += starts_process(resolver, i);
    for (Id at = part->first_claim; at < part->claim_end; at++) {
      dropped += !add_edge(resolver, &graph->claims.items[at], tree);
    }
  }
  stat_add(graph->store, STAT_memory_snapshot_edges_dropped, dropped);
}

// A node that was only implied by discarded ones goes with them.
static void discard_weak_nodes(MemoryGraph *graph) {
  MemoryNode *nodes = graph->nodes.items;
  int64_t count = 0;
  VEC_EACH (node, &graph->nodes) node->discarded = node->weak;
  VEC_EACH (edge, &graph->edges) nodes[edge->target].discarded &= nodes[edge->source].weak;
  VEC_EACH (node, &graph->nodes) {
    count += node->discarded;
    if (node->parent != NO_ID) node->discarded |= nodes[node->parent].discarded;
  }
  for (size_t i = graph->nodes.count; i-- > 0;) {
    MemoryNode *node = &nodes[i];
    if (node->parent == NO_ID) continue;
    node->discarded |= node->first_declaration == NO_ID && !node->has_children;
    nodes[node->parent].has_children |= !node->discarded;
    if (node->discarded && nodes[node->parent].remainder == i)
      nodes[node->parent].remainder = NO_ID;
  }
  stat_add(graph->store, STAT_memory_snapshot_weak_nodes, count);
}

// Drops the edges of discarded nodes. Of a node's edges, the first of the most important counts.
static void choose_edges(MemoryGraph *graph) {
  MemoryNode *nodes = graph->nodes.items;
  Id kept = 0;
  VEC_EACH (edge, &graph->edges) {
    MemoryNode *source = &nodes[edge->source];
    if (source->discarded || nodes[edge->target].discarded) continue;
    if (source->owns == NO_ID || edge->importance > graph->edges.items[source->owns].importance) {
      source->owns = kept;
    }
    graph->edges.items[kept++] = *edge;
  }
  graph->edges.count = kept;
}

void memory_graph_resolve(MemoryGraph *graph) {
  Resolver resolver = {.graph = graph, .parts = NEW_ARRAY(SortItem, graph->parts.count)};
  for (Id i = 0; i < graph->parts.count; i++) {
    resolver.parts[i] = (SortItem){signed_key(graph->parts.items[i].pid), i};
  }
  sort_items(resolver.parts, graph->parts.count);
  map_reserve(&resolver.node_of_id, graph->declarations.count);
  make_nodes(&resolver);
  make_edges(&resolver);
  map_free(&resolver.node_of_id);
  free(resolver.parts);
  discard_weak_nodes(graph);
  choose_edges(graph);
}
