#include "sql/vtab/keys.h"

#include "sql/base/search.h"

// Listed rows mostly share a block with the one before.
static void read_listed(const Column *column, const Id *rows, Id count, uint64_t *restrict keys) {
  for (Id i = 0; i < count;) {
    Id number = rows[i] >> BLOCK_BITS;
    if (number >= column->packed.count) {
      keys[i] = column_get(column, rows[i]);
      i++;
      continue;
    }
    Block block = column->packed.items[number];
    for (; i < count && rows[i] >> BLOCK_BITS == number; i++)
      keys[i] = block_get(&block, rows[i] % BLOCK_ROWS);
  }
}

void keys_read(const Table *table, int column, Span span, uint64_t *keys) {
  Id count = span_size(span);
  if (column == ROW_NUMBER) {
    for (Id i = 0; i < count; i++) keys[i] = id_to_cell(span_row(span, span.first + i));
    return;
  }
  const Column *cells = &table->columns[column];
  if (span.rows) {
    read_listed(cells, span.rows + span.first, count, keys);
  } else {
    column_read(cells, span.first, count, keys);
  }
  if (key_type(table, column) != COLUMN_REAL) return;
  for (Id i = 0; i < count; i++) keys[i] = keys[i] ? real_key(real_from_cell(keys[i])) : 0;
}

// The first position whose key is above `limit`.
static Id first_above(const Table *table, int column, Span span, uint64_t limit) {
  Id at = span.first;
  BISECT(at, span.end, key_at(table, column, span_row(span, at)) <= limit);
  return at;
}

// The same, in steps that double: quicker when the answer is near the start.
static Id gallop_above(const Table *table, int column, Span span, uint64_t limit) {
  for (size_t step = 1; step < span_size(span); step *= 2) {
    Id probe = span.first + (Id)step;
    if (key_at(table, column, span_row(span, probe)) > limit) {
      span.end = probe;
    } else {
      span.first = probe;
    }
  }
  return first_above(table, column, span, limit);
}

Span keys_narrow(const Table *table, int column, Span span, uint64_t low, uint64_t high) {
  if (!span_size(span)) return span;
  if (key_at(table, column, span_row(span, span.first)) < low) {
    span.first = first_above(table, column, span, low - 1);
    if (high < UINT64_MAX) span.end = gallop_above(table, column, span, high);
  } else if (high < UINT64_MAX) {
    span.end = first_above(table, column, span, high);
  }
  return span;
}

bool keys_fall_short(const Table *table, int column) {
  if (!table->least_ints.count) return false;
  MAP_EACH (entry, &table->least_ints) {
    if ((int)(entry->key >> 32) == column) return true;
  }
  return false;
}
