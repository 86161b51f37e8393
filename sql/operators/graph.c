#include "sql/operators/graph.h"

typedef struct {
  Id from, to;
} Edge;

typedef VEC(Edge) Edges;

Id graph_find(const Graph *graph, int64_t id) {
  return (uint64_t)id < graph->plain_count ? (Id)id : map_get_id(&graph->nodes_by_id, (uint64_t)id);
}

static Id node_for(Graph *graph, int64_t id) {
  if ((uint64_t)id < graph->plain_count) return (Id)id;
  Id node = (Id)*map_slot(&graph->nodes_by_id, (uint64_t)id, graph->ids.count);
  if (node == graph->ids.count) vec_push(&graph->ids, id);
  return node;
}

static bool read_edges(Graph *graph, const Table *rows, Edges *edges, Error *error) {
  for (Id row = 0; row < rows->rows; row++) {
    Value from = table_value(rows, 0, row), to = table_value(rows, 1, row);
    if (from.type == VALUE_NULL || to.type == VALUE_NULL) continue;
    if (from.type != VALUE_INT || to.type != VALUE_INT)
      return FAIL(error, "a graph's node ids must be integers");
    Id source = node_for(graph, from.integer);
    vec_push(edges, (Edge){source, node_for(graph, to.integer)});
  }
  return true;
}

static void link_nodes(Graph *graph, const Edges *edges) {
  size_t count = graph->ids.count;
  graph->starts = NEW_ARRAY(Id, count + 1);
  graph->targets = NEW_ARRAY(Id, edges->count);
  VEC_EACH (edge, edges) graph->starts[edge->from]++;
  for (size_t node = 1; node <= count; node++) graph->starts[node] += graph->starts[node - 1];
  for (size_t i = edges->count; i-- > 0;) {
    graph->targets[--graph->starts[edges->items[i].from]] = edges->items[i].to;
  }
}

// Each node before those that it points to. Nodes on or after a cycle are left out.
static IdVec sources_first(const Graph *graph) {
  Id *incoming = NEW_ARRAY(Id, graph->ids.count);
  for (Id edge = 0; edge < graph->starts[graph->ids.count]; edge++)
    incoming[graph->targets[edge]]++;
  IdVec order = {0};
  for (Id node = 0; node < graph->ids.count; node++) {
    if (!incoming[node]) vec_push(&order, node);
  }
  for (size_t i = 0; i < order.count; i++) {
    for (Id edge = graph->starts[order.items[i]]; edge < graph->starts[order.items[i] + 1];
         edge++) {
      if (--incoming[graph->targets[edge]] == 0) vec_push(&order, graph->targets[edge]);
    }
  }
  free(incoming);
  return order;
}

bool graph_measure(Graph *graph, Error *error) {
  IdVec order = sources_first(graph);
  bool acyclic = order.count == graph->ids.count;
  graph->heights = NEW_ARRAY(Id, graph->ids.count);
  while (order.count) {
    Id node = vec_pop(&order), *height = &graph->heights[node];
    for (Id edge = graph->starts[node]; edge < graph->starts[node + 1]; edge++) {
      *height = MAX(*height, graph->heights[graph->targets[edge]] + 1);
    }
    graph->greatest_height = MAX(graph->greatest_height, *height);
  }
  vec_free(&order);
  return acyclic || FAIL(error, "the graph has a cycle");
}

bool graph_build(Graph *graph, const Table *rows, Error *error) {
  Edges edges = {0};
  graph->plain_count = MIN(rows->rows, NO_ID / 4) * 2;
  for (Id node = 0; node < graph->plain_count; node++) vec_push(&graph->ids, node);
  bool built = read_edges(graph, rows, &edges, error);
  if (built) link_nodes(graph, &edges);

  vec_free(&edges);
  return built;
}

void graph_free(Graph *graph) {
  map_free(&graph->nodes_by_id);
  vec_free(&graph->ids);
  free(graph->starts);
  free(graph->targets);
  free(graph->heights);
}
