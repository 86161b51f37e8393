-- The slices of threads without their nesting: each stretch of time belongs to the deepest slice
-- running then, so a slice's rows add up to its self time. Instants are left out, and a slice that
-- never ended lasts to the end of the trace.
CREATE PERFETTO TABLE _slice_flattened(
  -- The deepest slice running.
  slice_id JOINID(slice.id),
  -- When the stretch began.
  ts TIMESTAMP,
  -- How long it lasted; always above 0.
  dur DURATION,
  -- The slice's depth.
  depth LONG,
  -- The slice's name.
  name STRING,
  -- The outermost slice around it, or itself.
  root_id JOINID(slice.id),
  -- The slice's track.
  track_id JOINID(track.id),
  -- The thread.
  utid JOINID(thread.id),
  -- The thread's id.
  tid LONG,
  -- The thread's name.
  thread_name STRING,
  -- The process.
  upid JOINID(process.id),
  -- The process's id.
  pid LONG,
  -- The process's name.
  process_name STRING
) AS
SELECT * FROM _slice_pieces;
