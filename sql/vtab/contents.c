#include "sql/vtab/contents.h"

#include <math.h>

#include "sql/vtab/order.h"

// Building an index costs about as much as this many scans of a column.
enum { SCANS_PER_BUILD = 4, LEAST_EFFORT = 256 };

Contents *contents_borrow(const Table *table) {
  Contents *contents = NEW(Contents);
  contents->references = 1;
  contents->table = table;
  contents->facts = NEW_ARRAY(ColumnFacts, table->spec->column_count);
  return contents;
}

Contents *contents_own(TableBuilder *builder) {
  Contents *contents = contents_borrow(&builder->table);
  contents->builder = builder;
  return contents;
}

Contents *contents_share(Contents *contents) {
  contents->references++;
  return contents;
}

static void drop_indexes(Contents *contents) {
  VEC_EACH (index, &contents->indexes) {
    free((*index)->rows);
    free((*index)->starts);
    map_free(&(*index)->places);
    free(*index);
  }
  vec_free(&contents->indexes);
}

void contents_release(Contents *contents) {
  if (!contents || --contents->references) return;
  drop_indexes(contents);
  table_builder_free(contents->builder);
  if (contents->strings) strings_free(contents->strings);
  free(contents->strings);
  buffer_free(&contents->signature);
  free(contents->rowids);
  free(contents->facts);
  free(contents);
}

void contents_forget(Contents *contents) {
  drop_indexes(contents);
  memset(contents->facts, 0, contents->table->spec->column_count * sizeof *contents->facts);
}

static Span block_from(const Table *table, Id first) {
  return (Span){NULL, first, first + MIN(BLOCK_ROWS, table->rows - first)};
}

static Run find_run(const Table *table, int column) {
  if (key_type(table, column) == COLUMN_STRING) return RUN_UNSORTED;
  if (!table->rows) return RUN_UNIQUE;
  uint64_t keys[BLOCK_ROWS + 1];
  bool falls = false, repeats = false;
  for (Id first = 0; first < table->rows && !falls; first += BLOCK_ROWS) {
    Span block = block_from(table, first);
    if (first) block.first--;
    keys_read(table, column, block, keys);
    for (Id i = 1; i < span_size(block); i++) {
      falls |= keys[i] < keys[i - 1];
      repeats |= keys[i] == keys[i - 1];
    }
  }
  if (falls) return RUN_UNSORTED;
  if (repeats) return RUN_SORTED;
  uint64_t range = key_at(table, column, table->rows - 1) - key_at(table, column, 0);
  return range == table->rows - 1 ? RUN_CONSECUTIVE : RUN_UNIQUE;
}

Run contents_run(Contents *contents, int column) {
  if (column == ROW_NUMBER) return RUN_CONSECUTIVE;
  ColumnFacts *facts = &contents->facts[column];
  if (facts->run == RUN_UNKNOWN) facts->run = find_run(contents->table, column);
  return facts->run;
}

static bool is_plainly_spelt(Text text) {
  if (!text.data || text.data[strspn(text.data, "0123456789+-.eE \t\n\v\f\r")]) return true;
  if (!strpbrk(text.data, "0123456789")) return true;
  int64_t integer;
  char first = text.data[text.data[0] == '-'];
  return text_to_int(text, &integer) && ((first >= '1' && first <= '9') || text.length == 1);
}

bool contents_spells_plainly(Contents *contents, int column) {
  const Table *table = contents->table;
  ColumnFacts *facts = &contents->facts[column];
  if (facts->spelling_known) return facts->spells_plainly;
  facts->spelling_known = facts->spells_plainly = true;
  for (Id row = 0; row < table->rows && facts->spells_plainly; row++) {
    StringId id = string_from_cell(key_at(table, column, row));
    facts->spells_plainly = is_plainly_spelt(strings_text(table->strings, id));
  }
  return facts->spells_plainly;
}

Id contents_sample(const Contents *contents, Id *rows) {
  uint64_t total = contents->table->rows, count = MIN(total, SAMPLE_ROWS);
  for (uint64_t i = 0; i < count; i++) {
    // One row from each stretch, at a scrambled offset, so that periodic data cannot fool it.
    uint64_t scrambled = i * UINT64_C(0x9E3779B97F4A7C15) >> 32;
    rows[i] = (Id)(i * total / count + scrambled % (total / count));
  }
  return (Id)count;
}

// Two estimates of the number of distinct values: Haas and Stokes's suits even data, and Charikar's
// skewed. Each errs low on the other kind.
static double estimate_distinct(double rows, double sampled, double distinct, double singles) {
  double even = sampled * distinct / (sampled - singles + singles * sampled / rows);
  double skewed = sqrt(rows / sampled) * singles + distinct - singles;
  return MAX(even, skewed);
}

