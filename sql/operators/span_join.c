// Reads both sides of a span join and joins them partition by partition.
#include "sql/operators/span_join.h"

#include <inttypes.h>

#include "sql/operators/row_order.h"
#include "sql/operators/span_match.h"
#include "sql/vtab/values.h"

// A side's rows have ts, dur and the partition, then those of its own columns that are used.
enum { FIRST_OWN = JOIN_PARTITION + 1 };

typedef struct {
  const JoinSide *definition;
  TableBuilder *rows;
  VEC(size_t) targets;  // The join's column for each of its own.
  SortItem *order;      // Its rows by partition, which is the key, and then by ts.
  size_t count, next;
  VEC(TimeSpan) spans;  // Of the present partition.
  SpanList list;
} Side;

static void write_select(const SpanJoin *join, Side *side, Text filter, uint64_t used,
                         Buffer *select) {
  const JoinSide *definition = side->definition;
  buffer_format(select, "SELECT ts, %s, ", definition->has_dur ? "dur" : "0");
  if (definition->partition) {
    buffer_add_identifier(select, definition->partition);
  } else {
    buffer_add_byte(select, '0');
  }
  for (size_t column = definition->first_column; column < definition->end_column; column++) {
    if (!(used >> MIN(column, 63) & 1)) continue;
    buffer_add_byte(select, ',');
    buffer_add_identifier(select, join->columns.items[column]);
    vec_push(&side->targets, column);
  }
  buffer_format(select, " FROM %s WHERE 1 %.*s", definition->table, TEXT_ARGS(filter));
}

// Makes ts and dur integers. A row without a ts or a partition is nowhere, and is skipped.
static bool add_row(Side *side, Value *values, Error *error) {
  if (values[JOIN_TS].type == VALUE_NULL || values[JOIN_PARTITION].type == VALUE_NULL) return true;
  for (int column = 0; column < FIRST_OWN; column++) {
    Value *value = &values[column];
    if (value->type == VALUE_NULL) *value = value_int(0);
    if (value->type == VALUE_REAL && column != JOIN_PARTITION) {
      *value = value_int((int64_t)CLAMP(value->real, -9.2e18, 9.2e18));
    }
    if (value->type == VALUE_INT) continue;
    return FAIL(error, "a span join needs an integer in %s.%s, not %s", side->definition->table,
                side->rows->spec.columns[column].name, value_type_phrase(value->type));
  }
  return table_builder_add(side->rows, values, error);
}

static bool read_rows(Side *side, Query *query, const Call *call) {
  size_t count = query_column_count(query);
  const char **names = NEW_ARRAY(const char *, count);
  for (size_t i = 0; i < count; i++) names[i] = query_column_name(query, i);
  side->rows = table_builder_new(&call->store->strings, names, count);
  free(names);
  Value *values = NEW_ARRAY(Value, MAX(count, FIRST_OWN));
  Step step;
  while ((step = query_step(query, call->error)) == STEP_ROW) {
    for (size_t i = 0; i < count; i++) values[i] = query_value(query, i);
    if (!add_row(side, values, call->error)) break;
  }
  free(values);
  return step == STEP_DONE;
}

static void sort_rows(Side *side) {
  const Table *table = &side->rows->table;
  side->count = table->rows;
  side->order = row_order_new(table);
  row_order_sort(side->order, table, JOIN_TS);
  row_order_sort(side->order, table, JOIN_PARTITION);
}

static bool read_side(const SpanJoin *join, Side *side, const Call *call, Text filter,
                      uint64_t used) {
  Buffer select = {0};
  write_select(join, side, filter, used, &select);
  Query *query =
      engine_query(call->engine, buffer_string(&select), "span join", call->progress, call->error);
  bool read = query && read_rows(side, query, call);
  if (query) query_close(query);
  buffer_free(&select);
  if (read) sort_rows(side);
  return read;
}

// Keeps a side that is yet to be read to the partitions that the other has, where no more can
// match.
static void add_partition_filter(const Side *read, Buffer *filter) {
  enum { MOST_LISTED = 10000 };
  Buffer list = {0};
  size_t listed = 0;
  for (size_t i = 0; i < read->count && listed <= MOST_LISTED; i++) {
    if (i && read->order[i].key == read->order[i - 1].key) continue;
    buffer_format(&list, "%s%" PRId64, listed++ ? "," : "", int_from_cell(read->order[i].key));
  }
  if (listed <= MOST_LISTED) {
    buffer_add_string(filter, " AND ");
    buffer_add_identifier(filter, read->definition->partition);
    buffer_format(filter, " IN (%s)", buffer_string(&list));
  }
  buffer_free(&list);
}

// The side that is filtered more is likely the smaller, so it goes first.
static bool read_sides(const SpanJoin *join, Side sides[2], const Call *call, const Text filters[2],
                       uint64_t used) {
  int first = filters[1].length > filters[0].length, second = !first;
  if (!read_side(join, &sides[first], call, filters[first], used)) return false;
  Buffer filter = {0};
  buffer_add(&filter, filters[second]);
  if (join->sides[0].partition && join->sides[1].partition && !join->kept[second]) {
    add_partition_filter(&sides[first], &filter);
  }
  bool read = read_side(join, &sides[second], call, buffer_text(&filter), used);
  buffer_free(&filter);
  return read;
}

