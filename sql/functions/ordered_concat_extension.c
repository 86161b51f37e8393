// `_ordered_concat`, which stands for group_concat(... ORDER BY ...): see newer_syntax.h.
#include <ctype.h>

#include "sql/engine/extension.h"
#include "sql/vtab/values.h"

// A row's values. Among the arguments they follow `how`.
enum { VALUE, SEPARATOR, FIRST_KEY };

typedef struct {
  const char *directions;
  size_t arrival;
  Value values[];
} Row;

typedef struct {
  Arena arena;
  const char *how;
  VEC(const Row *) rows;
} Pieces;

static Value kept(Arena *arena, sqlite3_value *given, bool as_text) {
  Value value = value_from_sqlite(given);
  if (as_text && value.type != VALUE_NULL && value.type != VALUE_TEXT) {
    const char *text = (const char *)sqlite3_value_text(given);
    value = value_string(text ? text : "");
  }
  if (value.type >= VALUE_TEXT) value.text.data = arena_copy(arena, value.text);
  return value;
}

static void add_piece(sqlite3_context *context, int count, sqlite3_value **arguments) {
  Pieces *pieces = sqlite3_aggregate_context(context, sizeof *pieces);
  if (!pieces) out_of_memory();
  if (count <= FIRST_KEY || sqlite3_value_bytes(arguments[0]) != count - FIRST_KEY) {
    sqlite3_result_error(context, "group_concat(): takes a value and at most a separator", -1);
    return;
  }
  if (sqlite3_value_type(arguments[1 + VALUE]) == SQLITE_NULL) return;
  Row *row = arena_alloc(&pieces->arena, sizeof *row + (size_t)(count - 1) * sizeof(Value));
  if (!pieces->how) pieces->how = kept(&pieces->arena, arguments[0], true).text.data;
  row->directions = pieces->how + 1;
  row->arrival = pieces->rows.count;
  for (int i = 0; i < count - 1; i++) {
    row->values[i] = kept(&pieces->arena, arguments[i + 1], i < FIRST_KEY);
  }
  vec_push(&pieces->rows, row);
}

static long double number_in(Value value) {
  return value.type == VALUE_INT ? (long double)value.integer : value.real;
}

// As SQL orders values that are not NULL.
static int compare_values(Value a, Value b) {
  if (a.type < VALUE_TEXT && b.type < VALUE_TEXT) return COMPARE(number_in(a), number_in(b));
  return a.type == b.type ? text_compare(a.text, b.text) : COMPARE(a.type, b.type);
}

static int compare_rows(const void *left, const void *right) {
  const Row *a = *(const Row *const *)left, *b = *(const Row *const *)right;
  for (size_t i = 0; a->directions[i]; i++) {
    Value x = a->values[FIRST_KEY + i], y = b->values[FIRST_KEY + i];
    int direction = (unsigned char)a->directions[i];
    int order = COMPARE(x.type != VALUE_NULL, y.type != VALUE_NULL) * (isupper(direction) ? -1 : 1);
    if (x.type != VALUE_NULL && y.type != VALUE_NULL) order = compare_values(x, y);
    if (order) return tolower(direction) == 'z' ? -order : order;
  }
  return COMPARE(a->arrival, b->arrival);
}

static int compare_texts(const void *left, const void *right) {
  const Row *a = *(const Row *const *)left, *b = *(const Row *const *)right;
  int order = text_compare(a->values[VALUE].text, b->values[VALUE].text);
  return order ? order : COMPARE(a->arrival, b->arrival);
}

// Keeps the first row to arrive with each value.
static void drop_repeats(Pieces *pieces) {
  vec_sort(&pieces->rows, compare_texts);
  const Row **rows = pieces->rows.items;
  size_t count = 1;
  VEC_EACH (row, &pieces->rows) {
    if (!text_equal((*row)->values[VALUE].text, rows[count - 1]->values[VALUE].text))
      rows[count++] = *row;
  }
  pieces->rows.count = count;
}

static void join_pieces(sqlite3_context *context) {
  Pieces *pieces = sqlite3_aggregate_context(context, 0);
  if (!pieces || !pieces->rows.count) return;
  if (pieces->how[0] == 'd') drop_repeats(pieces);
  vec_sort(&pieces->rows, compare_rows);
  Buffer joined = {0};
  VEC_EACH (row, &pieces->rows) {
    Value separator = (*row)->values[SEPARATOR];
    if (row > pieces->rows.items && separator.type != VALUE_NULL)
      buffer_add(&joined, separator.text);
    buffer_add(&joined, (*row)->values[VALUE].text);
  }
  result_copy(context, value_text(buffer_text(&joined)));
  buffer_free(&joined);
  vec_free(&pieces->rows);
  arena_free(&pieces->arena);
}

static void install(Engine *engine, sqlite3 *db) {
  (void)engine;
  sqlite3_create_function(db, "_ordered_concat", -1, SQLITE_UTF8, NULL, NULL, add_piece,
                          join_pieces);
}

const Extension ordered_concat_extension = {.install = install};
