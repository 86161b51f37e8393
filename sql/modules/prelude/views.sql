-- One row: when the trace begins and ends.
CREATE PERFETTO TABLE trace_bounds (
  -- The time of the first event.
  start_ts TIMESTAMP,
  -- The time of the last.
  end_ts TIMESTAMP
) AS
SELECT trace_start() AS start_ts, trace_end() AS end_ts;

-- Another name for slice.
CREATE PERFETTO TABLE slices AS
SELECT * FROM slice;

-- Another name for ftrace_event.
CREATE PERFETTO TABLE raw AS
SELECT * FROM ftrace_event;

-- The slices that take no time.
CREATE PERFETTO VIEW instant (
  -- When it happened.
  ts TIMESTAMP,
  -- Its track.
  track_id JOINID(track.id),
  -- Its name.
  name STRING,
  -- Its arguments, in args.
  arg_set_id ARGSETID
) AS
SELECT ts, track_id, name, arg_set_id
FROM slice
WHERE dur = 0;

-- Counter samples with the name and unit of their track.
CREATE PERFETTO VIEW counters (
  -- The sample.
  id ID(counter.id),
  -- When it was taken.
  ts TIMESTAMP,
  -- Its track.
  track_id JOINID(track.id),
  -- The value.
  value DOUBLE,
  -- Its arguments, in args.
  arg_set_id ARGSETID,
  -- The track's name.
  name STRING,
  -- The unit of the value.
  unit STRING
) AS
SELECT c.*, t.name, t.unit
FROM counter AS c
JOIN counter_track AS t ON t.id = c.track_id
ORDER BY c.ts;

-- The CPUs that ran a thread or own a track.
CREATE PERFETTO TABLE cpu (
  -- The same as ucpu.
  id ID,
  -- The CPU, numbered across machines.
  ucpu ID,
  -- The CPU's number on its machine.
  cpu LONG,
  -- The machine; 0 is the one that recorded the trace.
  machine_id LONG
) AS
SELECT cpu AS id, cpu AS ucpu, cpu, 0 AS machine_id
FROM (SELECT DISTINCT cpu FROM sched UNION SELECT cpu FROM _track WHERE cpu IS NOT NULL);

-- One row: the machine that recorded the trace.
CREATE PERFETTO TABLE machine (
  -- Always 0.
  id ID,
  -- Its id in the trace; always 0.
  raw_id LONG,
  -- Always NULL: only other machines have names.
  name STRING,
  -- The operating system.
  sysname STRING,
  -- The kernel's release.
  release STRING,
  -- The kernel's build.
  version STRING,
  -- The architecture.
  arch STRING,
  -- How many CPUs the trace shows at work.
  num_cpus LONG,
  -- The Android build.
  android_build_fingerprint STRING,
  -- Who made the device.
  android_device_manufacturer STRING,
  -- The Android API level.
  android_sdk_version LONG,
  -- Its memory.
  system_ram_bytes LONG
) AS
SELECT
  0 AS id,
  0 AS raw_id,
  NULL AS name,
  extract_metadata('system_name') AS sysname,
  extract_metadata('system_release') AS release,
  extract_metadata('system_version') AS version,
  extract_metadata('system_machine') AS arch,
  (SELECT max(cpu) + 1 FROM cpu) AS num_cpus,
  extract_metadata('android_build_fingerprint') AS android_build_fingerprint,
  extract_metadata('android_device_manufacturer') AS android_device_manufacturer,
  extract_metadata('android_sdk_version') AS android_sdk_version,
  extract_metadata('system_ram_bytes') AS system_ram_bytes;

-- The tables and views that exist now.
CREATE PERFETTO VIEW perfetto_tables (
  -- Its name.
  name STRING
) AS
SELECT name
FROM _schema
WHERE type IN ('table', 'view') AND name NOT GLOB '_*'
ORDER BY name;

-- What sqlite_master stands for: SQLite's schema and the tables that are outside it.
CREATE PERFETTO VIEW _schema AS
SELECT type, name, tbl_name, rootpage, sql FROM main.sqlite_master
UNION ALL
SELECT type, name, name, 0, NULL FROM _unlisted_tables;
