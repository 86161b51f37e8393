-- Waits for Java monitors, from the slices that the Android runtime writes. Needs the atrace
-- category dalvik.

-- Each finished wait whose slice names both the owner's method and the waiter's, in time order.
CREATE PERFETTO TABLE android_monitor_contention (
  -- The method in which the owner took the lock, with its types.
  blocking_method STRING,
  -- The method that waited, with its types.
  blocked_method STRING,
  -- The owner's method, without types.
  short_blocking_method STRING,
  -- The waiting method, without types.
  short_blocked_method STRING,
  -- The owner's file and line.
  blocking_src STRING,
  -- The waiter's file and line.
  blocked_src STRING,
  -- How many threads were already waiting.
  waiter_count LONG,
  -- The thread that waited.
  blocked_utid JOINID(thread.id),
  -- Its name.
  blocked_thread_name STRING,
  -- The thread that held the lock when the wait began.
  blocking_utid JOINID(thread.id),
  -- Its Java name.
  blocking_thread_name STRING,
  -- Its id, as the slice gives it. Before Android 14 that may be the runtime's own number.
  blocking_tid LONG,
  -- The process.
  upid JOINID(process.id),
  -- Its name.
  process_name STRING,
  -- The contention slice.
  id JOINID(slice.id),
  -- When the wait began.
  ts TIMESTAMP,
  -- How long it lasted.
  dur DURATION,
  -- The same, less any time that the device was suspended.
  monotonic_dur DURATION,
  -- The waiting thread's track.
  track_id JOINID(track.id),
  -- Whether the main thread waited.
  is_blocked_thread_main BOOL,
  -- The waiting thread's id.
  blocked_thread_tid LONG,
  -- Whether the main thread held the lock.
  is_blocking_thread_main BOOL,
  -- The owner's id, if the trace has that thread.
  blocking_thread_tid LONG,
  -- The `binder reply` slice that the wait lies in, if any.
  binder_reply_id JOINID(slice.id),
  -- When that reply began.
  binder_reply_ts TIMESTAMP,
  -- The thread of that reply.
  binder_reply_tid LONG,
  -- The process's id.
  pid LONG,
  -- The monitor's name, for those that system_server names.
  lock_name STRING
) AS
SELECT * FROM _monitor_contention;

-- Each wait, with the wait that its owner was in when it began.
CREATE PERFETTO TABLE _monitor_contention_links AS
SELECT id, parent_id
FROM (
  -- On each thread, its own waits and those for it are merged in time order. Slice ids grow with
  -- time, so the greatest of its own so far is its latest.
  SELECT id, ts, is_own, max(iif(is_own, id, NULL)) OVER so_far AS parent_id,
    max(iif(is_own, ts + dur, NULL)) OVER so_far AS parent_end
  FROM (
    SELECT id, ts, dur, blocked_utid AS utid, 1 AS is_own FROM android_monitor_contention
    UNION ALL
    SELECT id, ts, dur, blocking_utid, 0 FROM android_monitor_contention
  )
  WINDOW so_far AS (PARTITION BY utid ORDER BY ts)
)
WHERE NOT is_own AND ts <= parent_end;

