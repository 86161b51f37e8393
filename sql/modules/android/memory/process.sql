-- The memory of each process beside its OOM score.

INCLUDE PERFETTO MODULE android.oom_adjuster;
INCLUDE PERFETTO MODULE linux.memory.process;

CREATE VIRTUAL TABLE _scored_memory
USING SPAN_OUTER_JOIN(android_oom_adj_intervals PARTITIONED upid, _memory_totals PARTITIONED upid);

-- Each stretch in which neither a process's score nor its memory was sampled anew.
CREATE PERFETTO TABLE memory_oom_score_with_rss_and_swap_per_process(
  -- When it began.
  ts TIMESTAMP,
  -- How long it held.
  dur DURATION,
  -- Its oom_score_adj; the highest is killed first.
  score LONG,
  -- The score's class.
  bucket STRING,
  -- The process.
  upid JOINID(process.id),
  -- Its name.
  process_name STRING,
  -- Its id in the system.
  pid LONG,
  -- The latest updateOomAdj slice of system_server before the score was sampled.
  oom_adj_id JOINID(slice.id),
  -- When that began.
  oom_adj_ts TIMESTAMP,
  -- How long it lasted.
  oom_adj_dur DURATION,
  -- Its track.
  oom_adj_track_id JOINID(track.id),
  -- Its thread's name.
  oom_adj_thread_name STRING,
  -- The reason in its name.
  oom_adj_reason STRING,
  -- The name of the slice around it.
  oom_adj_trigger STRING,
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
  ts, dur, score, bucket, upid, name AS process_name, pid, oom_adj_id, oom_adj_ts, oom_adj_dur,
  oom_adj_track_id, oom_adj_thread_name, oom_adj_reason, oom_adj_trigger, anon_rss, file_rss,
  shmem_rss, rss, swap, anon_rss_and_swap, rss_and_swap
FROM _scored_memory
JOIN process USING (upid);
