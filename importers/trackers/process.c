#include "importers/trackers/process.h"

enum { IDS_PER_ANDROID_USER = 100000, THREAD_NAME_FIXED = UINT8_MAX, RECENT_THREADS = 1 << 13 };

typedef struct {
  int64_t tid;
  Id upid;
  Id sibling;  // The next thread of its process.
  Id waiter;   // The first of what waits to learn its process.
  StringId name;
  uint8_t name_source;
  bool dead;
} Thread;

typedef struct {
  int64_t pid;
  Id first_thread;
  uint8_t name_source;
} Process;

// A thread that shares, or a process that was forked by, a process that is not known yet.
typedef struct {
  Id id, next;
  bool is_child_process;
} Waiter;

// A live thread that was looked up lately. Finding it takes no branch that cannot be predicted.
typedef struct {
  uint64_t key;  // One more than the task_key(), so that a zeroed entry is empty.
  Id utid;
} RecentThread;

typedef struct ProcessTracker {
  RecentThread recent[RECENT_THREADS];
  VEC(Thread) threads;
  VEC(Process) processes;
  VEC(Waiter) waiters;
  Map latest_change, live_process;  // By task_key().
  Map members;                      // By member_key().
  TidHistory history;
  IdVec joining;
} ProcessTracker;

ProcessTracker *process_tracker_new(void) { return NEW(ProcessTracker); }

void process_tracker_free(ProcessTracker *tracker) {
  vec_free(&tracker->threads);
  vec_free(&tracker->processes);
  vec_free(&tracker->waiters);
  map_free(&tracker->latest_change);
  map_free(&tracker->members);
  map_free(&tracker->live_process);
  vec_free(&tracker->history);
  vec_free(&tracker->joining);
  free(tracker);
}

static Thread *thread_of(const Trackers *trackers, Id utid) {
  return &trackers->processes->threads.items[utid];
}

static Process *process_of(const Trackers *trackers, Id upid) {
  return &trackers->processes->processes.items[upid];
}

static RecentThread *recent_thread(const Trackers *trackers, int64_t tid) {
  return &trackers->processes->recent[(uint64_t)tid % RECENT_THREADS];
}

static void mark_dead(Trackers *trackers, Thread *thread) {
  thread->dead = true;
  recent_thread(trackers, thread->tid)->key = 0;
}

// Should the thread die, the tid goes back to that of the change `earlier`, unless that is NO_ID.
static void give_tid(Trackers *trackers, int64_t tid, Id utid, Id earlier) {
  ProcessTracker *tracker = trackers->processes;
  uint64_t key = task_key(trackers->machine, tid);
  recent_thread(trackers, tid)->key = 0;
  map_put(&tracker->latest_change, key, tracker->history.count);
  vec_push(&tracker->history, (TidChange){trackers->now, key, utid, earlier});
}

static Id latest_change(const Trackers *trackers, int64_t tid) {
  return map_get_id(&trackers->processes->latest_change, task_key(trackers->machine, tid));
}

static void forget_tid(Trackers *trackers, int64_t tid) {
  map_remove(&trackers->processes->latest_change, task_key(trackers->machine, tid));
}

// Tids of more than 32 bits may share a key.
static uint64_t member_key(Id upid, int64_t tid) { return pair_key(upid, (uint32_t)tid); }

TidHistory threads_take_history(Trackers *trackers) {
  TidHistory history = trackers->processes->history;
  trackers->processes->history = (TidHistory){0};
  return history;
}

Id threads_find(Trackers *trackers, int64_t tid) {
  const TidChange *changes = trackers->processes->history.items;
  Id latest = latest_change(trackers, tid), at = latest;
  while (at != NO_ID && thread_of(trackers, changes[at].utid)->dead) at = changes[at].earlier;
  if (at == NO_ID) {
    if (latest != NO_ID) forget_tid(trackers, tid);
    return NO_ID;
  }
  Id utid = changes[at].utid;
  if (at != latest) give_tid(trackers, tid, utid, changes[at].earlier);
  return utid;
}

Id threads_start(Trackers *trackers, int64_t ts, int64_t tid) {
  Store *store = trackers->store;
  Id utid = thread_add(store);
  thread_set_tid(store, utid, tid);
  thread_set_start_ts(store, utid, ts);
  thread_set_is_idle(store, utid, 0);
  thread_set_machine_id(store, utid, trackers->machine);
  vec_push(&trackers->processes->threads,
           (Thread){.tid = tid, .upid = NO_ID, .sibling = NO_ID, .waiter = NO_ID});
  give_tid(trackers, tid, utid, latest_change(trackers, tid));
  return utid;
}

