-- Counter samples as spans of time.

-- Each sample with the time until the next on its track, or the trace's end: id, ts, dur, track_id,
-- value, next_value and delta_value, the change from the one before. Of a run of equal values only
-- the first two are kept, and the last if a change follows.
CREATE PERFETTO MACRO counter_leading_intervals(
  -- Rows with id, ts, track_id and value.
  counter_table TableOrSubquery
)
RETURNS TableOrSubquery AS (
  SELECT id, ts, dur, track_id, value, next_value, delta_value
  FROM _counter_intervals((
    SELECT _rows(input.id, input.ts, input.track_id, input.value) FROM $counter_table AS input
  ))
);
