// Adding up the rows of a list, all together or by group.
#include <assert.h>
#include <stdio.h>

#include "model/lists/listing.h"
#include "sql/analysis/row_writer.h"
#include "sql/base/sort.h"

static void add_to_totals(ListTotals *totals, const Listing *listing, size_t column, Id row) {
  int64_t weight = column < listing->kind->column_count ? listing_weight(listing, column, row) : 0;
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

void describe_groups(GroupKind *groups, const ListKind *kind, const ListGrouping *grouping) {
  size_t shown = 0, *sources = groups->sources;
  for (; shown < COUNT_OF(grouping->shown) && grouping->shown[shown]; shown++) {
    sources[shown] = list_column(kind, grouping->shown[shown]);
    groups->columns[shown] = kind->columns[sources[shown]];
    groups->columns[shown].audience &= FOR_ALL;
  }
  groups->columns[shown - 1].audience |= FOR_PEOPLE;
  groups->shown = shown;
  snprintf(groups->notable_total.text, sizeof(Label), "%s_total", kind->notable);
  ListUnit unit = kind->columns[list_column(kind, kind->weight)].unit;
  const ListColumn sums[] = {
      {"count", LIST_COUNT, FOR_ALL},
      {"total", unit, FOR_ALL},
      {"max", unit, FOR_ALL | IS_GREATEST | 2 * DROP_RANK},
      {kind->notable, LIST_COUNT, kind->is_held ? FOR_ALL | DROP_RANK : FOR_ALL},
      {groups->notable_total.text, unit, unit == LIST_BYTES ? FOR_ALL : FOR_SCRIPTS},
      {kind->weight, unit, strcmp(grouping->key, kind->weight) != 0 ? FOR_SCRIPTS : 0},
      {"peak", unit, kind->is_held ? FOR_ALL : 0}};
  static_assert(COUNT_OF(sums) + COUNT_OF(grouping->shown) == COUNT_OF(groups->columns), "room");
  memcpy(groups->columns + shown, sums, sizeof sums);
  groups->kind = (ListKind){"group",
                            "groups",
                            groups->columns,
                            shown + COUNT_OF(sums),
                            .weight = "total",
                            .order = "total",
                            .notable = kind->notable,
                            .worker = kind->worker,
                            .match = grouping->match};
}

// Gives the group of each of `rows`.
static IdVec add_up_groups(ListGroups *groups, const Listing *listing, const IdVec *rows,
                           size_t key) {
  const ThreadStates *states = listing->kind->worker ? thread_states(listing->store) : NULL;
  size_t weight = list_column(listing->kind, listing->kind->weight);
  Map by_key = {0};
  IdVec places = {0};
  VEC_EACH (row, rows) {
    size_t group = *map_slot(&by_key, table_cell(&listing->cells, key, *row), by_key.count);
    if (group == groups->totals.count) vec_resize(&groups->totals, group + 1);
    add_to_totals(&groups->totals.items[group], listing, weight, *row);
    vec_push(&places, (Id)group);
    if (!states) continue;
    if (group == groups->states.count) vec_resize(&groups->states, group + 1);
    StateTimes times = list_item_states(states, &listing->items.items[*row]);
    state_times_add(&groups->states.items[group], &times);
  }
  map_free(&by_key);
  return places;
}

static void chart_groups(Listing *groups, const Listing *listing, const IdVec *rows,
                         const IdVec *places) {
  size_t column = list_column(listing->kind, listing->kind->weight);
  VEC(SortItem) edges = {0};  // Twice a position in `rows`, and 1 more for its end.
  vec_reserve(&edges, 2 * rows->count);
  for (Id i = 0; i < rows->count; i++) {
    const ListItem *item = &listing->items.items[rows->items[i]];
    if (item->start == INT64_MIN) {  // As a key, it would make the sort go through every digit.
      series_change(&groups->charts.items[places->items[i]], INT64_MIN,
                    listing_weight(listing, column, rows->items[i]));
    } else {
      vec_push(&edges, (SortItem){signed_key(item->start), 2 * i});
    }
    if (!item->is_step && item->end != INT64_MAX)
      vec_push(&edges, (SortItem){signed_key(item->end), 2 * i + 1});
  }
  sort_items(edges.items, edges.count);
  VEC_EACH (edge, &edges) {
    int64_t weight = listing_weight(listing, column, rows->items[edge->id / 2]);
    series_change(&groups->charts.items[places->items[edge->id / 2]], int_from_cell(edge->key),
                  edge->id % 2 ? -weight : weight);
  }
  vec_free(&edges);
}

static int64_t peak_of(const Listing *groups, Id row) {
  if (!groups->charts.count) return NO_INT;
  return series_peak(&groups->charts.items[row], groups->from, groups->to).value;
}

ListGroups *listing_group(const Listing *listing, const IdVec *rows, const ListGrouping *grouping,
                          const Scope *scope) {
  ListGroups *groups = NEW(ListGroups);
  describe_groups(&groups->kind, listing->kind, grouping);
  IdVec places = add_up_groups(groups, listing, rows, list_column(listing->kind, grouping->key));
  groups->listing = listing_new(&groups->kind.kind, listing->store);
  listing_cover(groups->listing, scope);
  if (listing->kind->is_held) {
    vec_resize(&groups->listing->charts, groups->totals.count);
    chart_groups(groups->listing, listing, rows, &places);
  }
  vec_free(&places);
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
    row_int(&row, peak_of(groups->listing, row.row));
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
