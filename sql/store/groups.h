// The rows of a table grouped by an id column, each group in row order. Slices, states and
// counters are stored in time order, so their groups are in time order too.
#pragma once

#include "sql/store/store.h"

typedef struct {
  const Id *rows;
  size_t count;
} Rows;

typedef struct {
  Id *rows;
  Id *starts;  // Group k is rows[starts[k]] up to rows[starts[k + 1]].
  Id count;
} Groups;

// Rows whose column is NULL are in no group.
Groups *groups_new(const Table *table, size_t column);
void groups_free(void *groups);

// Empty for NO_ID and for an id that no row has.
static inline Rows groups_get(const Groups *groups, Id key) {
  if (key >= groups->count) return (Rows){groups->rows, 0};
  return (Rows){groups->rows + groups->starts[key], groups->starts[key + 1] - groups->starts[key]};
}

// How many of `rows`, which are in the order of the INT `column`, have a value of at most `limit`.
size_t rows_up_to(Rows rows, const Table *table, size_t column, int64_t limit);

// Each is built on first use and kept with the store.
const Groups *slices_by_track(Store *store);
const Groups *slices_by_parent(Store *store);
const Groups *counters_by_track(Store *store);
const Groups *tracks_by_thread(Store *store);
const Groups *threads_by_process(Store *store);
const Groups *flows_by_slice_out(Store *store);
const Groups *flows_by_slice_in(Store *store);
