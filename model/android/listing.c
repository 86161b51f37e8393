#include "model/android/listing.h"

#include <assert.h>
#include <inttypes.h>
#include <stdio.h>

#include "sql/analysis/row_writer.h"
#include "sql/base/sort.h"
#include "sql/vtab/order.h"

Listing *listing_new(const ListKind *kind, Store *store) {
  ColumnSpec *columns = NEW_ARRAY(ColumnSpec, kind->column_count);
  for (size_t i = 0; i < kind->column_count; i++) {
    bool is_text = kind->columns[i].unit == LIST_TEXT;
    columns[i] = (ColumnSpec){kind->columns[i].name, is_text ? COLUMN_STRING : COLUMN_INT, ""};
  }
  Listing *listing = NEW(Listing);
  *listing = (Listing){kind, store, .spec = {kind->plural, "", columns, kind->column_count}};
  table_init(&listing->cells, &listing->spec, &store->strings);
  return listing;
}

void listing_free(void *result) {
  Listing *listing = result;
  table_free(&listing->cells);
  free((void *)listing->spec.columns);
  vec_free(&listing->items);
  free(listing);
}

size_t list_column(const ListKind *kind, const char *name) {
  size_t column = 0;
  while (column < kind->column_count && strcmp(kind->columns[column].name, name) != 0) column++;
  return column;
}

int64_t listing_weight(const Listing *listing, size_t column, Id row) {
  int64_t value = int_from_cell(table_cell(&listing->cells, column, row));
  if (value != -1 || listing->kind->columns[column].unit != LIST_DURATION) return value;
  const ListItem *item = &listing->items.items[row];
  return subtract_clamped(item->end, item->start);
}

Label list_time_label(const Store *store, int64_t ts) {
  return format_time(subtract_clamped(ts, store->start_ts), 1000000);
}

Label listing_label(const Listing *listing, size_t column, Id row) {
  int64_t value = int_from_cell(table_cell(&listing->cells, column, row));
  const ListItem *item = &listing->items.items[row];
  ListUnit unit = listing->kind->columns[column].unit;
  if (value == NO_INT && unit == LIST_TIME && item->start == INT64_MIN) return (Label){"before"};
  if (value == NO_INT && unit == LIST_TIME && item->end == INT64_MAX) return (Label){"never"};
  if (value == NO_INT) return (Label){"-"};
  if (unit == LIST_COUNT) return format_count(value);
  if (unit == LIST_BYTES) return format_size(value);
  if (unit == LIST_TIME) return list_time_label(listing->store, value);
  Label label;
  if (unit == LIST_DURATION) {
    snprintf(label.text, sizeof label.text, "%.30s%s",
             format_duration(listing_weight(listing, column, row)).text, value == -1 ? "+" : "");
  } else {
    snprintf(label.text, sizeof label.text, "%" PRId64, value);
  }
  return label;
}

static StateTimes item_states(const ThreadStates *states, const ListItem *item) {
  int64_t handover = CLAMP(item->handover, item->start, item->end);
  StateTimes times = thread_times(states, item->first, item->start, handover);
  StateTimes rest = thread_times(states, item->second, handover, item->end);
  state_times_add(&times, &rest);
  return times;
}

StateTimes listing_states(const Listing *listing, Id row) {
  return item_states(thread_states(listing->store), &listing->items.items[row]);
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
    if (!column->audience || (!is_id && column->unit != LIST_TEXT)) continue;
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
         (scope_has_process(scope, item->upid) || scope_has_process(scope, item->peer_upid)) &&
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
    uint64_t key = signed_key(listing_weight(listing, column, rows->items[i]));
    items[i] = (SortItem){descending ? ~key : key, rows->items[i]};
  }
  sort_items(items, rows->count);
  for (size_t i = 0; i < rows->count; i++) rows->items[i] = items[i].id;
  free(items);
}

void listing_sort(const Listing *listing, IdVec *rows, size_t column, bool reversed) {
  ListUnit unit = listing->kind->columns[column].unit;
  OrderTerm term = {.column = (int)column, .descending = list_unit_is_amount(unit) != reversed};
  if (unit == LIST_DURATION) {
    sort_by_weight(listing, rows, column, term.descending);
  } else if (rows->count) {
    order_rows(&listing->cells, &term, 1, rows->items, (Id)rows->count);
  }
}

static void add_to_totals(ListTotals *totals, const Listing *listing, size_t column, Id row) {
  int64_t weight = listing_weight(listing, column, row);
  if (!totals->count++ || weight > totals->heaviest_weight) {
    totals->heaviest = row;
    totals->heaviest_weight = weight;
  }
  totals->weight = add_clamped(totals->weight, weight);
  if (!listing->items.items[row].is_notable) return;
  totals->notable_count++;
  totals->notable_weight = add_clamped(totals->notable_weight, weight);
}

ListTotals listing_totals(const Listing *listing, const IdVec *rows) {
  ListTotals totals = {.heaviest = NO_ID};
  size_t column = list_column(listing->kind, listing->kind->weight);
  VEC_EACH (row, rows) add_to_totals(&totals, listing, column, *row);
  return totals;
}

