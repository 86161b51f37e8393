#include "model/lists/lists.h"

#include <stdio.h>

#include "sql/store/groups.h"

// Takes a result as far as its rows, or their groups, in no order.
static ListResult gather(Store *store, const ListQuery *query, Progress *progress) {
  const ListSource *source = query->source;
  ListResult result = {.members = source->get ? source->get(store) : query->members};
  if (!result.members) result.members = result.made = source->make(store, query, progress);
  result.listing = result.members;
  result.rows = listing_select(result.listing, &query->filter, progress);
  if (progress_cancelled(progress)) return result;
  result.totals = listing_totals(result.listing, &result.rows);
  if (!query->grouping) return result;
  result.groups =
      listing_group(result.listing, &result.rows, query->grouping, &query->filter.scope);
  result.listing = result.groups->listing;
  result.rows.count = result.listing->items.count;
  for (Id group = 0; group < result.rows.count; group++) result.rows.items[group] = group;
  return result;
}

ListTotals list_overview(const ListSource *source, Store *store, const Scope *scope) {
  ListQuery query = {source, .filter = {*scope, .live_at = NO_INT}};
  ListResult result = gather(store, &query, NULL);
  ListTotals totals = result.totals;
  list_result_free(&result);
  return totals;
}

bool list_query_resolve(ListQuery *query, Store *store, const char *group, const char *subject,
                        Error *error) {
  const ListSource *source = query->source;
  if (subject) {
    query->subject = listing_find_key(source->subjects->get(store), subject);
    return query->subject != NO_ID ||
           FAIL(error, "the trace has no %s '%s'", source->subjects->kind->singular, subject);
  }
  return !group || listing_find_group(source->get(store), query->filter.within, group,
                                      &query->filter.member, error);
}

static const char *first_measure(const Listing *listing) {
  const char *const *measures = listing->kind->measures;
  for (size_t i = 0; measures && measures[i]; i++) {
    if (listing_has_values(listing, list_column(listing->kind, measures[i]))) return measures[i];
  }
  return measures ? measures[0] : NULL;
}

// Times count from each trace's start, but the end of one is the end of the other.
static void compare_with_base(ListResult *result, Store *store, const ListQuery *query,
                              Progress *progress) {
  ListQuery other = *query;
  other.members = NULL;
  ListFilter *filter = &other.filter;
  filter->scope = scope_in_base(&query->filter.scope, store, query->base);
  if (filter->live_at == store->end_ts) {
    filter->live_at = query->base->end_ts;
  } else if (filter->live_at != NO_INT) {
    filter->live_at =
        add_clamped(subtract_clamped(filter->live_at, store->start_ts), query->base->start_ts);
  }
  ListResult base = gather(query->base, &other, progress);
  if (!progress_cancelled(progress)) {
    result->base_totals = base.totals;
    result->comparison = listing_compare((ListSide){result->listing, &result->rows},
                                         (ListSide){base.listing, &base.rows}, result->measure);
    result->listing = result->comparison->listing;
    vec_resize(&result->rows, result->listing->items.count);
    for (Id row = 0; row < result->rows.count; row++) result->rows.items[row] = row;
  }
  list_result_free(&base);
  scope_free(&filter->scope);
}

static void sort_result(ListResult *result, const ListQuery *query) {
  const ListKind *kind = result->listing->kind;
  size_t usual = list_column(kind, kind->order ? kind->order : result->measure);
  size_t column = list_column(kind, query->sort);
  if (kind->measures && kind->measures[1]) {  // The last breaks ties: it is the one that all have.
    size_t last = 1;
    while (kind->measures[last + 1]) last++;
    listing_sort(result->listing, &result->rows, list_column(kind, kind->measures[last]), false);
  }
  result->sort_column = column < kind->column_count ? column : usual;
  if (result->sort_column == list_column(kind, kind->notable)) {  // Most rows tie in that.
    listing_sort(result->listing, &result->rows,
                 kind->weight ? list_column(kind, kind->weight) : usual, query->reversed);
  }
  listing_sort(result->listing, &result->rows, result->sort_column, query->reversed);
}

ListResult list_run(Store *store, const ListQuery *query, Progress *progress) {
  ListResult result = gather(store, query, progress);
  if (progress_cancelled(progress)) return result;
  result.measure = query->measure ? query->measure : first_measure(result.listing);
  const ListMatch *match = &result.listing->kind->match;
  if (query->base && (match->process || match->column))
    compare_with_base(&result, store, query, progress);
  if (!progress_cancelled(progress)) sort_result(&result, query);
  return result;
}

StateTimes list_result_states(const ListResult *result, Id row) {
  return result->groups ? result->groups->states.items[row] : listing_states(result->listing, row);
}

