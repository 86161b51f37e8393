-- CPU samples as a tree of callstacks.

INCLUDE PERFETTO MODULE callstacks.stack_profile;

-- The callstacks of every row of perf_sample, with all threads added together.
CREATE PERFETTO TABLE linux_perf_samples_summary_tree (
  -- The node: one function of one callstack.
  id LONG,
  -- The node that called it; NULL at a root.
  parent_id LONG,
  -- The function, demangled.
  name STRING,
  -- The path of its binary, library or APK.
  mapping_name STRING,
  -- Its source file, if the trace has symbols.
  source_file STRING,
  -- The line in that file.
  line_number LONG,
  -- Samples taken in this function itself.
  self_count LONG,
  -- The same, with those taken in all that it calls.
  cumulative_count LONG
) AS
SELECT * FROM _perf_samples_summary_tree;
