// Intersects any number of sets of intervals: the work of _interval_intersect!.
#include "sql/engine/extension.h"
#include "sql/operators/row_order.h"
#include "sql/operators/span_match.h"

enum { MOST_SETS = 15, MOST_PARTITION_COLUMNS = 4 };
enum { IN_SET, IN_ID, IN_TS, IN_DUR, IN_PARTITION };
enum { OUT_TS, OUT_DUR, OUT_ID, OUT_PARTITION = OUT_ID + MOST_SETS };

typedef struct {
  const Call *call;
  const Table *rows;
  size_t set_count, partition_columns;
  // Of the present partition. A piece of set n pairs a piece of set n - 1 with a row of set n.
  VEC(TimeSpan) spans[MOST_SETS];
  Pieces pieces[MOST_SETS];
  SpanList lists[2];
} Intersection;

static int64_t int_at(const Table *rows, size_t column, Id row) {
  return int_from_cell(table_cell(rows, column, row));
}

// By partition. The keys are left as the first partition column.
static SortItem *sorted_rows(const Table *rows) {
  SortItem *order = row_order_new(rows);
  for (size_t column = rows->spec->column_count; column-- > IN_PARTITION;) {
    row_order_sort(order, rows, column);
  }
  return order;
}

static bool same_partition(const Table *rows, SortItem a, SortItem b) {
  for (size_t column = IN_PARTITION + 1; column < rows->spec->column_count; column++) {
    if (table_cell(rows, column, a.id) != table_cell(rows, column, b.id)) return false;
  }
  return a.key == b.key;
}

static void add_span(Intersection *work, Id row) {
  const Table *rows = work->rows;
  if (!table_cell(rows, IN_TS, row) || !table_cell(rows, IN_DUR, row)) return;
  int64_t ts = int_at(rows, IN_TS, row), dur = int_at(rows, IN_DUR, row);

  vec_push(&work->spans[(uint64_t)int_at(rows, IN_SET, row) % MOST_SETS],
           (TimeSpan){ts, add_clamped(ts, dur), .row = row});
}

static int by_start(const void *left, const void *right) {
  const TimeSpan *a = left, *b = right;
  return a->start != b->start ? COMPARE(a->start, b->start) : COMPARE(a->row, b->row);
}

// Most tables come in order of time already.
static void set_list(Intersection *work, int side, size_t set) {
  bool sorted = true;
  VEC_EACH (span, &work->spans[set])
    sorted &= span == work->spans[set].items || span[-1].start <= span->start;
  if (!sorted) vec_sort(&work->spans[set], by_start);
  vec_reserve(&work->spans[set], 1);
  work->lists[side].spans = work->spans[set].items;
  work->lists[side].count = work->spans[set].count;
  span_list_prepare(&work->lists[side]);
}

// Each set's spans give way to those that it shares with all the sets before it.
static void intersect_sets(Intersection *work) {
  for (size_t set = 1; set < work->set_count; set++) {
    Pieces *pieces = &work->pieces[set];
    set_list(work, 0, set - 1);
    set_list(work, 1, set);
    match_spans((const SpanList *[]){&work->lists[0], &work->lists[1]}, (bool[2]){0},
                work->call->progress, pieces);
    vec_resize(&work->spans[set], pieces->count);
    for (Id i = 0; i < pieces->count; i++) {
      work->spans[set].items[i] =
          (TimeSpan){pieces->items[i].start, pieces->items[i].end, .row = i};
    }
  }
}

static void add_result(const Intersection *work, const TimeSpan *span, Table *out) {
  Id to = table_add_row(out), from = span->row;
  table_set_cell(out, OUT_TS, to, int_to_cell(span->start));
  table_set_cell(out, OUT_DUR, to, int_to_cell(subtract_clamped(span->end, span->start)));
  for (size_t set = work->set_count - 1; set > 0; set--) {
    const Piece *piece = &work->pieces[set].items[from];
    table_set_cell(out, OUT_ID + set, to, table_cell(work->rows, IN_ID, piece->rows[1]));
    from = piece->rows[0];
  }
  table_set_cell(out, OUT_ID, to, table_cell(work->rows, IN_ID, from));
  for (size_t i = 0; i < work->partition_columns; i++) {
    table_set_cell(out, OUT_PARTITION + i, to, table_cell(work->rows, IN_PARTITION + i, from));
  }
}

