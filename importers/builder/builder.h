// Makes Perfetto traces, for the tests and the demo.
//
//   Builder *b = builder_new();
//   builder_process(b, 10, "app");
//   builder_run(b, 100, 50, 0, 10, "S");
//   builder_slice(b, 110, 20, 10, "work");
//   Text bytes = builder_bytes(b);
//
// Times are BOOTTIME ns, and calls need not come in time order. Kernel events with the same time
// keep their order only on one CPU; those that take no CPU go on the one where their thread was
// last switched in, else on CPU 0.
#pragma once

#include "importers/builder/writer.h"

typedef struct Builder Builder;

// Starts with a Linux 6.1 system_info and a snapshot in which every clock equals BOOTTIME.
Builder *builder_new(void);
// Starts with nothing.
Builder *builder_new_bare(void);
// The trace so far. It lasts until the next call on the builder.
Text builder_bytes(Builder *builder);
void builder_free(Builder *builder);

// ---- Raw access. Whatever is left open is closed by the next call on the builder.

// Opens a TracePacket. NO_INT leaves out the timestamp, and 0 the sequence id.
Writer *builder_packet(Builder *builder, int64_t ts, uint32_t sequence);
// Opens field `event` of an FtraceEvent that `tid` emits.
Writer *builder_ftrace(Builder *builder, int64_t ts, uint32_t cpu, int32_t tid, uint32_t event);
// Writes out the kernel events so far, which otherwise wait to fill a bundle for each CPU.
void builder_flush(Builder *builder);

// The sequences that the builder's own packets use.
enum {
  BUILDER_SYSTEM_SEQUENCE = 1001,
  BUILDER_FTRACE_SEQUENCE,
  BUILDER_TRACK_SEQUENCE,
  BUILDER_HEAP_SEQUENCE,
  BUILDER_OLD_HEAP_SEQUENCE,
  BUILDER_PERF_SEQUENCE,
};

// ---- The system

// A process, and a main thread of the same name, that exist from the start.
void builder_process(Builder *builder, int32_t pid, const char *name);
void builder_thread(Builder *builder, int32_t tid, int32_t pid, const char *name);
// The same, as seen at `ts`. A negative uid is left out.
void builder_process_at(Builder *builder, int64_t ts, int32_t pid, int32_t ppid, int32_t uid,
                        const char *name);
void builder_thread_at(Builder *builder, int64_t ts, int32_t tid, int32_t pid, const char *name);
void builder_package(Builder *builder, const char *name, int32_t uid, int64_t version);
// The fingerprint may be NULL.
void builder_system_info(Builder *builder, const char *kernel_release, const char *fingerprint);
// Each list is separated by spaces, and may be NULL.
void builder_trace_config(Builder *builder, const char *data_sources, const char *ftrace_events,
                          const char *atrace_categories);
// What BOOTTIME, both MONOTONIC clocks and REALTIME read at one moment.
void builder_clock_snapshot(Builder *builder, int64_t boottime, int64_t monotonic,
                            int64_t realtime);

// Fields that are 0 are left out, but for the score.
typedef struct {
  int64_t rss_kb, anon_kb, file_kb, shmem_kb, swap_kb, oom_score_adj;
} BuilderProcessStats;

void builder_process_stats(Builder *builder, int64_t ts, int32_t pid, BuilderProcessStats stats);
// `key` is a MeminfoCounters value: 1 MemTotal, 2 MemFree, 3 MemAvailable, 5 Cached.
void builder_meminfo(Builder *builder, int64_t ts, int key, int64_t kb);
// `ts` is REALTIME, which builder_new() makes equal to BOOTTIME. `priority` is one of "VDIWEF".
void builder_log(Builder *builder, int64_t ts, int32_t tid, char priority, const char *tag,
                 const char *message);

// One slice of the frame timeline.
typedef struct {
  int64_t ts, dur;  // A negative duration leaves it open.
  int32_t pid;
  bool actual;  // Otherwise expected.
  int64_t display_token;
  int64_t surface_token;  // 0 makes it a display frame.
  const char *layer;
  int32_t jank_type;     // 0 stands for 1, none; 16 is SurfaceFlinger's CPU, 64 the app's deadline.
  int32_t present_type;  // 0 stands for on time without jank, and for late with it.
} BuilderFrame;