-- The waits of android_monitor_contention, linked where the owner of a lock was itself waiting.
CREATE PERFETTO TABLE android_monitor_contention_chain (
  -- The wait that the owner was in when this one began.
  parent_id JOINID(slice.id),
  -- The method in which the owner took the lock, with its types.
  blocking_method STRING,
  -- The method that waited, with its types.
  blocked_method STRING,
  -- The owner's method, without types.
  short_blocking_method STRING,
  -- The waiting method, without types.
  short_blocked_method STRING,
  -- The owner's file and line.
  blocking_src STRING,
  -- The waiter's file and line.
  blocked_src STRING,
  -- How many threads were already waiting.
  waiter_count LONG,
  -- The thread that waited.
  blocked_utid JOINID(thread.id),
  -- Its name.
  blocked_thread_name STRING,
  -- The thread that held the lock when the wait began.
  blocking_utid JOINID(thread.id),
  -- Its Java name.
  blocking_thread_name STRING,
  -- Its id, as the slice gives it. Before Android 14 that may be the runtime's own number.
  blocking_tid LONG,
  -- The process.
  upid JOINID(process.id),
  -- Its name.
  process_name STRING,
  -- The contention slice.
  id JOINID(slice.id),
  -- When the wait began.
  ts TIMESTAMP,
  -- How long it lasted.
  dur DURATION,
  -- The same, less any time that the device was suspended.
  monotonic_dur DURATION,
  -- The waiting thread's track.
  track_id JOINID(track.id),
  -- Whether the main thread waited.
  is_blocked_thread_main BOOL,
  -- The waiting thread's id.
  blocked_thread_tid LONG,
  -- Whether the main thread held the lock.
  is_blocking_thread_main BOOL,
  -- The owner's id, if the trace has that thread.
  blocking_thread_tid LONG,
  -- The `binder reply` slice that the wait lies in, if any.
  binder_reply_id JOINID(slice.id),
  -- When that reply began.
  binder_reply_ts TIMESTAMP,
  -- The thread of that reply.
  binder_reply_tid LONG,
  -- The process's id.
  pid LONG,
  -- The monitor's name, for those that system_server names.
  lock_name STRING,
  -- The first wait that has this one as its parent.
  child_id JOINID(slice.id)
) AS
SELECT links.parent_id, wait.*, children.child_id
FROM android_monitor_contention wait
LEFT JOIN _monitor_contention_links links ON links.id = wait.id
LEFT JOIN (
  SELECT parent_id, min(id) AS child_id FROM _monitor_contention_links GROUP BY parent_id
) children ON children.parent_id = wait.id;

-- The owner's name from a contention slice's name.
CREATE PERFETTO FUNCTION android_extract_android_monitor_contention_blocking_thread(
  -- The slice's name.
  slice_name STRING
)
RETURNS STRING AS SELECT _contention_part($slice_name, 'blocking_thread');

-- The owner's thread id from a contention slice's name.
CREATE PERFETTO FUNCTION android_extract_android_monitor_contention_blocking_tid(
  -- The slice's name.
  slice_name STRING
)
RETURNS LONG AS SELECT _contention_part($slice_name, 'blocking_tid');

-- The owner's method, with its types, from a contention slice's name.
CREATE PERFETTO FUNCTION android_extract_android_monitor_contention_blocking_method(
  -- The slice's name.
  slice_name STRING
)
RETURNS STRING AS SELECT _contention_part($slice_name, 'blocking_method');

-- The owner's method, without types, from a contention slice's name.
CREATE PERFETTO FUNCTION android_extract_android_monitor_contention_short_blocking_method(
  -- The slice's name.
  slice_name STRING
)
RETURNS STRING AS SELECT _contention_part($slice_name, 'short_blocking_method');

-- The owner's file and line from a contention slice's name.
CREATE PERFETTO FUNCTION android_extract_android_monitor_contention_blocking_src(
  -- The slice's name.
  slice_name STRING
)
RETURNS STRING AS SELECT _contention_part($slice_name, 'blocking_src');

-- The waiting method, with its types, from a contention slice's name.
CREATE PERFETTO FUNCTION android_extract_android_monitor_contention_blocked_method(
  -- The slice's name.
  slice_name STRING
)
RETURNS STRING AS SELECT _contention_part($slice_name, 'blocked_method');

-- The waiting method, without types, from a contention slice's name.
CREATE PERFETTO FUNCTION android_extract_android_monitor_contention_short_blocked_method(
  -- The slice's name.
  slice_name STRING
)
RETURNS STRING AS SELECT _contention_part($slice_name, 'short_blocked_method');

-- The waiter's file and line from a contention slice's name.
CREATE PERFETTO FUNCTION android_extract_android_monitor_contention_blocked_src(
  -- The slice's name.
  slice_name STRING
)
RETURNS STRING AS SELECT _contention_part($slice_name, 'blocked_src');

-- The number of earlier waiters from a contention slice's name.
CREATE PERFETTO FUNCTION android_extract_android_monitor_contention_waiter_count(
  -- The slice's name.
  slice_name STRING
)
RETURNS LONG AS SELECT _contention_part($slice_name, 'waiter_count');
