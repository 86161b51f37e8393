// From the pids and tids of events, which may be strings or missing, to threads and processes.
#include "importers/json/importer.h"
#include "importers/trackers/process.h"

static inline int64_t read_task_id(JsonImport *json, JsonValue value) {
  int64_t id = json_integer(value, NO_INT);
  if (id == NO_INT && json_is(value, JSMN_STRING)) {
    return ~(int64_t)store_intern(json->store, json_string(value, &json->scratch));
  }
  return id > 0 && id < INT64_MAX / 2 ? id : 0;
}

Id json_find_thread(JsonImport *json, JsonValue pid, JsonValue tid) {
  const int64_t key[] = {read_task_id(json, pid), read_task_id(json, tid)};
  if (json->threads.count) {
    const JsonThread *last = &json->threads.items[json->last_thread];
    if (last->pid == key[0] && last->tid == key[1]) return json->last_thread;
  }
  Id thread = strings_intern(&json->thread_keys, (Text){(const char *)key, sizeof key}) - 1;
  if (thread == json->threads.count) {
    vec_push(&json->threads, (JsonThread){key[0], key[1], NO_ID, NO_ID, NO_ID, NO_ID, false});
    json->greatest_id = MAX(json->greatest_id, MAX(key[0], key[1]));
  }
  return json->last_thread = thread;
}

static StringId name_in(int64_t id) { return id < 0 ? (StringId)~id : NO_STRING; }

// A string gets a number that no event uses, nor the kernel if its events are there too.
static int64_t number_of(JsonImport *json, int64_t id) {
  enum { KERNEL_PID_LIMIT = 1 << 22 };
  if (id >= 0) return id;
  int64_t taken =
      MAX(json->greatest_id, kernel_text_count(json->kernel_text) ? KERNEL_PID_LIMIT : 0);
  return (int64_t)*map_slot(&json->named_ids, name_in(id),
                            (uint64_t)taken + 1 + json->named_ids.count);
}

int64_t json_pid(JsonImport *json, Id thread) {
  return number_of(json, json->threads.items[thread].pid);
}

static bool has_events(JsonImport *json, int64_t pid, int64_t tid) {
  const int64_t key[] = {pid, tid};
  StringId found = strings_find(&json->thread_keys, (Text){(const char *)key, sizeof key});
  return found && json->threads.items[found - 1].has_events;
}

// A tid of 0 stands for the main thread. But programs that number their threads from 0 may use
// both; and unless the kernel's events are there, thread 0 of process 0 is not the idle one.
static Id bind_tid_zero(JsonImport *json, const JsonThread *thread, int64_t pid) {
  bool is_apart = !kernel_text_count(json->kernel_text) && thread->has_events &&
                  has_events(json, thread->pid, thread->pid);
  if (is_apart) threads_start(json->trackers, NO_INT, 0);
  return threads_bind(json->trackers, is_apart ? 0 : pid, pid);
}

static void bind(JsonImport *json, JsonThread *thread) {
  Trackers *trackers = json->trackers;
  int64_t pid = number_of(json, thread->pid), tid = number_of(json, thread->tid);
  thread->utid = tid ? threads_bind(trackers, tid, pid) : bind_tid_zero(json, thread, pid);
  thread->upid = threads_process(trackers, thread->utid);
  thread->track = NO_ID;
  threads_name(trackers, thread->utid, name_in(thread->tid), THREAD_NAME_OTHER);
  processes_name(trackers, thread->upid, name_in(thread->pid), PROCESS_NAME_OTHER);
}

JsonThread *json_bind_thread(JsonImport *json, Id index) {
  JsonThread *thread = &json->threads.items[index];
  if (thread->utid == NO_ID || !threads_alive(json->trackers, thread->utid)) bind(json, thread);
  return thread;
}
