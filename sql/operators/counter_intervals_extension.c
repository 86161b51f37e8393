// Turns counter samples into the intervals over which they hold.
#include "sql/engine/extension.h"
#include "sql/operators/row_order.h"

enum { ID, TS, TRACK, VALUE };

static double value_at(const Table *samples, Id row) {
  uint64_t cell = table_cell(samples, VALUE, row);
  if (!cell) return 0;
  return samples->spec->columns[VALUE].type == COLUMN_REAL ? real_from_cell(cell)
                                                           : (double)int_from_cell(cell);
}

typedef struct {
  uint64_t id, ts;  // As cells.
  double value;
} Sample;

typedef VEC(Sample) Samples;

// Of a run of equal values, the first two stay, and the last if a change follows: enough for a
// chart of the differences to return to zero and to leave it at the right time.
static void thin_out(Samples *track) {
  size_t kept = 0;
  for (size_t i = 0, run = 0; i < track->count; i++) {
    Sample sample = track->items[i];
    run = kept && sample.value == track->items[kept - 1].value ? run + 1 : 0;
    if (run < 2 || (i + 1 < track->count && sample.value != track->items[i + 1].value))
      track->items[kept++] = sample;
  }
  track->count = kept;
}

static void add_intervals(const Samples *track, uint64_t track_cell, int64_t trace_end,
                          Table *out) {
  VEC_EACH (sample, track) {
    bool first = sample == track->items, last = sample == &vec_last(track);
    int64_t end = last ? trace_end : int_from_cell(sample[1].ts);
    const uint64_t cells[] = {sample->id,
                              sample->ts,
                              int_to_cell(subtract_clamped(end, int_from_cell(sample->ts))),
                              track_cell,
                              real_to_cell(sample->value),
                              last ? 0 : real_to_cell(sample[1].value),
                              first ? 0 : real_to_cell(sample->value - sample[-1].value)};
    Id row = table_add_row(out);
    for (size_t i = 0; i < COUNT_OF(cells); i++) table_set_cell(out, i, row, cells[i]);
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
  SortItem *order = row_order_new(samples);
  row_order_sort(order, samples, TS);
  row_order_sort(order, samples, TRACK);
  Samples track = {0};
  for (Id first = 0, end = 0; first < samples->rows && !progress_cancelled(call->progress);
       first = end) {
    for (track.count = 0; end < samples->rows && order[end].key == order[first].key; end++) {
      Id row = order[end].id;
      vec_push(&track, (Sample){table_cell(samples, ID, row), table_cell(samples, TS, row),
                                value_at(samples, row)});
    }
    thin_out(&track);
    add_intervals(&track, order[first].key, call->store->end_ts, out);
  }
  vec_free(&track);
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
