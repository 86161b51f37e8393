#include "sql/vtab/scan.h"

// FEW_ROWS are quicker to test than to search. The efforts are in rows scanned.
enum { FEW_ROWS = 16, SEARCH_EFFORT = 100, SORT_EFFORT = 8, BLOCK_EFFORT = BLOCK_ROWS / 8 };

#define EACH_UNTESTED(condition, scan)                                             \
  for (Condition * (condition) = (scan)->conditions;                               \
       (condition) < (scan)->conditions + (scan)->plan->term_count; (condition)++) \
    if ((scan)->untested & bit_of(scan, condition))

static unsigned bit_of(const Scan *scan, const Condition *condition) {
  return 1u << (condition - scan->conditions);
}

static void narrow(Scan *scan, const Condition *range) {
  scan->pending = keys_narrow(scan->contents->table, range->term.column, scan->pending, range->low,
                              range->high);
  scan->untested &= ~bit_of(scan, range);
}

// False if some condition admits nothing.
static bool set_conditions(Scan *scan, sqlite3_value **operands, bool same_rows) {
  bool possible = true;
  for (size_t i = 0; !same_rows && i < PLAN_TERMS; i++) scan->conditions[i].from_text = false;
  scan->untested = 0;
  for (unsigned i = 0; i < scan->plan->term_count; i++) {
    Condition *condition = &scan->conditions[i];
    Term term = scan->plan->terms[i];
    if (!condition_holds_text(condition, term, operands[i])) {
      condition_set(condition, scan->contents, term, operands[i]);
    }
    if (condition->kind != CONDITION_ANY) scan->untested |= 1u << i;
    possible &= condition->kind != CONDITION_RANGE || condition->low <= condition->high;
  }
  return possible;
}

static bool column_is_fixed(const Scan *scan, int column) {
  for (unsigned i = 0; i < scan->plan->term_count; i++) {
    const Condition *condition = &scan->conditions[i];
    if (condition->term.column == column && condition_is_point(condition)) return true;
  }
  return false;
}

// Keeps the terms of the plan's order that can tell two of the rows apart.
static void set_order(Scan *scan) {
  scan->order_count = 0;
  for (unsigned i = 0; i < scan->plan->order_count && !scan->plan->folds; i++) {
    OrderTerm term = scan->plan->order[i];
    if (column_is_fixed(scan, term.column)) continue;
    scan->order[scan->order_count++] = term;
    if (contents_run(scan->contents, term.column) >= RUN_UNIQUE) break;
  }
}

// How many of the order's terms are left without those at its end that row order, or its reverse,
// already follows.
static unsigned terms_to_sort(const Scan *scan, bool descending) {
  unsigned count = scan->order_count;
  while (count && scan->order[count - 1].descending == descending &&
         contents_run(scan->contents, scan->order[count - 1].column) >= RUN_SORTED) {
    count--;
  }
  return count;
}

static bool row_order_will_do(const Scan *scan) {
  return !scan->order_count || !terms_to_sort(scan, scan->order[0].descending);
}

// A range of consecutive keys is a range of rows.
static void narrow_by_arithmetic(Scan *scan) {
  const Table *table = scan->contents->table;
  EACH_UNTESTED(range, scan) {
    if (range->kind != CONDITION_RANGE) continue;
    if (contents_run(scan->contents, range->term.column) != RUN_CONSECUTIVE) continue;
    uint64_t least = key_at(table, range->term.column, 0);
    uint64_t first = range->low - MIN(range->low, least);
    uint64_t end = range->high < least ? 0 : MIN(range->high - least, table->rows) + 1;
    scan->pending.end = (Id)MIN(scan->pending.end, end);
    scan->pending.first = (Id)MIN(MAX(scan->pending.first, first), scan->pending.end);
    scan->untested &= ~bit_of(scan, range);
  }
}

// The pending rows must be in row order.
static void narrow_by_sorted_columns(Scan *scan) {
  EACH_UNTESTED(range, scan) {
    if (range->kind == CONDITION_RANGE && span_size(scan->pending) > FEW_ROWS &&
        contents_run(scan->contents, range->term.column) >= RUN_SORTED) {
      narrow(scan, range);
    }
  }
}

static void add_key_column(IndexKey *key, int column) {
  for (unsigned i = 0; i < key->count; i++) {
    if (key->columns[i] == column) return;
  }
  key->columns[key->count++] = column;
}

// Adds the columns that must equal something, leaving room for one more.
static void add_equal_columns(Scan *scan, IndexKey *key, bool literal) {
  EACH_UNTESTED(condition, scan) {
    bool equality = condition->term.op == SQLITE_INDEX_CONSTRAINT_EQ ||
                    condition->term.op == SQLITE_INDEX_CONSTRAINT_IS ||
                    condition->term.op == SQLITE_INDEX_CONSTRAINT_ISNULL;
    if (equality && condition_is_point(condition) && condition->term.literal == literal &&
        key->count < INDEX_COLUMNS - 1) {
      add_key_column(key, condition->term.column);
    }
  }
}

