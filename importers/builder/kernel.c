// Kernel events other than scheduling: atrace markers, binder, buffers, interrupts and counters.
#include <inttypes.h>

#include "importers/builder/internal.h"

void builder_print(Builder *builder, int64_t ts, int32_t tid, const char *text) {
  writer_string(builder_thread_event(builder, ts, tid, 3), 2, text);
}

// Writes `letter|pid`, then the name and the number if there are any.
static void add_marker(Builder *builder, int64_t ts, int32_t tid, char letter, const char *name,
                       int64_t number) {
  Buffer *text = &writer_begin(builder_thread_event(builder, ts, tid, 3), 2)->bytes;
  buffer_format(text, "%c|%" PRId32, letter, builder_find_thread(builder, tid)->pid);
  if (name) buffer_format(text, "|%s", name);
  if (number != NO_INT) buffer_format(text, "|%" PRId64, number);
  buffer_add_byte(text, '\n');
}

void builder_begin(Builder *builder, int64_t ts, int32_t tid, const char *name) {
  add_marker(builder, ts, tid, 'B', name, NO_INT);
}

void builder_end(Builder *builder, int64_t ts, int32_t tid) {
  add_marker(builder, ts, tid, 'E', NULL, NO_INT);
}

void builder_slice(Builder *builder, int64_t ts, int64_t dur, int32_t tid, const char *name) {
  builder_begin(builder, ts, tid, name);
  builder_end(builder, ts + dur, tid);
}

void builder_instant(Builder *builder, int64_t ts, int32_t tid, const char *name) {
  add_marker(builder, ts, tid, 'I', name, NO_INT);
}

void builder_async_begin(Builder *builder, int64_t ts, int32_t tid, const char *name,
                         int64_t cookie) {
  add_marker(builder, ts, tid, 'S', name, cookie);
}

void builder_async_end(Builder *builder, int64_t ts, int32_t tid, const char *name,
                       int64_t cookie) {
  add_marker(builder, ts, tid, 'F', name, cookie);
}

void builder_counter(Builder *builder, int64_t ts, int32_t tid, const char *name, int64_t value) {
  add_marker(builder, ts, tid, 'C', name, value);
}

static int32_t add_transaction(Builder *builder, int64_t ts, int32_t from, int32_t to, bool reply,
                               int64_t flags) {
  int32_t pid = builder_find_thread(builder, to)->pid;
  Writer *event = builder_thread_event(builder, ts, from, 50);
  writer_int(event, 1, ++builder->last_binder_id);
  writer_int(event, 2, reply ? 0 : pid);
  writer_int(event, 3, pid);
  writer_int(event, 4, reply ? to : 0);
  writer_int(event, 5, reply);
  writer_int(event, 6, !reply);
  writer_int(event, 7, flags);
  return builder->last_binder_id;
}

int32_t builder_binder_send(Builder *builder, int64_t ts, int32_t client, int32_t server,
                            bool one_way) {
  enum { ONE_WAY = 0x01, ACCEPT_FDS = 0x10 };
  return add_transaction(builder, ts, client, server, false, ACCEPT_FDS | (one_way ? ONE_WAY : 0));
}

int32_t builder_binder_reply(Builder *builder, int64_t ts, int32_t server, int32_t client) {
  return add_transaction(builder, ts, server, client, true, 0);
}

void builder_binder_received(Builder *builder, int64_t ts, int32_t tid, int32_t id) {
  writer_int(builder_thread_event(builder, ts, tid, 51), 1, id);
}

void builder_binder_call(Builder *builder, int64_t ts, int64_t dur, int32_t client,
                         int64_t server_ts, int64_t server_dur, int32_t server) {
  int32_t call = builder_binder_send(builder, ts, client, server, false);
  builder_binder_received(builder, server_ts, server, call);
  int32_t reply = builder_binder_reply(builder, server_ts + server_dur, server, client);
  builder_binder_received(builder, ts + dur, client, reply);
}

static void write_buffer_change(Writer *event, uint64_t id, int64_t size, int64_t *total) {
  *total = MAX(*total + size, 0);
  writer_uint(event, 1, id);
  writer_int(event, 2, size);
  writer_int(event, 3, *total);
}

void builder_dmabuf(Builder *builder, int64_t ts, int32_t tid, uint64_t inode, int64_t size) {
  write_buffer_change(builder_thread_event(builder, ts, tid, 351), inode, size,
                      &builder->dmabuf_total);
}

void builder_ion(Builder *builder, int64_t ts, int32_t tid, uint32_t buffer_id, int64_t size) {
  write_buffer_change(builder_thread_event(builder, ts, tid, 335), buffer_id, size,
                      &builder->ion_total);
}

void builder_earlier_dmabufs(Builder *builder, int64_t size) { builder->dmabuf_total += size; }

// Opens an event of whichever thread was last switched in on `cpu`, with its first field.
static Writer *cpu_event(Builder *builder, int64_t ts, uint32_t cpu, uint32_t event,
                         int64_t first) {
  Writer *fields = builder_ftrace(builder, ts, cpu, builder_cpu(builder, cpu)->running, event);
  writer_int(fields, 1, first);
  return fields;
}

void builder_irq(Builder *builder, int64_t ts, int64_t dur, uint32_t cpu, int32_t irq,
                 const char *name) {
  writer_string(cpu_event(builder, ts, cpu, 36, irq), 2, name);
  writer_int(cpu_event(builder, ts + dur, cpu, 37, irq), 2, 1);
}

void builder_softirq(Builder *builder, int64_t ts, int64_t dur, uint32_t cpu, uint32_t vector) {
  cpu_event(builder, ts, cpu, 24, vector);
  cpu_event(builder, ts + dur, cpu, 25, vector);
}

void builder_cpu_frequency(Builder *builder, int64_t ts, uint32_t cpu, uint32_t khz) {
  writer_int(cpu_event(builder, ts, cpu, 11, khz), 2, cpu);
}

void builder_cpu_idle(Builder *builder, int64_t ts, uint32_t cpu, int32_t state) {
  writer_int(cpu_event(builder, ts, cpu, 13, (uint32_t)state), 2, cpu);
}

void builder_rss(Builder *builder, int64_t ts, int32_t tid, int member, int64_t bytes) {
  Writer *event = builder_thread_event(builder, ts, tid, 313);
  writer_int(event, 1, member);
  writer_int(event, 2, bytes);
}

void builder_oom_score(Builder *builder, int64_t ts, int32_t tid, int32_t score) {
  Writer *event = builder_thread_event(builder, ts, tid, 326);
  writer_int(event, 2, score);
  writer_int(event, 3, tid);
}
