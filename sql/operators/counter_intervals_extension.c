// Turns counter samples into the intervals over which they hold.
#include "sql/base/sort.h"
#include "sql/engine/extension.h"

enum { ID, TS, TRACK, VALUE };

static double value_at(const Table *samples, Id row) {
  Value value = table_value(samples, VALUE, row);
  return value.type == VALUE_REAL  ? value.real
         : value.type == VALUE_INT ? (double)value.integer
                                   : 0;
}

static int64_t ts_at(const Table *samples, Id row) {
  return int_from_cell(table_cell(samples, TS, row));
}

// Of a run of equal values, the first two stay, and the last if a change follows: enough for a
// chart of the differences to return to zero and to leave it at the right time.
static void thin_out(const Table *samples, const SortItem *track, size_t count, IdVec *kept) {
  kept->count = 0;
  for (size_t i = 0, run = 0; i < count; i++) {
    double value = value_at(samples, track[i].id);
    run = i && value == value_at(samples, track[i - 1].id) ? run + 1 : 0;
    if (run < 2 || (i + 1 < count && value != value_at(samples, track[i + 1].id)))
      vec_push(kept, track[i].id);
  }
}

static void add_intervals(const Call *call, const Table *samples, const IdVec *rows, Table *out) {
  for (size_t i = 0; i < rows->count; i++) {
    Id row = rows->items[i];
    bool last = i + 1 == rows->count;
    int64_t end = last ? call->store->end_ts : ts_at(samples, rows->items[i + 1]);
    double value = value_at(samples, row);
    table_add_values(
        out,
        (Value[]){table_value(samples, ID, row), table_value(samples, TS, row),
                  value_int(subtract_clamped(end, ts_at(samples, row))),
                  table_value(samples, TRACK, row), value_real(value),
                  last ? value_null() : value_real(value_at(samples, rows->items[i + 1])),
                  i ? value_real(value - value_at(samples, rows->items[i - 1])) : value_null()});
  }
}

static bool fill(const Call *call, const Argument *arguments, Table *out) {
  const Table *samples = arguments[0].rows;
  if (!samples->rows) return true;
  const ColumnSpec *given = samples->spec->columns;
  if (given[ID].type != COLUMN_INT || given[TS].type != COLUMN_INT ||
      given[TRACK].type != COLUMN_INT || given[VALUE].type == COLUMN_STRING) {
    return FAIL(call->error,
                "a counter's id, ts and track_id must be integers, and its value a number");
  }
  SortItem *order = NEW_ARRAY(SortItem, samples->rows);
  for (Id row = 0; row < samples->rows; row++)
    order[row] = (SortItem){table_cell(samples, TS, row), row};
  sort_items(order, samples->rows);
  for (Id i = 0; i < samples->rows; i++) order[i].key = table_cell(samples, TRACK, order[i].id);
  sort_items(order, samples->rows);
  IdVec kept = {0};
  for (Id first = 0, end = 0; first < samples->rows && !progress_cancelled(call->progress);
       first = end) {
    while (end < samples->rows && order[end].key == order[first].key) end++;
    thin_out(samples, order + first, end - first, &kept);
    add_intervals(call, samples, &kept, out);
  }
  vec_free(&kept);
  free(order);
  return !call_cancelled(call);
}

static const ColumnSpec columns[] = {
    {"id", COLUMN_INT, "The sample."},
    {"ts", COLUMN_INT, "When it was taken."},
    {"dur", COLUMN_INT, "The time until the next on its track, or the trace's end."},
    {"track_id", COLUMN_INT, "Its track."},
    {"value", COLUMN_REAL, "Its value."},
    {"next_value", COLUMN_REAL, "The next value on the track."},
    {"delta_value", COLUMN_REAL, "The change from the value before."},
};

static const TableSpec spec = {"_counter_intervals", "Counter samples as intervals.", columns,
                               COUNT_OF(columns)};

static const Parameter samples_parameter = {"samples", PARAMETER_ROWS,
                                            "The id, ts, track_id and value of each."};

static const TableFunction function = {
    .spec = &spec, .parameters = &samples_parameter, .parameter_count = 1, .fill = fill};

const Extension counter_intervals_extension = {.table_functions = &function,
                                               .table_function_count = 1};
