// The state that the builder's files share.
#pragma once

#include "importers/builder/builder.h"
#include "sql/base/map.h"
#include "sql/store/strings.h"

enum { COMPACT_FIELDS = 13 };

// The bundle being filled for one CPU.
typedef struct {
  Writer events;
  Writer compact[COMPACT_FIELDS];  // The body of each packed field of CompactSched, by number.
  IdVec comms;
  int64_t last_switch_ts, last_waking_ts;
  int32_t running;
} BuilderCpu;

typedef struct {
  int32_t pid, priority;
  uint32_t cpu;
  StringId name;
} BuilderThread;

// What one sequence has defined for its stacks.
typedef struct {
  uint32_t id;
  Map defined;  // By pair_key(field, iid).
  uint64_t packets;
} BuilderSequence;

struct Builder {
  Writer out;
  StringPool strings;  // A string's id is also its iid in the trace.
  VEC(BuilderCpu) cpus;
  VEC(BuilderThread) threads;
  Map thread_indexes, kernel_symbols, build_ids, cleared_sequences;
  BuilderSequence heap, old_heap, perf;
  bool compact;
  int32_t last_binder_id;
  int64_t last_frame_cookie, dmabuf_total, ion_total;
};

// The pointer lasts until another thread is first asked for.
BuilderThread *builder_find_thread(Builder *builder, int32_t tid);
void builder_declare_thread(Builder *builder, int32_t tid, int32_t pid, const char *name);
// Opens a packet of a sequence that keeps incremental state, which its first packet starts.
Writer *builder_stateful_packet(Builder *builder, int64_t ts, uint32_t sequence);
BuilderCpu *builder_cpu(Builder *builder, uint32_t cpu);
// Opens an event on the CPU where `tid` last ran.
Writer *builder_thread_event(Builder *builder, int64_t ts, int32_t tid, uint32_t event);
// Writes an InternedString as `field`.
void builder_write_interned(Writer *writer, uint32_t field, uint64_t iid, Text text);
