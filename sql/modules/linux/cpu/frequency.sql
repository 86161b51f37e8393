-- The frequency of each CPU over time.

INCLUDE PERFETTO MODULE counters.intervals;

-- Each stretch that a CPU spent at one frequency.
CREATE PERFETTO TABLE cpu_frequency_counters(
  -- The counter sample.
  id LONG,
  -- Its track.
  track_id JOINID(track.id),
  -- When it began.
  ts TIMESTAMP,
  -- How long it held.
  dur DURATION,
  -- The frequency, in kHz.
  freq LONG,
  -- The CPU, numbered across machines.
  ucpu LONG,
  -- The CPU.
  cpu LONG
) AS
SELECT held.id, track_id, ts, dur, cast_int!(value) AS freq, cpu AS ucpu, cpu
FROM counter_leading_intervals!((
  SELECT * FROM counter WHERE track_id IN (SELECT id FROM cpu_counter_track WHERE name = 'cpufreq')
)) AS held
JOIN cpu_counter_track AS track ON track.id = held.track_id;
