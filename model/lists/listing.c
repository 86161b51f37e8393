#include "model/lists/listing.h"

#include <inttypes.h>
#include <stdio.h>

#include "sql/base/sort.h"
#include "sql/vtab/order.h"

Listing *listing_new(const ListKind *kind, Store *store) {
  ColumnSpec *columns = NEW_ARRAY(ColumnSpec, kind->column_count);
  for (size_t i = 0; i < kind->column_count; i++) {
    bool is_text = kind->columns[i].unit == LIST_TEXT;
    columns[i] = (ColumnSpec){kind->columns[i].name, is_text ? COLUMN_STRING : COLUMN_INT, ""};
  }
  Listing *listing = NEW(Listing);
  *listing = (Listing){kind, store, .spec = {kind->plural, "", columns, kind->column_count},
                       .from = store->start_ts, .to = store->end_ts};
  table_init(&listing->cells, &listing->spec, &store->strings);
  return listing;
}

void listing_free(void *result) {
  Listing *listing = result;
  table_free(&listing->cells);
  free((void *)listing->spec.columns);
  vec_free(&listing->items);
  VEC_EACH (chart, &listing->charts) series_free(chart);
  vec_free(&listing->charts);
  free(listing);
}

void listing_cover(Listing *listing, const Scope *scope) {
  listing->from = scope_start(scope, listing->store);
  listing->to = scope_end(scope, listing->store);
}

size_t list_column(const ListKind *kind, const char *name) {
  size_t column = name ? 0 : kind->column_count;
  while (column < kind->column_count && strcmp(kind->columns[column].name, name) != 0) column++;
  return column;
}

bool listing_has_values(const Listing *listing, size_t column) {
  for (Id row = 0; row < listing->cells.rows; row++) {
    if (table_cell(&listing->cells, column, row)) return true;
  }
  return false;
}

bool list_column_is_of(const ListColumn *column, const char *measure) {
  if (!measure || !text_starts_with(text_of(column->name), text_of(measure))) return false;
  const char *rest = column->name + strlen(measure);
  return !*rest || strcmp(rest, "_peak") == 0 || strcmp(rest, "_growth") == 0;
}

bool listing_shows(const Listing *listing, size_t column, const char *measure) {
  const ListColumn *spec = &listing->kind->columns[column];
  if (spec->audience & IF_MEASURED && list_column_is_of(spec, measure)) return true;
  return spec->audience & FOR_PEOPLE &&
         (!(spec->audience & IF_RECORDED) || listing_has_values(listing, column));
}

int64_t listing_weight(const Listing *listing, size_t column, Id row) {
  int64_t value = int_from_cell(table_cell(&listing->cells, column, row));
  if (value != -1 || listing->is_difference || listing->kind->columns[column].unit != LIST_DURATION)
    return value;
  const ListItem *item = &listing->items.items[row];
  return subtract_clamped(item->end, item->start);
}

Label list_time_label(const Store *store, int64_t ts) {
  return format_time(subtract_clamped(ts, store->start_ts), 1000000);
}

Text label_without_id(Text label) {
  const char *bracket = label.length ? memrchr(label.data, '(', label.length) : NULL;
  bool has_id = bracket && bracket > label.data + 1 && bracket[-1] == ' ' &&
                bracket + 2 + strspn(bracket + 1, "0123456789") == label.data + label.length;
  return has_id ? (Text){label.data, (size_t)(bracket - 1 - label.data)} : label;
}

Label list_amount_label(ListUnit unit, int64_t value) {
  if (value == NO_INT) return (Label){"-"};
  if (unit == LIST_COUNT) return format_count(value);
  if (unit == LIST_BYTES) return format_size(value);
  if (unit == LIST_DURATION) return format_duration(value);
  Label label;
  snprintf(label.text, sizeof label.text, "%" PRId64, value);
  return label;
}

Label listing_label(const Listing *listing, size_t column, Id row) {
  int64_t value = int_from_cell(table_cell(&listing->cells, column, row));
  const ListItem *item = &listing->items.items[row];
  ListUnit unit = listing->kind->columns[column].unit;
  if (unit == LIST_TIME) {
    if (value != NO_INT) return list_time_label(listing->store, value);
    if (item->start == INT64_MIN) return (Label){"before"};
    if (item->end == INT64_MAX) return (Label){"never"};
  }
  int64_t weight = listing_weight(listing, column, row);
  Label label = list_amount_label(unit, weight);
  if (weight != value)
    snprintf(label.text, sizeof label.text, "%.30s+", format_duration(weight).text);
  return listing->kind->columns[column].audience & IS_CHANGE ? with_sign(label, value) : label;
}

StateTimes list_item_states(const ThreadStates *states, const ListItem *item) {
  int64_t handover = CLAMP(item->handover, item->start, item->end);
  StateTimes times = thread_times(states, item->first, item->start, handover);
  StateTimes rest = thread_times(states, item->second, handover, item->end);
  state_times_add(&times, &rest);
  return times;
}

