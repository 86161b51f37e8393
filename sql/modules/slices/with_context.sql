-- Slices beside the names of their track, thread and process.

-- The slices on threads' tracks.
CREATE PERFETTO VIEW thread_slice(
  -- The slice.
  id ID(slice.id),
  -- When it began.
  ts TIMESTAMP,
  -- How long it lasted; -1 if it never ended.
  dur DURATION,
  -- Its category.
  category STRING,
  -- Its name.
  name STRING,
  -- Its track.
  track_id JOINID(track.id),
  -- The track's name.
  track_name STRING,
  -- The thread's name.
  thread_name STRING,
  -- The thread.
  utid JOINID(thread.id),
  -- The thread's id in the system.
  tid LONG,
  -- Whether it is its process's main thread.
  is_main_thread BOOL,
  -- The process's name.
  process_name STRING,
  -- The process.
  upid JOINID(process.id),
  -- The process's id in the system.
  pid LONG,
  -- How many slices it lies in.
  depth LONG,
  -- The slice it lies in.
  parent_id JOINID(slice.id),
  -- Its arguments.
  arg_set_id ARGSETID,
  -- The thread's CPU time when it began.
  thread_ts TIMESTAMP,
  -- The CPU time it used.
  thread_dur LONG
) AS
SELECT
  slice.id, slice.ts, slice.dur, slice.category, slice.name, slice.track_id,
  track.name AS track_name, thread.name AS thread_name, thread.utid, thread.tid,
  thread.is_main_thread, process.name AS process_name, process.upid, process.pid, slice.depth,
  slice.parent_id, slice.arg_set_id, slice.thread_ts, slice.thread_dur
FROM slice
JOIN thread_track AS track ON track.id = slice.track_id
JOIN thread ON thread.utid = track.utid
LEFT JOIN process ON process.upid = thread.upid;

-- The slices on processes' own tracks, such as async ones.
CREATE PERFETTO VIEW process_slice(
  -- The slice.
  id ID(slice.id),
  -- When it began.
  ts TIMESTAMP,
  -- How long it lasted; -1 if it never ended.
  dur DURATION,
  -- Its category.
  category STRING,
  -- Its name.
  name STRING,
  -- Its track.
  track_id JOINID(track.id),
  -- The track's name.
  track_name STRING,
  -- The process's name.
  process_name STRING,
  -- The process.
  upid JOINID(process.id),
  -- The process's id in the system.
  pid LONG,
  -- How many slices it lies in.
  depth LONG,
  -- The slice it lies in.
  parent_id JOINID(slice.id),
  -- Its arguments.
  arg_set_id ARGSETID,
  -- The thread's CPU time when it began.
  thread_ts TIMESTAMP,
  -- The CPU time it used.
  thread_dur LONG
) AS
SELECT
  slice.id, slice.ts, slice.dur, slice.category, slice.name, slice.track_id,
  track.name AS track_name, process.name AS process_name, process.upid, process.pid, slice.depth,
  slice.parent_id, slice.arg_set_id, slice.thread_ts, slice.thread_dur
FROM slice
JOIN process_track AS track ON track.id = slice.track_id
JOIN process ON process.upid = track.upid;

-- The slices of threads and of processes. The thread's columns are NULL on a process's track.
CREATE PERFETTO VIEW thread_or_process_slice(
  -- The slice.
  id ID(slice.id),
  -- When it began.
  ts TIMESTAMP,
  -- How long it lasted; -1 if it never ended.
  dur DURATION,
  -- Its category.
  category STRING,
  -- Its name.
  name STRING,
  -- Its track.
  track_id JOINID(track.id),
  -- The track's name.
  track_name STRING,
  -- The thread's name.
  thread_name STRING,
  -- The thread.
  utid JOINID(thread.id),
  -- The thread's id in the system.
  tid LONG,
  -- The process's name.
  process_name STRING,
  -- The process.
  upid JOINID(process.id),
  -- The process's id in the system.
  pid LONG,
  -- How many slices it lies in.
  depth LONG,
  -- The slice it lies in.
  parent_id JOINID(slice.id),
  -- Its arguments.
  arg_set_id ARGSETID
) AS
SELECT
  slice.id, slice.ts, slice.dur, slice.category, slice.name, slice.track_id,
  track.name AS track_name, thread.name AS thread_name, thread.utid, thread.tid,
  process.name AS process_name, process.upid, process.pid, slice.depth, slice.parent_id,
  slice.arg_set_id
FROM slice
JOIN _track AS track ON track.id = slice.track_id
LEFT JOIN thread ON thread.utid = track.utid
LEFT JOIN process ON process.upid = coalesce(thread.upid, track.upid)
WHERE coalesce(track.utid, track.upid) IS NOT NULL;
