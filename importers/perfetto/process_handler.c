// What the recorder reads from /proc: processes, their threads, and their memory.
#include <system.pb-c.h>

#include "importers/perfetto/handler.h"
#include "importers/trackers/counter.h"
#include "importers/trackers/process.h"
#include "importers/wire/fields.h"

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

// False if the message is damaged.
static bool apply_samples(Trackers *trackers, int64_t ts, Text message) {
  enum { PID = 1, THREADS = 11, THREAD_TID = 1 };
  static const struct {
    unsigned field;
    MemoryCounter counter;
    double scale;
  } samples[] = {{2, MEMORY_VIRT, 1024},        {3, MEMORY_RSS, 1024},
                 {4, MEMORY_RSS_ANON, 1024},    {5, MEMORY_RSS_FILE, 1024},
                 {6, MEMORY_RSS_SHMEM, 1024},   {7, MEMORY_SWAP, 1024},
                 {8, MEMORY_LOCKED, 1024},      {9, MEMORY_RSS_WATERMARK, 1024},
                 {10, MEMORY_OOM_SCORE_ADJ, 1}, {24, MEMORY_DMABUF_RSS, 1024}};
  Fields fields;
  if (!fields_decode(&fields, message)) return false;
  uint32_t pid = (uint32_t)fields_uint(&fields, PID);
  Id upid = processes_lookup(trackers, pid);
  for (size_t i = 0; i < COUNT_OF(samples); i++) {
    if (!fields_has(&fields, samples[i].field)) continue;
    Id track = counters_process_track(trackers, samples[i].counter, upid);
    counters_push(trackers, ts, track,
                  (double)fields_int(&fields, samples[i].field) * samples[i].scale);
  }
  Repeated threads = fields_each(&fields, THREADS);
  for (Text thread; repeated_next_text(&threads, &thread);) {
    Field tid;
    if (wire_find(thread, THREAD_TID, &tid)) threads_bind(trackers, (uint32_t)tid.value, pid);
  }
  return true;
}

// Polls are most of a long memory trace, so they take the cursor.
static void apply_stats(Importer *importer, const Item *item) {
  enum { PROCESSES = 1 };
  Wire wire = wire_of(item->payload);
  bool sound = true;
  for (Field field; wire_next(&wire, &field);) {
    if (field.number == PROCESSES)
      sound &= apply_samples(importer->trackers, item->ts, field.bytes);
  }
  if (!sound || !wire_done(wire)) importer_note_malformed(importer, item->payload);
}

static void apply(Importer *importer, const Item *item) {
  if (item->field == PROCESS_TREE) {
    apply_tree(importer, item->payload);
  } else {
    apply_stats(importer, item);
  }
}

const PacketHandler process_handler = {.fields = {PROCESS_TREE, PROCESS_STATS}, .apply = apply};
