-- Counting and merging intervals that overlap.

INCLUDE PERFETTO MODULE intervals.intersect;

-- How many intervals of each group are open, at each time that one starts or ends: ts, value and
-- group_name. One of dur -1 never ends.
CREATE PERFETTO MACRO intervals_overlap_count_by_group(
  -- The intervals.
  segments TableOrSubquery,
  -- The column of their starts.
  ts_column ColumnName,
  -- The column of their lengths.
  dur_column ColumnName,
  -- The column of their groups.
  group_column ColumnName
)
RETURNS TableOrSubquery AS (
  SELECT _ts AS ts, _value AS value, _group AS group_name
  FROM _overlap_counts((SELECT _rows($ts_column, $dur_column, $group_column) FROM $segments))
);

-- How many intervals are open, at each time that one starts or ends: ts and value.
CREATE PERFETTO MACRO intervals_overlap_count(
  -- The intervals.
  segments TableOrSubquery,
  -- The column of their starts.
  ts_column ColumnName,
  -- The column of their lengths.
  dur_column ColumnName
)
RETURNS TableOrSubquery AS (
  SELECT ts, value FROM intervals_overlap_count_by_group!($segments, $ts_column, $dur_column, NULL)
);

-- Joins the intervals of each partition that overlap or touch: ts, dur and the partition columns.
-- Those that never ended are left out.
CREATE PERFETTO MACRO interval_merge_overlapping_partitioned(
  -- Rows with ts and dur.
  intervals TableOrSubquery,
  -- The partition columns, in brackets.
  partition_columns ColumnNameList
)
RETURNS TableOrSubquery AS (
  SELECT min(ts) AS ts, max(_end) - min(ts) AS dur, _items!($partition_columns)
  FROM (
    SELECT *, total(_opens) OVER (PARTITION BY _items!($partition_columns) ORDER BY ts) AS _run
    FROM (
      SELECT
        ts, ts + dur AS _end, _items!($partition_columns),
        ts > max(ts + dur) OVER (
          PARTITION BY _items!($partition_columns) ORDER BY ts
          ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
        ) AS _opens
      FROM $intervals
      WHERE dur >= 0
    )
  )
  GROUP BY _items!($partition_columns), _run
);

-- Joins the intervals that overlap or are close: ts and dur. One that never ended lasts to the end
-- of the trace.
CREATE PERFETTO MACRO interval_merge_overlapping(
  -- Rows with ts and dur.
  intervals TableOrSubquery,
  -- The widest gap to close.
  epsilon Expr
)
RETURNS TableOrSubquery AS (
  SELECT ts, dur - ($epsilon) AS dur
  FROM interval_merge_overlapping_partitioned!(
    (
      SELECT ts, iif(dur = -1, max(trace_end() - ts, 0), dur) + ($epsilon) AS dur, 0 AS _all
      FROM $intervals
    ),
    (_all)
  )
);