static void add_raw_cell(const Listing *listing, const char *column, Id row, Buffer *out) {
  Value value = listing_value(listing, list_column(listing->kind, column), row);
  if (value.type == VALUE_INT) buffer_add_int(out, value.integer);
  if (value.type == VALUE_TEXT) buffer_add(out, value.text);
}

void listing_add_group_name(const Listing *listing, const ListGrouping *grouping, Id row,
                            Buffer *out) {
  bool internal = !listing->kind->columns[list_column(listing->kind, grouping->key)].audience;
  add_raw_cell(listing, internal ? grouping->shown[0] : grouping->key, row, out);
  if (!grouping->qualifier) return;
  buffer_add_byte(out, ' ');
  add_raw_cell(listing, grouping->qualifier, row, out);
}

bool listing_find_group(const Listing *listing, const ListGrouping *grouping, const char *name,
                        Id *row, Error *error) {
  Buffer candidate = {0};
  for (*row = 0; *row < listing->items.count; ++*row) {
    buffer_truncate(&candidate, 0);
    listing_add_group_name(listing, grouping, *row, &candidate);
    if (strcmp(buffer_string(&candidate), name) == 0) break;
  }
  buffer_free(&candidate);
  return *row < listing->items.count ||
         FAIL(error, "--by %s has no group '%s'", grouping->name, name);
}

void describe_groups(GroupKind *groups, const ListKind *kind, const ListGrouping *grouping) {
  size_t shown = 0, *sources = groups->sources;
  for (; shown < COUNT_OF(grouping->shown) && grouping->shown[shown]; shown++) {
    sources[shown] = list_column(kind, grouping->shown[shown]);
    groups->columns[shown] = kind->columns[sources[shown]];
  }
  groups->columns[shown - 1].audience |= FOR_PEOPLE;
  groups->shown = shown;
  snprintf(groups->notable_total.text, sizeof(Label), "%s_total", kind->notable);
  ListUnit unit = kind->columns[list_column(kind, kind->weight)].unit;
  const ListColumn sums[] = {
      {"count", LIST_COUNT, FOR_ALL},
      {"total", unit, FOR_ALL},
      {"max", unit, FOR_ALL},
      {kind->notable, LIST_COUNT, FOR_ALL},
      {groups->notable_total.text, unit, unit == LIST_BYTES ? FOR_ALL : FOR_SCRIPTS},
      {kind->weight, unit, strcmp(grouping->key, kind->weight) != 0 ? FOR_SCRIPTS : 0}};
  static_assert(COUNT_OF(sums) + COUNT_OF(grouping->shown) == COUNT_OF(groups->columns), "room");
  memcpy(groups->columns + shown, sums, sizeof sums);
  groups->kind = (ListKind){
      "group",           "groups",         groups->columns,          shown + COUNT_OF(sums),
      .weight = "total", .order = "total", .notable = kind->notable, .worker = kind->worker};
}

static void add_up_groups(ListGroups *groups, const Listing *listing, const IdVec *rows,
                          size_t key) {
  const ThreadStates *states = listing->kind->worker ? thread_states(listing->store) : NULL;
  size_t weight = list_column(listing->kind, listing->kind->weight);
  Map by_key = {0};
  VEC_EACH (row, rows) {
    size_t group = *map_slot(&by_key, table_cell(&listing->cells, key, *row), by_key.count);
    if (group == groups->totals.count) vec_resize(&groups->totals, group + 1);
    add_to_totals(&groups->totals.items[group], listing, weight, *row);
    if (!states) continue;
    if (group == groups->states.count) vec_resize(&groups->states, group + 1);
    StateTimes times = item_states(states, &listing->items.items[*row]);
    state_times_add(&groups->states.items[group], &times);
  }
  map_free(&by_key);
}

ListGroups *listing_group(const Listing *listing, const IdVec *rows, const ListGrouping *grouping) {
  ListGroups *groups = NEW(ListGroups);
  describe_groups(&groups->kind, listing->kind, grouping);
  add_up_groups(groups, listing, rows, list_column(listing->kind, grouping->key));
  groups->listing = listing_new(&groups->kind.kind, listing->store);
  VEC_EACH (totals, &groups->totals) {
    vec_push(&groups->listing->items, listing->items.items[totals->heaviest]);
    vec_last(&groups->listing->items).is_notable = totals->notable_count > 0;
    RowWriter row = row_begin(&groups->listing->cells);
    for (size_t i = 0; i < groups->kind.shown; i++) {
      row_put(&row, table_cell(&listing->cells, groups->kind.sources[i], totals->heaviest));
    }
    row_int(&row, totals->count);
    row_int(&row, totals->weight);
    row_int(&row, totals->heaviest_weight);
    row_int(&row, totals->notable_count);
    row_int(&row, totals->notable_weight);
    row_int(&row, totals->weight);
  }
  return groups;
}

void list_groups_free(ListGroups *groups) {
  if (!groups) return;
  listing_free(groups->listing);
  vec_free(&groups->totals);
  vec_free(&groups->states);
  free(groups);
}
