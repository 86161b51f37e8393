-- Processes that Android killed to free memory.
-- Needs the atrace category memory and the atrace app lmkd or, on kernels before 4.12, the ftrace
-- event lowmemorykiller/lowmemory_kill.

INCLUDE PERFETTO MODULE android.oom_adjuster;

-- Each low-memory kill, once, however many ways the trace reports it. The kernel's OOM kills are
-- not here: they are the slices named mem.oom_kill.
CREATE PERFETTO TABLE android_lmk_events (
  -- When it was reported.
  ts TIMESTAMP,
  -- The victim.
  upid JOINID(process.id),
  -- Its id in the system.
  pid LONG,
  -- Its name.
  process_name STRING,
  -- Its score then; the highest is killed first.
  oom_score_adj LONG,
  -- lmkd's name for the reason, such as LOW_MEM_AND_SWAP; UNKNOWN if it gave none.
  kill_reason STRING,
  -- The reason's number.
  kill_reason_raw LONG
) AS
SELECT * FROM _lmk_events;
