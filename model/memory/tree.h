// A memory snapshot, or the difference between two, as a sorted tree: processes, their allocators,
// and all below.
#pragma once

#include "model/memory/snapshot.h"
#include "model/scope.h"

// The first two are the measures.
typedef enum { SORT_BY_EFFECTIVE, SORT_BY_SIZE, SORT_BY_NAME, SORT_BY_ENTRY } MemorySort;

typedef struct {
  Scope scope;
  // Snapshots count from 1.
  uint32_t dump;   // 0 is the last in the scope.
  uint32_t since;  // What to subtract: 0 is nothing or, if there is a base, the base's last.
  MemoryMeasure measure;
  MemorySort sort;
  StringId sort_entry;
  bool reversed;
  char *filter;  // Keeps the paths that match, with their ancestors. May be NULL.
} MemoryQuery;

MemoryQuery memory_query_copy(const MemoryQuery *query, const Store *store);
void memory_query_free(MemoryQuery *query);

typedef enum { NOW, BEFORE } MemorySide;

typedef struct {
  Id item;
  Id parent;     // A line; NO_ID for a process.
  Id end;        // The line after all that lie under it.
  Id places[2];  // By side; NO_ID where it is not.
} MemoryLine;

typedef struct {
  PathKey path;
  int64_t total;  // Over the tree's processes, in the query's measure.
} MemoryAllocator;

typedef struct {
  const MemoryAtlas *atlas;
  MemoryQuery query;
  IdVec dumps;  // The snapshots in the scope.
  MemorySnapshot sides[2];
  VEC(MemoryLine) lines;            // Depth first.
  Id *line_of_item;                 // NO_ID for an item that is not in the tree.
  IdVec processes;                  // Their lines.
  VEC(MemoryAllocator) allocators;  // Largest first.
  IdVec above_matches;              // The items that only the filter's matches below them keep.
  int64_t total;                    // In the query's measure.
} MemoryTree;

// NULL if the query names a snapshot that does not exist, or the work is cancelled. With no
// snapshot in the scope, the tree has no lines.
MemoryTree *memory_tree_new(const MemoryAtlas *atlas, const MemoryQuery *query, Progress *progress,
                            Error *error);
void memory_tree_free(MemoryTree *tree);

static inline bool memory_tree_is_difference(const MemoryTree *tree) {
  return tree->sides[BEFORE].trace;
}

// The side that describes the line: NOW, unless it has gone.
static inline MemorySide memory_line_side(const MemoryLine *line) {
  return line->places[NOW] == NO_ID ? BEFORE : NOW;
}

int64_t memory_line_side_size(const MemoryTree *tree, const MemoryLine *line, MemorySide side,
                              MemoryMeasure measure);
// Its size or, in a difference, the change.
int64_t memory_line_size(const MemoryTree *tree, const MemoryLine *line, MemoryMeasure measure);
// 0 for a process, 1 for an allocator.
size_t memory_line_depth(const MemoryTree *tree, const MemoryLine *line);

typedef struct {
  Value value;  // NULL if the line has none. In a difference, a number is the change.
  bool is_bytes, summed;
} LineEntry;

// `key` is the trace's, not the base's.
LineEntry memory_line_entry(const MemoryTree *tree, const MemoryLine *line, StringId key);

// The item's size in up to `most` of the scope's snapshots, evenly spread from the first to the
// last, and NO_INT where it is absent. Gives how many.
size_t memory_trend(const MemoryTree *tree, Id item, int64_t *sizes, size_t most);

// The next line whose name matches `typed`, or whose path does if that has a slash, with the
// directions of a view's search. NO_ID if there is none.
Id memory_tree_search(const MemoryTree *tree, const char *typed, Id from, int direction,
                      Progress *progress);

// Appends "snapshot 3/3 at 4.728 s, detailed", and what it is compared with.
void memory_tree_add_heading(const MemoryTree *tree, const char *base_name, Buffer *out);
