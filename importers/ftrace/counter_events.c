// Frequencies and idle states, process memory, and graphics buffers.
#include <inttypes.h>

#include "importers/ftrace/apply.h"
#include "importers/trackers/counter.h"
#include "importers/trackers/process.h"
#include "importers/trackers/slice.h"
#include "importers/trackers/track.h"

static void apply_cpu_counter(FtraceApplier *ftrace, const Event *event, CpuCounter counter) {
  enum { STATE = 1, CPU_ID };
  uint32_t cpu = event_u32(event, CPU_ID);
  if (cpu >= MAX_CPUS) {
    stat_count(ftrace->store, STAT_ftrace_event_malformed);
    return;
  }
  Id track = counters_cpu_track(ftrace->trackers, counter, cpu);
  counters_push(ftrace->trackers, event->ts, track, event_u32(event, STATE));
}

void apply_cpu_frequency(FtraceApplier *ftrace, const Event *event, Id utid) {
  (void)utid;
  apply_cpu_counter(ftrace, event, CPU_FREQUENCY);
}

void apply_cpu_idle(FtraceApplier *ftrace, const Event *event, Id utid) {
  (void)utid;
  apply_cpu_counter(ftrace, event, CPU_IDLE);
}

void apply_clock_set_rate(FtraceApplier *ftrace, const Event *event, Id utid) {
  enum { NAME = 1, RATE };
  (void)utid;
  StringId clock = event_name(ftrace, event, NAME);
  uint64_t *track = ftrace_track_slot(ftrace, event, clock);
  if (*track == NO_ID) {
    StringId name =
        ftrace_format(ftrace, "%s Frequency", store_string_or(ftrace->store, clock, ""));
    *track =
        tracks_add(ftrace->trackers, &(TrackSpec){"clock_frequency", name, .is_counter = true});
  }
  counters_push(ftrace->trackers, event->ts, (Id)*track, (double)event_u64(event, RATE));
}

enum { GPU_ID = 1 };

static TrackSpec gpu_spec(FtraceApplier *ftrace, const Event *event, const char *type,
                          const char *name, const char *unit) {
  return (TrackSpec){type, store_intern_string(ftrace->store, name),
                     .key = event_u32(event, GPU_ID), .is_counter = true,
                     .unit = store_intern_string(ftrace->store, unit)};
}

void apply_gpu_frequency(FtraceApplier *ftrace, const Event *event, Id utid) {
  enum { STATE = 2 };
  (void)utid;
  TrackSpec spec = gpu_spec(ftrace, event, "gpu_frequency", "gpufreq", "kHz");
  counters_push(ftrace->trackers, event->ts, tracks_lookup(ftrace->trackers, &spec),
                event_u32(event, STATE));
}

void apply_gpu_mem_total(FtraceApplier *ftrace, const Event *event, Id utid) {
  enum { PID = 2, SIZE };
  (void)utid;
  Trackers *trackers = ftrace->trackers;
  uint32_t pid = event_u32(event, PID);
  TrackSpec spec =
      gpu_spec(ftrace, event, pid ? "process_gpu_memory" : "gpu_memory", "GPU Memory", "bytes");
  if (pid) {
    // Drivers give back a process's memory after it has gone, which must not bring it back.
    if (threads_find(trackers, pid) == NO_ID) return;
    spec.scope = TRACK_PROCESS;
    spec.owner = processes_lookup(trackers, pid);
  }
  counters_push(trackers, event->ts, tracks_lookup(trackers, &spec),
                (double)event_u64(event, SIZE));
}

// The thread to charge, given the one that made the change; NO_ID if it is not known.
static Id owner_of_memory(FtraceApplier *ftrace, uint32_t mm_id, bool is_own, Id utid) {
  uint64_t key = pair_key(ftrace->trackers->machine, mm_id);
  Id owner = map_get_id(&ftrace->mm_owners, key);
  if (!is_own) return owner != NO_ID && threads_alive(ftrace->trackers, owner) ? owner : NO_ID;
  if (owner != utid) map_put(&ftrace->mm_owners, key, utid);
  return utid;
}

typedef struct {
  uint32_t member, size, curr, mm_id;
} RssLayout;

static inline void apply_rss(FtraceApplier *ftrace, const Event *event, Id utid, RssLayout layout) {
  static const MemoryCounter counters[] = {MEMORY_RSS_FILE,  MEMORY_RSS_ANON,      MEMORY_SWAP,
                                           MEMORY_RSS_SHMEM, MEMORY_UNRECLAIMABLE, MEMORY_UNKNOWN};
  int64_t size = event_i64(event, layout.size);
  if (size < 0) {
    stat_count(ftrace->store, STAT_rss_stat_negative_size);
    return;
  }
  if (event_has(event, layout.curr) && event_has(event, layout.mm_id)) {
    utid = owner_of_memory(ftrace, event_u32(event, layout.mm_id), event_u32(event, layout.curr),
                           utid);
  }
  if (utid == NO_ID) {
    stat_count(ftrace->store, STAT_rss_stat_unknown_thread_for_mm_id);
    return;
  }
  MemoryCounter counter = counters[MIN(event_u32(event, layout.member), COUNT_OF(counters) - 1)];
  counters_push_for_thread(ftrace->trackers, event->ts, counter, utid, (double)size);
}

