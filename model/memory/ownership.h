// Who owns a node, what it owns, and why its effective size is less than its size.
#pragma once

#include "model/memory/tree.h"

typedef struct {
  Id item;        // The node at the other end.
  bool is_owner;  // That node owns this one, not the other way round.
  bool ignored;   // The sizes leave this edge out.
  int64_t importance;
  int64_t size;  // That node's.
} MemoryLink;

size_t memory_link_count(const MemoryTree *tree, const MemoryLine *line);
// What it owns comes first, then its owners, the most important and largest first.
MemoryLink memory_link(const MemoryTree *tree, const MemoryLine *line, size_t index);

// Appends the path of `item` and, unless that is the process of `from`, its process.
void memory_add_reference(const MemoryAtlas *atlas, Id item, Id from, Buffer *out);
// Appends the main reason why the line's effective size is less than its size; nothing if it is
// not.
void memory_add_explanation(const MemoryTree *tree, const MemoryLine *line, Buffer *out);
