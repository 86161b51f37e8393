#include "model/android/lists.h"

#include <stdio.h>

#include "sql/store/groups.h"

ListTotals list_overview(const ListSource *source, Store *store, const Scope *scope) {
  const Listing *listing = source->get(store);
  ListFilter filter = EVERY_ROW;
  filter.scope = *scope;
  IdVec rows = listing_select(listing, &filter, NULL);
  ListTotals totals = listing_totals(listing, &rows);
  vec_free(&rows);
  return totals;
}

ListResult list_run(Store *store, const ListQuery *query, Progress *progress) {
  ListResult result = {.listing = query->source->get(store)};
  result.rows = listing_select(result.listing, &query->filter, progress);
  if (progress_cancelled(progress)) return result;
  result.totals = listing_totals(result.listing, &result.rows);
  if (query->grouping) {
    result.groups = listing_group(result.listing, &result.rows, query->grouping);
    result.listing = result.groups->listing;
    result.rows.count = result.listing->items.count;
    for (Id group = 0; group < result.rows.count; group++) result.rows.items[group] = group;
  }
  const ListKind *kind = result.listing->kind;
  result.sort_column = list_column(kind, query->sort ? query->sort : kind->order);
  if (result.sort_column == kind->column_count) result.sort_column = list_column(kind, kind->order);
  if (result.sort_column == list_column(kind, kind->notable)) {  // Most rows tie in that.
    listing_sort(result.listing, &result.rows, list_column(kind, kind->weight), query->reversed);
  }
  listing_sort(result.listing, &result.rows, result.sort_column, query->reversed);
  return result;
}

StateTimes list_result_states(const ListResult *result, Id row) {
  return result->groups ? result->groups->states.items[row] : listing_states(result->listing, row);
}

Id list_result_member(const ListResult *result, Id row) {
  return result->groups ? result->groups->totals.items[row].heaviest : row;
}

void list_prepare_details(const ListSource *source, Store *store) {
  if (source->kind->worker) thread_states(store);
  slices_by_parent(store);
  slices_by_track(store);
  tracks_by_thread(store);
  flows_by_slice_in(store);
  flows_by_slice_out(store);
}

void list_result_free(ListResult *result) {
  list_groups_free(result->groups);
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
      {"never_freed", "not freed"},
      {"never_freed_total", "their size"},
  };
  for (size_t i = 0; i < COUNT_OF(renamed); i++) {
    if (strcmp(name, renamed[i][0]) == 0) name = renamed[i][1];
  }
  return with_gaps(text_ends_with(text_of(name), TEXT("_process")) ? "process" : name, ' ');
}

Label list_notable_label(const ListKind *kind, char gap) { return with_gaps(kind->notable, gap); }

void list_describe_totals(const ListKind *kind, const ListTotals *totals, Buffer *out) {
  bool is_size = kind->columns[list_column(kind, kind->weight)].unit == LIST_BYTES;
  Label (*format)(int64_t) = is_size ? format_size : format_duration;
  buffer_format(out, "%s %s", format_count(totals->count).text,
                totals->count == 1 ? kind->singular : kind->plural);
  if (totals->count) buffer_format(out, " (%s)", format(totals->weight).text);
  if (!totals->notable_count) return;
  buffer_format(out, ", %s %s (%s)", format_count(totals->notable_count).text,
                list_notable_label(kind, ' ').text, format(totals->notable_weight).text);
}
