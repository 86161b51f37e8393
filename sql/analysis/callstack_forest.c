#include "sql/analysis/callstack_forest.h"

static void *build_callsites(Store *store) {
  const Table *table = &store->tables[TABLE_stack_profile_callsite];
  Callsite *callsites = xrealloc(NULL, table->rows, sizeof *callsites);
  uint64_t parents[BLOCK_ROWS], frames[BLOCK_ROWS];
  for (size_t first = 0; first < table->rows; first += BLOCK_ROWS) {
    size_t count = MIN(table->rows - first, (size_t)BLOCK_ROWS);
    column_read(&table->columns[COLUMN_stack_profile_callsite_parent_id], (Id)first, count,
                parents);
    column_read(&table->columns[COLUMN_stack_profile_callsite_frame_id], (Id)first, count, frames);
    for (size_t i = 0; i < count; i++) {
      callsites[first + i] = (Callsite){id_from_cell(parents[i]), id_from_cell(frames[i])};
    }
  }
  return callsites;
}

const Callsite *callsite_array(Store *store) {
  static const Derivation derivation = {build_callsites, free};
  return store_derive(store, &derivation);
}

static void *build_forest(Store *store) {
  Forest *forest = NEW(Forest);
  forest->chains = frame_chains(store);
  forest->callsites = callsite_array(store);
  forest->callsite_count = stack_profile_callsite_rows(store);
  forest->leaves = xrealloc(NULL, (size_t)forest->callsite_count + 1, sizeof(Id));
  uint64_t nodes = 0;
  for (Id callsite = 0; callsite < forest->callsite_count; callsite++) {
    forest->leaves[callsite] = (Id)nodes;
    nodes += chain_length(forest->chains, forest->callsites[callsite].frame);
  }
  if (nodes >= NO_ID) die("the callstacks expand to more than 2^32 frames");
  forest->leaves[forest->callsite_count] = (Id)nodes;
  return forest;
}

static void free_forest(void *forest) {
  free(((Forest *)forest)->leaves);
  free(forest);
}

const Forest *callstack_forest(Store *store) {
  static const Derivation derivation = {build_forest, free_forest};
  return store_derive(store, &derivation);
}
