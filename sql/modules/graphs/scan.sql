-- Folding values along a graph, such as sizes up a tree.

CREATE PERFETTO MACRO _graph_folded(
  edges TableOrSubquery, init TableOrSubquery, columns ColumnNameList, step TableOrSubquery,
  gathers Expr
)
RETURNS TableOrSubquery AS (
  SELECT id, _each!(_named, (c1, c2, c3, c4, c5, c6, c7), $columns)
  FROM _graph_fold(
    (SELECT _rows(source_node_id, dest_node_id) FROM $edges),
    (SELECT _rows(input.id, _each!(_of_input, $columns)) FROM $init AS input),
    _stringify!($step),
    _stringify!($columns),
    $gathers
  )
);

-- Sends each starting row along its node's edges, and folds what arrives at a node into the rows
-- that it sends on. Gives the starting rows and every folded row: id, then the columns.
CREATE PERFETTO MACRO _graph_aggregating_scan(
  -- Rows with source_node_id and dest_node_id. There must be no cycle.
  edges TableOrSubquery,
  -- The starting rows: id and the columns.
  init TableOrSubquery,
  -- The names of up to seven columns, in brackets.
  columns ColumnNameList,
  -- A select, in brackets, that gives id and the columns. It reads $table: a row for each arrival,
  -- with the receiver's id and the sender's columns. All of a node's arrivals come together.
  step TableOrSubquery
)
RETURNS TableOrSubquery AS _graph_folded!($edges, $init, $columns, $step, 1);

-- The same, but one edge further at each step, so a node may be reached in several steps. It ends
-- when a step sends nothing on.
CREATE PERFETTO MACRO _graph_scan(
  -- Rows with source_node_id and dest_node_id.
  edges TableOrSubquery,
  -- The starting rows: id and the columns.
  init TableOrSubquery,
  -- The names of up to seven columns, in brackets.
  columns ColumnNameList,
  -- A select, in brackets, that gives id and the columns from the arrivals in $table.
  step TableOrSubquery
)
RETURNS TableOrSubquery AS _graph_folded!($edges, $init, $columns, $step, 0);
