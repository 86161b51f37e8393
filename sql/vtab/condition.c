#include "sql/vtab/condition.h"

#include <math.h>

#include "sql/store/select.h"

#define TWO_TO_63 9223372036854775808.0

// Where an operand lies among a column's keys: at `key`, or between it and the next.
typedef struct {
  uint64_t key;
  bool between;
} Place;

#define BELOW_ALL ((Place){0, true})
#define ABOVE_ALL ((Place){UINT64_MAX, true})

static Place place_among_integers(ColumnType type, int64_t integer, bool between) {
  if (type == COLUMN_ID) return integer < 0 ? BELOW_ALL : (Place){(uint64_t)integer + 1, between};
  return integer == INT64_MIN ? BELOW_ALL : (Place){int_to_cell(integer), between};
}

static Place place_of_integer(ColumnType type, int64_t integer) {
  if (type != COLUMN_REAL) return place_among_integers(type, integer, false);
  double nearest = (double)integer;
  if (nearest >= TWO_TO_63 || (int64_t)nearest > integer) {
    return (Place){real_key(nearest) - 1, true};
  }
  return (Place){real_key(nearest), (int64_t)nearest < integer};
}

static Place place_of_real(ColumnType type, double real) {
  if (type == COLUMN_REAL) return (Place){real_key(real), false};
  if (real >= TWO_TO_63) return ABOVE_ALL;
  if (real < -TWO_TO_63) return BELOW_ALL;
  return place_among_integers(type, (int64_t)floor(real), floor(real) < real);
}

// False if that depends on the operand's affinity, which SQLite does not tell. Places among strings
// serve only for equality.
static bool find_place(const Table *table, Term term, sqlite3_value *operand, Place *place) {
  ColumnType type = key_type(table, term.column);
  Value value = value_from_sqlite(operand);
  if (type == COLUMN_STRING) {
    StringId id = value.type == VALUE_TEXT ? strings_find(table->strings, value.text) : NO_STRING;
    *place = id ? (Place){id, false} : ABOVE_ALL;
    return value.type == VALUE_TEXT || value.type == VALUE_BLOB;
  }
  if (value.type == VALUE_TEXT) {
    if (!term.numeric) return false;
    value = value_as_number(operand);
  }
  *place = value.type == VALUE_INT    ? place_of_integer(type, value.integer)
           : value.type == VALUE_REAL ? place_of_real(type, value.real)
                                      : ABOVE_ALL;
  return true;
}

static void set_keys(Condition *condition, ConditionKind kind, uint64_t low, uint64_t high) {
  condition->kind = kind;
  condition->low = low;
  condition->high = high;
}

static void set_none(Condition *condition) { set_keys(condition, CONDITION_RANGE, 1, 0); }

static void set_above(Condition *condition, uint64_t key) {
  set_keys(condition, CONDITION_RANGE, key + 1, UINT64_MAX);
  if (key == UINT64_MAX) set_none(condition);
}

static void set_comparison(Condition *condition, Place place) {
  uint64_t below = place.between ? place.key : place.key - 1;
  switch (condition->term.op) {
    case SQLITE_INDEX_CONSTRAINT_LT: set_keys(condition, CONDITION_RANGE, 1, below); break;
    case SQLITE_INDEX_CONSTRAINT_LE: set_keys(condition, CONDITION_RANGE, 1, place.key); break;
    case SQLITE_INDEX_CONSTRAINT_GT: set_above(condition, place.key); break;
    case SQLITE_INDEX_CONSTRAINT_GE: set_above(condition, below); break;
    case SQLITE_INDEX_CONSTRAINT_NE:
      set_keys(condition, CONDITION_EXCEPT, 0, place.between ? 0 : place.key);
      break;
    case SQLITE_INDEX_CONSTRAINT_EQ:
    case SQLITE_INDEX_CONSTRAINT_IS:
      set_keys(condition, CONDITION_RANGE, place.key, place.key);
      if (place.between) set_none(condition);
      break;
    default: break;
  }
}

static void set_list(Condition *condition, const Table *table, sqlite3_value *list) {
  sqlite3_value *item;
  int status = sqlite3_vtab_in_first(list, &item);
  for (; status == SQLITE_OK; status = sqlite3_vtab_in_next(list, &item)) {
    Place place;
    if (sqlite3_value_type(item) == SQLITE_NULL) continue;
    if (!find_place(table, condition->term, item, &place)) return;
    if (!place.between) map_put(&condition->keys, place.key, true);
  }
  if (status != SQLITE_DONE) out_of_memory();
  condition->kind = CONDITION_SET;
  if (!condition->keys.count) set_none(condition);
}

static bool tests_equality(unsigned char op) {
  return op == SQLITE_INDEX_CONSTRAINT_EQ || op == SQLITE_INDEX_CONSTRAINT_IS ||
         op == SQLITE_INDEX_CONSTRAINT_NE;
}

static void set_from_text(Condition *condition, const Table *table, sqlite3_value *operand) {
  Place place;
  buffer_truncate(&condition->text, 0);
  buffer_add(&condition->text, value_from_sqlite(operand).text);
  condition->from_text = true;
  if (tests_equality(condition->term.op)) {
    if (find_place(table, condition->term, operand, &place)) set_comparison(condition, place);
  } else if (condition->term.literal) {
    condition->kind = CONDITION_TEXT;
  }
}

