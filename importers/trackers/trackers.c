#include "importers/trackers/trackers.h"

#include "importers/trackers/counter.h"
#include "importers/trackers/process.h"
#include "importers/trackers/sched.h"
#include "importers/trackers/slice.h"
#include "importers/trackers/track.h"
#include "sql/store/sieve.h"

static void set_bounds(void *context);

Trackers *trackers_new(Store *store) {
  Trackers *trackers = NEW(Trackers);
  *trackers = (Trackers){.store = store,
                         .first_ts = INT64_MAX,
                         .last_ts = INT64_MIN,
                         .processes = process_tracker_new(),
                         .tracks = track_tracker_new(),
                         .slices = slice_tracker_new(),
                         .sched = sched_tracker_new(store),
                         .counters = counter_tracker_new()};
  trackers_add_machine(trackers);
  sieve_bound_by(store, set_bounds, trackers);
  return trackers;
}

Id trackers_add_machine(Trackers *trackers) {
  trackers->machine = trackers->machine_count++;
  processes_add_idle(trackers);
  return trackers->machine;
}

static void cover_column(Trackers *trackers, TableId table_id, size_t column) {
  const Table *table = &trackers->store->tables[table_id];
  uint64_t cells[BLOCK_ROWS];
  for (size_t first = 0; first < table->rows; first += BLOCK_ROWS) {
    size_t count = MIN(table->rows - first, BLOCK_ROWS);
    column_read(&table->columns[column], (Id)first, count, cells);
    uint64_t below = UINT64_MAX, greatest = 0;  // A NULL wraps round, so it never lowers `below`.
    for (size_t i = 0; i < count; i++) {
      below = MIN(below, cells[i] - 1);
      greatest = MAX(greatest, cells[i]);
    }
    if (!greatest) continue;
    trackers_cover(trackers, int_from_cell(below + 1));
    trackers_cover(trackers, int_from_cell(greatest));
  }
}

static void set_bounds(void *context) {
  Trackers *trackers = context;
  cover_column(trackers, TABLE_android_logs, COLUMN_android_logs_ts);
  cover_column(trackers, TABLE_heap_profile_allocation, COLUMN_heap_profile_allocation_ts);
  cover_column(trackers, TABLE_perf_sample, COLUMN_perf_sample_ts);
  cover_column(trackers, TABLE_cpu_profile_stack_sample, COLUMN_cpu_profile_stack_sample_ts);
  if (trackers->first_ts > trackers->last_ts) return;
  trackers->store->start_ts = trackers->first_ts;
  trackers->store->end_ts = MAX(trackers->last_ts, add_clamped(trackers->first_ts, 1));
}

void trackers_finish(Trackers *trackers) {
  slice_tracker_finish(trackers);
  counter_tracker_finish(trackers);
  sieve_stop(trackers->store);
  sched_tracker_finish(trackers);
  set_bounds(trackers);
}

void trackers_free(Trackers *trackers) {
  process_tracker_free(trackers->processes);
  track_tracker_free(trackers->tracks);
  slice_tracker_free(trackers->slices);
  sched_tracker_free(trackers->sched);
  counter_tracker_free(trackers->counters);
  map_free(&trackers->metadata_rows);
  states_free(&trackers->states);
  free(trackers);
}

static Id add_metadata_row(Trackers *trackers, const char *name, const char *key_type) {
  Store *store = trackers->store;
  Id row = metadata_add(store);
  metadata_set_name(store, row, store_intern_string(store, name));
  metadata_set_key_type(store, row, store_intern_string(store, key_type));
  metadata_set_machine_id(store, row, trackers->machine);
  metadata_set_trace_id(store, row, 0);
  return row;
}

static void set_metadata_value(Store *store, Id row, Value value) {
  metadata_set_int_value(store, row, value.type == VALUE_INT ? value.integer : NO_INT);
  metadata_set_str_value(store, row,
                         value.type == VALUE_TEXT ? store_intern(store, value.text) : NO_STRING);
}

void metadata_set(Trackers *trackers, const char *name, Value value) {
  uint64_t key = pair_key(trackers->machine, store_intern_string(trackers->store, name));
  uint64_t *row = map_slot(&trackers->metadata_rows, key, NO_ID);
  if (*row == NO_ID) *row = add_metadata_row(trackers, name, "single");
  set_metadata_value(trackers->store, (Id)*row, value);
}

void metadata_append(Trackers *trackers, const char *name, Value value) {
  set_metadata_value(trackers->store, add_metadata_row(trackers, name, "multi"), value);
}