void builder_frame(Builder *builder, BuilderFrame frame);

// ---- Scheduling

// Whether switches and wakings from now on take the compact form, in which the outgoing thread and
// the waker are whoever ran on the CPU, and each CPU's first switch makes no row.
void builder_compact_sched(Builder *builder, bool compact);
// `state` is what `previous` is left in: "R", "R+", or letters of "SDTtXZPI". tid 0 is idle.
void builder_switch(Builder *builder, int64_t ts, uint32_t cpu, int32_t previous, const char *state,
                    int32_t next);
// Two switches: from idle to `tid`, and after `dur` back to idle, leaving it in `state`.
void builder_run(Builder *builder, int64_t ts, int64_t dur, uint32_t cpu, int32_t tid,
                 const char *state);
// The kernel priority that later switches and wakings give `tid`, in place of 120.
void builder_priority(Builder *builder, int32_t tid, int32_t priority);
void builder_waking(Builder *builder, int64_t ts, uint32_t cpu, int32_t waker, int32_t tid);
// A waking from an interrupt of `interrupted`. Only the compact form records that.
void builder_irq_waking(Builder *builder, int64_t ts, uint32_t cpu, int32_t interrupted,
                        int32_t tid);
void builder_wakeup(Builder *builder, int64_t ts, uint32_t cpu, int32_t emitter, int32_t tid);
// A NULL function is one that the kernel did not symbolise.
void builder_blocked_reason(Builder *builder, int64_t ts, int32_t tid, bool io_wait,
                            const char *function);
// The number by which kernel events refer to this function.
uint64_t builder_kernel_symbol(Builder *builder, const char *function);

void builder_fork(Builder *builder, int64_t ts, int32_t parent, int32_t pid, const char *name);
void builder_new_thread(Builder *builder, int64_t ts, int32_t parent, int32_t tid,
                        const char *name);
void builder_rename(Builder *builder, int64_t ts, int32_t tid, const char *name);
// sched_process_free.
void builder_exit(Builder *builder, int64_t ts, int32_t tid);

// ---- atrace. A thread that was never declared is taken to be its own process.

void builder_print(Builder *builder, int64_t ts, int32_t tid, const char *text);
void builder_begin(Builder *builder, int64_t ts, int32_t tid, const char *name);
void builder_end(Builder *builder, int64_t ts, int32_t tid);
// A begin and an end. Where a child ends with its parent, either order gives the same result.
void builder_slice(Builder *builder, int64_t ts, int64_t dur, int32_t tid, const char *name);
void builder_instant(Builder *builder, int64_t ts, int32_t tid, const char *name);
// These belong to the process of `tid`.
void builder_async_begin(Builder *builder, int64_t ts, int32_t tid, const char *name,
                         int64_t cookie);
void builder_async_end(Builder *builder, int64_t ts, int32_t tid, const char *name, int64_t cookie);
void builder_counter(Builder *builder, int64_t ts, int32_t tid, const char *name, int64_t value);

// ---- Binder. Each send returns the id to give to builder_binder_received().

int32_t builder_binder_send(Builder *builder, int64_t ts, int32_t client, int32_t server,
                            bool one_way);
int32_t builder_binder_reply(Builder *builder, int64_t ts, int32_t server, int32_t client);
void builder_binder_received(Builder *builder, int64_t ts, int32_t tid, int32_t id);
// A whole two-way call: the client waits for `dur`, and the server works for `server_dur`.
void builder_binder_call(Builder *builder, int64_t ts, int64_t dur, int32_t client,
                         int64_t server_ts, int64_t server_dur, int32_t server);

// ---- Other kernel events

// A negative size frees the buffer. The builder keeps the total.
void builder_dmabuf(Builder *builder, int64_t ts, int32_t tid, uint64_t inode, int64_t size);
void builder_ion(Builder *builder, int64_t ts, int32_t tid, uint32_t buffer_id, int64_t size);
// Adds to the total the dmabufs that were allocated before the trace began.
void builder_earlier_dmabufs(Builder *builder, int64_t size);
void builder_irq(Builder *builder, int64_t ts, int64_t dur, uint32_t cpu, int32_t irq,
                 const char *name);
