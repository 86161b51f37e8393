-- Launches of Android activities. Needs the atrace categories am and wm.

-- Each launch that completed, in time order. Before Android 10, also one that the trace cuts off.
CREATE PERFETTO TABLE android_startups (
  -- Android's number for it from version 13; before that, a count from 0.
  startup_id ID,
  -- When it began.
  ts TIMESTAMP,
  -- When the first frame was drawn; NULL if it never was.
  ts_end TIMESTAMP,
  -- How long it took; -1 if it never ended.
  dur DURATION,
  -- The same, less any activity that only passed the launch on.
  dur_without_trampoline DURATION,
  -- The package launched.
  package STRING,
  -- cold, warm or hot; NULL if the trace does not show which.
  startup_type STRING
) AS
SELECT * FROM _startups;

-- The process that showed each start-up's activity; two, if the first died on the way.
CREATE PERFETTO TABLE android_startup_processes (
  -- The start-up.
  startup_id JOINID(android_startups.startup_id),
  -- The process.
  upid JOINID(process.id),
  -- Its id.
  pid LONG,
  -- cold, warm or hot.
  startup_type STRING
) AS
SELECT * FROM _startup_processes;

-- The threads of each start-up's processes.
CREATE PERFETTO VIEW android_startup_threads (
  -- The start-up.
  startup_id JOINID(android_startups.startup_id),
  -- When it began.
  ts TIMESTAMP,
  -- How long it took.
  dur DURATION,
  -- The process.
  upid JOINID(process.id),
  -- Its id.
  pid LONG,
  -- The thread.
  utid JOINID(thread.id),
  -- Its id.
  tid LONG,
  -- Its name.
  thread_name STRING,
  -- Whether it is the main thread.
  is_main_thread BOOL
) AS
SELECT s.startup_id, s.ts, s.dur, p.upid, p.pid, t.utid, t.tid, t.name AS thread_name,
  t.is_main_thread
FROM android_startups s
JOIN android_startup_processes p ON p.startup_id = s.startup_id
JOIN thread t ON t.upid = p.upid;

-- The slices that began on those threads during each start-up.
CREATE PERFETTO VIEW android_thread_slices_for_all_startups (
  -- When the start-up began.
  startup_ts TIMESTAMP,
  -- When it ended.
  startup_ts_end TIMESTAMP,
  -- The start-up.
  startup_id JOINID(android_startups.startup_id),
  -- The thread.
  utid JOINID(thread.id),
  -- Its id.
  tid LONG,
  -- Its name.
  thread_name STRING,
  -- Whether it is the main thread.
  is_main_thread BOOL,
  -- The slice's arguments.
  arg_set_id ARGSETID,
  -- The slice.
  slice_id JOINID(slice.id),
  -- Its name.
  slice_name STRING,
  -- When it began.
  slice_ts TIMESTAMP,
  -- How long it lasted.
  slice_dur DURATION
) AS
SELECT t.ts AS startup_ts, t.ts + nullif(t.dur, -1) AS startup_ts_end, t.startup_id, t.utid, t.tid,
  t.thread_name, t.is_main_thread, s.arg_set_id, s.id AS slice_id, s.name AS slice_name,
  s.ts AS slice_ts, s.dur AS slice_dur
FROM android_startup_threads t
JOIN thread_track tt ON tt.utid = t.utid
JOIN slice s ON s.track_id = tt.id AND s.ts >= t.ts AND s.ts <= iif(t.dur < 0, trace_end(), t.ts + t.dur);

-- The slices of one start-up whose names match.
CREATE PERFETTO FUNCTION android_slices_for_startup_and_slice_name(
  -- The start-up.
  startup_id JOINID(android_startups.startup_id),
  -- A glob for the slices' names.
  slice_name STRING
)
RETURNS TABLE (
  -- The slice.
  slice_id JOINID(slice.id),
  -- Its name.
  slice_name STRING,
  -- When it began.
  slice_ts TIMESTAMP,
  -- How long it lasted.
  slice_dur DURATION,
  -- Its thread's name.
  thread_name STRING,
  -- Its thread's id.
  tid LONG,
  -- Its arguments.
  arg_set_id ARGSETID
) AS
SELECT slice_id, slice_name, slice_ts, slice_dur, thread_name, tid, arg_set_id
FROM android_thread_slices_for_all_startups
WHERE startup_id = $startup_id AND slice_name GLOB $slice_name;

-- The classes loaded during each start-up.
CREATE PERFETTO VIEW android_class_loading_for_startup (
  -- The slice, which is named after the class.
  slice_id JOINID(slice.id),
  -- The start-up.
  startup_id JOINID(android_startups.startup_id),
  -- Its name.
  slice_name STRING,
  -- When it began.
  slice_ts TIMESTAMP,
  -- How long it lasted.
  slice_dur DURATION,
  -- Its thread's name.
  thread_name STRING,
  -- Its thread's id.
  tid LONG,
  -- Its arguments.
  arg_set_id ARGSETID
) AS
SELECT slice_id, startup_id, slice_name, slice_ts, slice_dur, thread_name, tid, arg_set_id
FROM android_thread_slices_for_all_startups
WHERE slice_name GLOB 'L*;';

-- The total duration of the finished slices of one start-up whose names match.
CREATE PERFETTO FUNCTION android_sum_dur_for_startup_and_slice(
  -- The start-up.
  startup_id JOINID(android_startups.startup_id),
  -- A glob for the slices' names.
  slice_name STRING
)
RETURNS LONG AS
SELECT sum(slice_dur)
FROM android_slices_for_startup_and_slice_name($startup_id, $slice_name)
WHERE slice_dur >= 0;

-- The same total, on the main thread alone.
CREATE PERFETTO FUNCTION android_sum_dur_on_main_thread_for_startup_and_slice(
  -- The start-up.
  startup_id JOINID(android_startups.startup_id),
  -- A glob for the slices' names.
  slice_name STRING
)
RETURNS LONG AS
SELECT sum(slice_dur)
FROM android_thread_slices_for_all_startups
WHERE startup_id = $startup_id AND slice_name GLOB $slice_name AND is_main_thread
  AND slice_dur >= 0;
