-- What the threads of slices were doing.

INCLUDE PERFETTO MODULE intervals.intersect;
INCLUDE PERFETTO MODULE slices.with_context;

CREATE PERFETTO VIEW _closed_slices AS
SELECT id, ts, iif(dur < 0, max(trace_end() - ts, 0), dur) AS dur, utid FROM thread_slice;

-- Only a thread's last state lasts to the trace's end. The end of any other was lost.
CREATE PERFETTO VIEW _closed_states AS
SELECT id, ts, iif(dur < 0, max(trace_end() - ts, 0), dur) AS dur, utid
FROM thread_state AS state
WHERE dur >= 0
  OR NOT EXISTS (SELECT 1 FROM thread_state WHERE utid = state.utid AND id > state.id);

-- As a table, so that it is grouped on its packed columns.
CREATE PERFETTO TABLE _slice_state_pieces AS
SELECT id_0 AS id, state, io_wait, blocked_function, shared.dur
FROM _interval_intersect!((_closed_slices, _closed_states), (utid)) AS shared
CROSS JOIN thread_state ON thread_state.id = id_1
WHERE shared.dur > 0;

CREATE PERFETTO VIEW _slice_state_sums AS
SELECT id, state, io_wait, blocked_function, sum(dur) AS state_dur
FROM _slice_state_pieces
GROUP BY id, state, io_wait, blocked_function;

-- A row for each slice of a thread and each state that the thread was in during it. A slice that
-- never ended lasts to the end of the trace.
CREATE PERFETTO TABLE thread_slice_time_in_state(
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
  -- The state, as in thread_state.
  state STRING,
  -- 1 if the thread waited for I/O.
  io_wait BOOL,
  -- The kernel function that it blocked in.
  blocked_function STRING,
  -- The time in that state.
  dur DURATION
) AS
SELECT
  id, name, utid, thread_name, upid, process_name, state, io_wait, blocked_function,
  state_dur AS dur
FROM _slice_state_sums
CROSS JOIN thread_slice USING (id);
