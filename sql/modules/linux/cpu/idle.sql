-- The idle state of each CPU over time.

INCLUDE PERFETTO MODULE counters.intervals;

-- Each stretch that a CPU spent in one idle state, or out of them.
CREATE PERFETTO TABLE cpu_idle_counters(
  -- The counter sample.
  id LONG,
  -- Its track.
  track_id JOINID(track.id),
  -- When it began.
  ts TIMESTAMP,
  -- How long it held.
  dur DURATION,
  -- The state; -1 when the CPU is active.
  idle LONG,
  -- The CPU.
  cpu LONG
) AS
-- The kernel's -1 comes as an unsigned 32-bit number.
SELECT held.id, track_id, ts, dur, iif(value = 0xFFFFFFFF, -1, cast_int!(value)) AS idle, cpu
FROM counter_leading_intervals!((
  SELECT * FROM counter WHERE track_id IN (SELECT id FROM cpu_counter_track WHERE name = 'cpuidle')
)) AS held
JOIN cpu_counter_track AS track ON track.id = held.track_id;
