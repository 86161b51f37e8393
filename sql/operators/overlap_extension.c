// Counts the intervals that are open over time: the work of intervals_overlap_count!.
#include "sql/base/sort.h"
#include "sql/engine/extension.h"

enum { TS, DUR, GROUP };

typedef VEC(SortItem) Edges;

// In order of time. An edge's id is twice its row, plus one for an end.
static Edges edges_of(const Table *rows) {
  Edges edges = {0};
  for (Id row = 0; row < rows->rows; row++) {
    Value ts = table_value(rows, TS, row), dur = table_value(rows, DUR, row);
    if (ts.type == VALUE_NULL) continue;
    vec_push(&edges, (SortItem){int_to_cell(ts.integer), row * 2});
    if (dur.type == VALUE_NULL || dur.integer == -1) continue;
    vec_push(&edges, (SortItem){int_to_cell(add_clamped(ts.integer, dur.integer)), row * 2 + 1});
  }
  sort_items(edges.items, edges.count);
  return edges;
}

typedef struct {
  int64_t open;
  Id row;  // Its latest in the result.
} Tally;

static bool fill(const Call *call, const Argument *arguments, TableBuilder *result) {
  const Table *rows = arguments[0].rows;
  if (!rows->rows) return true;
  const ColumnSpec *given = rows->spec->columns;
  if (rows->spec->column_count <= GROUP || given[TS].type != COLUMN_INT ||
      given[DUR].type != COLUMN_INT) {
    return FAIL(call->error, "counting overlaps needs integers for the starts and lengths");
  }
  table_builder_declare(result, GROUP, given[GROUP].type);
  Table *out = &result->table;
  Edges edges = edges_of(rows);
  VEC(Tally) tallies = {0};
  vec_reserve(&tallies, 1);
  Map groups = {0};
  VEC_EACH (edge, &edges) {
    uint64_t group = table_cell(rows, GROUP, edge->id / 2);
    size_t number = *map_slot(&groups, group, tallies.count);
    if (number == tallies.count) vec_push(&tallies, (Tally){0, NO_ID});
    Tally *tally = &tallies.items[number];
    tally->open += edge->id % 2 ? -1 : 1;
    if (tally->row == NO_ID || table_cell(out, TS, tally->row) != edge->key)
      tally->row = table_add_row(out);
    const uint64_t cells[] = {edge->key, int_to_cell(tally->open), group};
    for (size_t i = 0; i < COUNT_OF(cells); i++) table_set_cell(out, i, tally->row, cells[i]);
  }
  map_free(&groups);
  vec_free(&tallies);
  vec_free(&edges);
  return !call_cancelled(call);
}

// A plain name would stand in for a column that the caller's table lacks.
static const ColumnSpec columns[] = {
    {"_ts", COLUMN_INT, "When an interval starts or ends."},
    {"_value", COLUMN_INT, "How many of the group are open from then."},
    {"_group", COLUMN_INT, "The group."},
};

static const TableSpec spec = {"_overlap_counts", "How many intervals are open over time.", columns,
                               COUNT_OF(columns)};

static const Parameter intervals = {"intervals", PARAMETER_ROWS, "The ts, dur and group of each."};

static const TableFunction function = {
    .spec = &spec, .parameters = &intervals, .parameter_count = 1, .fill_any = fill};

const Extension overlap_extension = {.table_functions = &function, .table_function_count = 1};
