// Sorts slices, and groups them by name.
#include <math.h>

#include "model/slices/slices.h"
#include "sql/base/search.h"
#include "sql/base/sort.h"

StateTimes slice_query_times(const SliceQuery *query, SliceMeter *meter, Id slice) {
  return query->self ? meter_self(meter, slice) : meter_total(meter, slice);
}

int64_t state_sort_time(const StateTimes *times, StateKind kind) {
  return kind == STATE_RUNNABLE ? state_times_runnable(times) : times->ns[kind];
}

static uint64_t largest_first(int64_t value) { return ~signed_key(value); }

// Those with no time in the state follow the rest, longest first.
static uint64_t state_key(const StateTimes *times, int kind) {
  int64_t time = state_sort_time(times, (StateKind)kind);
  return largest_first(time ? time : state_times_total(times) - INT64_MAX);
}

static int compare_names(const void *a, const void *b, void *store) {
  return text_compare(store_text(store, *(const StringId *)a),
                      store_text(store, *(const StringId *)b));
}

// Replaces each key, which is a name, with that name's place in the alphabet.
static void rank_names(Store *store, SortItem *items, size_t count) {
  Id *ranks = NEW_ARRAY(Id, strings_count(&store->strings));
  IdVec names = {0};
  for (size_t i = 0; i < count; i++) {
    if (!ranks[items[i].key]) vec_push(&names, (StringId)items[i].key);
    ranks[items[i].key] = 1;
  }
  if (names.count) qsort_r(names.items, names.count, sizeof *names.items, compare_names, store);
  for (Id i = 0; i < names.count; i++) ranks[names.items[i]] = i;
  for (size_t i = 0; i < count; i++) items[i].key = ranks[items[i].key];
  vec_free(&names);
  free(ranks);
}

static void sort_as_asked(Store *store, const SliceQuery *query, SortItem *items, size_t count) {
  if (query->key == SLICE_BY_NAME) rank_names(store, items, count);
  for (size_t i = 0; query->reverse && i < count; i++) items[i].key = ~items[i].key;
  sort_items(items, count);
}

static uint64_t slice_key(const Store *store, const SliceQuery *query, SliceMeter *meter,
                          Id slice) {
  if (query->key < STATE_COUNT) {
    StateTimes times = slice_query_times(query, meter, slice);
    return state_key(&times, query->key);
  }
  switch (query->key) {
    case SLICE_BY_SELF: return largest_first(meter_self_length(meter, slice));
    case SLICE_BY_START: return signed_key(slice_ts(store, slice));
    case SLICE_BY_NAME: return slice_name(store, slice);
    default: return largest_first(slice_length(store, slice));
  }
}

void slices_sort(Store *store, const SliceQuery *query, IdVec *slices, Progress *progress) {
  bool measures = query->key < STATE_COUNT || query->key == SLICE_BY_SELF;
  SliceMeter meter = measures ? meter_new(store) : (SliceMeter){0};
  SortItem *items = NEW_ARRAY(SortItem, slices->count);
  for (size_t i = 0; i < slices->count && !progress_cancelled(progress); i++) {
    items[i] = (SortItem){slice_key(store, query, &meter, slices->items[i]), slices->items[i]};
    if (i % BLOCK_ROWS == 0) progress_report(progress, i, slices->count);
  }
  sort_as_asked(store, query, items, slices->count);
  for (size_t i = 0; i < slices->count; i++) slices->items[i] = items[i].id;
  free(items);
  meter_free(&meter);
}

static int64_t percentile(const Store *store, Rows sorted, size_t percent) {
  size_t rank = (sorted.count - 1) * percent / 100;
  int64_t part = (int64_t)((sorted.count - 1) * percent % 100);
  int64_t low = slice_length(store, sorted.rows[rank]);
  int64_t step = part ? slice_length(store, sorted.rows[rank + 1]) - low : 0;
  return low + step / 100 * part + step % 100 * part / 100;
}

static void add_member(SliceGroup *group, const SliceQuery *query, SliceMeter *meter, Id slice) {
  StateTimes times = slice_query_times(query, meter, slice);
  state_times_add(&group->times, &times);
  group->total = add_clamped(group->total, slice_length(meter->store, slice));
  group->self = add_clamped(group->self, meter_self_length(meter, slice));
  group->unfinished += slice_dur(meter->store, slice) < 0;
  group->members.count++;
}

