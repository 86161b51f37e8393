// What the files of the memory graph share. A snapshot is gathered as it was declared, and then
// goes through the three steps at the end of this file.
#pragma once

#include "importers/trackers/memory_graph.h"

// A path with more parts keeps the rest of them in its last name.
enum { DEEPEST_MEMORY_PATH = 64 };
#define REMAINDER_NAME "<unspecified>"

// Paths last for the whole import, since most come again in every process and snapshot.
typedef struct {
  StringId text;
  Id parent;     // NO_ID for an allocator.
  Id remainder;  // Its child REMAINDER_NAME, if that has been a path.
  Id node;       // What it stands for in the tree `tree`.
  uint32_t tree;
  uint8_t depth;  // 1 for an allocator.
  bool shared;
} MemoryPath;

typedef struct {
  StringId value_key, unit_key;
  Id last_row;  // The last node that was written with this entry.
} MemoryEntryName;

typedef struct {
  Id name;
  StringId unit;   // NO_STRING for a text.
  uint64_t value;  // A text's StringId.
} MemoryEntry;

// One process's word on a node.
typedef struct {
  uint64_t id;
  int64_t size;  // NO_INT if it gave none.
  Id path;
  Id first_entry, entry_end;
  Id next;  // The next declaration of the same node.
  bool weak;
} MemoryDeclaration;

typedef struct {
  uint64_t source_id, target_id;
  uint32_t importance;
} MemoryClaim;

// Declarations and claims that one process gave together.
typedef struct {
  int64_t pid;
  Id upid;
  Id first_declaration, declaration_end, first_claim, claim_end;
} MemoryPart;

// A parent precedes its children. Each tree has a root with no path, which is not written.
typedef struct {
  int64_t size, effective_size;
  Id parent, path;
  Id first_declaration, last_declaration;  // NO_ID for a node that is only implied.
  Id owns;                                 // Its one edge that counts, or NO_ID.
  Id remainder;                            // Its child REMAINDER_NAME, or NO_ID.
  uint32_t claimed_in;                     // The last tree whose process gave an edge from it.
  bool weak, discarded, has_children;
} MemoryNode;

typedef struct {
  Id source, target;
  uint32_t importance;
} MemoryEdge;

typedef struct {
  Id upid, root;
} MemoryRoot;

enum { SHARED_ROOT = 0 };

struct MemoryGraph {
  Trackers *trackers;
  Store *store;
  VEC(MemoryPath) paths;
  IdVec path_of_string;  // One more than the path; 0 for none.
  StringPool name_pool;
  VEC(MemoryEntryName) names;  // By their id in the pool.
  StringId bytes_unit, objects_unit;
  uint32_t tree_count;  // Numbers the trees of all snapshots, from 1.

  int64_t ts;
  Id machine;
  MemoryLevel level;
  VEC(MemoryPart) parts;
  VEC(MemoryDeclaration) declarations;
  VEC(MemoryEntry) entries;
  VEC(MemoryClaim) claims;

  VEC(MemoryRoot) roots;  // Of the processes, by pid.
  VEC(MemoryNode) nodes;
  VEC(MemoryEdge) edges;
};

// The path of the child that holds what the other children of `path` leave unexplained.
Id memory_remainder_path(MemoryGraph *graph, Id path);
Id memory_add_node(MemoryGraph *graph, Id parent, Id path);

// Makes the roots, nodes and edges, less the weak nodes that nothing vouches for.
void memory_graph_resolve(MemoryGraph *graph);
// Breaks cycles of ownership, sets both sizes of every node, and adds the remainders.
void memory_graph_measure(MemoryGraph *graph);
void memory_graph_write(MemoryGraph *graph);
