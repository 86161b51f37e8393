// The builder's life, its packets, and its bundles of kernel events.
#include "importers/builder/internal.h"

enum { BUNDLE_BYTES = 16384, DEFAULT_PRIORITY = 120 };

Builder *builder_new_bare(void) {
  Builder *builder = NEW(Builder);
  strings_init(&builder->strings);
  builder->heap.id = BUILDER_HEAP_SEQUENCE;
  builder->old_heap.id = BUILDER_OLD_HEAP_SEQUENCE;
  builder->perf.id = BUILDER_PERF_SEQUENCE;
  return builder;
}

Builder *builder_new(void) {
  Builder *builder = builder_new_bare();
  builder_clock_snapshot(builder, 0, 0, 0);
  builder_system_info(builder, "6.1.0", NULL);
  return builder;
}

Text builder_bytes(Builder *builder) {
  builder_flush(builder);
  writer_end_all(&builder->out);
  return writer_text(&builder->out);
}

static void empty_bundle(BuilderCpu *cpu) {
  writer_free(&cpu->events);
  for (size_t field = 0; field < COMPACT_FIELDS; field++) writer_free(&cpu->compact[field]);
  vec_free(&cpu->comms);
  cpu->last_switch_ts = cpu->last_waking_ts = 0;
}

void builder_free(Builder *builder) {
  VEC_EACH (cpu, &builder->cpus) empty_bundle(cpu);
  vec_free(&builder->cpus);
  vec_free(&builder->threads);
  Map *maps[] = {&builder->thread_indexes,    &builder->kernel_symbols, &builder->build_ids,
                 &builder->cleared_sequences, &builder->heap.defined,   &builder->old_heap.defined,
                 &builder->perf.defined};
  for (size_t i = 0; i < COUNT_OF(maps); i++) map_free(maps[i]);
  strings_free(&builder->strings);
  writer_free(&builder->out);
  free(builder);
}

Writer *builder_packet(Builder *builder, int64_t ts, uint32_t sequence) {
  writer_end_all(&builder->out);
  Writer *packet = writer_begin(&builder->out, 1);
  if (ts != NO_INT) writer_int(packet, 8, ts);
  writer_nonzero(packet, 10, sequence);
  return packet;
}

Writer *builder_stateful_packet(Builder *builder, int64_t ts, uint32_t sequence) {
  enum { STATE_CLEARED = 1, NEEDS_STATE = 2 };
  Writer *packet = builder_packet(builder, ts, sequence);
  bool started = (*map_slot(&builder->cleared_sequences, sequence, 0))++;
  writer_int(packet, 13, started ? NEEDS_STATE : STATE_CLEARED);
  return packet;
}

void builder_write_interned(Writer *writer, uint32_t field, uint64_t iid, Text text) {
  writer_begin(writer, field);
  writer_uint(writer, 1, iid);
  writer_bytes(writer, 2, text);
  writer_end(writer);
}

BuilderThread *builder_find_thread(Builder *builder, int32_t tid) {
  uint64_t index = *map_slot(&builder->thread_indexes, (uint32_t)tid, builder->threads.count);
  if (index == builder->threads.count) {
    vec_push(&builder->threads, (BuilderThread){.pid = tid, .priority = DEFAULT_PRIORITY});
  }
  return &builder->threads.items[index];
}

void builder_declare_thread(Builder *builder, int32_t tid, int32_t pid, const char *name) {
  BuilderThread *thread = builder_find_thread(builder, tid);
  thread->pid = pid;
  thread->name = strings_intern(&builder->strings, text_of(name));
}

static void write_compact_sched(Builder *builder, BuilderCpu *cpu, Writer *bundle) {
  writer_begin(bundle, 4);
  VEC_EACH (comm, &cpu->comms) writer_bytes(bundle, 5, strings_text(&builder->strings, *comm));
  for (uint32_t field = 0; field < COMPACT_FIELDS; field++) {
    Text packed = writer_text(&cpu->compact[field]);
    if (packed.length) writer_bytes(bundle, field, packed);
  }
  writer_end(bundle);
}

static void write_bundle(Builder *builder, uint32_t number) {
  BuilderCpu *cpu = &builder->cpus.items[number];
  writer_end_all(&cpu->events);
  if (!cpu->events.bytes.length && !cpu->comms.count) return;
  Writer *bundle = writer_begin(builder_packet(builder, NO_INT, BUILDER_FTRACE_SEQUENCE), 1);
  writer_int(bundle, 1, number);
  buffer_add(&bundle->bytes, writer_text(&cpu->events));
  if (cpu->comms.count) write_compact_sched(builder, cpu, bundle);
  empty_bundle(cpu);
}

void builder_flush(Builder *builder) {
  for (uint32_t cpu = 0; cpu < builder->cpus.count; cpu++) write_bundle(builder, cpu);
}

BuilderCpu *builder_cpu(Builder *builder, uint32_t cpu) {
  if (cpu >= builder->cpus.count) vec_resize(&builder->cpus, (size_t)cpu + 1);
  return &builder->cpus.items[cpu];
}

Writer *builder_ftrace(Builder *builder, int64_t ts, uint32_t cpu, int32_t tid, uint32_t event) {
  Writer *events = &builder_cpu(builder, cpu)->events;
  if (events->bytes.length >= BUNDLE_BYTES) write_bundle(builder, cpu);
  writer_end_all(events);
  writer_begin(events, 2);
  writer_int(events, 1, ts);
  writer_int(events, 2, tid);
  return writer_begin(events, event);
}

Writer *builder_thread_event(Builder *builder, int64_t ts, int32_t tid, uint32_t event) {
  return builder_ftrace(builder, ts, builder_find_thread(builder, tid)->cpu, tid, event);
}
