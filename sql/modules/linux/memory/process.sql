-- The resident and swapped memory of each process over time.

CREATE PERFETTO TABLE _memory_levels AS
SELECT
  ts, upid, track.name, cast_int!(value) AS bytes,
  -- The last level holds through the process's final nanosecond.
  max(0, coalesce(lead(ts) OVER by_track, process.end_ts + 1, trace_end() + 1) - ts) AS dur
FROM process_counter_track AS track
JOIN process USING (upid)
JOIN counter ON counter.track_id = track.id
WHERE track.name IN ('mem.rss.anon', 'mem.rss.file', 'mem.rss.shmem', 'mem.swap')
WINDOW by_track AS (PARTITION BY track.id ORDER BY counter.id);

CREATE PERFETTO VIEW _anon_rss_levels AS
SELECT ts, dur, upid, bytes AS anon_rss FROM _memory_levels WHERE name = 'mem.rss.anon';

CREATE PERFETTO VIEW _file_rss_levels AS
SELECT ts, dur, upid, bytes AS file_rss FROM _memory_levels WHERE name = 'mem.rss.file';

CREATE PERFETTO VIEW _shmem_rss_levels AS
SELECT ts, dur, upid, bytes AS shmem_rss FROM _memory_levels WHERE name = 'mem.rss.shmem';

CREATE PERFETTO VIEW _swap_levels AS
SELECT ts, dur, upid, bytes AS swap FROM _memory_levels WHERE name = 'mem.swap';

CREATE VIRTUAL TABLE _private_levels
USING SPAN_OUTER_JOIN(_anon_rss_levels PARTITIONED upid, _swap_levels PARTITIONED upid);

CREATE VIRTUAL TABLE _mapped_levels
USING SPAN_OUTER_JOIN(_file_rss_levels PARTITIONED upid, _shmem_rss_levels PARTITIONED upid);

CREATE VIRTUAL TABLE _all_levels
USING SPAN_OUTER_JOIN(_private_levels PARTITIONED upid, _mapped_levels PARTITIONED upid);

CREATE PERFETTO VIEW _memory_totals AS
SELECT
  ts, dur, upid, anon_rss, file_rss, shmem_rss,
  anon_rss + file_rss + ifnull(shmem_rss, 0) AS rss, swap,
  anon_rss + ifnull(swap, 0) AS anon_rss_and_swap,
  anon_rss + file_rss + ifnull(shmem_rss, 0) + ifnull(swap, 0) AS rss_and_swap
FROM _all_levels;

-- Each stretch between two samples of a process's memory.
CREATE PERFETTO TABLE memory_rss_and_swap_per_process(
  -- When it began.
  ts TIMESTAMP,
  -- How long it held.
  dur DURATION,
  -- The process.
  upid JOINID(process.id),
  -- Its id in the system.
  pid LONG,
  -- Its name.
  process_name STRING,
  -- Resident anonymous memory, in bytes.
  anon_rss LONG,
  -- Resident memory that maps files.
  file_rss LONG,
  -- Resident shared memory.
  shmem_rss LONG,
  -- The sum of those three.
  rss LONG,
  -- Memory swapped out.
  swap LONG,
  -- The sum of anon_rss and swap.
  anon_rss_and_swap LONG,
  -- The sum of rss and swap.
  rss_and_swap LONG
) AS
SELECT
  ts, dur, upid, pid, name AS process_name, anon_rss, file_rss, shmem_rss, rss, swap,
  anon_rss_and_swap, rss_and_swap
FROM _memory_totals
JOIN process USING (upid);