// Gives each group its members, from `by_length`, and the figures that need them in order.
static void place_members(SliceGroups *result, const Store *store, const SortItem *by_length,
                          size_t count, const Id *group_of_name) {
  vec_resize(&result->members, count);
  Id *next = result->members.items;
  VEC_EACH (group, &result->groups) {
    size_t size = group->members.count;
    group->members = (Rows){next, 0};
    next += size;
  }
  for (size_t i = 0; i < count; i++) {
    Id place = group_of_name[slice_name(store, by_length[i].id)] - 1;
    Rows *members = &result->groups.items[place].members;
    ((Id *)members->rows)[members->count++] = by_length[i].id;
  }
  VEC_EACH (group, &result->groups) {
    group->median = percentile(store, group->members, 50);
    group->p95 = percentile(store, group->members, 95);
    group->max = percentile(store, group->members, 100);
  }
}

static uint64_t group_key(const SliceGroup *group, int key) {
  switch (key) {
    case SLICE_BY_DURATION: return largest_first(group->total);
    case SLICE_BY_SELF: return largest_first(group->self);
    case SLICE_BY_START: return signed_key(group->first_ts);
    case SLICE_BY_NAME: return group->name;
    case SLICE_BY_COUNT: return largest_first((int64_t)group->members.count);
    case SLICE_BY_MEDIAN: return largest_first(group->median);
    case SLICE_BY_P95: return largest_first(group->p95);
    case SLICE_BY_MAX: return largest_first(group->max);
    default: return state_key(&group->times, key);
  }
}

static void sort_groups(Store *store, const SliceQuery *query, SliceGroups *result) {
  size_t count = result->groups.count;
  SortItem *items = NEW_ARRAY(SortItem, count);
  for (Id i = 0; i < count; i++) {
    items[i] = (SortItem){group_key(&result->groups.items[i], query->key), i};
  }
  sort_as_asked(store, query, items, count);
  SliceGroup *sorted = NEW_ARRAY(SliceGroup, count);
  for (size_t i = 0; i < count; i++) sorted[i] = result->groups.items[items[i].id];
  free(result->groups.items);
  result->groups.items = sorted;
  result->groups.capacity = count;
  free(items);
}

SliceGroups slices_group(Store *store, const SliceQuery *query, const IdVec *slices,
                         Progress *progress) {
  SliceGroups result = {0};
  SliceMeter meter = meter_new(store);
  Id *group_of_name = NEW_ARRAY(Id, strings_count(&store->strings));  // Counted from 1.
  SortItem *by_length = NEW_ARRAY(SortItem, slices->count);
  size_t count = 0;
  vec_reserve(&result.groups, 1);
  for (; count < slices->count && !progress_cancelled(progress); count++) {
    Id slice = slices->items[count];
    StringId name = slice_name(store, slice);
    if (!group_of_name[name]) {
      vec_push(&result.groups, (SliceGroup){.name = name, .first_ts = slice_ts(store, slice)});
      group_of_name[name] = (Id)result.groups.count;
    }
    add_member(&result.groups.items[group_of_name[name] - 1], query, &meter, slice);
    by_length[count] = (SortItem){signed_key(slice_length(store, slice)), slice};
    if (count % BLOCK_ROWS == 0) progress_report(progress, count, slices->count);
  }
  sort_items(by_length, count);
  place_members(&result, store, by_length, count, group_of_name);
  sort_groups(store, query, &result);
  free(by_length);
  free(group_of_name);
  meter_free(&meter);
  return result;
}

static size_t members_up_to(const Store *store, Rows members, double length) {
  size_t count = 0;
  BISECT(count, members.count, (double)slice_length(store, members.rows[count]) <= length);
  return count;
}

void slice_group_histogram(const Store *store, const SliceGroup *group,
                           int64_t bins[HISTOGRAM_BINS]) {
  Rows members = group->members;
  double least = fmax(1, (double)slice_length(store, members.rows[0]));
  double range = fmax(1, (double)group->max) / least;
  size_t before = 0;
  for (size_t bin = 0; bin < HISTOGRAM_BINS; bin++) {
    double bound = least * pow(range, (double)(bin + 1) / HISTOGRAM_BINS);
    size_t upto = bin + 1 < HISTOGRAM_BINS ? members_up_to(store, members, bound) : members.count;
    bins[bin] = (int64_t)(upto - before);
    before = upto;
  }
}

void slice_groups_free(SliceGroups *groups) {
  vec_free(&groups->groups);
  vec_free(&groups->members);
}