__attribute__((noinline)) static Id look_up_and_remember(Trackers *trackers, int64_t tid) {
  Id utid = threads_find(trackers, tid);
  if (utid == NO_ID) utid = threads_start(trackers, NO_INT, tid);
  *recent_thread(trackers, tid) = (RecentThread){task_key(trackers->machine, tid) + 1, utid};
  return utid;
}

Id threads_lookup(Trackers *trackers, int64_t tid) {
  const RecentThread *recent = recent_thread(trackers, tid);
  bool known = recent->key && recent->key == task_key(trackers->machine, tid) + 1;
  return known ? recent->utid : look_up_and_remember(trackers, tid);
}

bool threads_alive(const Trackers *trackers, Id utid) { return !thread_of(trackers, utid)->dead; }

Id threads_process(const Trackers *trackers, Id utid) { return thread_of(trackers, utid)->upid; }

bool threads_in_process(const Trackers *trackers, Id utid, int64_t pid) {
  Id upid = threads_process(trackers, utid);
  return upid != NO_ID && process_of(trackers, upid)->pid == pid;
}

// Puts the thread in the process, and with it everything that waited to learn that process.
static void join(Trackers *trackers, Id first_utid, Id upid) {
  ProcessTracker *tracker = trackers->processes;
  Process *process = process_of(trackers, upid);
  vec_push(&tracker->joining, first_utid);
  while (tracker->joining.count) {
    Id utid = vec_pop(&tracker->joining);
    Thread *thread = thread_of(trackers, utid);
    if (thread->upid != NO_ID) continue;
    thread->upid = upid;
    thread->sibling = process->first_thread;
    process->first_thread = utid;
    map_put(&tracker->members, member_key(upid, thread->tid), utid);
    thread_set_upid(trackers->store, utid, upid);
    thread_set_is_main_thread(trackers->store, utid, thread->tid == process->pid);
    for (Id at = thread->waiter; at != NO_ID; at = tracker->waiters.items[at].next) {
      const Waiter *waiter = &tracker->waiters.items[at];
      if (waiter->is_child_process) {
        process_set_parent_upid(trackers->store, waiter->id, upid);
      } else {
        vec_push(&tracker->joining, waiter->id);
      }
    }
  }
}

// The live thread with this tid that is, or can be, in the process. It takes the tid back.
static Id claim_thread(Trackers *trackers, int64_t tid, Id upid) {
  Id utid = threads_lookup(trackers, tid), known = threads_process(trackers, utid);
  if (known == upid) return utid;
  if (known != NO_ID) {
    utid = map_get_id(&trackers->processes->members, member_key(upid, tid));
    if (utid != NO_ID && threads_alive(trackers, utid) && thread_of(trackers, utid)->tid == tid) {
      give_tid(trackers, tid, utid, latest_change(trackers, tid));
      return utid;
    }
    utid = threads_start(trackers, NO_INT, tid);
  }
  join(trackers, utid, upid);
  return utid;
}

Id threads_bind(Trackers *trackers, int64_t tid, int64_t pid) {
  return claim_thread(trackers, tid, processes_lookup(trackers, pid));
}

static void retire_process(Trackers *trackers, Id upid) {
  const Process *process = process_of(trackers, upid);
  for (Id utid = process->first_thread; utid != NO_ID; utid = thread_of(trackers, utid)->sibling) {
    mark_dead(trackers, thread_of(trackers, utid));
  }
  if (processes_find(trackers, process->pid) != upid) return;
  map_remove(&trackers->processes->live_process, task_key(trackers->machine, process->pid));
}

void threads_end(Trackers *trackers, int64_t ts, int64_t tid) {
  Id utid = tid ? threads_find(trackers, tid) : NO_ID;
  if (utid == NO_ID) return;
  Thread *thread = thread_of(trackers, utid);
  mark_dead(trackers, thread);
  thread_set_end_ts(trackers->store, utid, ts);
  if (!threads_in_process(trackers, utid, tid)) return;
  process_set_end_ts(trackers->store, thread->upid, ts);
  retire_process(trackers, thread->upid);
}

static void wait_for_process_of(Trackers *trackers, Id utid, Id id, bool is_child_process) {
  Thread *thread = thread_of(trackers, utid);
  vec_push(&trackers->processes->waiters, (Waiter){id, thread->waiter, is_child_process});
  thread->waiter = (Id)trackers->processes->waiters.count - 1;
}

