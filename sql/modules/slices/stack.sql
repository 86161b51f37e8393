-- Slices by their stack: the names and categories from the outermost slice down to them.

CREATE PERFETTO TABLE _slice_stacks AS
WITH RECURSIVE stacks(id, stack_id, parent_stack_id) AS (
  SELECT id, hash(0, ifnull(category, ''), ifnull(name, '')), 0 FROM slice WHERE parent_id IS NULL
  UNION ALL
  SELECT slice.id, hash(stack_id, ifnull(category, ''), ifnull(name, '')), stack_id
  FROM stacks
  JOIN slice ON slice.parent_id = stacks.id
)
SELECT * FROM stacks ORDER BY id;

-- Every slice, with a number that is the same for equal stacks.
CREATE PERFETTO VIEW slice_with_stack_id(
  -- The slice.
  id JOINID(slice.id),
  -- When it began.
  ts TIMESTAMP,
  -- How long it lasted.
  dur DURATION,
  -- Its track.
  track_id JOINID(track.id),
  -- Its category.
  category STRING,
  -- Its name.
  name STRING,
  -- How many slices it lies in.
  depth LONG,
  -- The slice it lies in.
  parent_id JOINID(slice.id),
  -- Its arguments.
  arg_set_id ARGSETID,
  -- The thread's CPU time when it began.
  thread_ts TIMESTAMP,
  -- The CPU time it used.
  thread_dur LONG,
  -- The thread's instruction count when it began.
  thread_instruction_count LONG,
  -- The instructions it ran.
  thread_instruction_delta LONG,
  -- A hash of its stack.
  stack_id LONG,
  -- That of its parent; 0 if it has none.
  parent_stack_id LONG
) AS
SELECT
  id, ts, dur, track_id, category, name, depth, parent_id, arg_set_id, thread_ts, thread_dur,
  thread_instruction_count, thread_instruction_delta, stack_id, parent_stack_id
FROM slice
JOIN _slice_stacks USING (id);

-- The slices with a stack, and all those around them, in time order.
CREATE PERFETTO FUNCTION ancestor_slice_by_stack(
  -- A stack_id.
  stack_hash LONG
)
RETURNS TABLE(
  -- The slice.
  id JOINID(slice.id),
  -- When it began.
  ts TIMESTAMP,
  -- How long it lasted.
  dur DURATION,
  -- Its track.
  track_id JOINID(track.id),
  -- Its category.
  category STRING,
  -- Its name.
  name STRING,
  -- How many slices it lies in.
  depth LONG,
  -- The slice it lies in.
  parent_id JOINID(slice.id),
  -- Its arguments.
  arg_set_id ARGSETID,
  -- The thread's CPU time when it began.
  thread_ts TIMESTAMP,
  -- The CPU time it used.
  thread_dur LONG
) AS
WITH found AS (SELECT id FROM _slice_stacks WHERE stack_id = $stack_hash)
SELECT id, ts, dur, track_id, category, name, depth, parent_id, arg_set_id, thread_ts, thread_dur
FROM slice
WHERE id IN (SELECT id FROM found UNION SELECT kin.id FROM found, ancestor_slice(found.id) AS kin)
ORDER BY ts;

-- The slices with a stack, and all those inside them, in time order.
CREATE PERFETTO FUNCTION descendant_slice_by_stack(
  -- A stack_id.
  stack_hash LONG
)
RETURNS TABLE(
  -- The slice.
  id JOINID(slice.id),
  -- When it began.
  ts TIMESTAMP,
  -- How long it lasted.
  dur DURATION,
  -- Its track.
  track_id JOINID(track.id),
  -- Its category.
  category STRING,
  -- Its name.
  name STRING,
  -- How many slices it lies in.
  depth LONG,
  -- The slice it lies in.
  parent_id JOINID(slice.id),
  -- Its arguments.
  arg_set_id ARGSETID,
  -- The thread's CPU time when it began.
  thread_ts TIMESTAMP,
  -- The CPU time it used.
  thread_dur LONG
) AS
WITH found AS (SELECT id FROM _slice_stacks WHERE stack_id = $stack_hash)
SELECT id, ts, dur, track_id, category, name, depth, parent_id, arg_set_id, thread_ts, thread_dur
FROM slice
WHERE id IN (SELECT id FROM found UNION SELECT kin.id FROM found, descendant_slice(found.id) AS kin)
ORDER BY ts;
