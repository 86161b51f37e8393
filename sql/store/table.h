// Rows of typed columns. A row's id is its position. Tables of the trace are declared in
// schema.def; analyses and SQL statements make their own from a TableSpec.
#pragma once

#include "sql/base/map.h"
#include "sql/base/value.h"
#include "sql/store/column.h"
#include "sql/store/strings.h"

typedef enum { COLUMN_INT, COLUMN_ID, COLUMN_REAL, COLUMN_STRING } ColumnType;

typedef struct {
  const char *name;
  ColumnType type;
  const char *description;
} ColumnSpec;

typedef struct {
  const char *name, *description;
  const ColumnSpec *columns;
  size_t column_count;
} TableSpec;

typedef struct {
  const TableSpec *spec;
  StringPool *strings;
  Id rows;
  Column *columns;
  uint64_t *open_cells;
  BlockHeap heap;
  Map least_ints;  // pair_key(column, row) where an INT truly is INT64_MIN, whose cell is NULL's.
  struct Front *front;  // Set if it stands in for a sieved table.
} Table;

// Passes a front's open block on; see sieve.h.
void front_empty(struct Front *front);

// Each type's C value as a cell and back. NO_INT, NO_ID, NaN and NO_STRING are the NULL cell,
// and the cells of INT and ID columns order as their values do, NULL first.
#define NAN_BITS UINT64_C(0x7FF8000000000000)
static inline uint64_t int_to_cell(int64_t value) { return signed_key(value); }
static inline int64_t int_from_cell(uint64_t cell) { return (int64_t)signed_key((int64_t)cell); }
static inline uint64_t id_to_cell(Id id) { return (Id)(id + 1); }
static inline Id id_from_cell(uint64_t cell) { return (Id)cell - 1; }
static inline uint64_t string_to_cell(StringId id) { return id; }
static inline StringId string_from_cell(uint64_t cell) { return (StringId)cell; }

static inline uint64_t real_to_cell(double value) {
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  return __builtin_isnan(value) ? 0 : bits ^ NAN_BITS;
}

static inline double real_from_cell(uint64_t cell) {
  double value;
  cell ^= NAN_BITS;
  memcpy(&value, &cell, sizeof value);
  return value;
}

// The spec and the pool must outlive the table.
void table_init(Table *table, const TableSpec *spec, StringPool *strings);
void table_free(Table *table);

void table_pack(Table *table);

// Appends a row of NULLs.
static inline Id table_add_row(Table *table) {
  if (table->rows && table->rows % BLOCK_ROWS == 0) table_pack(table);
  return table->rows++;
}

static inline uint64_t table_cell(const Table *table, size_t column, Id row) {
  return column_get(&table->columns[column], row);
}

static inline void table_set_cell(Table *table, size_t column, Id row, uint64_t cell) {
  column_set(&table->columns[column], &table->heap, row, cell);
}

// Appends `count` rows. For each column, `cells` has their cells, or NULL if all are NULL.
void table_append(Table *table, const uint64_t *const *cells, Id count);

Value table_value(const Table *table, size_t column, Id row);
// `value` is NULL or of the column's type. Unlike a cell, it may be INT64_MIN.
void table_set_value(Table *table, size_t column, Id row, Value value);
// Appends a row with a value for each column.
Id table_add_values(Table *table, const Value *values);
