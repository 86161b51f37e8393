#include "sql/analysis/slice_search.h"

enum { UNASKED, WANTED, UNWANTED };

IdVec slices_named(Store *store, bool (*wanted)(Text name)) {
  const Column *column = &store->tables[TABLE_slice].columns[COLUMN_slice_name];
  uint8_t *verdicts = NEW_ARRAY(uint8_t, strings_count(&store->strings));
  verdicts[NO_STRING] = UNWANTED;
  IdVec found = {0};
  uint64_t names[BLOCK_ROWS];
  for (Id first = 0; first < slice_rows(store); first += BLOCK_ROWS) {
    Id count = MIN(BLOCK_ROWS, slice_rows(store) - first);
    column_read(column, first, count, names);
    for (Id i = 0; i < count; i++) {
      StringId name = string_from_cell(names[i]);
      if (!verdicts[name]) verdicts[name] = wanted(store_text(store, name)) ? WANTED : UNWANTED;
      if (verdicts[name] == WANTED) vec_push(&found, first + i);
    }
  }
  free(verdicts);
  return found;
}

Id slice_ancestor_named(const Store *store, Id slice, Text name) {
  do {
    slice = slice_parent_id(store, slice);
  } while (slice != NO_ID && !slice_is_named(store, slice, name));
  return slice;
}

Id thread_slice_at(Store *store, Id utid, int64_t ts) {
  Rows tracks = groups_get(tracks_by_thread(store), utid);
  for (size_t i = 0; i < tracks.count; i++) {
    Rows slices = groups_get(slices_by_track(store), tracks.rows[i]);
    size_t started = rows_up_to(slices, &store->tables[TABLE_slice], COLUMN_slice_ts, ts);
    Id slice = started ? slices.rows[started - 1] : NO_ID;
    while (slice != NO_ID && end_of_slice(store, slice) < ts) slice = slice_parent_id(store, slice);
    if (slice != NO_ID) return slice;
  }
  return NO_ID;
}
