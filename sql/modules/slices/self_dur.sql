-- The time that each slice spent outside its children. One that never ended lasts to the end of the
-- trace.
CREATE PERFETTO TABLE slice_self_dur(
  -- The slice.
  id ID(slice.id),
  -- Its self time.
  self_dur DURATION
) AS
SELECT * FROM _slice_self_dur;