// Adds the unsorted column that a repeated look-up would gain most from having in order, if any.
// Others keep row order, so that a statement gives the same rows however often it has run.
static void add_ordered_column(Scan *scan, IndexKey *key) {
  if (!scan->plan->repeated) return;
  const Condition *unsorted = NULL;
  EACH_UNTESTED(range, scan) {
    if (range->kind != CONDITION_RANGE || range->term.literal || condition_is_point(range))
      continue;
    if (contents_run(scan->contents, range->term.column) < RUN_SORTED) {
      unsorted = unsorted ? unsorted : range;
    } else if (row_order_will_do(scan)) {
      return;
    }
  }
  bool one_number = scan->order_count == 1 &&
                    key_type(scan->contents->table, scan->order[0].column) != COLUMN_STRING;
  if (one_number && !row_order_will_do(scan)) {
    add_key_column(key, scan->order[0].column);
  } else if (unsorted && !(scan->order_count && row_order_will_do(scan))) {
    add_key_column(key, unsorted->term.column);
  }
}

// Takes the pending rows from an index whose first `equal_count` columns are fixed.
static void look_up(Scan *scan, Index *index, unsigned equal_count) {
  scan->pending = (Span){index->rows, 0, scan->contents->table->rows};
  for (unsigned i = 0; i < index->key.count; i++) {
    EACH_UNTESTED(range, scan) {
      if (range->kind != CONDITION_RANGE || range->term.column != index->key.columns[i]) continue;
      if (i < equal_count && !condition_is_point(range)) continue;
      if (i == 0 && equal_count) {
        scan->pending = index_find(index, scan->contents->table, range->low);
        scan->untested &= ~bit_of(scan, range);
        break;
      }
      narrow(scan, range);
    }
  }
}

// Takes the pending rows by looking up each key of an IN. False if scanning is quicker.
static bool look_up_set(Scan *scan, const Condition *set) {
  const Table *table = scan->contents->table;
  int column = set->term.column;
  if (set->keys.count * FEW_ROWS > span_size(scan->pending)) return false;
  Index *index = NULL;
  if (contents_run(scan->contents, column) < RUN_SORTED) {
    index = scan->wanted = contents_index(scan->contents, &(IndexKey){{column}, 1});
    if (!index->rows) return false;
  }
  scan->gathered.count = 0;
  MAP_EACH (entry, &set->keys) {
    Span found = index ? index_find(index, table, entry->key)
                       : keys_narrow(table, column, scan->pending, entry->key, entry->key);
    for (Id at = found.first; at < found.end; at++) vec_push(&scan->gathered, span_row(found, at));
  }
  Id count = (Id)scan->gathered.count;
  order_rows(table, &(OrderTerm){.column = ROW_NUMBER}, 1, scan->gathered.items, count);
  scan->pending = (Span){scan->gathered.items, 0, count};
  scan->untested &= ~bit_of(scan, set);
  return true;
}

// Narrows the pending rows. Returns the column whose order they are in; ROW_NUMBER for row order.
static int choose_rows(Scan *scan) {
  unsigned all = scan->untested;
  if (scan->contents->table->rows <= FEW_ROWS) return ROW_NUMBER;
  narrow_by_arithmetic(scan);
  if (span_size(scan->pending) <= FEW_ROWS) return ROW_NUMBER;
  unsigned by_arithmetic = all & ~scan->untested;
  EACH_UNTESTED(set, scan) {
    if (set->kind != CONDITION_SET || !look_up_set(scan, set)) continue;
    scan->untested |= by_arithmetic;
    return ROW_NUMBER;
  }
  IndexKey key = {0};
  add_equal_columns(scan, &key, false);
  add_equal_columns(scan, &key, true);
  unsigned equal_count = key.count;
  add_ordered_column(scan, &key);
  Index *index = key.count && !scan->wanted ? contents_index(scan->contents, &key) : NULL;
  if (index && index->rows) {
    scan->untested = all;
    look_up(scan, index, equal_count);
    if (key.count > equal_count) return key.columns[equal_count];
  } else if (index) {
    scan->wanted = index;
    index->effort += SEARCH_EFFORT;
  }
  narrow_by_sorted_columns(scan);
  return ROW_NUMBER;
}

// Tests a batch of the pending rows. Batches grow, so that a LIMIT 1 wastes little.
static Span take_batch(Scan *scan) {
  Span span = scan->pending;
  Id size = MIN(scan->batch_size, span_size(span));
  // Whole blocks are the quickest to test.
  if (!span.rows && !scan->backwards) size = MIN(size, BLOCK_ROWS - span.first % BLOCK_ROWS);
  scan->batch_size = MIN(scan->batch_size * 4, BLOCK_ROWS);
  if (scan->backwards) {
    span.first = scan->pending.end -= size;
  } else {
    span.end = scan->pending.first += size;
  }
  if (scan->wanted) scan->wanted->effort += !span.rows && size == BLOCK_ROWS ? BLOCK_EFFORT : size;
  vec_reserve(&scan->batch, size);
  Id *rows = scan->batch.items;
  EACH_UNTESTED(condition, scan) {
    span = (Span){rows, 0, condition_filter(condition, scan->contents->table, span, rows)};
  }
  if (!scan->untested) {
    for (Id i = 0; i < size; i++) rows[i] = span_row(span, span.first + i);
    span = (Span){rows, 0, size};
  }
  if (scan->backwards) rows_reverse(rows, span.end);
  return span;
}

