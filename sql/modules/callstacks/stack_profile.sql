-- Callstacks as trees of functions. A callsite gives one node for each function inlined at its
-- frame; the innermost is its leaf. Node ids are the same in every such tree of a trace.

INCLUDE PERFETTO MODULE graphs.scan;

-- The nodes in the callstacks of some samples, once each: id, parent_id, callsite_id, name,
-- mapping_name, source_file, line_number, inlined and is_leaf_function_in_callsite_frame.
CREATE PERFETTO MACRO _callstacks_for_stack_profile_samples(
  -- Rows with a callsite_id column.
  samples TableOrSubquery
)
RETURNS TableOrSubquery AS (
  SELECT
    id, parent_id, callsite_id, name, mapping_name, source_file, line_number, inlined,
    is_leaf_function_in_callsite_frame
  FROM _callstack_nodes((SELECT _rows(callsite_id, 0) FROM $samples))
);

-- The nodes in the callstacks of some samples, with how many end in each: id, parent_id, name,
-- mapping_name, source_file, line_number and self_count.
CREATE PERFETTO MACRO _callstacks_for_callsites(
  -- Rows with a callsite_id column.
  samples TableOrSubquery
)
RETURNS TableOrSubquery AS (
  SELECT id, parent_id, name, mapping_name, source_file, line_number, self_value AS self_count
  FROM _callstack_nodes((SELECT _rows(callsite_id, 1) FROM $samples))
);

-- The nodes in the callstacks of some samples, with the summed value of those that end in each:
-- id, parent_id, name, mapping_name, source_file, line_number and self_value.
CREATE PERFETTO MACRO _callstacks_for_callsites_weighted(
  -- Rows with callsite_id and value columns.
  samples TableOrSubquery
)
RETURNS TableOrSubquery AS (
  -- Summed here, since the values need not be integers.
  WITH _weights AS MATERIALIZED (
    SELECT callsite_id, sum(value) AS total FROM $samples GROUP BY callsite_id
  )
  SELECT
    id, parent_id, name, mapping_name, source_file, line_number,
    coalesce(total, 0) AS self_value
  FROM _callstack_nodes((SELECT _rows(callsite_id, 0) FROM _weights)) AS node
  LEFT JOIN _weights
    ON _weights.callsite_id = node.callsite_id AND is_leaf_function_in_callsite_frame
);

-- Each node's self_count with those of all below it: id and cumulative_count.
CREATE PERFETTO MACRO _callstacks_self_to_cumulative(
  -- A tree, as rows with id, parent_id and self_count columns.
  callstacks TableOrSubquery
)
RETURNS TableOrSubquery AS (
  SELECT id, total AS cumulative_count
  FROM _tree_totals((SELECT _rows(id, parent_id, self_count) FROM $callstacks))
);
