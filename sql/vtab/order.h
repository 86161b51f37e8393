// Sorting of a table's rows by its columns, in linear time. Ties keep their order.
#pragma once

#include "sql/vtab/keys.h"

typedef struct {
  int column;
  bool descending;
  bool by_key;  // Strings need only be grouped, not put in the order of their text.
} OrderTerm;

void order_rows(const Table *table, const OrderTerm *terms, size_t term_count, Id *rows, Id count);

void rows_reverse(Id *rows, size_t count);

// Moves a few of the rows that sort first to the front, unsorted, and returns how many; all, if
// there are not many. A query with a LIMIT then never pays for sorting the rest.
Id order_split_head(const Table *table, OrderTerm first_term, Id *rows, Id count);
