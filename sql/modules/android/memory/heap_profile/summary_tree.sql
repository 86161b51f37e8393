-- Heap profiles as a tree of callstacks.

INCLUDE PERFETTO MODULE callstacks.stack_profile;

-- The callstacks of every allocation, with all processes, heaps and dumps added together. Bytes
-- allocated under inlined functions go to the innermost, so the roots add up to the total.
CREATE PERFETTO TABLE android_heap_profile_summary_tree (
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
  -- Bytes that this function itself allocated and that were not freed.
  self_size LONG,
  -- The same, with those of all that it calls.
  cumulative_size LONG,
  -- Bytes that this function itself allocated, freed or not.
  self_alloc_size LONG,
  -- The same, with those of all that it calls.
  cumulative_alloc_size LONG
) AS
SELECT * FROM _heap_profile_summary_tree;
