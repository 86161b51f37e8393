-- The CPU time that slices took.

INCLUDE PERFETTO MODULE linux.cpu.utilization.slice;

-- The slices of threads that ran during them. One that never ended lasts to the end of the trace.
CREATE PERFETTO TABLE thread_slice_cpu_time(
  -- The slice.
  id JOINID(slice.id),
  -- Its name.
  name STRING,
  -- Its thread.
  utid JOINID(thread.id),
  -- The thread's name.
  thread_name STRING,
  -- Its process.
  upid JOINID(process.id),
  -- The process's name.
  process_name STRING,
  -- How long the thread ran during the slice.
  cpu_time DURATION
) AS
SELECT id, name, utid, thread_name, upid, process_name, running AS cpu_time
FROM _slice_state_times
CROSS JOIN thread_slice ON id = slice_id
WHERE running > 0;

-- Another name for cpu_cycles_per_thread_slice.
CREATE PERFETTO TABLE thread_slice_cpu_cycles AS
SELECT * FROM cpu_cycles_per_thread_slice;
