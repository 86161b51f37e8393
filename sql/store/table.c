#include "sql/store/table.h"

// The open blocks are staggered by a cache line, or one row's cells would all share a cache set.
enum { OPEN_STRIDE = BLOCK_ROWS + 8 };

void table_init(Table *table, const TableSpec *spec, StringPool *strings) {
  *table = (Table){.spec = spec,
                   .strings = strings,
                   .columns = NEW_ARRAY(Column, spec->column_count),
                   .open_cells = NEW_ARRAY(uint64_t, spec->column_count * OPEN_STRIDE)};
  for (size_t i = 0; i < spec->column_count; i++) {
    table->columns[i] = (Column){table->open_cells + i * OPEN_STRIDE, .written_from = NO_ID};
  }
}

void table_free(Table *table) {
  for (size_t i = 0; i < table->spec->column_count; i++) vec_free(&table->columns[i].packed);
  free(table->columns);
  free(table->open_cells);
  arena_free(&table->heap.arena);
  map_free(&table->least_ints);
}

void table_pack(Table *table) {
  if (table->rows >= NO_ID - BLOCK_ROWS) die("a table has more than 2^32 rows");
  if (table->front) {
    front_empty(table->front);
    return;
  }
  for (size_t i = 0; i < table->spec->column_count; i++) {
    column_pack(&table->columns[i], &table->heap);
  }
}

void table_append(Table *table, const uint64_t *const *cells, Id count) {
  for (Id done = 0; done < count;) {
    Id row = table_add_row(table), index = row % BLOCK_ROWS;
    Id run = MIN(count - done, BLOCK_ROWS - index);
    for (size_t i = 0; i < table->spec->column_count; i++) {
      if (!cells[i]) continue;
      table->columns[i].written_from = row - index;
      memcpy(table->columns[i].open + index, cells[i] + done, run * sizeof **cells);
    }
    table->rows = row + run;
    done += run;
  }
}

Value table_value(const Table *table, size_t column, Id row) {
  uint64_t cell = table_cell(table, column, row);
  if (!cell && !map_find(&table->least_ints, pair_key((uint32_t)column, row))) return value_null();
  switch (table->spec->columns[column].type) {
    case COLUMN_INT: return value_int(int_from_cell(cell));
    case COLUMN_ID: return value_int(id_from_cell(cell));
    case COLUMN_REAL: return value_real(real_from_cell(cell));
    default: return value_text(strings_text(table->strings, string_from_cell(cell)));
  }
}

static uint64_t cell_of(Table *table, ColumnType type, Value value) {
  if (value.type == VALUE_NULL) return 0;
  switch (type) {
    case COLUMN_INT: return int_to_cell(value.integer);
    case COLUMN_ID: return id_to_cell((Id)value.integer);
    case COLUMN_REAL: return real_to_cell(value.real);
    default: return string_to_cell(strings_intern(table->strings, value.text));
  }
}

void table_set_value(Table *table, size_t column, Id row, Value value) {
  uint64_t key = pair_key((uint32_t)column, row);
  if (value.type == VALUE_INT && value.integer == INT64_MIN) {
    map_put(&table->least_ints, key, 1);
  } else if (table->least_ints.count) {
    map_remove(&table->least_ints, key);
  }
  table_set_cell(table, column, row, cell_of(table, table->spec->columns[column].type, value));
}

Id table_add_values(Table *table, const Value *values) {
  Id row = table_add_row(table);
  for (size_t i = 0; i < table->spec->column_count; i++) table_set_value(table, i, row, values[i]);
  return row;
}