static void intersect_partitions(Intersection *work, Table *out) {
  const Table *rows = work->rows;
  SortItem *order = sorted_rows(rows);
  for (Id first = 0, end = 0; first < rows->rows; first = end) {
    for (size_t set = 0; set < work->set_count; set++) work->spans[set].count = 0;
    for (; end < rows->rows && same_partition(rows, order[first], order[end]); end++) {
      add_span(work, order[end].id);
    }
    intersect_sets(work);
    if (progress_cancelled(work->call->progress)) break;
    VEC_EACH (span, &work->spans[work->set_count - 1]) add_result(work, span, out);
  }
  free(order);
  for (size_t set = 0; set < MOST_SETS; set++) {
    vec_free(&work->spans[set]);
    vec_free(&work->pieces[set]);
  }
  vec_free(&work->lists[0].cover);
  vec_free(&work->lists[1].cover);
}

static bool fill(const Call *call, const Argument *arguments, TableBuilder *out) {
  const Table *rows = arguments[0].rows;
  uint64_t sets = (uint64_t)arguments[1].value.integer;
  if (!rows->rows) return true;
  size_t partition_columns = rows->spec->column_count - IN_PARTITION;
  if (!sets || sets > MOST_SETS || partition_columns > MOST_PARTITION_COLUMNS) {
    return FAIL(call->error, "an intersection takes at most %d tables and %d partition columns",
                MOST_SETS, MOST_PARTITION_COLUMNS);
  }
  const ColumnSpec *given = rows->spec->columns;
  if (given[IN_TS].type != COLUMN_INT || given[IN_DUR].type != COLUMN_INT) {
    return FAIL(call->error, "an intersection needs integers in ts and dur");
  }
  for (Id row = 0; row < rows->rows; row++) {
    if (!table_cell(rows, IN_DUR, row) || int_at(rows, IN_DUR, row) >= 0) continue;
    return FAIL(call->error,
                "an interval never ended; keep those with dur >= 0, or give it an end");
  }
  for (size_t set = 0; set < sets; set++)
    table_builder_declare(out, OUT_ID + set, given[IN_ID].type);
  for (size_t i = 0; i < partition_columns; i++) {
    table_builder_declare(out, OUT_PARTITION + i, given[IN_PARTITION + i].type);
  }
  intersect_partitions(
      &(Intersection){
          .call = call, .rows = rows, .set_count = sets, .partition_columns = partition_columns},
      &out->table);
  return !call_cancelled(call);
}

#define ID_OF(set) \
  { "id_" #set, COLUMN_INT, "The interval of one set." }
#define PARTITION(number) \
  { "p" #number, COLUMN_INT, "A partition column." }

static const ColumnSpec columns[OUT_PARTITION + MOST_PARTITION_COLUMNS] = {
    {"ts", COLUMN_INT, "When the intervals all hold."},
    {"dur", COLUMN_INT, "For how long."},
    ID_OF(0),
    ID_OF(1),
    ID_OF(2),
    ID_OF(3),
    ID_OF(4),
    ID_OF(5),
    ID_OF(6),
    ID_OF(7),
    ID_OF(8),
    ID_OF(9),
    ID_OF(10),
    ID_OF(11),
    ID_OF(12),
    ID_OF(13),
    ID_OF(14),
    PARTITION(0),
    PARTITION(1),
    PARTITION(2),
    PARTITION(3),
};

static const TableSpec spec = {"_intersection", "The time that sets of intervals share.", columns,
                               COUNT_OF(columns)};

static const Parameter parameters[] = {
    {"intervals", PARAMETER_ROWS, "The set, id, ts, dur and partition columns of each."},
    {"sets", PARAMETER_INT, "How many sets there are."},
};

static const TableFunction function = {.spec = &spec,
                                       .parameters = parameters,
                                       .parameter_count = COUNT_OF(parameters),
                                       .fill_any = fill};

const Extension intersect_extension = {.table_functions = &function, .table_function_count = 1};
