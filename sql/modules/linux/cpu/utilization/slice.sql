-- The CPU cycles that slices took.

INCLUDE PERFETTO MODULE linux.cpu.utilization.general;
INCLUDE PERFETTO MODULE slices.with_context;

CREATE PERFETTO VIEW _slices_to_clock AS
SELECT ts, dur, utid, id AS slice_id FROM thread_slice WHERE dur > 0;

CREATE VIRTUAL TABLE _slices_at_speed
USING SPAN_JOIN(_slices_to_clock PARTITIONED utid, _runs_at_speed PARTITIONED utid);

CREATE PERFETTO TABLE _slice_millicycles AS
SELECT slice_id, sum(dur * freq / 1000) AS millicycles
FROM _slices_at_speed
GROUP BY slice_id
HAVING count(freq) = count(*);

-- The cycles that each slice's thread ran for during it. They are NULL if it never ran, or if any of
-- its running was at an unknown frequency.
CREATE PERFETTO TABLE cpu_cycles_per_thread_slice(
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
  -- Thousandths of a cycle.
  millicycles LONG,
  -- Millions of cycles.
  megacycles LONG
) AS
SELECT
  id, name, utid, thread_name, upid, process_name, millicycles,
  millicycles / 1000000000 AS megacycles
FROM thread_slice
LEFT JOIN _slice_millicycles ON slice_id = id;
