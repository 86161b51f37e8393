-- When each frame was meant to be drawn.
CREATE PERFETTO TABLE expected_frame_timeline_slice (
  -- The frame's slice.
  id ID(slice.id),
  -- When it began.
  ts TIMESTAMP,
  -- How long it lasted; -1 if it never ended.
  dur DURATION,
  -- Its track.
  track_id JOINID(track.id),
  -- Its category.
  category STRING,
  -- Its token, as text.
  name STRING,
  -- How many slices it lies in.
  depth LONG,
  -- The slice it lies in.
  parent_id JOINID(slice.id),
  -- Its arguments, in args.
  arg_set_id ARGSETID,
  -- The display frame it is, or belongs to.
  display_frame_token LONG,
  -- The app's frame; NULL for a display frame.
  surface_frame_token LONG,
  -- The process that drew it.
  upid JOINID(process.id),
  -- The layer drawn.
  layer_name STRING
) AS
SELECT s.id AS id, ts, dur, track_id, category, name, depth, parent_id, arg_set_id,
  display_frame_token, surface_frame_token, upid, layer_name
FROM _timeline_frame AS f
CROSS JOIN slice AS s ON s.id = f.slice_id
WHERE is_actual = 0;

-- When each frame was drawn, and whether it janked.
CREATE PERFETTO TABLE actual_frame_timeline_slice (
  -- The frame's slice.
  id ID(slice.id),
  -- When it began.
  ts TIMESTAMP,
  -- How long it lasted; -1 if it never ended.
  dur DURATION,
  -- Its track.
  track_id JOINID(track.id),
  -- Its category.
  category STRING,
  -- Its token, as text.
  name STRING,
  -- How many slices it lies in.
  depth LONG,
  -- The slice it lies in.
  parent_id JOINID(slice.id),
  -- Its arguments, in args.
  arg_set_id ARGSETID,
  -- The display frame it is, or belongs to.
  display_frame_token LONG,
  -- The process that drew it.
  upid JOINID(process.id),
  -- The app's frame; NULL for a display frame.
  surface_frame_token LONG,
  -- The layer drawn.
  layer_name STRING,
  -- Whether it was shown on time.
  present_type STRING,
  -- 1 if its work met the deadline.
  on_time_finish LONG,
  -- 1 if the GPU composed it.
  gpu_composition LONG,
  -- The causes of jank, or None.
  jank_type STRING,
  -- How bad the jank was.
  jank_severity_type STRING,
  -- Whether its expected times were valid.
  prediction_type STRING,
  -- Whose fault the jank was.
  jank_tag STRING,
  -- The same, by the experimental rules.
  jank_tag_experimental STRING,
  -- The severity of the jank, as a number.
  jank_score DOUBLE,
  -- Layers latched before their fence signalled.
  latched_unsignaled_count LONG,
  -- Those of them that could have been avoided.
  addressable_unsignaled_latch_count LONG,
  -- The state of its fence when it was latched.
  latched_fence_state STRING
) AS
SELECT s.id AS id, ts, dur, track_id, category, name, depth, parent_id, arg_set_id,
  display_frame_token, upid, surface_frame_token, layer_name, present_type, on_time_finish,
  gpu_composition, jank_type, jank_severity_type, prediction_type, jank_tag,
  jank_tag_experimental, jank_score, latched_unsignaled_count, addressable_unsignaled_latch_count,
  latched_fence_state
FROM _timeline_frame AS f
CROSS JOIN slice AS s ON s.id = f.slice_id
WHERE is_actual = 1;
