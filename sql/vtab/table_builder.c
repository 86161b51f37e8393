#include "sql/vtab/table_builder.h"

TableBuilder *table_builder_new(StringPool *strings, const char *const *names, size_t count) {
  TableBuilder *builder = NEW(TableBuilder);
  builder->columns = arena_zeroed(&builder->names, count * sizeof *builder->columns);
  builder->typed = arena_zeroed(&builder->names, count * sizeof *builder->typed);
  for (size_t i = 0; i < count; i++) {
    builder->columns[i].name = names ? arena_copy(&builder->names, text_of(names[i]))
                                     : arena_format(&builder->names, "c%zu", i);
    builder->columns[i].description = "";
  }
  builder->spec = (TableSpec){"", "", builder->columns, count};
  table_init(&builder->table, &builder->spec, strings);
  return builder;
}

void table_builder_declare(TableBuilder *builder, size_t column, ColumnType type) {
  builder->columns[column].type = type;
  builder->typed[column] = true;
}

static void turn_integers_to_reals(TableBuilder *builder, size_t column) {
  Table *table = &builder->table;
  for (Id row = 0; row < table->rows; row++) {
    Value value = table_value(table, column, row);
    if (value.type == VALUE_NULL) continue;
    map_remove(&table->least_ints, pair_key((uint32_t)column, row));
    table_set_cell(table, column, row, real_to_cell((double)value.integer));
  }
  builder->columns[column].type = COLUMN_REAL;
}

// Makes the column able to hold `value`, which is not NULL.
static bool admit(TableBuilder *builder, size_t column, Value value, Error *error) {
  const ColumnSpec *spec = &builder->columns[column];
  if (value.type == VALUE_BLOB) return FAIL(error, "column '%s' cannot hold a blob", spec->name);
  ColumnType type = value.type == VALUE_INT    ? COLUMN_INT
                    : value.type == VALUE_REAL ? COLUMN_REAL
                                               : COLUMN_STRING;
  if (!builder->typed[column]) table_builder_declare(builder, column, type);
  if (type == spec->type) return true;
  if (type == COLUMN_STRING || spec->type == COLUMN_STRING) {
    return FAIL(error, "column '%s' mixes text and numbers; cast it to one type", spec->name);
  }
  if (type == COLUMN_REAL) turn_integers_to_reals(builder, column);
  return true;
}

bool table_builder_add(TableBuilder *builder, const Value *values, Error *error) {
  Table *table = &builder->table;
  Id row = table_add_row(table);
  for (size_t i = 0; i < builder->spec.column_count; i++) {
    Value value = values[i];
    if (value.type == VALUE_NULL) continue;
    if (value.type == VALUE_INT && value.integer != NO_INT && builder->typed[i] &&
        builder->columns[i].type == COLUMN_INT) {
      table_set_cell(table, i, row, int_to_cell(value.integer));  // By far the commonest case.
      continue;
    }
    if (!admit(builder, i, value, error)) return false;
    if (value.type == VALUE_INT && builder->columns[i].type == COLUMN_REAL) {
      value = value_real((double)value.integer);
    }
    table_set_value(table, i, row, value);
  }
  return true;
}

void table_builder_clear(TableBuilder *builder) {
  Table *table = &builder->table;
  if (table->rows <= BLOCK_ROWS) {  // Much cheaper than a new table, for a caller in a loop.
    for (size_t i = 0; i < builder->spec.column_count; i++) {
      if (table->columns[i].written_from == NO_ID) continue;
      memset(table->columns[i].open, 0, table->rows * sizeof(uint64_t));
    }
    map_free(&table->least_ints);
    table->rows = 0;
  } else {
    StringPool *strings = table->strings;
    table_free(table);
    table_init(table, &builder->spec, strings);
  }
  memset(builder->typed, 0, builder->spec.column_count * sizeof *builder->typed);
}

void table_builder_free(TableBuilder *builder) {
  if (!builder) return;
  table_free(&builder->table);
  arena_free(&builder->names);
  free(builder);
}
