// A directed graph, from rows of edges.
#pragma once

#include "sql/base/error.h"
#include "sql/store/table.h"

typedef struct {
  Id plain_count;        // An id below this is its node's number.
  Map nodes_by_id;       // For the rest.
  IntVec ids;            // By node.
  Id *starts, *targets;  // Node n's edges go to targets[starts[n]] up to targets[starts[n + 1]].
  Id *heights;           // By node: its longest distance to a node with no outgoing edge.
  Id greatest_height;
} Graph;

// `rows` have a source and a destination; a row with a NULL is no edge. The graph starts zeroed,
// and must be freed either way.
bool graph_build(Graph *graph, const Table *rows, Error *error);
// The node with this id, or NO_ID.
Id graph_find(const Graph *graph, int64_t id);
// Sets the heights. Fails if there is a cycle.
bool graph_measure(Graph *graph, Error *error);
void graph_free(Graph *graph);
