#include "sql/vtab/fold.h"

// Numbers values from 0 in the order in which they first come.
typedef struct {
  Map numbers;
  Id count;
} Numberer;

static void number_all(Numberer *numberer, uint64_t *values, Id count) {
  for (Id i = 0; i < count; i++) {
    const uint64_t *known = map_find(&numberer->numbers, values[i]);
    if (!known) map_put(&numberer->numbers, values[i], numberer->count);
    values[i] = known ? *known : numberer->count++;
  }
}

typedef struct {
  const Table *table;
  const Plan *plan;
  Numberer of_column[PLAN_FOLD_KEYS], so_far[PLAN_FOLD_KEYS];
} Grouper;

// Ids and strings take 32 bits as they are, and other keys once they are numbered.
static void read_short_keys(Grouper *grouper, unsigned key, Span span, uint64_t *keys) {
  int column = grouper->plan->fold_keys[key];
  ColumnType type = key_type(grouper->table, column);
  keys_read(grouper->table, column, span, keys);
  if (type != COLUMN_ID && type != COLUMN_STRING)
    number_all(&grouper->of_column[key], keys, span_size(span));
}

static void find_groups(Grouper *grouper, Span span, uint64_t *groups) {
  Id count = span_size(span);
  unsigned key_count = grouper->plan->fold_key_count;
  if (!key_count) {
    memset(groups, 0, count * sizeof *groups);
    return;
  }
  read_short_keys(grouper, 0, span, groups);
  for (unsigned key = 1; key < key_count; key++) {
    uint64_t keys[BLOCK_ROWS];
    read_short_keys(grouper, key, span, keys);
    for (Id i = 0; i < count; i++) groups[i] = groups[i] << 32 | keys[i];
    number_all(&grouper->so_far[key], groups, count);
  }
  if (key_count == 1) number_all(&grouper->so_far[0], groups, count);
}

static void add_groups(Fold *fold, Span span, const uint64_t *groups) {
  for (Id i = 0; i < span_size(span); i++) {
    if (groups[i] < fold->firsts.count) continue;
    Id row = span_row(span, span.first + i);
    map_put(&fold->group_of_first, row, groups[i]);
    vec_push(&fold->firsts, row);
    for (size_t figure = 0; figure < fold->figure_count; figure++)
      vec_push(&fold->figures, (Figure){0});
  }
}

// Adds the rows to one figure of their groups, of which `first` is the first group's.
static void add_to_figure(Figure *first, size_t stride, FoldColumn column, const Table *table,
                          Span span, const uint64_t *groups) {
  Id count = span_size(span);
  if (column.kind == FOLD_ROWS) {
    for (Id i = 0; i < count; i++) first[groups[i] * stride].count++;
    return;
  }
  uint64_t keys[BLOCK_ROWS];
  keys_read(table, column.source, span, keys);
  if (column.kind < FOLD_MIN) {
    for (Id i = 0; i < count; i++) {
      Figure *figure = &first[groups[i] * stride];
      figure->count += keys[i] != 0;
      figure->sum += keys[i] ? int_from_cell(keys[i]) : 0;
    }
    return;
  }
  for (Id i = 0; i < count; i++) {
    Figure *figure = &first[groups[i] * stride];
    uint64_t key = column.kind == FOLD_MIN ? -keys[i] : keys[i];  // NULL stays 0, and never wins.
    if (key > figure->key)
      *figure = (Figure){.count = 1, .key = key, .row = span_row(span, span.first + i)};
  }
}

void fold_run(Fold *fold, Scan *scan, const Plan *plan, const FoldColumn *figures,
              size_t figure_count) {
  Grouper grouper = {.table = scan->contents->table, .plan = plan};
  fold->figure_count = figure_count;
  fold->figures.count = fold->firsts.count = 0;
  map_free(&fold->group_of_first);
  while (!scan_done(scan)) {
    uint64_t groups[BLOCK_ROWS];
    Span span = scan->ready;
    span.end = scan->ready.first += MIN(span_size(span), BLOCK_ROWS);
    find_groups(&grouper, span, groups);
    add_groups(fold, span, groups);
    for (size_t i = 0; i < figure_count; i++) {
      add_to_figure(fold->figures.items + i, figure_count, figures[i], grouper.table, span, groups);
    }
    if (scan_done(scan)) scan_refill(scan);
  }
  for (unsigned key = 0; key < plan->fold_key_count; key++) {
    map_free(&grouper.of_column[key].numbers);
    map_free(&grouper.so_far[key].numbers);
  }
  order_rows(grouper.table, plan->order, plan->order_count, fold->firsts.items,
             (Id)fold->firsts.count);
  scan->ready = (Span){fold->firsts.items, 0, (Id)fold->firsts.count};
}

bool fold_value(const Fold *fold, const Table *table, Id row, size_t figure, FoldColumn column,
                Value *value) {
  const Figure *found =
      &fold->figures.items[map_get(&fold->group_of_first, row, 0) * fold->figure_count + figure];
  if (column.kind <= FOLD_COUNT) {
    *value = value_int((int64_t)found->count);
  } else if (!found->count) {
    *value = value_null();
  } else if (column.kind >= FOLD_MIN) {
    *value = column.source == ROW_NUMBER ? value_int(found->row)
                                         : table_value(table, (size_t)column.source, found->row);
  } else {
    *value =
        column.kind == FOLD_SUM ? value_int((int64_t)found->sum) : value_real((double)found->sum);
  }
  return column.kind != FOLD_SUM || found->sum == (int64_t)found->sum;
}

void fold_free(Fold *fold) {
  vec_free(&fold->figures);
  vec_free(&fold->firsts);
  map_free(&fold->group_of_first);
}
