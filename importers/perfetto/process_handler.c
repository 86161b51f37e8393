// What the recorder reads from /proc: processes, their threads, and their memory.
#include <system.pb-c.h>

#include "importers/perfetto/handler.h"
#include "importers/trackers/counter.h"
#include "importers/trackers/process.h"

enum { PROCESS_TREE = 2, PROCESS_STATS = 9, KTHREADD_PID = 2 };

// A kworker's name ends with the work that it happens to be doing.
static Text without_work(Text name) {
  if (!text_starts_with(name, TEXT("kworker/"))) return name;
  for (size_t i = 0; i < name.length; i++) {
    if (name.data[i] == '+' || name.data[i] == '-') return (Text){name.data, i};
  }
  return name;
}

static StringId join_words(Store *store, const ProtobufCBinaryData *words, size_t count) {
  Buffer joined = {0};
  for (size_t i = 0; i < count; i++) {
    if (i) buffer_add_byte(&joined, ' ');
    buffer_add(&joined, text_of_binary(words[i]));
  }
  StringId id = store_intern(store, buffer_text(&joined));
  buffer_free(&joined);
  return id;
}

static void set_parent(Store *store, Id upid, Id parent) {
  Id known = process_parent_upid(store, upid);
  if (known == NO_ID) {
    process_set_parent_upid(store, upid, parent);
  } else if (known != parent) {
    stat_count(store, STAT_process_tracker_parent_pid_changed);
  }
}

static void apply_process(Importer *importer, const System__ProcessTree__Process *process) {
  Store *store = importer->store;
  Trackers *trackers = importer->trackers;
  Text first = text_of_binary(process->cmdline[0]);
  Text name = process->ppid == KTHREADD_PID ? without_work(first) : first;
  StringId cmdline = name.length < first.length
                         ? store_intern(store, name)
                         : join_words(store, process->cmdline, process->n_cmdline);
  // A process that rewrites its arguments leaves them all in the first.
  if (process->n_cmdline == 1) name = text_cut(&name, ' ');

  Id parent = processes_lookup(trackers, (uint32_t)process->ppid);
  Id upid = processes_lookup(trackers, (uint32_t)process->pid);
  set_parent(store, upid, parent);
  processes_name(trackers, upid, store_intern(store, name), PROCESS_NAME_SYSTEM);
  process_set_cmdline(store, upid, cmdline);
  if (process->cmdline_is_comm) {
    Id utid = threads_lookup(trackers, (uint32_t)process->pid);
    threads_name(trackers, utid, cmdline, THREAD_NAME_PROCESS_TREE);
  }
  if (process->n_nspid) stat_count(store, STAT_process_pid_namespace_ignored);
  if (process->has_uid) processes_set_uid(trackers, upid, (uint32_t)process->uid);
  int64_t start;
  if (process->has_process_start_from_boot && process_start_ts(store, upid) == NO_INT &&
      importer_trace_time(importer, TRACE_CLOCK_BOOTTIME, (int64_t)process->process_start_from_boot,
                          &start)) {
    process_set_start_ts(store, upid, start);
  }
}

static void apply_tree(Importer *importer, Text bytes) {
  const System__ProcessTree *tree =
      importer_unpack(importer, &system__process_tree__descriptor, bytes);
  if (!tree) return;
  Map kernel_threads = {0};
  for (size_t i = 0; i < tree->n_processes; i++) {
    const System__ProcessTree__Process *process = tree->processes[i];
    if (!process->n_cmdline) continue;
    if (process->ppid == KTHREADD_PID) map_put(&kernel_threads, (uint32_t)process->pid, 1);
    apply_process(importer, process);
  }
  for (size_t i = 0; i < tree->n_threads; i++) {
    const System__ProcessTree__Thread *thread = tree->threads[i];
    uint32_t tid = (uint32_t)thread->tid, pid = (uint32_t)thread->tgid;
    Id utid = threads_bind(importer->trackers, tid, pid);
    Text name = BYTES_FIELD(thread, name);
    if (tid == pid && map_find(&kernel_threads, tid)) name = without_work(name);
    threads_name(importer->trackers, utid, store_intern(importer->store, name),
                 THREAD_NAME_PROCESS_TREE);
  }
  map_free(&kernel_threads);
}

static void apply_samples(Trackers *trackers, int64_t ts,
                          const System__ProcessStats__Process *process) {
#define KILOBYTES(counter, name) \
  { counter, process->has_##name, (double)process->name * 1024 }
  const struct {
    MemoryCounter counter;
    bool present;
    double value;
  } samples[] = {
      KILOBYTES(MEMORY_VIRT, vm_size_kb),
      KILOBYTES(MEMORY_RSS, vm_rss_kb),
      KILOBYTES(MEMORY_RSS_ANON, rss_anon_kb),
      KILOBYTES(MEMORY_RSS_FILE, rss_file_kb),
      KILOBYTES(MEMORY_RSS_SHMEM, rss_shmem_kb),
      KILOBYTES(MEMORY_SWAP, vm_swap_kb),
      KILOBYTES(MEMORY_LOCKED, vm_locked_kb),
      KILOBYTES(MEMORY_RSS_WATERMARK, vm_hwm_kb),
      {MEMORY_OOM_SCORE_ADJ, process->has_oom_score_adj, (double)process->oom_score_adj},
      KILOBYTES(MEMORY_DMABUF_RSS, dmabuf_rss_kb),
  };
  uint32_t pid = (uint32_t)process->pid;
  Id upid = processes_lookup(trackers, pid);
  for (size_t i = 0; i < COUNT_OF(samples); i++) {
    if (!samples[i].present) continue;
    Id track = counters_process_track(trackers, samples[i].counter, upid);
    counters_push(trackers, ts, track, samples[i].value);
  }
  for (size_t i = 0; i < process->n_threads; i++) {
    threads_bind(trackers, (uint32_t)process->threads[i]->tid, pid);
  }
}

static void apply(Importer *importer, const Item *item) {
  if (item->field == PROCESS_TREE) {
    apply_tree(importer, item->payload);
    return;
  }
  const System__ProcessStats *stats =
      importer_unpack(importer, &system__process_stats__descriptor, item->payload);
  for (size_t i = 0; stats && i < stats->n_processes; i++) {
    apply_samples(importer->trackers, item->ts, stats->processes[i]);
  }
}

const PacketHandler process_handler = {.fields = {PROCESS_TREE, PROCESS_STATS}, .apply = apply};