// Makes the side's next rows, those with this key, its list. A span that never ended lasts until a
// later one starts or, failing that, the trace ends.
static void take_partition(Side *side, uint64_t key, int64_t trace_end) {
  const Table *table = &side->rows->table;
  size_t first = side->next;
  while (side->next < side->count && side->order[side->next].key == key) side->next++;
  vec_resize(&side->spans, side->next - first);
  int64_t later_start = trace_end;
  for (size_t i = side->spans.count; i-- > 0;) {
    Id row = side->order[first + i].id;
    int64_t ts = int_from_cell(table_cell(table, JOIN_TS, row));
    int64_t dur = int_from_cell(table_cell(table, JOIN_DUR, row));
    if (i + 1 < side->spans.count && side->spans.items[i + 1].start > ts)
      later_start = side->spans.items[i + 1].start;
    side->spans.items[i] =
        (TimeSpan){ts, dur < 0 ? MAX(ts, later_start) : add_clamped(ts, dur), .row = row};
  }
  vec_reserve(&side->spans, 1);
  side->list.spans = side->spans.items;
  side->list.count = side->spans.count;
  span_list_prepare(&side->list);
}

static void copy_columns(Table *out, Id to, const Side *side, Id from) {
  const Table *table = &side->rows->table;
  for (size_t i = 0; from != NO_ID && i < side->targets.count; i++) {
    uint64_t cell = table_cell(table, FIRST_OWN + i, from);
    if (cell) {
      table_set_cell(out, side->targets.items[i], to, cell);
    } else if (table->least_ints.count) {
      table_set_value(out, side->targets.items[i], to, table_value(table, FIRST_OWN + i, from));
    }
  }
}

static void add_pieces(Table *out, const Side sides[2], uint64_t partition, const Pieces *pieces) {
  bool partitioned = sides[0].definition->partition || sides[1].definition->partition;
  VEC_EACH (piece, pieces) {
    Id row = table_add_row(out);
    table_set_cell(out, JOIN_TS, row, int_to_cell(piece->start));
    table_set_cell(out, JOIN_DUR, row, int_to_cell(subtract_clamped(piece->end, piece->start)));
    if (partitioned) table_set_cell(out, JOIN_PARTITION, row, partition);
    for (int side = 0; side < 2; side++) copy_columns(out, row, &sides[side], piece->rows[side]);
  }
}

// Sets `key` to the least that a partitioned side has left, if any.
static bool next_partition(const Side sides[2], uint64_t *key) {
  bool found = false;
  for (const Side *side = sides; side < sides + 2; side++) {
    if (!side->definition->partition || side->next == side->count) continue;
    *key = found ? MIN(*key, side->order[side->next].key) : side->order[side->next].key;
    found = true;
  }
  return found;
}

struct Joining {
  const SpanJoin *join;
  Side sides[2];
  uint64_t key;  // Of the next partition. With none at all there is one pass, in which it is NULL.
  bool done;
  Pieces pieces;
};

Joining *joining_start(const SpanJoin *join, const Call *call, const Text filters[2],
                       uint64_t used) {
  Joining *joining = NEW(Joining);
  Side *sides = joining->sides;
  joining->join = join;
  for (int i = 0; i < 2; i++) sides[i].definition = &join->sides[i];
  if (!read_sides(join, sides, call, filters, used)) {
    joining_free(joining);
    return NULL;
  }
  for (Side *side = sides; side < sides + 2; side++) {
    if (!side->definition->partition) take_partition(side, int_to_cell(0), call->store->end_ts);
  }
  next_partition(sides, &joining->key);
  return joining;
}

static void join_partition(Joining *joining, const Call *call, Table *out) {
  Side *sides = joining->sides;
  for (Side *side = sides; side < sides + 2; side++) {
    if (side->definition->partition) take_partition(side, joining->key, call->store->end_ts);
  }
  match_spans((const SpanList *[]){&sides[0].list, &sides[1].list}, joining->join->kept,
              call->progress, &joining->pieces);
  if (!progress_cancelled(call->progress)) add_pieces(out, sides, joining->key, &joining->pieces);
  joining->done = !next_partition(sides, &joining->key);
}

static TableBuilder *new_result(const SpanJoin *join, const Side sides[2], Store *store) {
  TableBuilder *result =
      table_builder_new(&store->strings, join->columns.items, join->columns.count);
  for (size_t column = 0; column < join->sides[0].first_column; column++) {
    table_builder_declare(result, column, COLUMN_INT);
  }
  for (const Side *side = sides; side < sides + 2; side++) {
    for (size_t i = 0; i < side->targets.count; i++) {
      table_builder_declare(result, side->targets.items[i],
                            side->rows->columns[FIRST_OWN + i].type);
    }
  }
  return result;
}

TableBuilder *joining_next(Joining *joining, const Call *call, Id enough) {
  TableBuilder *result = new_result(joining->join, joining->sides, call->store);
  while (!joining->done && result->table.rows < enough && !progress_cancelled(call->progress)) {
    join_partition(joining, call, &result->table);
  }
  if (!call_cancelled(call)) return result;
  table_builder_free(result);
  return NULL;
}

void joining_free(Joining *joining) {
  if (!joining) return;
  for (Side *side = joining->sides; side < joining->sides + 2; side++) {
    table_builder_free(side->rows);
    vec_free(&side->targets);
    vec_free(&side->spans);
    vec_free(&side->list.cover);
    free(side->order);
  }
  vec_free(&joining->pieces);
  free(joining);
}
