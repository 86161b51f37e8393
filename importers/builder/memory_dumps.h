// Chrome's memory snapshots, for the builder.
//
//   Writer *dump = builder_memory_dump(b, 1000, 10, MEMORY_DETAILED);
//   dump_node(dump, 1, "malloc", 4096);
//   dump_number(dump, "object_count", 7, false);
//   dump_edge(dump, 2, 1, 0);
#pragma once

#include "importers/builder/builder.h"
#include "importers/trackers/memory_graph.h"

// Opens one process's part of the snapshot at `ts`, in a packet of its own.
Writer *builder_memory_dump(Builder *builder, int64_t ts, int32_t pid, MemoryLevel level);
// NO_INT leaves out the size.
void dump_node(Writer *dump, uint64_t id, const char *path, int64_t size);
// These three are about the last node, and come before any edge that follows it.
void dump_weak(Writer *dump);
void dump_number(Writer *dump, const char *name, int64_t value, bool is_bytes);
void dump_string(Writer *dump, const char *name, const char *value);
void dump_edge(Writer *dump, uint64_t owner, uint64_t target, uint32_t importance);
