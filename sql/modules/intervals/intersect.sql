-- The time that sets of intervals share.

CREATE PERFETTO MACRO _interval_set(intervals TableOrSubquery, number Expr, shared ColumnNameList)
RETURNS TableOrSubquery AS
SELECT $number AS _set, _each!(_of_input, (id, ts, dur, _each!(_same, $shared)))
FROM $intervals AS input;

CREATE PERFETTO MACRO _for_each_set(piece Expr, intervals TableOrSubquery) RETURNS Expr AS $piece;

-- A row for each way to pick one interval from every table so that they all overlap: ts and dur of
-- the overlap, id_0, id_1 and so on, and the partition columns. A table's own intervals may overlap.
-- No dur may be negative.
CREATE PERFETTO MACRO _interval_intersect(
  -- Up to 15 tables or subqueries with id, ts and dur, in brackets.
  tables _TableNameList,
  -- Up to 4 columns in which the intervals must be alike, in brackets; () for none.
  shared ColumnNameList
)
RETURNS TableOrSubquery AS (
  SELECT
    ts, dur,
    _each!(
      _for_each_set,
      (id_0, id_1, id_2, id_3, id_4, id_5, id_6, id_7, id_8, id_9, id_10, id_11, id_12, id_13, id_14),
      $tables
    ),
    _each!(_named, (p0, p1, p2, p3), $shared)
  FROM _intersection(
    (
      SELECT _rows(_set, id, ts, dur, _each!(_same, $shared))
      FROM (_union_each!(
        _interval_set, $tables, (0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14),
        (
          $shared, $shared, $shared, $shared, $shared, $shared, $shared, $shared, $shared, $shared,
          $shared, $shared, $shared, $shared, $shared
        )
      ))
    ),
    max(0, _each!(_for_each_set, (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16), $tables))
  )
);

-- The parts of some intervals that lie inside one other: id, ts and dur.
CREATE PERFETTO MACRO _interval_intersect_single(
  -- The start of the one.
  ts Expr,
  -- Its length.
  dur Expr,
  -- Rows with id, ts and dur.
  intervals TableOrSubquery
)
RETURNS TableOrSubquery AS (
  SELECT id_0 AS id, ts, dur
  FROM _interval_intersect!(($intervals, (SELECT 0 AS id, $ts AS ts, $dur AS dur)), ())
);
