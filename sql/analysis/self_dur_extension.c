// The table behind the module slices.self_dur.
#include "sql/analysis/slice_times.h"
#include "sql/engine/extension.h"

static bool fill(const Call *call, Table *out) {
  SliceMeter meter = meter_new(call->store);
  for (Id slice = 0; slice < slice_rows(call->store) && !call_cancelled(call); slice++) {
    table_add_values(out, (Value[]){value_int(meter_self_length(&meter, slice))});
  }
  meter_free(&meter);
  return !call_cancelled(call);
}

static const ColumnSpec column = {"self_dur", COLUMN_INT,
                                  "The time in which none of its children ran."};
static const TableSpec spec = {"_slice_self_dur", "Each slice's self time.", &column, 1};
static const LazyTable table = {.spec = &spec, .has_id = true, .fill = fill};

const Extension self_dur_extension = {.tables = &table, .table_count = 1};
