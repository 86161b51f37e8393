#include "model/lists/list_comparison.h"

#include "model/lists/cells.h"
#include "model/names.h"

enum { TRACE, BASE, SIDES };

typedef struct {
  Id rows[SIDES];  // The first of each trace with its name, or NO_ID.
} Pair;

typedef struct {
  ListSide sides[SIDES];
  ListComparison *out;
  StringPool names;  // A name's id is one more than its pair's position.
  VEC(Pair) pairs;
  IntVec amounts;  // As the comparison's, by pair.
  size_t measure;
} Comparer;

static bool is_compared(const ListKind *kind, size_t column) {
  return list_unit_is_amount(kind->columns[column].unit) &&
         column != list_column(kind, kind->match.column);
}

// The threads of a binder pool are named for their pid, and take calls by turns.
static Text without_pool_number(Text name) {
  Text pool, number;
  return text_split(name, TEXT("inder:"), &pool, &number) ? pool : name;
}

static void add_name(const Listing *listing, Id row, Buffer *name) {
  const ListMatch *match = &listing->kind->match;
  if (match->process) {
    Id upid = listing->items.items[row].upid;
    const char *process = process_short_name(listing->store, upid);
    buffer_add_string(name, process ? process : process_label(listing->store, upid).text);
  }
  buffer_add_byte(name, '\0');
  if (!match->column) return;
  Value value = listing_value(listing, list_column(listing->kind, match->column), row);
  if (value.type == VALUE_INT) buffer_add_int(name, value.integer);
  if (value.type == VALUE_TEXT) buffer_add(name, without_pool_number(value.text));
}

static int64_t *amounts_of(const IntVec *amounts, size_t columns, size_t row, size_t column) {
  return &amounts->items[(row * columns + column) * SIDES];
}

static size_t find_pair(Comparer *comparer, Text name) {
  size_t pair = strings_intern(&comparer->names, name) - 1;
  if (pair < comparer->pairs.count) return pair;
  vec_push(&comparer->pairs, (Pair){{NO_ID, NO_ID}});
  for (size_t i = 0; i < comparer->out->own_columns * SIDES; i++)
    vec_push(&comparer->amounts, NO_INT);
  return pair;
}

static void add_side(Comparer *comparer, size_t side) {
  const Listing *listing = comparer->sides[side].listing;
  const ListKind *kind = listing->kind;
  Buffer name = {0};
  VEC_EACH (row, comparer->sides[side].rows) {
    buffer_truncate(&name, 0);
    add_name(listing, *row, &name);
    size_t pair = find_pair(comparer, buffer_text(&name));
    Id *first = &comparer->pairs.items[pair].rows[side];
    *first = MIN(*first, *row);
    for (size_t i = 0; i < kind->column_count; i++) {
      int64_t value = is_compared(kind, i) ? listing_weight(listing, i, *row) : NO_INT;
      int64_t *sum = &amounts_of(&comparer->amounts, kind->column_count, pair, i)[side];
      bool is_sum = *sum != NO_INT && value != NO_INT && !(kind->columns[i].audience & IS_GREATEST);
      *sum = is_sum ? add_clamped(*sum, value) : MAX(*sum, value);
    }
  }
  buffer_free(&name);
}

// What a trace lacks has nothing of whatever that trace measured, and no score.
static void fill_absent(Comparer *comparer, size_t side) {
  const Listing *listing = comparer->sides[side].listing;
  const ListKind *kind = listing->kind;
  for (size_t i = 0; i < kind->column_count; i++) {
    bool is_measured = kind->weight || listing_has_values(listing, i);
    if (!is_compared(kind, i) || kind->columns[i].unit == LIST_SCORE || !is_measured) continue;
    for (size_t pair = 0; pair < comparer->pairs.count; pair++) {
      if (comparer->pairs.items[pair].rows[side] == NO_ID)
        amounts_of(&comparer->amounts, kind->column_count, pair, i)[side] = 0;
    }
  }
}

static int64_t change_of(const int64_t *amounts) {
  if (amounts[TRACE] == NO_INT || amounts[BASE] == NO_INT) return NO_INT;
  return subtract_clamped(amounts[TRACE], amounts[BASE]);
}

static void describe_kind(ListComparison *out, const ListKind *kind, size_t measure) {
  out->kind = *kind;
  out->kind.columns = out->columns;
  out->kind.key = NULL;
  size_t count = 0;
  for (; count < kind->column_count; count++) {
    ListColumn *column = &out->columns[count];
    *column = kind->columns[count];
    if (is_compared(kind, count)) column->audience |= IS_CHANGE;
    if (column->unit == LIST_TIME) column->audience = 0;
    if (!out->kind.key && column->audience & FOR_PEOPLE) out->kind.key = column->name;
  }
  ListUnit unit = kind->columns[measure].unit;
  out->columns[count++] = (ListColumn){"presence", LIST_TEXT, FOR_ALL | IF_RECORDED | DROP_RANK};
  out->columns[count++] = (ListColumn){"before", unit, FOR_ALL | 2 * DROP_RANK};
  out->columns[count++] = (ListColumn){"after", unit, FOR_ALL | DROP_RANK};
  out->kind.column_count = count;
}