void builder_softirq(Builder *builder, int64_t ts, int64_t dur, uint32_t cpu, uint32_t vector);
void builder_cpu_frequency(Builder *builder, int64_t ts, uint32_t cpu, uint32_t khz);
// State -1 leaves idle.
void builder_cpu_idle(Builder *builder, int64_t ts, uint32_t cpu, int32_t state);
// `member` is 0 file, 1 anon, 2 swap or 3 shmem.
void builder_rss(Builder *builder, int64_t ts, int32_t tid, int member, int64_t bytes);
void builder_oom_score(Builder *builder, int64_t ts, int32_t tid, int32_t score);

// ---- Track events. Those that return a writer leave the message open for more fields.

// A parent of 0 is none, and a name may be NULL.
Writer *builder_track(Builder *builder, uint64_t uuid, uint64_t parent, const char *name);
Writer *builder_process_track(Builder *builder, uint64_t uuid, int32_t pid, const char *name);
Writer *builder_thread_track(Builder *builder, uint64_t uuid, int32_t tid, int32_t pid,
                             const char *name);
// The open message is the CounterDescriptor.
Writer *builder_counter_track(Builder *builder, uint64_t uuid, uint64_t parent, const char *name);
Writer *builder_track_begin(Builder *builder, int64_t ts, uint64_t uuid, const char *name);
Writer *builder_track_end(Builder *builder, int64_t ts, uint64_t uuid);
Writer *builder_track_instant(Builder *builder, int64_t ts, uint64_t uuid, const char *name);
Writer *builder_track_counter(Builder *builder, int64_t ts, uint64_t uuid, double value);
void builder_track_slice(Builder *builder, int64_t ts, int64_t dur, uint64_t uuid,
                         const char *name);
// These add to an open event.
void builder_annotate_int(Writer *event, const char *name, int64_t value);
void builder_annotate_string(Writer *event, const char *name, const char *value);
void builder_add_flow(Writer *event, uint64_t id, bool terminates);

// ---- Profiles
//
// A stack is its frames, root first, joined by ';'. A frame is `function[@mapping][#pc]`, such as
// "main", "malloc@/lib/libc.so" or, with no name, "@/lib/libfoo.so#0x1a20". The mapping is
// BUILDER_MAPPING unless given, and each spelling of a frame gets an address of its own.

#define BUILDER_MAPPING "/system/lib64/libapp.so"

// Totals since profiling began.
typedef struct {
  const char *stack;
  int64_t allocated, freed;
  int64_t allocations, frees;  // 0 stands for 1 where there are bytes.
} BuilderHeapSample;

typedef struct {
  int64_t ts;
  int32_t pid;
  const char *heap;  // NULL stands for "libc.malloc".
  bool in_packet;    // Stacks inside the ProfilePacket, as on Android 10, not in InternedData.
} BuilderHeapDump;

// Leaves the ProcessHeapSamples open.
Writer *builder_heap_samples(Builder *builder, BuilderHeapDump dump,
                             const BuilderHeapSample *samples, size_t count);
// builder_heap_dump(b, 1000, 10, {"main;leak", 4096, 0, 4, 0}, {.stack = "main", .allocated = 8});
#define builder_heap_dump(builder, time, process, ...)                             \
  builder_heap_samples(builder, (BuilderHeapDump){.ts = (time), .pid = (process)}, \
                       (BuilderHeapSample[]){__VA_ARGS__},                         \
                       sizeof((BuilderHeapSample[]){__VA_ARGS__}) / sizeof(BuilderHeapSample))

// A NULL stack gives a sample without one. Leaves the PerfSample open.
Writer *builder_perf_sample(Builder *builder, int64_t ts, uint32_t cpu, int32_t tid,
                            const char *stack);

// The raw build id of a mapping that is not yet used. Otherwise one is made from its path.
void builder_build_id(Builder *builder, const char *mapping, Text build_id);

typedef struct {
  const char *function, *file;
  uint32_t line;
} BuilderLine;

// Symbols for a frame of an earlier stack, the innermost inlined function first.
void builder_symbols(Builder *builder, const char *frame, const BuilderLine *lines, size_t count);
