-- Thread states in words.

CREATE PERFETTO TABLE _state_words AS
SELECT column1 AS code, column2 AS words
FROM (VALUES
  ('R', 'Runnable'), ('R+', 'Runnable (Preempted)'), ('W', 'Waking'), ('K', 'Wakekill'),
  ('S', 'Sleeping'), ('D', 'Uninterruptible Sleep'), ('I', 'Idle'), ('N', 'No Load'),
  ('P', 'Parked'), ('T', 'Stopped'), ('t', 'Traced'),
  ('X', 'Exit (Dead)'), ('Z', 'Exit (Zombie)'), ('x', 'Task Dead')
);

-- The words for a state's code, or the code if it has none.
CREATE PERFETTO FUNCTION sched_state_to_human_readable_string(
  -- As in thread_state.state or sched.end_state.
  short_name STRING
)
RETURNS STRING AS
SELECT ifnull((SELECT words FROM _state_words WHERE code = $short_name), $short_name);

-- The same, followed by (IO) or (non-IO) where that is known.
CREATE PERFETTO FUNCTION sched_state_io_to_human_readable_string(
  -- The state's code.
  sched_state STRING,
  -- As in thread_state.
  io_wait BOOL
)
RETURNS STRING AS
SELECT concat(
  sched_state_to_human_readable_string($sched_state),
  iif($io_wait = 1, ' (IO)', $io_wait = 0, ' (non-IO)')
);
