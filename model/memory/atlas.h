// Every node that Chrome's memory snapshots ever hold, as one tree. An item of it is a process, or
// a path in a process, so it is the same thing in every snapshot and in the base trace.
#pragma once

#include "model/names.h"
#include "sql/store/groups.h"

typedef enum { MEMORY_EFFECTIVE, MEMORY_SIZE, MEMORY_MEASURE_COUNT } MemoryMeasure;

// An item's "place" in a snapshot is its row of memory_snapshot_node or, for a process, its part:
// its row of process_memory_snapshot.
typedef struct {
  Store *store;
  Id *first_parts;  // By snapshot, with one more for the end.
  Id *first_rows;   // By part, likewise.
  Id *item_of_part, *item_of_row;
  int64_t (*part_sizes)[MEMORY_MEASURE_COUNT];
  // Edges by source and by target: those that count first, then by importance and owner's size.
  Groups *owned, *owners;
} MemoryTrace;

// A StringId of the trace or, with its top bit set, of the base.
typedef uint32_t PathKey;

typedef struct {
  Id parent;   // NO_ID for a process.
  Id process;  // Its process's item.
  PathKey path;
} MemoryItem;

typedef struct {
  Id upid, base_upid;  // NO_ID where it is not.
  bool shared;         // It stands for the memory that is no one process's.
} MemoryProcess;

typedef struct {
  MemoryTrace trace, base;       // The base's store may be NULL.
  VEC(MemoryProcess) processes;  // They are the first items. A parent precedes its children.
  VEC(MemoryItem) items;
  Map item_of_path;  // By pair_key(process, path).
  Groups places;     // Each item's places in the trace, in time order.
} MemoryAtlas;

// A process of `base`, which may be NULL, is the one of the trace with its name and pid or, failing
// that, the next with its name.
MemoryAtlas *memory_atlas_new(Store *store, Store *base);
void memory_atlas_free(MemoryAtlas *atlas);

static inline bool memory_is_process(const MemoryAtlas *atlas, Id item) {
  return item < atlas->processes.count;
}

// NO_ID if the process never has this path.
static inline Id memory_item_at(const MemoryAtlas *atlas, Id process, PathKey path) {
  return map_get_id(&atlas->item_of_path, pair_key(process, path));
}

Text memory_path(const MemoryAtlas *atlas, PathKey path);
// The last part of a node's path.
Text memory_item_name(const MemoryAtlas *atlas, Id item);
// These three are about the item's process. The shared memory has pid 0.
int64_t memory_item_pid(const MemoryAtlas *atlas, Id item);
const char *memory_process_name(const MemoryAtlas *atlas, Id item);
Name memory_process_label(const MemoryAtlas *atlas, Id item);

// Appends "PID" or "PID:PATH", which memory_item_of_key reads back; that gives NO_ID for no item.
void memory_item_add_key(const MemoryAtlas *atlas, Id item, Buffer *out);
Id memory_item_of_key(const MemoryAtlas *atlas, const char *key);

// 0 for the place NO_ID.
int64_t memory_place_size(const MemoryAtlas *atlas, const MemoryTrace *trace, Id item, Id place,
                          MemoryMeasure measure);
// The item's place in a snapshot of the trace, or NO_ID.
Id memory_place_in(const MemoryAtlas *atlas, Id item, Id snapshot);
