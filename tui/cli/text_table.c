#include "tui/cli/text_table.h"

#include <sys/ioctl.h>

#include "tui/term/printable.h"

// A cell wider than WIDEST_COLUMN pushes its own row along instead of widening every row.
enum {
  MEASURED_ROWS = 2000,
  GAP = 2,
  NARROWEST_ELASTIC = 16,
  EASY_ELASTIC = 24,
  WIDEST_COLUMN = 100
};

static int terminal_width(FILE *out) {
  struct winsize size;
  return ioctl(fileno(out), TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

// Leaves out columns until the rest fit with their elastic ones still easy to read.
static void drop_columns(TextTable *table, int room) {
  for (;;) {
    int total = -GAP;
    TextColumn *next = NULL;
    VEC_EACH (column, &table->columns) {
      if (column->is_dropped) continue;
      total += (column->elastic ? MIN(column->width, EASY_ELASTIC) : column->width) + GAP;
      if (column->drop_rank >= (next ? next->drop_rank : 1)) next = column;
    }
    if (total <= room || !next) return;
    *next = (TextColumn){.width = -GAP, .is_dropped = true};
  }
}

// Narrows the widest elastic column until the table fits or none can give more.
static void fit(TextTable *table, int room) {
  int total = -GAP;
  VEC_EACH (column, &table->columns) total += column->width + GAP;
  for (; total > room; total--) {
    TextColumn *widest = NULL;
    VEC_EACH (column, &table->columns) {
      if (column->elastic && (!widest || column->width > widest->width)) widest = column;
    }
    if (!widest || widest->width <= NARROWEST_ELASTIC) return;
    widest->width--;
  }
}

static void measure(TextTable *table) {
  int room = terminal_width(table->out);
  for (size_t i = 0; i < table->cells.count; i++) {
    TextColumn *column = &table->columns.items[i % table->columns.count];
    int width = printable_width(table->cells.items[i]);
    column->elastic &= room > 0;
    column->width = MAX(column->width, MIN(width, column->elastic ? room : WIDEST_COLUMN));
  }
  if (room > 0) drop_columns(table, room);
  fit(table, room);
  table->measured = true;
}

static void pad(Buffer *line, int count) {
  for (; count > 0; count--) buffer_add_byte(line, ' ');
}

static void add_cell(Buffer *line, const TextColumn *column, Text cell) {
  if (column->is_dropped) return;
  int spare = column->width - printable_width(cell);
  const char *ellipsis = "";
  if (spare < 0 && column->elastic) {
    ellipsis = MB_CUR_MAX > 1 ? "…" : "~";
    cell = printable_prefix(cell, column->width - 1);
    spare = column->width - 1 - printable_width(cell);
  }
  if (column->right_aligned) pad(line, spare);
  buffer_add(line, cell);
  buffer_add_string(line, ellipsis);
  pad(line, GAP + (column->right_aligned ? 0 : MAX(spare, 0)));
}

static void write_rows(TextTable *table) {
  if (!table->measured) measure(table);
  Buffer line = {0};
  for (size_t i = 0; i < table->cells.count; i++) {
    size_t column = i % table->columns.count;
    add_cell(&line, &table->columns.items[column], table->cells.items[i]);
    if (column + 1 < table->columns.count) continue;
    while (line.length && line.data[line.length - 1] == ' ') line.length--;
    buffer_add_byte(&line, '\n');
    fwrite(line.data, 1, line.length, table->out);
    buffer_truncate(&line, 0);
  }
  buffer_free(&line);
  table->cells.count = 0;
  arena_reset(&table->arena);
}

void text_table_add(TextTable *table, Text cell) {
  vec_push(&table->cells, (Text){arena_copy(&table->arena, cell), cell.length});
  if (table->cells.count == MEASURED_ROWS * table->columns.count) write_rows(table);
}

void text_table_end(TextTable *table) {
  if (table->columns.count) write_rows(table);
  vec_free(&table->columns);
  vec_free(&table->cells);
  arena_free(&table->arena);
}