void threads_share_process(Trackers *trackers, Id utid, Id other_utid) {
  Id upid = threads_process(trackers, utid), other_upid = threads_process(trackers, other_utid);
  if (upid == NO_ID && other_upid == NO_ID) {
    wait_for_process_of(trackers, utid, other_utid, false);
    wait_for_process_of(trackers, other_utid, utid, false);
  } else if (other_upid == NO_ID) {
    join(trackers, other_utid, upid);
  } else if (upid == NO_ID) {
    join(trackers, utid, other_upid);
  } else if (upid != other_upid) {
    stat_count(trackers->store, STAT_process_tracker_errors);
  }
}

void threads_name(Trackers *trackers, Id utid, StringId name, ThreadNameSource source) {
  Thread *thread = thread_of(trackers, utid);
  if (!name || source < thread->name_source) return;
  thread->name_source = (uint8_t)source;
  if (thread->name == name) return;
  thread->name = name;
  thread_set_name(trackers->store, utid, name);
}

// Whether the kernel's name for a task is the start or the end of a longer one, cut to fit.
static bool is_abridged(Text comm, Text full) {
  enum { LONGEST_COMM = 15 };
  if (comm.length != LONGEST_COMM || full.length < comm.length) return false;
  return text_starts_with(full, comm) ||
         text_equal(text_skip(full, full.length - comm.length), comm);
}

void threads_rename(Trackers *trackers, Id utid, StringId name) {
  Store *store = trackers->store;
  Thread *thread = thread_of(trackers, utid);
  // What /proc said earlier is out of date now.
  if (name && thread->name_source == THREAD_NAME_PROCESS_TREE)
    thread->name_source = THREAD_NAME_FTRACE;
  threads_name(trackers, utid, name, THREAD_NAME_FTRACE);
  if (!threads_in_process(trackers, utid, thread->tid) ||
      is_abridged(store_text(store, name), store_text(store, process_name(store, thread->upid)))) {
    return;
  }
  processes_name(trackers, thread->upid, name, PROCESS_NAME_SYSTEM);
}

Id processes_find(Trackers *trackers, int64_t pid) {
  return map_get_id(&trackers->processes->live_process, task_key(trackers->machine, pid));
}

static Id add_process(Trackers *trackers, int64_t ts, int64_t pid) {
  Store *store = trackers->store;
  Id upid = process_add(store);
  process_set_pid(store, upid, pid);
  process_set_start_ts(store, upid, ts);
  process_set_machine_id(store, upid, trackers->machine);
  vec_push(&trackers->processes->processes, (Process){.pid = pid, .first_thread = NO_ID});
  map_put(&trackers->processes->live_process, task_key(trackers->machine, pid), upid);
  claim_thread(trackers, pid, upid);
  return upid;
}

Id processes_lookup(Trackers *trackers, int64_t pid) {
  Id upid = processes_find(trackers, pid);
  return upid != NO_ID ? upid : add_process(trackers, NO_INT, pid);
}

Id processes_start(Trackers *trackers, int64_t ts, int64_t pid) {
  Id older = processes_find(trackers, pid);
  if (older != NO_ID) retire_process(trackers, older);
  Id older_thread = threads_find(trackers, pid);
  if (older_thread != NO_ID) mark_dead(trackers, thread_of(trackers, older_thread));
  forget_tid(trackers, pid);
  threads_start(trackers, ts, pid);
  return add_process(trackers, ts, pid);
}

void processes_add_idle(Trackers *trackers) {
  Id utid = threads_bind(trackers, 0, 0);
  thread_set_is_idle(trackers->store, utid, 1);
  threads_name(trackers, utid, store_intern(trackers->store, TEXT("swapper")), THREAD_NAME_OTHER);
  thread_of(trackers, utid)->name_source = THREAD_NAME_FIXED;
}

void processes_forked_by(Trackers *trackers, Id upid, Id parent_utid) {
  Id parent = threads_process(trackers, parent_utid);
  if (parent == NO_ID) {
    wait_for_process_of(trackers, parent_utid, upid, true);
  } else {
    process_set_parent_upid(trackers->store, upid, parent);
  }
}

void processes_name(Trackers *trackers, Id upid, StringId name, ProcessNameSource source) {
  Process *process = process_of(trackers, upid);
  if (!name || source < process->name_source) return;
  process->name_source = (uint8_t)source;
  process_set_name(trackers->store, upid, name);
}

void processes_set_uid(Trackers *trackers, Id upid, uint32_t uid) {
  process_set_uid(trackers->store, upid, uid);
  process_set_android_appid(trackers->store, upid, uid % IDS_PER_ANDROID_USER);
  process_set_android_user_id(trackers->store, upid, uid / IDS_PER_ANDROID_USER);
}