StateTimes listing_states(const Listing *listing, Id row) {
  return list_item_states(thread_states(listing->store), &listing->items.items[row]);
}

ListSearch list_search_new(const Listing *listing, Pattern *pattern) {
  uint8_t *verdicts = NEW_ARRAY(uint8_t, strings_count(&listing->store->strings));
  return (ListSearch){listing, pattern, .verdicts = verdicts};
}

void list_search_free(ListSearch *search) {
  free(search->verdicts);
  buffer_free(&search->digits);
}

static bool text_matches(ListSearch *search, StringId text) {
  enum { UNASKED, MATCHES, DIFFERS };
  uint8_t *verdict = &search->verdicts[text];
  if (*verdict == UNASKED) {
    bool matches =
        text && pattern_matches(search->pattern, store_text(search->listing->store, text));
    *verdict = matches ? MATCHES : DIFFERS;
  }
  return *verdict == MATCHES;
}

bool list_search_shows(ListSearch *search, Id row) {
  const Listing *listing = search->listing;
  for (size_t i = 0; i < listing->kind->column_count; i++) {
    const ListColumn *column = &listing->kind->columns[i];
    if (!(column->audience & FOR_PEOPLE)) continue;
    uint64_t cell = table_cell(&listing->cells, i, row);
    if (column->unit == LIST_TEXT && text_matches(search, string_from_cell(cell))) return true;
    if (column->unit != LIST_NUMBER || !cell) continue;
    buffer_truncate(&search->digits, 0);
    buffer_add_int(&search->digits, int_from_cell(cell));
    if (pattern_matches(search->pattern, buffer_text(&search->digits))) return true;
  }
  return false;
}

// Unlike a search, a filter also sees what only scripts are given, and takes an id only whole.
static bool row_matches(ListSearch *search, int64_t number, Id row) {
  const Listing *listing = search->listing;
  for (size_t i = 0; i < listing->kind->column_count; i++) {
    const ListColumn *column = &listing->kind->columns[i];
    bool is_id = column->unit == LIST_NUMBER && number != NO_INT;
    if (!(column->audience & FOR_ALL) || (!is_id && column->unit != LIST_TEXT)) continue;
    uint64_t cell = table_cell(&listing->cells, i, row);
    if (is_id ? int_from_cell(cell) == number : text_matches(search, string_from_cell(cell)))
      return true;
  }
  return false;
}

static bool item_passes(const ListItem *item, const ListFilter *filter) {
  const Scope *scope = &filter->scope;
  return (item->is_notable || !filter->notable_only) &&
         scope_overlaps(scope, item->start, item->end) &&
         (item->is_global || scope_has_process(scope, item->upid) ||
          scope_has_process(scope, item->peer_upid)) &&
         (filter->live_at == NO_INT ||
          (item->start <= filter->live_at && filter->live_at < item->end));
}

IdVec listing_select(const Listing *listing, const ListFilter *filter, Progress *progress) {
  ListSearch search = {0};
  int64_t number = NO_INT;
  if (filter->search && *filter->search) {
    search = list_search_new(listing, pattern_for_search(filter->search));
    text_to_int(text_of(filter->search), &number);
  }
  const Table *cells = &listing->cells;
  size_t key = filter->within ? list_column(listing->kind, filter->within->key) : 0;
  IdVec rows = {0};
  for (Id row = 0; row < cells->rows && !progress_cancelled(progress); row++) {
    if (!item_passes(&listing->items.items[row], filter)) continue;
    if (filter->within && table_cell(cells, key, row) != table_cell(cells, key, filter->member))
      continue;
    if (!search.pattern || row_matches(&search, number, row)) vec_push(&rows, row);
  }
  pattern_free(search.pattern);
  list_search_free(&search);
  return rows;
}

// Unlike its cell, the weight of a row that never ended is not -1.
static void sort_by_weight(const Listing *listing, IdVec *rows, size_t column, bool descending) {
  SortItem *items = NEW_ARRAY(SortItem, rows->count + 1);
  for (size_t i = 0; i < rows->count; i++) {
    int64_t weight = listing_weight(listing, column, rows->items[i]);
    uint64_t key =
        signed_key(listing->is_difference && weight != NO_INT ? imaxabs(weight) : weight);
    items[i] = (SortItem){weight == NO_INT ? UINT64_MAX : descending ? ~key : key, rows->items[i]};
  }
  sort_items(items, rows->count);
  for (size_t i = 0; i < rows->count; i++) rows->items[i] = items[i].id;
  free(items);
}

void listing_sort(const Listing *listing, IdVec *rows, size_t column, bool reversed) {
  ListUnit unit = listing->kind->columns[column].unit;
  OrderTerm term = {.column = (int)column, .descending = list_unit_is_amount(unit) != reversed};
  if (list_unit_is_amount(unit)) {
    sort_by_weight(listing, rows, column, term.descending);
  } else if (rows->count) {
    order_rows(&listing->cells, &term, 1, rows->items, (Id)rows->count);
  }
}