static double estimate_matches(const Contents *contents, int column) {
  Id rows[SAMPLE_ROWS], count = contents_sample(contents, rows);
  Map seen = {0};
  uint64_t least = UINT64_MAX, greatest = 0;
  double present = 0, singles = 0;
  for (Id i = 0; i < count; i++) {
    uint64_t key = key_at(contents->table, column, rows[i]);
    if (!key) continue;
    uint64_t times = ++*map_slot(&seen, key, 0);
    singles += (times == 1) - (times == 2);
    present++;
    least = MIN(least, key);
    greatest = MAX(greatest, key);
  }
  double distinct = (double)seen.count;
  map_free(&seen);
  if (distinct == 0) return 1;
  double total = contents->table->rows * present / count, range = (double)(greatest - least) + 1;
  double values = estimate_distinct(total, present, distinct, singles);
  // Small integers are usually ids of another table, and a join will look up each of those.
  bool like_ids = key_type(contents->table, column) != COLUMN_STRING && range <= total;
  return total / (like_ids ? MAX(values, range) : values);
}

double contents_matches(Contents *contents, int column) {
  if (column == ROW_NUMBER) return 1;
  ColumnFacts *facts = &contents->facts[column];
  if (!facts->matches_known) facts->matches = estimate_matches(contents, column);
  facts->matches_known = true;
  return facts->matches;
}

static void build_index(Index *index, const Table *table) {
  OrderTerm terms[INDEX_COLUMNS];
  for (unsigned i = 0; i < index->key.count; i++) {
    terms[i] = (OrderTerm){.column = index->key.columns[i], .by_key = true};
  }
  index->rows = xmalloc(table->rows * sizeof *index->rows);
  for (Id row = 0; row < table->rows; row++) index->rows[row] = row;
  order_rows(table, terms, index->key.count, index->rows, table->rows);
}

Index *contents_index(Contents *contents, const IndexKey *key) {
  Index *index = NULL;
  VEC_EACH (known, &contents->indexes) {
    if (memcmp(&(*known)->key, key, sizeof *key) == 0) index = *known;
  }
  if (!index) {
    index = NEW(Index);
    index->key = *key;
    vec_push(&contents->indexes, index);
  }
  uint64_t price = (uint64_t)contents->table->rows * SCANS_PER_BUILD * key->count + LEAST_EFFORT;
  if (index->rows || index->effort <= price) return index;
  build_index(index, contents->table);
  if (key->count == 1 && key->columns[0] != ROW_NUMBER)
    contents->facts[key->columns[0]].index = index;
  return index;
}

static void fill_starts(Index *index, const Table *table, Id nulls) {
  uint64_t keys[BLOCK_ROWS];
  index->starts = NEW_ARRAY(Id, index->key_count + 1);
  for (Id first = 0; first < table->rows; first += BLOCK_ROWS) {
    Span block = block_from(table, first);
    keys_read(table, index->key.columns[0], block, keys);
    for (Id i = 0; i < span_size(block); i++) {
      if (keys[i]) index->starts[keys[i] - index->least + 1]++;
    }
  }
  index->starts[0] = nulls;
  for (uint64_t i = 0; i < index->key_count; i++) index->starts[i + 1] += index->starts[i];
}

static void fill_places(Index *index, const Table *table, Span rest) {
  int column = index->key.columns[0];
  for (Id first = rest.first, end = first; first < rest.end; first = end) {
    uint64_t key = key_at(table, column, rest.rows[first]);
    do end++;
    while (end < rest.end && key_at(table, column, rest.rows[end]) == key);
    map_put(&index->places, key, pair_key(first, end));
  }
}

static void build_directory(Index *index, const Table *table) {
  int column = index->key.columns[0];
  Span rest = keys_narrow(table, column, (Span){index->rows, 0, table->rows}, 1, UINT64_MAX);
  index->has_directory = true;
  if (!span_size(rest)) return;
  index->least = key_at(table, column, rest.rows[rest.first]);
  index->key_count = key_at(table, column, rest.rows[rest.end - 1]) - index->least + 1;
  if (index->key_count <= 8 * (uint64_t)table->rows) {
    fill_starts(index, table, rest.first);
  } else {
    fill_places(index, table, rest);
  }
}

Span index_find(Index *index, const Table *table, uint64_t key) {
  Span all = {index->rows, 0, table->rows};
  if (!key) return keys_narrow(table, index->key.columns[0], all, 0, 0);
  if (!index->has_directory) build_directory(index, table);
  if (!index->starts) {
    uint64_t place = map_get(&index->places, key, 0);
    return (Span){index->rows, (Id)(place >> 32), (Id)place};
  }
  uint64_t slot = key - index->least;
  if (slot >= index->key_count) return (Span){index->rows, 0, 0};
  return (Span){index->rows, index->starts[slot], index->starts[slot + 1]};
}
