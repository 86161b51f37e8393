#include "sql/store/groups.h"

#include "sql/base/search.h"

Groups *groups_new(const Table *table, size_t column) {
  uint64_t cells[BLOCK_ROWS];
  IdVec starts = {0};  // By cell, which is the id plus one: first a size, then a next free place.
  vec_resize(&starts, 1);
  for (Id first = 0; first < table->rows; first += BLOCK_ROWS) {
    Id count = MIN(BLOCK_ROWS, table->rows - first);
    column_read(&table->columns[column], first, count, cells);
    for (Id i = 0; i < count; i++) {
      if (cells[i] >= starts.count) vec_resize(&starts, cells[i] + 1);
      starts.items[cells[i]]++;
    }
  }
  Id total = starts.items[0] = 0;
  VEC_EACH (start, &starts) {
    Id size = *start;
    *start = total;
    total += size;
  }
  Groups *groups = NEW(Groups);
  *groups = (Groups){NEW_ARRAY(Id, total), starts.items, (Id)starts.count - 1};
  for (Id first = 0; first < table->rows; first += BLOCK_ROWS) {
    Id count = MIN(BLOCK_ROWS, table->rows - first);
    column_read(&table->columns[column], first, count, cells);
    for (Id i = 0; i < count; i++) {
      if (cells[i]) groups->rows[starts.items[cells[i]]++] = first + i;
    }
  }
  return groups;  // Each cell's place has moved to its group's end, which is the next one's start.
}

void groups_free(void *groups) {
  free(((Groups *)groups)->rows);
  free(((Groups *)groups)->starts);
  free(groups);
}

size_t rows_up_to(Rows rows, const Table *table, size_t column, int64_t limit) {
  size_t count = 0;
  BISECT(count, rows.count, int_from_cell(table_cell(table, column, rows.rows[count])) <= limit);
  return count;
}

#define KEPT_GROUPS(function, table, column)                                     \
  static void *build_##function(Store *store) {                                  \
    return groups_new(&store->tables[TABLE_##table], COLUMN_##table##_##column); \
  }                                                                              \
  const Groups *function(Store *store) {                                         \
    static const Derivation derivation = {build_##function, groups_free};        \
    return store_derive(store, &derivation);                                     \
  }

KEPT_GROUPS(slices_by_track, slice, track_id)
KEPT_GROUPS(slices_by_parent, slice, parent_id)
KEPT_GROUPS(counters_by_track, counter, track_id)
KEPT_GROUPS(tracks_by_thread, track, utid)
KEPT_GROUPS(threads_by_process, thread, upid)
KEPT_GROUPS(flows_by_slice_out, flow, slice_out)
KEPT_GROUPS(flows_by_slice_in, flow, slice_in)
