#include "importers/builder/memory_dumps.h"

// The packet, the snapshot and the process are open.
enum { PROCESS_LEVEL = 3 };

Writer *builder_memory_dump(Builder *builder, int64_t ts, int32_t pid, MemoryLevel level) {
  Writer *dump = writer_begin(builder_packet(builder, ts, BUILDER_SYSTEM_SEQUENCE), 73);
  writer_int(dump, 2, level);
  writer_int(writer_begin(dump, 3), 1, pid);
  return dump;
}

static void begin_in_process(Writer *dump, uint32_t field) {
  while (dump->open.count > PROCESS_LEVEL) writer_end(dump);
  writer_begin(dump, field);
}

void dump_node(Writer *dump, uint64_t id, const char *path, int64_t size) {
  begin_in_process(dump, 2);
  writer_uint(dump, 1, id);
  writer_string(dump, 2, path);
  if (size != NO_INT) writer_int(dump, 4, size);
}

void dump_weak(Writer *dump) { writer_int(dump, 3, true); }

void dump_number(Writer *dump, const char *name, int64_t value, bool is_bytes) {
  writer_string(writer_begin(dump, 5), 1, name);
  writer_int(dump, 2, is_bytes ? 1 : 2);
  writer_int(dump, 3, value);
  writer_end(dump);
}

void dump_string(Writer *dump, const char *name, const char *value) {
  writer_string(writer_begin(dump, 5), 1, name);
  writer_string(dump, 4, value);
  writer_end(dump);
}

void dump_edge(Writer *dump, uint64_t owner, uint64_t target, uint32_t importance) {
  begin_in_process(dump, 3);
  writer_uint(dump, 1, owner);
  writer_uint(dump, 2, target);
  writer_uint(dump, 3, importance);
}
