// From context switches and wake-ups to `sched` and `thread_state`.
#pragma once

#include "importers/trackers/trackers.h"

// The version of the machine's Linux kernel, which says what a switch's state bits mean.
void sched_set_kernel_version(Trackers *trackers, int major, int minor);

typedef struct {
  int64_t ts;
  uint32_t cpu;  // Below MAX_CPUS.
  Id prev_utid, next_utid;
  uint32_t prev_tid, next_tid;
  uint16_t prev_state;  // The kernel's bits.
  int32_t next_priority;
} SchedSwitch;

// Who was last switched in on a CPU. The utid is NO_ID until someone is.
typedef struct {
  Id utid;
  uint32_t tid;
} CpuOccupant;

CpuOccupant sched_occupant(Trackers *trackers, uint32_t cpu);
// Records who is on the CPU, and makes no rows.
void sched_set_occupant(Trackers *trackers, uint32_t cpu, CpuOccupant occupant);
void sched_switch(Trackers *trackers, const SchedSwitch *event);
// `irq_context` is 0, 1 or NO_INT.
void sched_wake(Trackers *trackers, int64_t ts, Id utid, Id waker_utid, int64_t irq_context);
// Makes a new thread runnable, unless it has a state already.
void sched_first_wake(Trackers *trackers, int64_t ts, Id utid, Id waker_utid);
// Explains the thread's last block. `function` may be NO_STRING.
void sched_blocked_reason(Trackers *trackers, Id utid, bool io_wait, StringId function);

struct SchedTracker *sched_tracker_new(Store *store);
void sched_tracker_finish(Trackers *trackers);
void sched_tracker_free(struct SchedTracker *tracker);
