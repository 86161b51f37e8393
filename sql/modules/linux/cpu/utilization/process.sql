-- The CPU cycles that processes took.

INCLUDE PERFETTO MODULE linux.cpu.utilization.general;

-- Each process's running time, and the cycles in as much of it as had a known frequency.
CREATE PERFETTO TABLE cpu_cycles_per_process(
  -- The process.
  upid JOINID(process.id),
  -- Thousandths of a cycle.
  millicycles LONG,
  -- Millions of cycles.
  megacycles LONG,
  -- The time that its threads ran.
  runtime DURATION,
  -- The least frequency that they ran at, in kHz.
  min_freq LONG,
  -- The greatest.
  max_freq LONG,
  -- The mean, weighted by time.
  avg_freq LONG
) AS
SELECT
  upid, sum(dur * freq / 1000) AS millicycles, sum(dur * freq / 1000) / 1000000000 AS megacycles,
  sum(dur) AS runtime, min(freq) AS min_freq, max(freq) AS max_freq,
  cast_int!(total(dur * freq) / sum(iif(freq IS NULL, NULL, dur))) AS avg_freq
FROM _runs_at_speed
JOIN thread USING (utid)
WHERE upid IS NOT NULL
GROUP BY upid;