// A name stands for every process that has it, so its label loses the pid. The base's ids mean
// nothing in this trace.
static void put_description(const Comparer *comparer, const Pair *pair, size_t column,
                            RowWriter *row) {
  size_t side = pair->rows[TRACE] == NO_ID ? BASE : TRACE;
  const Listing *listing = comparer->sides[side].listing;
  const ListColumn *spec = &listing->kind->columns[column];
  Value value = listing_value(listing, column, pair->rows[side]);
  if (value.type == VALUE_TEXT) {
    row_text(row, spec->audience & FOR_SCRIPTS ? value.text : label_without_id(value.text));
  } else {
    bool is_kept = side == TRACE || list_unit_is_amount(spec->unit);
    row_put(row, is_kept ? table_cell(&listing->cells, column, pair->rows[side]) : 0);
  }
}

static void add_row(const Comparer *comparer, const Pair *pair, const int64_t *amounts) {
  ListComparison *out = comparer->out;
  const Listing *own = comparer->sides[TRACE].listing;
  RowWriter row = row_begin(&out->listing->cells);
  for (size_t i = 0; i < out->own_columns; i++) {
    if (is_compared(own->kind, i)) {
      row_int(&row, change_of(&amounts[i * SIDES]));
    } else {
      put_description(comparer, pair, i, &row);
    }
    for (size_t side = 0; side < SIDES; side++) vec_push(&out->amounts, amounts[i * SIDES + side]);
  }
  Id mine = pair->rows[TRACE];
  row_text(&row, text_of(mine == NO_ID ? "gone" : pair->rows[BASE] == NO_ID ? "new" : NULL));
  row_int(&row, amounts[comparer->measure * SIDES + BASE]);
  row_int(&row, amounts[comparer->measure * SIDES + TRACE]);
  vec_push(&out->rows, mine);
  vec_push(&out->listing->items,
           mine == NO_ID ? item_of_process(NO_ID, INT64_MIN, INT64_MAX) : own->items.items[mine]);
}

// `amounts` are the column's two.
static bool shows_change(const ListColumn *column, const int64_t *amounts, const char *measure) {
  int64_t change = change_of(amounts);
  return change && change != NO_INT &&
         (column->audience & FOR_PEOPLE || list_column_is_of(column, measure));
}

static bool has_changed(const ListKind *kind, const int64_t *amounts, const char *measure) {
  for (size_t i = 0; i < kind->column_count; i++) {
    if (shows_change(&kind->columns[i], &amounts[i * SIDES], measure)) return true;
  }
  return false;
}

ListComparison *listing_compare(ListSide trace, ListSide base, const char *measure) {
  const ListKind *kind = trace.listing->kind;
  ListComparison *out = NEW(ListComparison);
  Comparer comparer = {
      {trace, base}, out, .measure = list_column(kind, measure ? measure : kind->weight)};
  out->own_columns = kind->column_count;
  describe_kind(out, kind, comparer.measure);
  out->listing = listing_new(&out->kind, trace.listing->store);
  out->listing->is_difference = true;
  strings_init(&comparer.names);
  for (size_t side = 0; side < SIDES; side++) add_side(&comparer, side);
  for (size_t side = 0; side < SIDES; side++) fill_absent(&comparer, side);
  for (size_t pair = 0; pair < comparer.pairs.count; pair++) {
    const int64_t *amounts = amounts_of(&comparer.amounts, out->own_columns, pair, 0);
    if (has_changed(kind, amounts, measure))
      add_row(&comparer, &comparer.pairs.items[pair], amounts);
  }
  strings_free(&comparer.names);
  vec_free(&comparer.pairs);
  vec_free(&comparer.amounts);
  return out;
}

void list_comparison_free(ListComparison *comparison) {
  if (!comparison) return;
  listing_free(comparison->listing);
  vec_free(&comparison->rows);
  vec_free(&comparison->amounts);
  free(comparison);
}

void list_comparison_describe(const ListComparison *comparison, Id row, const char *measure,
                              Buffer *out) {
  const Listing *listing = comparison->listing;
  size_t key = list_column(listing->kind, listing->kind->key);
  Value name = listing_value(listing, key, row);
  Value presence = listing_value(listing, comparison->own_columns, row);
  Label label = name.type == VALUE_TEXT ? (Label){""} : listing_label(listing, key, row);
  buffer_add(out, name.type == VALUE_TEXT ? name.text : text_of(label.text));
  buffer_add_string(out, presence.type == VALUE_NULL            ? ", from the base to this trace"
                         : comparison->rows.items[row] == NO_ID ? " is only in the base"
                                                                : " is only in this trace");
  const char *gap = "\n";
  for (size_t i = 0; i < comparison->own_columns; i++) {
    const ListColumn *column = &comparison->columns[i];
    const int64_t *amounts = amounts_of(&comparison->amounts, comparison->own_columns, row, i);
    if (!shows_change(column, amounts, measure)) continue;
    buffer_format(out, "%s%s %s → %s", gap, list_column_title(column->name).text,
                  list_amount_label(column->unit, amounts[BASE]).text,
                  list_amount_label(column->unit, amounts[TRACE]).text);
    gap = " · ";
  }
  buffer_add_byte(out, '\n');
}
