-- Tracks of slices that belong to a thread.
CREATE PERFETTO TABLE thread_track (
  -- The track's id.
  id ID(track.id),
  -- Its name.
  name STRING,
  -- The kind of track.
  type STRING,
  -- The track it is nested under.
  parent_id JOINID(track.id),
  -- Arguments that describe its source.
  source_arg_set_id ARGSETID,
  -- The machine; 0 is the one that recorded the trace.
  machine_id LONG,
  -- The thread.
  utid JOINID(thread.id)
) AS
SELECT id, name, type, parent_id, source_arg_set_id, machine_id, utid
FROM _track
WHERE is_counter IS NOT 1 AND utid IS NOT NULL;

-- Tracks of slices that belong to a process, but to none of its threads.
CREATE PERFETTO TABLE process_track (
  -- The track's id.
  id ID(track.id),
  -- Its name.
  name STRING,
  -- The kind of track.
  type STRING,
  -- The track it is nested under.
  parent_id JOINID(track.id),
  -- Arguments that describe its source.
  source_arg_set_id ARGSETID,
  -- The machine; 0 is the one that recorded the trace.
  machine_id LONG,
  -- The process.
  upid JOINID(process.id)
) AS
SELECT id, name, type, parent_id, source_arg_set_id, machine_id, upid
FROM _track
WHERE is_counter IS NOT 1 AND upid IS NOT NULL;

-- Tracks of slices that belong to a CPU.
CREATE PERFETTO TABLE cpu_track (
  -- The track's id.
  id ID(track.id),
  -- Its name.
  name STRING,
  -- The kind of track.
  type STRING,
  -- The track it is nested under.
  parent_id JOINID(track.id),
  -- Arguments that describe its source.
  source_arg_set_id ARGSETID,
  -- The machine; 0 is the one that recorded the trace.
  machine_id LONG,
  -- The CPU.
  cpu LONG
) AS
SELECT id, name, type, parent_id, source_arg_set_id, machine_id, cpu
FROM _track
WHERE is_counter IS NOT 1 AND cpu IS NOT NULL;

-- Every track of counters.
CREATE PERFETTO TABLE counter_track (
  -- The track's id.
  id ID(track.id),
  -- Its name.
  name STRING,
  -- The track it is nested under.
  parent_id JOINID(track.id),
  -- The kind of track.
  type STRING,
  -- The arguments that tell it from others of its type.
  dimension_arg_set_id ARGSETID,
  -- Arguments that describe its source.
  source_arg_set_id ARGSETID,
  -- The machine; 0 is the one that recorded the trace.
  machine_id LONG,
  -- The unit of its values.
  unit STRING,
  -- What it measures.
  description STRING
) AS
SELECT id, name, parent_id, type, dimension_arg_set_id, source_arg_set_id, machine_id, unit,
  description
FROM _track
WHERE is_counter = 1;

-- Tracks of counters that belong to a thread.
CREATE PERFETTO TABLE thread_counter_track (
  -- The track's id.
  id ID(track.id),
  -- Its name.
  name STRING,
  -- The kind of track.
  type STRING,
  -- The track it is nested under.
  parent_id JOINID(track.id),
  -- Arguments that describe its source.
  source_arg_set_id ARGSETID,
  -- The machine; 0 is the one that recorded the trace.
  machine_id LONG,
  -- The unit of its values.
  unit STRING,
  -- What it measures.
  description STRING,
  -- The thread.
  utid JOINID(thread.id)
) AS
SELECT id, name, type, parent_id, source_arg_set_id, machine_id, unit, description, utid
FROM _track
WHERE is_counter = 1 AND utid IS NOT NULL;

-- Tracks of counters that belong to a process.
CREATE PERFETTO TABLE process_counter_track (
  -- The track's id.
  id ID(track.id),
  -- Its name.
  name STRING,
  -- The kind of track.
  type STRING,
  -- The track it is nested under.
  parent_id JOINID(track.id),
  -- Arguments that describe its source.
  source_arg_set_id ARGSETID,
  -- The machine; 0 is the one that recorded the trace.
  machine_id LONG,
  -- The unit of its values.
  unit STRING,
  -- What it measures.
  description STRING,
  -- The process.
  upid JOINID(process.id)
) AS
SELECT id, name, type, parent_id, source_arg_set_id, machine_id, unit, description, upid
FROM _track
WHERE is_counter = 1 AND upid IS NOT NULL;

-- Tracks of counters that belong to a CPU.
CREATE PERFETTO TABLE cpu_counter_track (
  -- The track's id.
  id ID(track.id),
  -- Its name.
  name STRING,
  -- The kind of track.
  type STRING,
  -- The track it is nested under.
  parent_id JOINID(track.id),
  -- Arguments that describe its source.
  source_arg_set_id ARGSETID,
  -- The machine; 0 is the one that recorded the trace.
  machine_id LONG,
  -- The unit of its values.
  unit STRING,
  -- What it measures.
  description STRING,
  -- The CPU.
  cpu LONG
) AS
SELECT id, name, type, parent_id, source_arg_set_id, machine_id, unit, description, cpu
FROM _track
WHERE is_counter = 1 AND cpu IS NOT NULL;

-- Tracks of the counters that CPU samples carry.
CREATE PERFETTO TABLE perf_counter_track (
  -- The track's id.
  id ID(track.id),
  -- Its name.
  name STRING,
  -- The kind of track.
  type STRING,
  -- The track it is nested under.
  parent_id JOINID(track.id),
  -- Arguments that describe its source.
  source_arg_set_id ARGSETID,
  -- The machine; 0 is the one that recorded the trace.
  machine_id LONG,
  -- The unit of its values.
  unit STRING,
  -- What it measures.
  description STRING,
  -- The profiling session.
  perf_session_id LONG,
  -- The CPU.
  cpu LONG,
  -- 1 if this counter triggers the samples.
  is_timebase BOOL
) AS
SELECT id, name, type, parent_id, source_arg_set_id, machine_id, unit, description,
  extract_arg(dimension_arg_set_id, 'perf_session_id') AS perf_session_id,
  cpu,
  extract_arg(source_arg_set_id, 'is_timebase') AS is_timebase
FROM _track
WHERE type IN ('perf_cpu_counter', 'perf_global_counter');
