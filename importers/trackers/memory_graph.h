// Chrome's memory graph. A format feeds one snapshot at a time, in time order: begin, then for
// each process its nodes, each followed by its entries, and its edges. Ending the snapshot works
// out the sizes and writes the rows. Texts are copied.
#pragma once

#include "importers/trackers/trackers.h"

typedef enum { MEMORY_DETAILED, MEMORY_LIGHT, MEMORY_BACKGROUND } MemoryLevel;

typedef struct MemoryGraph MemoryGraph;

// The import's one graph, which the trackers free.
MemoryGraph *memory_graph_of(Trackers *trackers);

// Ends the open snapshot and opens another, unless it has this time and the current machine: then
// it goes on, at this level.
void memory_graph_begin(MemoryGraph *graph, int64_t ts, MemoryLevel level);
// Whose nodes follow. A process may come several times in a snapshot.
void memory_graph_process(MemoryGraph *graph, int64_t pid);
// A node such as "malloc/partitions". Those with one id are one node, in whatever process; 0 is no
// id. "global" and the paths under it belong to no process.
void memory_graph_node(MemoryGraph *graph, uint64_t id, Text path, bool weak);

// Entries of the last node. Its size is the number named "size"; an "effective_size" is ignored,
// since it is worked out. Of two entries with one name, the first holds.
void memory_graph_number(MemoryGraph *graph, Text name, uint64_t value, bool is_bytes);
void memory_graph_string(MemoryGraph *graph, Text name, Text value);

// The node `source_id` owns `target_id`. Either may come later in the snapshot.
void memory_graph_edge(MemoryGraph *graph, uint64_t source_id, uint64_t target_id,
                       uint32_t importance);
// Ends the open snapshot, if there is one. The format calls it after its last.
void memory_graph_end(MemoryGraph *graph);