static void sort_into_ready(Scan *scan, Id count) {
  Id first = scan->unsorted.first;
  order_rows(scan->contents->table, scan->order, scan->order_count, scan->gathered.items + first,
             count);
  scan->ready = (Span){scan->gathered.items, first, first + count};
  scan->unsorted.first += count;
}

static void gather_and_sort(Scan *scan, bool in_row_order) {
  // Ties fall as they will once an index serves this look-up backwards.
  bool reversed = scan->plan->repeated && scan->order_count == 1 && scan->order[0].descending;
  if (in_row_order) scan->order_count = terms_to_sort(scan, false);
  scan->backwards = false;
  vec_reserve(&scan->gathered, scan->untested ? 0 : span_size(scan->pending));
  Id count = 0;  // If the pending rows are `gathered` itself, this trails them.
  while (span_size(scan->pending)) {
    Span batch = take_batch(scan);
    vec_reserve(&scan->gathered, (size_t)count + batch.end);
    for (Id i = 0; i < batch.end; i++) scan->gathered.items[count++] = span_row(batch, i);
  }
  Id *rows = scan->gathered.items;
  if (reversed) rows_reverse(rows, count);
  if (scan->wanted) scan->wanted->effort += (uint64_t)count * SORT_EFFORT;
  scan->unsorted = (Span){rows, 0, count};
  if (!scan->plan->grouping) {
    count = order_split_head(scan->contents->table, scan->order[0], rows, count);
  }
  sort_into_ready(scan, count);
}

void scan_start(Scan *scan, Contents *contents, const Plan *plan, sqlite3_value **operands,
                bool same_rows) {
  scan->contents = contents;
  scan->plan = plan;
  scan->ready = scan->pending = scan->unsorted = (Span){0};
  scan->wanted = NULL;
  scan->batch_size = FEW_ROWS / 4;
  if (!set_conditions(scan, operands, same_rows)) return;
  scan->pending.end = contents->table->rows;
  set_order(scan);
  int ordered_by = choose_rows(scan);
  bool in_order = ordered_by == ROW_NUMBER ? row_order_will_do(scan)
                  : scan->order_count == 1 ? scan->order[0].column == ordered_by
                                           : !scan->order_count;
  scan->backwards = scan->order_count && scan->order[0].descending;
  if (in_order || span_size(scan->pending) < 2) {
    scan_refill(scan);
  } else {
    gather_and_sort(scan, ordered_by == ROW_NUMBER);
  }
}

bool scan_start_quickly(Scan *scan, Contents *contents, const Plan *plan,
                        sqlite3_value **operands) {
  const Table *table = contents->table;
  const Term *term = plan->terms;
  if (plan->term_count != 1 || term->op != SQLITE_INDEX_CONSTRAINT_EQ || term->list ||
      plan->distinct || table->least_ints.count ||
      sqlite3_value_type(*operands) != SQLITE_INTEGER) {
    return false;
  }
  ColumnType type = key_type(table, term->column);
  int64_t integer = sqlite3_value_int64(*operands);
  if (type > COLUMN_ID || integer < 0) return false;
  uint64_t key = type == COLUMN_ID ? (uint64_t)integer + 1 : int_to_cell(integer);
  const ColumnFacts *facts = term->column == ROW_NUMBER ? NULL : &contents->facts[term->column];
  if (!facts || facts->run == RUN_CONSECUTIVE) {
    uint64_t row = key - key_at(table, term->column, 0);
    scan->ready = row < table->rows ? (Span){NULL, (Id)row, (Id)row + 1} : (Span){0};
  } else if (facts->index && (!plan->order_count || facts->run == RUN_UNIQUE)) {
    scan->ready = index_find(facts->index, table, key);
  } else {
    return false;
  }
  scan->pending = scan->unsorted = (Span){0};
  return true;
}

void scan_refill(Scan *scan) {
  if (span_size(scan->unsorted)) {
    sort_into_ready(scan, span_size(scan->unsorted));
  } else if (!scan->untested && !scan->backwards) {
    scan->ready = scan->pending;
    scan->pending.first = scan->pending.end;
  } else {
    while (scan_done(scan) && span_size(scan->pending)) scan->ready = take_batch(scan);
  }
}

void scan_free(Scan *scan) {
  for (size_t i = 0; i < PLAN_TERMS; i++) {
    if (scan->conditions[i].term.op) condition_free(&scan->conditions[i]);
  }
  vec_free(&scan->batch);
  vec_free(&scan->gathered);
}
