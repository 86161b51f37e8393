-- Binder calls between processes. Needs the atrace category binder_driver; method names also need
-- aidl or hal.

-- Each call that the trace shows both ends of, in time order. Two-way calls that never ended are
-- left out.
CREATE PERFETTO TABLE android_binder_txns (
  -- The AIDL or HIDL interface called.
  interface STRING,
  -- The method called.
  method_name STRING,
  -- The name of the server's AIDL or HIDL slice.
  aidl_name STRING,
  -- When that slice began.
  aidl_ts TIMESTAMP,
  -- How long that slice lasted, which for a one-way call is the server's work.
  aidl_dur DURATION,
  -- The client's slice.
  binder_txn_id JOINID(slice.id),
  -- The calling process's name.
  client_process STRING,
  -- The calling thread's name.
  client_thread STRING,
  -- The calling process.
  client_upid JOINID(process.id),
  -- The calling thread.
  client_utid JOINID(thread.id),
  -- The calling thread's id.
  client_tid LONG,
  -- The calling process's id.
  client_pid LONG,
  -- Whether the caller is its process's main thread.
  is_main_thread BOOL,
  -- When the call was made.
  client_ts TIMESTAMP,
  -- How long the caller waited; 0 for a one-way call.
  client_dur DURATION,
  -- The server's slice.
  binder_reply_id JOINID(slice.id),
  -- The serving process's name.
  server_process STRING,
  -- The serving thread's name.
  server_thread STRING,
  -- The serving process.
  server_upid JOINID(process.id),
  -- The serving thread.
  server_utid JOINID(thread.id),
  -- The serving thread's id.
  server_tid LONG,
  -- The serving process's id.
  server_pid LONG,
  -- When the call was received.
  server_ts TIMESTAMP,
  -- How long the server took to reply; 0 for a one-way call.
  server_dur DURATION,
  -- The client's oom_score_adj when it called.
  client_oom_score LONG,
  -- The server's oom_score_adj when it received the call.
  server_oom_score LONG,
  -- 1 for a two-way call, 0 for a one-way call.
  is_sync BOOL,
  -- How long the caller waited, less any time that the device was suspended.
  client_monotonic_dur DURATION,
  -- How long the server took, less any time that the device was suspended.
  server_monotonic_dur DURATION,
  -- The version of the client's package.
  client_package_version_code LONG,
  -- The version of the server's package.
  server_package_version_code LONG,
  -- Whether the client's package is debuggable.
  is_client_package_debuggable BOOL,
  -- Whether the server's package is debuggable.
  is_server_package_debuggable BOOL
) AS
SELECT * FROM _binder_txns;

-- How many binder slices of each kind each process has.
CREATE PERFETTO VIEW android_binder_metrics_by_process (
  -- The process's name.
  process_name STRING,
  -- Its id; the lowest, if several processes have the name.
  pid LONG,
  -- The kind of slice, such as `binder transaction`.
  slice_name STRING,
  -- How many there are.
  event_count LONG
) AS
SELECT p.name AS process_name, min(p.pid) AS pid, s.name AS slice_name, count(*) AS event_count
FROM slice s
JOIN thread_track tt ON tt.id = s.track_id
JOIN thread t ON t.utid = tt.utid
JOIN process p ON p.upid = t.upid
WHERE s.name GLOB 'binder*'
GROUP BY p.name, s.name;