Id list_result_member(const ListResult *result, Id row) {
  if (result->comparison) row = result->comparison->rows.items[row];
  return result->groups && row != NO_ID ? result->groups->totals.items[row].heaviest : row;
}

unsigned list_drop_rank(const ListResult *result, size_t column) {
  const ListColumn *spec = &result->listing->kind->columns[column];
  bool stays = column == result->sort_column || list_column_is_of(spec, result->measure);
  return stays ? 0 : spec->audience / DROP_RANK;
}

void list_result_add_key(const ListResult *result, const ListGrouping *grouping, Id row,
                         Buffer *out) {
  if (!grouping || result->comparison) {
    listing_add_key(result->listing, row, out);
  } else {
    listing_add_group_name(result->members, grouping, list_result_member(result, row), out);
  }
}

size_t list_result_find_key(const ListResult *result, const ListGrouping *grouping,
                            const char *key) {
  bool is_group = grouping && !result->comparison;
  Id row = is_group ? NO_ID : listing_find_key(result->listing, key);
  Buffer name = {0};
  size_t at = 0;
  for (; at < result->rows.count && result->rows.items[at] != row; at++) {
    if (!is_group) continue;
    buffer_truncate(&name, 0);
    list_result_add_key(result, grouping, result->rows.items[at], &name);
    if (strcmp(buffer_string(&name), key) == 0) break;
  }
  buffer_free(&name);
  return at;
}

void list_sparkline(const ListSource *source, const Listing *listing, Id row, const char *measure,
                    int64_t *heights, size_t count) {
  const Series *chart =
      source->chart ? source->chart(listing, row, measure) : &listing->charts.items[row];
  series_sample(chart, listing->from, listing->to, heights, count);
  const ListItem *item = &listing->items.items[row];
  for (size_t i = 0; source->chart && i < count; i++) {
    if (time_of_part(listing->from, listing->to, i + 1, count) < item->start ||
        time_of_part(listing->from, listing->to, i, count) > item->end)
      heights[i] = NO_INT;
  }
  bool is_own = listing->charts.count && chart == &listing->charts.items[row];
  scale_sparkline(heights, count, is_own);
}

void list_prepare_details(const ListSource *source, Store *store) {
  if (source->prepare) source->prepare(store);
  if (!source->describe) return;
  if (source->kind->worker) thread_states(store);
  slices_by_parent(store);
  slices_by_track(store);
  tracks_by_thread(store);
  flows_by_slice_in(store);
  flows_by_slice_out(store);
}

void list_result_free(ListResult *result) {
  list_comparison_free(result->comparison);
  list_groups_free(result->groups);
  if (result->made) listing_free(result->made);
  vec_free(&result->rows);
  *result = (ListResult){0};
}

static Label with_gaps(const char *name, char gap) {
  Label label;
  snprintf(label.text, sizeof label.text, "%s", name);
  for (char *at = label.text; (at = strchr(at, '_')); at++) *at = gap;
  return label;
}

Label list_column_title(const char *name) {
  static const char *const renamed[][2] = {
      {"ts", "time"},
      {"dur", "duration"},
      {"freed_ts", "freed"},
      {"slice_id", "slice"},
      {"attribution", "via"},
      {"never_freed", "unfreed"},
      {"never_freed_total", "unfreed size"},
      {"oom_score", "oom"},
      {"cpu_time", "cpu"},
  };
  for (size_t i = 0; i < COUNT_OF(renamed); i++) {
    if (strcmp(name, renamed[i][0]) == 0) name = renamed[i][1];
  }
  static const char *const endings[] = {"_process", "_peak", "_growth"};
  for (size_t i = 0; i < COUNT_OF(endings); i++) {
    if (text_ends_with(text_of(name), text_of(endings[i]))) name = endings[i] + 1;
  }
  return with_gaps(name, ' ');
}

Label list_notable_label(const ListKind *kind, char gap) {
  return with_gaps(kind->notable ? kind->notable : "", gap);
}

static void add_weight(const ListKind *kind, int64_t weight, Buffer *out) {
  if (!kind->weight) return;
  ListUnit unit = kind->columns[list_column(kind, kind->weight)].unit;
  buffer_format(out, " (%s)", list_amount_label(unit, weight).text);
}

void list_describe_totals(const ListKind *kind, const ListTotals *totals, Buffer *out) {
  buffer_format(out, "%s %s", format_count(totals->count).text,
                totals->count == 1 ? kind->singular : kind->plural);
  if (totals->count) add_weight(kind, totals->weight, out);
  if (!totals->notable_count) return;
  buffer_format(out, ", %s %s", format_count(totals->notable_count).text,
                list_notable_label(kind, ' ').text);
  add_weight(kind, totals->notable_weight, out);
}
