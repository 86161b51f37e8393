INCLUDE PERFETTO MODULE slices.flat_slices;

-- A slice and those inside it, cut wherever the deepest slice or the thread's state changes. A slice
-- or state that never ended lasts to the end of the trace. Time in no known state has no row.
CREATE PERFETTO FUNCTION _get_flattened_thread_state(
  -- The slice; NULL for every slice of the thread.
  slice_id JOINID(slice.id),
  -- The thread; NULL for any.
  utid JOINID(thread.id)
)
RETURNS TABLE(
  -- When the stretch began.
  ts TIMESTAMP,
  -- How long it lasted.
  dur DURATION,
  -- The thread.
  utid JOINID(thread.id),
  -- The slice's depth.
  depth LONG,
  -- The slice's name.
  name STRING,
  -- The deepest slice running.
  slice_id JOINID(slice.id),
  -- The slice's track.
  track_id JOINID(track.id),
  -- The CPU, while Running.
  cpu LONG,
  -- The state, as in thread_state.
  state STRING,
  -- 1 if blocked on I/O, 0 if on something else, NULL if not recorded.
  io_wait LONG,
  -- The kernel function it blocked in.
  blocked_function STRING,
  -- On an R row, the thread that woke it.
  waker_utid JOINID(thread.id),
  -- 1 if the wake-up came from an interrupt.
  irq_context LONG
) AS
SELECT
  ts, dur, utid, depth, name, slice_id, track_id, cpu, state, io_wait, blocked_function,
  waker_utid, irq_context
FROM _slice_piece_states($slice_id, $utid);

-- The self time, by thread state, of a slice and of each slice inside it. A state that never occurs
-- is NULL.
CREATE PERFETTO FUNCTION _get_flattened_thread_state_aggregated(
  -- The slice; NULL for every slice of the thread.
  slice_id JOINID(slice.id),
  -- The thread; NULL for any.
  utid JOINID(thread.id)
)
RETURNS TABLE(
  -- The slice.
  slice_id JOINID(slice.id),
  -- Its name.
  slice_name STRING,
  -- Time in uninterruptible sleep that is not known to be for I/O.
  uninterruptible_sleep_nonio LONG,
  -- Time waiting for I/O.
  uninterruptible_sleep_io LONG,
  -- Time waiting for a CPU, unless preempted.
  runnable LONG,
  -- Time in interruptible sleep.
  sleeping LONG,
  -- Time stopped by a signal.
  stopped LONG,
  -- Time stopped by a debugger.
  traced LONG,
  -- Time dead.
  exit_dead LONG,
  -- Time as a zombie.
  exit_zombie LONG,
  -- Time dead, as older kernels mark it.
  task_dead LONG,
  -- Time waiting for a fatal signal only.
  wake_kill LONG,
  -- Time being woken.
  waking LONG,
  -- Time parked.
  parked LONG,
  -- Time asleep without adding to the load.
  no_load LONG,
  -- Time waiting for a CPU after losing one.
  runnable_preempted LONG,
  -- Time on a CPU.
  running LONG,
  -- Time as an idle kernel thread.
  idle LONG,
  -- Its self time in any known state.
  dur DURATION,
  -- Its depth.
  depth LONG
) AS
SELECT
  slice_id,
  name AS slice_name,
  sum(dur) FILTER (WHERE kind = 'blocked') AS uninterruptible_sleep_nonio,
  sum(dur) FILTER (WHERE kind = 'io') AS uninterruptible_sleep_io,
  sum(dur) FILTER (WHERE kind = 'runnable') AS runnable,
  sum(dur) FILTER (WHERE kind = 'sleeping') AS sleeping,
  sum(dur) FILTER (WHERE state = 'T') AS stopped,
  sum(dur) FILTER (WHERE state = 't') AS traced,
  sum(dur) FILTER (WHERE state = 'X') AS exit_dead,
  sum(dur) FILTER (WHERE state = 'Z') AS exit_zombie,
  sum(dur) FILTER (WHERE state = 'x') AS task_dead,
  sum(dur) FILTER (WHERE state = 'K') AS wake_kill,
  sum(dur) FILTER (WHERE state = 'W') AS waking,
  sum(dur) FILTER (WHERE state = 'P') AS parked,
  sum(dur) FILTER (WHERE state = 'N') AS no_load,
  sum(dur) FILTER (WHERE kind = 'preempted') AS runnable_preempted,
  sum(dur) FILTER (WHERE kind = 'running') AS running,
  sum(dur) FILTER (WHERE state = 'I') AS idle,
  sum(dur) AS dur,
  depth
FROM _slice_piece_states($slice_id, $utid)
GROUP BY slice_id;

-- Every slice's time by the state of its thread, children included. The seven times add up to the
-- slice's duration or, if it never ended, to its time until the end of the trace.
CREATE PERFETTO TABLE slice_state_times(
  -- The slice.
  slice_id JOINID(slice.id),
  -- Time on a CPU.
  running DURATION,
  -- Time waiting for a CPU, preempted or not.
  runnable DURATION,
  -- Time in interruptible sleep.
  sleeping DURATION,
  -- Time waiting for I/O.
  io DURATION,
  -- Time in any other uninterruptible sleep.
  blocked DURATION,
  -- Time stopped, parked, idle or dead.
  other DURATION,
  -- Time for which the trace has no state; all of a slice that is on no thread.
  unknown DURATION
) AS
SELECT * FROM _slice_state_times;
