#include "model/callstacks/suspect.h"

#include "model/callstacks/tree.h"

static Id process_of(const Store *store, const Scope *scope, Id callsite) {
  for (Id row = 0; row < heap_profile_allocation_rows(store); row++) {
    Id upid = heap_profile_allocation_upid(store, row);
    if (heap_profile_allocation_callsite_id(store, row) == callsite &&
        scope_has_process(scope, upid)) {
      return upid;
    }
  }
  return NO_ID;
}

static bool describe_first_row(StackTree *tree, LeakSuspect *suspect) {
  Children rows = stack_children(tree, TREE_ROOT);
  if (rows.first == rows.end || stack_tally(tree, rows.first).growth.kind > GROWTH_UNKNOWN)
    return false;
  const StackFrame *frame = stack_node_line(tree, rows.first);
  Buffer position = {0};
  stack_frame_add_position(&position, frame);
  if (!position.length) buffer_add_string(&position, path_basename(frame->mapping));
  Id callsite = path_origin(&tree->paths, stack_spot(tree, rows.first).stack).callsite;
  *suspect = (LeakSuspect){
      .function = xstrdup(frame->short_name),
      .position = buffer_take(&position),
      .upid = process_of(tree->source->sides[SIDE_TRACE].store, &tree->query.scope, callsite),
      .callsite = callsite,
      .unreleased = stack_node(tree, rows.first)->cumulative,
      .growth = stack_tally(tree, rows.first).growth,
      .dump_count = tree->paths.coverage.dumps.last,
  };
  return true;
}

bool find_leak_suspect(Store *store, const Scope *scope, Progress *progress, LeakSuspect *suspect) {
  if (!heap_profile_allocation_rows(store)) return false;
  Error error;
  StackSource *source = stack_source_open(PROFILE_HEAP, store, NULL, NULL, progress, &error);
  StackQuery query = {.scope = *scope, .shape = SHAPE_LEAKS};
  StackTree *tree = source ? stack_tree_new(source, &query, progress, &error) : NULL;
  bool found = tree && describe_first_row(tree, suspect);
  stack_tree_free(tree);
  stack_source_close(source);
  return found;
}

void leak_suspect_free(LeakSuspect *suspect) {
  free(suspect->function);
  free(suspect->position);
}
