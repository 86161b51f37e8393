-- Scheduling beside the names of threads and processes.

-- Each time that a thread ran on a CPU.
CREATE PERFETTO VIEW sched_with_thread_process(
  -- The row of sched.
  id ID(sched.id),
  -- When the thread was switched in.
  ts TIMESTAMP,
  -- How long it ran; -1 if it was never switched out.
  dur DURATION,
  -- The thread.
  utid JOINID(thread.id),
  -- The process.
  upid JOINID(process.id),
  -- The thread's name.
  thread_name STRING,
  -- The process's name.
  process_name STRING,
  -- The CPU.
  cpu LONG,
  -- The state it was switched out in.
  end_state STRING,
  -- Its kernel priority.
  priority LONG
) AS
SELECT
  sched.id, sched.ts, sched.dur, thread.utid, process.upid, thread.name AS thread_name,
  process.name AS process_name, sched.cpu, sched.end_state, sched.priority
FROM sched
JOIN thread ON thread.utid = sched.utid
LEFT JOIN process ON process.upid = thread.upid;
