// One snapshot, with its nodes' entries summed up the tree.
#pragma once

#include "model/memory/atlas.h"

typedef enum { ENTRY_BYTES, ENTRY_COUNT, ENTRY_TEXT } EntryKind;

typedef struct {
  int64_t value;  // A text's StringId.
  StringId key;   // "NAME.value", as in `args`.
  uint32_t kind : 2;
  uint32_t own : 1;     // The node declares it. If not, a number is its children's sum.
  uint32_t nodes : 29;  // How many declare it, at and under this one.
} NodeEntry;

typedef struct {
  const NodeEntry *items;
  size_t count;
} NodeEntries;

typedef struct {
  const MemoryTrace *trace;  // NULL in a zeroed snapshot, which stands for none.
  Id id;
  Id first_part, part_end, first_row, row_end;
  VEC(NodeEntry) entries;
  Id *entry_ends;     // By row less first_row. A row's entries follow those of the next row.
  Id *least_counted;  // Likewise: its child whose size most exceeds its effective size, or NO_ID.
} MemorySnapshot;

MemorySnapshot memory_snapshot_read(const MemoryTrace *trace, Id id);
void memory_snapshot_free(MemorySnapshot *snapshot);

// Every entry at or under the node. An allocator's come commonest first.
NodeEntries memory_node_entries(const MemorySnapshot *snapshot, Id row);
// A text that only nodes further down have is no value of this one.
static inline bool entry_has_value(const NodeEntry *entry) {
  return entry->own || entry->kind != ENTRY_TEXT;
}
// NULL if the node has no value for it, or `row` is NO_ID.
const NodeEntry *memory_node_entry(const MemorySnapshot *snapshot, Id row, StringId key);

Text memory_entry_name(const Store *store, StringId key);
// NO_STRING if no node of the trace has an entry of this name.
StringId memory_entry_key(Store *store, const char *name);
