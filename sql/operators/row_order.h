// A table's rows in the order of some integer columns, for operators that work group by group.
#pragma once

#include "sql/base/sort.h"
#include "sql/store/table.h"

// An item for each row, in row order. To free().
static inline SortItem *row_order_new(const Table *table) {
  SortItem *order = NEW_ARRAY(SortItem, table->rows);
  for (Id row = 0; row < table->rows; row++) order[row].id = row;
  return order;
}

// Ties keep their order, so the most significant column goes last. Its cells are left as the keys.
static inline void row_order_sort(SortItem *order, const Table *table, size_t column) {
  for (Id i = 0; i < table->rows; i++) order[i].key = table_cell(table, column, order[i].id);
  sort_items(order, table->rows);
}
