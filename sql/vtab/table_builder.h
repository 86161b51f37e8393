// Makes a Table from SQL values. A column takes the type of its first value; integers among reals
// become reals; text among numbers, and blobs, are errors.
#pragma once

#include "sql/base/error.h"
#include "sql/store/table.h"

typedef struct {
  Table table;
  TableSpec spec;
  ColumnSpec *columns;
  bool *typed;  // By column: whether a value or a declaration has given it its type.
  Arena names;
} TableBuilder;

// The names are copied. NULL names them c0, c1, and so on.
TableBuilder *table_builder_new(StringPool *strings, const char *const *names, size_t count);
// Gives a column its type before any row is added.
void table_builder_declare(TableBuilder *builder, size_t column, ColumnType type);
// Takes a value for each column.
bool table_builder_add(TableBuilder *builder, const Value *values, Error *error);
// Forgets the rows and the types.
void table_builder_clear(TableBuilder *builder);
void table_builder_free(TableBuilder *builder);