void apply_rss_stat(FtraceApplier *ftrace, const Event *event, Id utid) {
  apply_rss(ftrace, event, utid, (RssLayout){.member = 1, .size = 2, .curr = 3, .mm_id = 4});
}

void apply_rss_stat_throttled(FtraceApplier *ftrace, const Event *event, Id utid) {
  apply_rss(ftrace, event, utid, (RssLayout){.curr = 1, .member = 2, .mm_id = 3, .size = 4});
}

void apply_oom_score_adj_update(FtraceApplier *ftrace, const Event *event, Id utid) {
  enum { SCORE = 2, PID };
  (void)utid;
  counters_push_for_thread(ftrace->trackers, event->ts, MEMORY_OOM_SCORE_ADJ,
                           threads_lookup(ftrace->trackers, event_u32(event, PID)),
                           (int16_t)event_u32(event, SCORE));
}

// What the tracks of one allocator of buffers are called.
typedef struct {
  const char *total_type, *total_name, *change_type, *change_name, *buffers_type, *buffers_name;
  const char *id_key;
} Allocator;

static const Allocator dma_heap = {"android_dma_heap",
                                   "mem.dma_heap",
                                   "android_dma_heap_change",
                                   "mem.dma_heap_change",
                                   "android_dma_allocations",
                                   "mem.dma_buffer",
                                   "inode"};
static const Allocator ion = {"ion",
                              "mem.ion",
                              "ion_change",
                              "mem.ion_change",
                              "android_ion_allocations",
                              "mem.ion_buffer",
                              "buffer_id"};

static StringId heap_track_name(FtraceApplier *ftrace, const char *base, const char *heap) {
  return *heap ? ftrace_format(ftrace, "%s.%s", base, heap)
               : store_intern_string(ftrace->store, base);
}

// Samples the heap's total and the thread's change. Gives the row of the change.
static Id push_heap_change(FtraceApplier *ftrace, int64_t ts, Id utid, const Allocator *allocator,
                           const char *heap, double total, double change) {
  Trackers *trackers = ftrace->trackers;
  TrackSpec spec = {allocator->total_type, heap_track_name(ftrace, allocator->total_name, heap),
                    .is_counter = true};
  counters_push(trackers, ts, tracks_lookup(trackers, &spec), total);
  spec = (TrackSpec){allocator->change_type, heap_track_name(ftrace, allocator->change_name, heap),
                     TRACK_THREAD, utid, .is_counter = true};
  return counters_push(trackers, ts, tracks_lookup(trackers, &spec), change);
}

static void apply_buffer(FtraceApplier *ftrace, const Event *event, Id utid,
                         const Allocator *allocator) {
  enum { BUFFER = 1, LENGTH, TOTAL };
  Store *store = ftrace->store;
  Trackers *trackers = ftrace->trackers;
  uint64_t buffer = event_u64(event, BUFFER);
  int64_t length = event_i64(event, LENGTH);
  Id row = push_heap_change(ftrace, event->ts, utid, allocator, "", (double)event_u64(event, TOTAL),
                            (double)length);
  Arg id = arg_of(store_intern_string(store, allocator->id_key), ARG_UINT, (int64_t)buffer);
  counter_set_arg_set_id(store, row, arg_sets_add(&store->args, &id, 1));

  TrackSpec spec = {allocator->buffers_type,
                    .name = store_intern_string(store, allocator->buffers_name)};
  Id group = lanes_lookup(trackers, &spec, LANES_NEST);
  if (length > 0) {
    StringId name = ftrace_format(ftrace, "%" PRId64 " kB", length / 1024);
    slices_begin(trackers,
                 &(SliceEvent){event->ts, lanes_begin(trackers, group, buffer), .name = name});
  } else {
    slices_end(trackers, &(SliceEvent){event->ts, .track = lanes_end(trackers, group, buffer)});
  }
}

void apply_dma_heap_stat(FtraceApplier *ftrace, const Event *event, Id utid) {
  apply_buffer(ftrace, event, utid, &dma_heap);
}

void apply_ion_stat(FtraceApplier *ftrace, const Event *event, Id utid) {
  apply_buffer(ftrace, event, utid, &ion);
}

static void apply_ion_heap(FtraceApplier *ftrace, const Event *event, Id utid, double sign) {
  enum { HEAP_NAME = 1, LENGTH, TOTAL_BEFORE };
  const char *heap =
      store_string_or(ftrace->store, event_name(ftrace, event, HEAP_NAME), "unknown");
  double change = sign * (double)event_u64(event, LENGTH);
  push_heap_change(ftrace, event->ts, utid, &ion, heap,
                   (double)event_i64(event, TOTAL_BEFORE) + change, change);
}

void apply_ion_heap_grow(FtraceApplier *ftrace, const Event *event, Id utid) {
  apply_ion_heap(ftrace, event, utid, 1);
}

void apply_ion_heap_shrink(FtraceApplier *ftrace, const Event *event, Id utid) {
  apply_ion_heap(ftrace, event, utid, -1);
}

void apply_lowmemory_kill(FtraceApplier *ftrace, const Event *event, Id utid) {
  enum { COMM = 1, PID };
  (void)utid;
  Store *store = ftrace->store;
  Id row = kernel_lmk_add(store);
  kernel_lmk_set_ts(store, row, event->ts);
  kernel_lmk_set_pid(store, row, event_u32(event, PID));
  kernel_lmk_set_name(store, row, event_name(ftrace, event, COMM));
}
