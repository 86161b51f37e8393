// Context switches, wake-ups, and the births, renamings and deaths of tasks.
#include "importers/ftrace/apply.h"
#include "importers/trackers/process.h"
#include "importers/trackers/sched.h"

static Id named_thread(Trackers *trackers, uint32_t tid, StringId comm) {
  Id utid = threads_lookup(trackers, tid);
  threads_name(trackers, utid, comm, THREAD_NAME_FTRACE);
  return utid;
}

void apply_sched_switch(FtraceApplier *ftrace, const Event *event, Id utid) {
  enum { PREV_COMM = 1, PREV_PID, PREV_PRIO, PREV_STATE, NEXT_COMM, NEXT_PID, NEXT_PRIO };
  (void)utid;
  SchedSwitch change = {.ts = event->ts,
                        .cpu = event->cpu,
                        .prev_tid = event_u32(event, PREV_PID),
                        .next_tid = event_u32(event, NEXT_PID),
                        .prev_state = (uint16_t)event_u32(event, PREV_STATE),
                        .next_priority = (int32_t)event_u32(event, NEXT_PRIO)};
  Trackers *trackers = ftrace->trackers;
  change.next_utid = named_thread(trackers, change.next_tid, event_name(ftrace, event, NEXT_COMM));
  change.prev_utid = named_thread(trackers, change.prev_tid, event_name(ftrace, event, PREV_COMM));
  sched_switch(trackers, &change);
}

// It leaves out the outgoing thread, which is the one that the CPU's last switch brought in.
void apply_compact_switch(FtraceApplier *ftrace, const Event *event, bool early) {
  Trackers *trackers = ftrace->trackers;
  uint64_t pid_prio = event->values[COMPACT_PID_PRIO],
           comm_state = event->values[COMPACT_COMM_STATE];
  CpuOccupant prev = sched_occupant(trackers, event->cpu), next = {.tid = high_half(pid_prio)};
  next.utid = named_thread(trackers, next.tid, name_of_token(ftrace, high_half(comm_state)));
  if (prev.utid == NO_ID) {
    stat_count(ftrace->store, STAT_compact_sched_switch_skipped);
  } else {
    trackers_cover(trackers, event->ts);
  }
  if (prev.utid == NO_ID || early) {
    sched_set_occupant(trackers, event->cpu, next);
    return;
  }
  sched_switch(trackers, &(SchedSwitch){event->ts, event->cpu, prev.utid, next.utid, prev.tid,
                                        next.tid, (uint16_t)comm_state, (int32_t)pid_prio});
}

void apply_compact_waking(FtraceApplier *ftrace, const Event *event, bool early) {
  enum { IN_HARDIRQ = 0x08, IN_SOFTIRQ = 0x10 };
  Trackers *trackers = ftrace->trackers;
  Id waker = sched_occupant(trackers, event->cpu).utid;
  if (waker == NO_ID) {
    stat_count(ftrace->store, STAT_compact_sched_waking_skipped);
    return;
  }
  trackers_cover(trackers, event->ts);
  if (early) return;
  uint64_t pid_flags = event->values[COMPACT_PID_FLAGS];
  sched_wake(trackers, event->ts, threads_lookup(trackers, high_half(pid_flags)), waker,
             (pid_flags & (IN_HARDIRQ | IN_SOFTIRQ)) != 0);
}

enum { WAKE_COMM = 1, WAKE_PID };

// Only text has flags. Not every interrupt has a slice, so without them little is known.
static int64_t irq_context(FtraceApplier *ftrace, const Event *event) {
  if (ftrace_in_interrupt(ftrace, event)) return 1;
  return event_has(event, WAKE_IN_INTERRUPT) ? event_i64(event, WAKE_IN_INTERRUPT) : NO_INT;
}

void apply_sched_waking(FtraceApplier *ftrace, const Event *event, Id utid) {
  Id woken = named_thread(ftrace->trackers, event_u32(event, WAKE_PID),
                          event_name(ftrace, event, WAKE_COMM));
  sched_wake(ftrace->trackers, event->ts, woken, utid, irq_context(ftrace, event));
}

// sched_wakeup repeats what sched_waking said a moment before, and may be emitted on the woken
// thread's CPU and not the waker's. So it counts only in a trace that has no sched_waking.
void apply_sched_wakeup(FtraceApplier *ftrace, const Event *event, Id utid) {
  if (ftrace->has_wakings[event->machine]) return;
  Id woken = threads_lookup(ftrace->trackers, event_u32(event, WAKE_PID));
  sched_wake(ftrace->trackers, event->ts, woken, utid, irq_context(ftrace, event));
}

void apply_sched_wakeup_new(FtraceApplier *ftrace, const Event *event, Id utid) {
  Id woken = threads_lookup(ftrace->trackers, event_u32(event, WAKE_PID));
  sched_first_wake(ftrace->trackers, event->ts, woken, utid);
}

void apply_sched_blocked_reason(FtraceApplier *ftrace, const Event *event, Id utid) {
  enum { PID = 1, CALLER, IO_WAIT };
  (void)utid;
  sched_blocked_reason(ftrace->trackers, threads_lookup(ftrace->trackers, event_u32(event, PID)),
                       event_u32(event, IO_WAIT), event_symbol(ftrace, event, CALLER));
}

void apply_task_newtask(FtraceApplier *ftrace, const Event *event, Id utid) {
  enum { PID = 1, COMM, CLONE_FLAGS, SHARES_THREAD_GROUP = 0x10000 };
  Trackers *trackers = ftrace->trackers;
  uint32_t tid = event_u32(event, PID);
  if (!tid) return;
  StringId comm = event_name(ftrace, event, COMM);
  if (event_u64(event, CLONE_FLAGS) & SHARES_THREAD_GROUP) {
    threads_share_process(trackers, utid, threads_start(trackers, event->ts, tid));
  } else {
    Id upid = processes_start(trackers, event->ts, tid);
    processes_name(trackers, upid, comm, PROCESS_NAME_SYSTEM);
    processes_forked_by(trackers, upid, utid);
  }
  sched_first_wake(trackers, event->ts, named_thread(trackers, tid, comm), utid);
}

void apply_task_rename(FtraceApplier *ftrace, const Event *event, Id utid) {
  enum { PID = 1, NEW_COMM = 3 };
  // Where the kernel leaves out the pid, the task renamed itself.
  if (event_has(event, PID)) utid = threads_lookup(ftrace->trackers, event_u32(event, PID));
  threads_rename(ftrace->trackers, utid, event_name(ftrace, event, NEW_COMM));
}

void apply_sched_process_free(FtraceApplier *ftrace, const Event *event, Id utid) {
  enum { PID = 2 };
  (void)utid;
  threads_end(ftrace->trackers, event->ts, event_u32(event, PID));
}
