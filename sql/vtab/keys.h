// Cells as keys: unsigned numbers that are 0 for NULL, equal where SQL's values are and, but for
// strings, ordered as they are.
#pragma once

#include "sql/store/table.h"

// Stands for a column's number: the row's own number, which reads as a COLUMN_ID.
enum { ROW_NUMBER = -1 };

static inline ColumnType key_type(const Table *table, int column) {
  return column == ROW_NUMBER ? COLUMN_ID : table->spec->columns[column].type;
}

static inline uint64_t real_key(double value) {
  uint64_t bits;
  value += 0.0;  // Makes -0 into 0.
  memcpy(&bits, &value, sizeof bits);
  return bits >> 63 ? ~bits : bits | UINT64_C(1) << 63;
}

static inline uint64_t key_at(const Table *table, int column, Id row) {
  if (column == ROW_NUMBER) return id_to_cell(row);
  uint64_t cell = table_cell(table, (size_t)column, row);
  return cell && key_type(table, column) == COLUMN_REAL ? real_key(real_from_cell(cell)) : cell;
}

// Positions [first, end) of `rows` or, if that is NULL, the rows with those numbers.
typedef struct {
  const Id *rows;
  Id first, end;
} Span;

static inline Id span_size(Span span) { return span.end - span.first; }
static inline Id span_row(Span span, Id at) { return span.rows ? span.rows[at] : at; }

// Writes a key for each row of the span.
void keys_read(const Table *table, int column, Span span, uint64_t *keys);
// The part of a span, which is in the column's order, whose keys lie in [low, high].
Span keys_narrow(const Table *table, int column, Span span, uint64_t low, uint64_t high);
// Whether the column holds INT64_MIN, which has no key.
bool keys_fall_short(const Table *table, int column);
