// A directed graph without cycles, from rows of edges.
#pragma once

#include "sql/base/error.h"
#include "sql/store/table.h"

typedef struct {
  Map nodes_by_id;
  IntVec ids;          // By node.
  Id *starts, *targets;  // Node n's edges go to targets[starts[n]] up to targets[starts[n + 1]].
  Id *heights;         // By node: its longest distance to a node with no outgoing edge.
  Id greatest_height;
} Graph;

// `rows` have a source and a destination; a row with a NULL is no edge. The graph starts zeroed,
// and must be freed either way.
bool graph_build(Graph *graph, const Table *rows, Error *error);
void graph_free(Graph *graph);
