-- How readily Android would kill each process, over time.

INCLUDE PERFETTO MODULE counters.intervals;
INCLUDE PERFETTO MODULE slices.with_context;

-- The class of a score: system, foreground, bfgs, foreground_service, job, background or cached.
CREATE PERFETTO FUNCTION android_oom_adj_score_to_bucket_name(
  -- An oom_score_adj.
  oom_score LONG
)
RETURNS STRING AS
SELECT CASE
  WHEN $oom_score < 0 THEN 'system'
  WHEN $oom_score < 100 THEN 'foreground'
  WHEN $oom_score < 200 THEN 'bfgs'
  WHEN $oom_score = 200 THEN 'foreground_service'
  WHEN $oom_score < 250 THEN 'job'
  WHEN $oom_score < 900 THEN 'background'
  WHEN $oom_score >= 900 THEN 'cached'
END;

CREATE PERFETTO TABLE _oom_updates AS
SELECT * FROM thread_slice
WHERE process_name = 'system_server' AND name GLOB 'updateOomAdj_*'
ORDER BY ts;

-- Each stretch that a process kept one score.
CREATE PERFETTO TABLE android_oom_adj_intervals(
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
  oom_adj_trigger STRING
) AS
SELECT
  held.ts, held.dur, cast_int!(value) AS score,
  android_oom_adj_score_to_bucket_name(cast_int!(value)) AS bucket,
  process.upid, process.name AS process_name, cause.id AS oom_adj_id, cause.ts AS oom_adj_ts,
  cause.dur AS oom_adj_dur, cause.track_id AS oom_adj_track_id,
  cause.thread_name AS oom_adj_thread_name, str_split(cause.name, '_', 1) AS oom_adj_reason,
  (SELECT name FROM slice WHERE id = cause.parent_id AND dur >= 0) AS oom_adj_trigger
FROM counter_leading_intervals!((
  SELECT * FROM counter
  WHERE track_id IN (SELECT id FROM process_counter_track WHERE name = 'oom_score_adj')
)) AS held
JOIN process_counter_track AS track ON track.id = held.track_id
JOIN process ON process.upid = track.upid
LEFT JOIN _oom_updates AS cause
  ON cause.id = (SELECT id FROM _oom_updates WHERE ts < held.ts ORDER BY ts DESC LIMIT 1);