// Joins such as a frame's name to its token would otherwise read every row for each look-up.
static void set_from_spelling(Condition *condition, Contents *contents, int64_t integer) {
  if (condition->term.op != SQLITE_INDEX_CONSTRAINT_EQ ||
      !contents_spells_plainly(contents, condition->term.column)) {
    return;
  }
  buffer_truncate(&condition->text, 0);
  buffer_add_int(&condition->text, integer);
  StringId id = strings_find(contents->table->strings, buffer_text(&condition->text));
  set_comparison(condition, id ? (Place){id, false} : ABOVE_ALL);
}

void condition_set(Condition *condition, Contents *contents, Term term, sqlite3_value *operand) {
  const Table *table = contents->table;
  if (condition->keys.entries) map_free(&condition->keys);
  condition->term = term;
  condition->kind = CONDITION_ANY;
  condition->from_text = false;
  Place place;
  if (keys_fall_short(table, term.column)) return;
  if (term.op == SQLITE_INDEX_CONSTRAINT_ISNULL) {
    set_keys(condition, CONDITION_RANGE, 0, 0);
  } else if (term.op == SQLITE_INDEX_CONSTRAINT_ISNOTNULL) {
    set_above(condition, 0);
  } else if (term.list) {
    set_list(condition, table, operand);
  } else if (sqlite3_value_type(operand) == SQLITE_NULL) {
    set_keys(condition, CONDITION_RANGE, term.op != SQLITE_INDEX_CONSTRAINT_IS, 0);
  } else if (key_type(table, term.column) != COLUMN_STRING) {
    if (find_place(table, term, operand, &place)) set_comparison(condition, place);
  } else if (sqlite3_value_type(operand) == SQLITE_TEXT) {
    set_from_text(condition, table, operand);
  } else if (sqlite3_value_type(operand) == SQLITE_INTEGER) {
    set_from_spelling(condition, contents, sqlite3_value_int64(operand));
  }
}

bool condition_holds_text(const Condition *condition, Term term, sqlite3_value *operand) {
  const Term *held = &condition->term;
  return condition->from_text && held->column == term.column && held->op == term.op &&
         held->literal == term.literal && !term.list &&
         sqlite3_value_type(operand) == SQLITE_TEXT &&
         text_equal(buffer_text(&condition->text), value_from_sqlite(operand).text);
}

void condition_free(Condition *condition) {
  map_free(&condition->keys);
  buffer_free(&condition->text);
}

static bool text_passes(const Condition *condition, Text text) {
  Text operand = buffer_text(&condition->text);
  switch (condition->term.op) {
    case SQLITE_INDEX_CONSTRAINT_GLOB: return sqlite3_strglob(operand.data, text.data) == 0;
    case SQLITE_INDEX_CONSTRAINT_LIKE: return sqlite3_strlike(operand.data, text.data, 0) == 0;
    case SQLITE_INDEX_CONSTRAINT_LT: return text_compare(text, operand) < 0;
    case SQLITE_INDEX_CONSTRAINT_LE: return text_compare(text, operand) <= 0;
    case SQLITE_INDEX_CONSTRAINT_GT: return text_compare(text, operand) > 0;
    default: return text_compare(text, operand) >= 0;
  }
}

static bool string_passes(Condition *condition, const StringPool *strings, uint64_t id) {
  const uint64_t *known = map_find(&condition->keys, id);
  if (known) return *known;
  bool passes = id && text_passes(condition, strings_text(strings, (StringId)id));
  map_put(&condition->keys, id, passes);
  return passes;
}

#define KEEP_ROWS_IF(test)                         \
  for (Id i = 0; i < count; i++) {                 \
    uint64_t key = keys[i];                        \
    passed[kept] = span_row(span, span.first + i); \
    kept += (test);                                \
  }

Id condition_filter(Condition *condition, const Table *table, Span span, Id *passed) {
  uint64_t keys[BLOCK_ROWS], low = condition->low, high = condition->high;
  Id count = span_size(span), kept = 0;
  int column = condition->term.column;
  bool is_block = !span.rows && count == BLOCK_ROWS && column != ROW_NUMBER &&
                  key_type(table, column) != COLUMN_REAL;
  if (is_block && condition->kind == CONDITION_RANGE &&
      column_select(&table->columns[column], span.first, low, high, passed, &kept))
    return kept;
  keys_read(table, column, span, keys);
  switch (condition->kind) {
    case CONDITION_ANY:
      for (; kept < count; kept++) passed[kept] = span_row(span, span.first + kept);
      break;
    case CONDITION_RANGE:
      if (low <= high) KEEP_ROWS_IF(key - low <= high - low)
      break;
    case CONDITION_EXCEPT: KEEP_ROWS_IF(key != low && key != high) break;
    case CONDITION_SET: KEEP_ROWS_IF(map_find(&condition->keys, key) != NULL) break;
    case CONDITION_TEXT: KEEP_ROWS_IF(string_passes(condition, table->strings, key)) break;
  }
  return kept;
}
