// Scheduling events and the lives of tasks.
#include "importers/builder/internal.h"

enum { CLONE_THREAD_FLAG = 0x10000, HARD_IRQ_FLAG = 0x08 };

void builder_compact_sched(Builder *builder, bool compact) { builder->compact = compact; }

void builder_priority(Builder *builder, int32_t tid, int32_t priority) {
  builder_find_thread(builder, tid)->priority = priority;
}

// As kernels since 4.14 encode it.
static int64_t encode_state(const char *state) {
  static const char LETTERS[] = "SDTtXZPI+";
  int64_t bits = 0;
  for (; *state; state++) {
    const char *letter = strchr(LETTERS, *state);
    if (letter) bits |= INT64_C(1) << (letter - LETTERS);
  }
  return bits;
}

static StringId comm_of(Builder *builder, int32_t tid) {
  StringId name = builder_find_thread(builder, tid)->name;
  return name ? name : strings_intern(&builder->strings, tid ? TEXT("thread") : TEXT("swapper"));
}

// A task's name, id and priority, as the three fields from `first`.
static void write_task(Builder *builder, Writer *event, uint32_t first, int32_t tid) {
  writer_bytes(event, first, strings_text(&builder->strings, comm_of(builder, tid)));
  writer_int(event, first + 1, tid);
  writer_int(event, first + 2, builder_find_thread(builder, tid)->priority);
}

static void pack(BuilderCpu *cpu, uint32_t field, int64_t value) {
  writer_varint(&cpu->compact[field], (uint64_t)value);
}

static void pack_comm(BuilderCpu *cpu, uint32_t field, StringId comm) {
  size_t index = 0;
  while (index < cpu->comms.count && cpu->comms.items[index] != comm) index++;
  if (index == cpu->comms.count) vec_push(&cpu->comms, comm);
  pack(cpu, field, (int64_t)index);
}

// Compact times only go forwards, so an earlier one starts a new bundle.
static void pack_time(Builder *builder, BuilderCpu *cpu, uint32_t field, int64_t *last,
                      int64_t ts) {
  if (ts < *last) builder_flush(builder);
  pack(cpu, field, ts - *last);
  *last = ts;
}

void builder_switch(Builder *builder, int64_t ts, uint32_t cpu, int32_t previous, const char *state,
                    int32_t next) {
  BuilderCpu *bundle = builder_cpu(builder, cpu);
  bundle->running = next;
  if (next) builder_find_thread(builder, next)->cpu = cpu;
  if (builder->compact) {
    pack_time(builder, bundle, 1, &bundle->last_switch_ts, ts);
    pack(bundle, 2, encode_state(state));
    pack(bundle, 3, next);
    pack(bundle, 4, builder_find_thread(builder, next)->priority);
    pack_comm(bundle, 6, comm_of(builder, next));
    return;
  }
  Writer *event = builder_ftrace(builder, ts, cpu, previous, 4);
  write_task(builder, event, 1, previous);
  writer_int(event, 4, encode_state(state));
  write_task(builder, event, 5, next);
}

void builder_run(Builder *builder, int64_t ts, int64_t dur, uint32_t cpu, int32_t tid,
                 const char *state) {
  builder_switch(builder, ts, cpu, 0, "R", tid);
  builder_switch(builder, ts + dur, cpu, tid, state, 0);
}

static void write_wake(Builder *builder, Writer *event, int32_t tid) {
  write_task(builder, event, 1, tid);
  writer_int(event, 5, builder_find_thread(builder, tid)->cpu);
}

static void add_waking(Builder *builder, int64_t ts, uint32_t cpu, int32_t waker, int32_t tid,
                       int64_t flags) {
  if (!builder->compact) {
    write_wake(builder, builder_ftrace(builder, ts, cpu, waker, 20), tid);
    return;
  }
  BuilderCpu *bundle = builder_cpu(builder, cpu);
  BuilderThread woken = *builder_find_thread(builder, tid);
  pack_time(builder, bundle, 7, &bundle->last_waking_ts, ts);
  pack(bundle, 8, tid);
  pack(bundle, 9, woken.cpu);
  pack(bundle, 10, woken.priority);
  pack_comm(bundle, 11, comm_of(builder, tid));
  pack(bundle, 12, flags);
}

void builder_waking(Builder *builder, int64_t ts, uint32_t cpu, int32_t waker, int32_t tid) {
  add_waking(builder, ts, cpu, waker, tid, 0);
}

void builder_irq_waking(Builder *builder, int64_t ts, uint32_t cpu, int32_t interrupted,
                        int32_t tid) {
  add_waking(builder, ts, cpu, interrupted, tid, HARD_IRQ_FLAG);
}

void builder_wakeup(Builder *builder, int64_t ts, uint32_t cpu, int32_t emitter, int32_t tid) {
  write_wake(builder, builder_ftrace(builder, ts, cpu, emitter, 17), tid);
}

uint64_t builder_kernel_symbol(Builder *builder, const char *function) {
  StringId iid = strings_intern(&builder->strings, text_of(function));
  if (!(*map_slot(&builder->kernel_symbols, iid, 0))++) {
    Writer *packet = builder_stateful_packet(builder, NO_INT, BUILDER_FTRACE_SEQUENCE);
    builder_write_interned(writer_begin(packet, 12), 26, iid, text_of(function));
  }
  return iid;
}

void builder_blocked_reason(Builder *builder, int64_t ts, int32_t tid, bool io_wait,
                            const char *function) {
  uint64_t caller = function ? builder_kernel_symbol(builder, function) : 0;
  uint32_t cpu = builder_find_thread(builder, tid)->cpu;
  Writer *event = builder_ftrace(builder, ts, cpu, builder_cpu(builder, cpu)->running, 18);
  writer_int(event, 1, tid);
  writer_uint(event, 2, caller);
  writer_int(event, 3, io_wait);
}

static void add_task(Builder *builder, int64_t ts, int32_t parent, int32_t tid, const char *name,
                     int64_t clone_flags) {
  int32_t pid = clone_flags ? builder_find_thread(builder, parent)->pid : tid;
  builder_declare_thread(builder, tid, pid, name);
  Writer *event = builder_thread_event(builder, ts, parent, 235);
  writer_int(event, 1, tid);
  writer_string(event, 2, name);
  writer_int(event, 3, clone_flags);
}

void builder_fork(Builder *builder, int64_t ts, int32_t parent, int32_t pid, const char *name) {
  add_task(builder, ts, parent, pid, name, 0);
}

void builder_new_thread(Builder *builder, int64_t ts, int32_t parent, int32_t tid,
                        const char *name) {
  add_task(builder, ts, parent, tid, name, CLONE_THREAD_FLAG);
}

void builder_rename(Builder *builder, int64_t ts, int32_t tid, const char *name) {
  builder_declare_thread(builder, tid, builder_find_thread(builder, tid)->pid, name);
  Writer *event = builder_thread_event(builder, ts, tid, 236);
  writer_int(event, 1, tid);
  writer_string(event, 3, name);
}

void builder_exit(Builder *builder, int64_t ts, int32_t tid) {
  uint32_t cpu = builder_find_thread(builder, tid)->cpu;
  write_task(builder, builder_ftrace(builder, ts, cpu, 0, 240), 1, tid);
}
