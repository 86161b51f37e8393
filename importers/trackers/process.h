// Which thread and process a tid or pid stands for, as the system reuses them.
#pragma once

#include "importers/trackers/trackers.h"

// A name replaces the present one unless that came from a later source in its list.
typedef enum {
  THREAD_NAME_OTHER,
  THREAD_NAME_FTRACE,
  THREAD_NAME_PROCESS_TREE,
  THREAD_NAME_LEGACY_EVENT,
  THREAD_NAME_DESCRIPTOR,
} ThreadNameSource;

typedef enum {
  PROCESS_NAME_OTHER,
  PROCESS_NAME_CHROME_TYPE,
  PROCESS_NAME_DESCRIPTOR,  // Also the legacy process_name event.
  PROCESS_NAME_CHROME_RENDERER,
  PROCESS_NAME_SYSTEM,
} ProcessNameSource;

// The newest live thread with this tid; NO_ID if there is none.
Id threads_find(Trackers *trackers, int64_t tid);
// The same, but a new thread of no known process if there is none.
Id threads_lookup(Trackers *trackers, int64_t tid);
// The thread `tid` of the process `pid`. Either is added if need be.
Id threads_bind(Trackers *trackers, int64_t tid, int64_t pid);
// A new thread, which takes over the tid. `ts` may be NO_INT.
Id threads_start(Trackers *trackers, int64_t ts, int64_t tid);
// Ends the thread, if known, and its process if it is the main thread.
void threads_end(Trackers *trackers, int64_t ts, int64_t tid);
// False once the thread or its process has ended, or its pid has gone to another process.
bool threads_alive(const Trackers *trackers, Id utid);
// The thread's process, as in the store, but quicker.
Id threads_process(const Trackers *trackers, Id utid);
// Whether the thread is known to be of a process with this pid.
bool threads_in_process(const Trackers *trackers, Id utid, int64_t pid);
// Records that two threads are of one process, which may not be known yet.
void threads_share_process(Trackers *trackers, Id utid, Id other_utid);
// NO_STRING changes nothing.
void threads_name(Trackers *trackers, Id utid, StringId name, ThreadNameSource source);
// The kernel's word that the thread, and so a process whose main thread it is, has a new name.
void threads_rename(Trackers *trackers, Id utid, StringId name);

// The live process with this pid; NO_ID if there is none.
Id processes_find(Trackers *trackers, int64_t pid);
// The same, but a new process and its main thread if there is none.
Id processes_lookup(Trackers *trackers, int64_t pid);
// A new process and main thread, which take over the pid. `ts` may be NO_INT.
Id processes_start(Trackers *trackers, int64_t ts, int64_t pid);
// Makes the process of `parent_utid` the parent of `upid`, now or once it is known.
void processes_forked_by(Trackers *trackers, Id upid, Id parent_utid);
// NO_STRING changes nothing.
void processes_name(Trackers *trackers, Id upid, StringId name, ProcessNameSource source);
// Also sets the Android app id and user.
void processes_set_uid(Trackers *trackers, Id upid, uint32_t uid);

// The current machine's idle thread and process, which are tid and pid 0.
void processes_add_idle(Trackers *trackers);

// From `ts` on, the tid stood for this thread.
typedef struct {
  int64_t ts;
  uint64_t key;
  Id utid;
  Id earlier;  // The change that holds again if this thread dies.
} TidChange;

typedef VEC(TidChange) TidHistory;

static inline uint64_t task_key(Id machine, int64_t id) {
  return (uint64_t)id ^ (uint64_t)machine << 48;
}

// Hands over every change so far, in order, for the caller to free.
TidHistory threads_take_history(Trackers *trackers);

struct ProcessTracker *process_tracker_new(void);
void process_tracker_free(struct ProcessTracker *tracker);
