#include "sql/vtab/order.h"

#include "sql/base/sort.h"

enum { SPLIT_ABOVE = 8192, SPLIT_SAMPLES = 512, SPLIT_RANK = 2 };

typedef struct {
  Text text;
  StringId id;
} Word;

static int compare_words(const void *a, const void *b) {
  return text_compare(((const Word *)a)->text, ((const Word *)b)->text);
}

// Replaces each string's id with its rank among them.
static void rank_strings(const StringPool *strings, uint64_t *keys, Id count) {
  Map ranks = {0};
  VEC(Word) words = {0};
  for (Id i = 0; i < count; i++) {
    if (!keys[i] || map_find(&ranks, keys[i])) continue;
    map_put(&ranks, keys[i], 0);
    vec_push(&words, (Word){strings_text(strings, (StringId)keys[i]), (StringId)keys[i]});
  }
  vec_sort(&words, compare_words);
  for (size_t i = 0; i < words.count; i++) map_put(&ranks, words.items[i].id, i + 1);
  for (Id i = 0; i < count; i++) keys[i] = map_get(&ranks, keys[i], 0);
  vec_free(&words);
  map_free(&ranks);
}

// Rewrites keys to ascend in the term's direction from 0, and returns the greatest.
static uint64_t rebase(uint64_t *keys, Id count, bool descending) {
  uint64_t below = UINT64_MAX, greatest = 0;  // A NULL wraps round, so it never lowers `below`.
  for (Id i = 0; i < count; i++) {
    below = MIN(below, keys[i] - 1);
    greatest = MAX(greatest, keys[i]);
  }
  if (!greatest) return 0;
  greatest -= below;
  for (Id i = 0; i < count; i++) {
    uint64_t key = keys[i] ? keys[i] - below : 0;
    keys[i] = descending ? greatest - key : key;
  }
  return greatest;
}

static void sort_by_counting(const uint64_t *keys, uint64_t greatest, Id *rows, Id count) {
  Id *places = NEW_ARRAY(Id, greatest + 2), *sorted = xmalloc(count * sizeof *sorted);
  for (Id i = 0; i < count; i++) places[keys[i] + 1]++;
  for (uint64_t key = 0; key < greatest; key++) places[key + 1] += places[key];
  for (Id i = 0; i < count; i++) sorted[places[keys[i]]++] = rows[i];
  memcpy(rows, sorted, count * sizeof *rows);
  free(sorted);
  free(places);
}

static void sort_by_digits(const uint64_t *keys, Id *rows, Id count) {
  SortItem *items = xmalloc(count * sizeof *items);
  for (Id i = 0; i < count; i++) items[i] = (SortItem){keys[i], rows[i]};
  sort_items(items, count);
  for (Id i = 0; i < count; i++) rows[i] = items[i].id;
  free(items);
}

void order_rows(const Table *table, const OrderTerm *terms, size_t term_count, Id *rows, Id count) {
  if (count < 2) return;
  uint64_t *keys = xmalloc(count * sizeof *keys);
  for (const OrderTerm *term = terms + term_count; term-- > terms;) {
    keys_read(table, term->column, (Span){rows, 0, count}, keys);
    if (key_type(table, term->column) == COLUMN_STRING && !term->by_key) {
      rank_strings(table->strings, keys, count);
    }
    uint64_t greatest = rebase(keys, count, term->descending);
    if (greatest <= 2 * (uint64_t)count) {
      sort_by_counting(keys, greatest, rows, count);
    } else {
      sort_by_digits(keys, rows, count);
    }
  }
  free(keys);
}

void rows_reverse(Id *rows, size_t count) {
  for (size_t i = 0; i < count / 2; i++) {
    Id row = rows[i];
    rows[i] = rows[count - 1 - i];
    rows[count - 1 - i] = row;
  }
}

static uint64_t directed_key(const Table *table, OrderTerm term, Id row) {
  uint64_t key = key_at(table, term.column, row);
  return term.descending ? ~key : key;
}

Id order_split_head(const Table *table, OrderTerm first_term, Id *rows, Id count) {
  if (count <= SPLIT_ABOVE || key_type(table, first_term.column) == COLUMN_STRING) return count;
  SortItem samples[SPLIT_SAMPLES];
  for (size_t i = 0; i < SPLIT_SAMPLES; i++) {
    Id row = rows[i * count / SPLIT_SAMPLES];
    samples[i] = (SortItem){directed_key(table, first_term, row), row};
  }
  sort_items(samples, SPLIT_SAMPLES);
  uint64_t limit = samples[SPLIT_RANK].key;

  IdVec head = {0};  // From last to first, while the others close up towards the end.
  for (Id from = count, to = count; from-- > 0;) {
    if (directed_key(table, first_term, rows[from]) <= limit) {
      vec_push(&head, rows[from]);
    } else {
      rows[--to] = rows[from];
    }
  }
  Id size = (Id)head.count;
  for (Id i = 0; i < size; i++) rows[i] = head.items[size - 1 - i];
  vec_free(&head);
  return size;
}
