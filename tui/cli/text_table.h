// Rows of text in aligned columns. The first rows set the widths, and the rest stream out.
#pragma once

#include <stdio.h>

#include "sql/base/arena.h"
#include "sql/base/vec.h"

typedef struct {
  int width;
  bool right_aligned, elastic;
  unsigned drop_rank;  // If the terminal is too narrow, the greatest above 0 is left out first.
  bool is_dropped;
} TextColumn;

typedef struct {
  FILE *out;
  VEC(TextColumn) columns;
  VEC(Text) cells;  // Those not yet written, row by row.
  Arena arena;
  bool measured;
} TextTable;

// Adds the next cell, which must be printable.
void text_table_add(TextTable *table, Text cell);
// Writes what is left and frees the table.
void text_table_end(TextTable *table);
