#include "model/slices/changes.h"

#include "sql/base/sort.h"

int64_t name_figure(const NameFigures *figures, int key) {
  if (key < STATE_COUNT) return state_sort_time(&figures->times, (StateKind)key);
  switch (key) {
    case SLICE_BY_SELF: return figures->self;
    case SLICE_BY_COUNT: return figures->count;
    case SLICE_BY_MEDIAN: return figures->median;
    case SLICE_BY_P95: return figures->p95;
    case SLICE_BY_MAX: return figures->max;
    default: return figures->total;
  }
}

int64_t slice_change(const SliceChange *change, int key) {
  return subtract_clamped(name_figure(&change->now, key), name_figure(&change->base, key));
}

// A thread is told by its process's name and its own.
static bool *same_threads(const bool *threads, Store *store, Store *base) {
  StringPool names;
  strings_init(&names);
  for (Id utid = 0; utid < thread_rows(store); utid++) {
    if (threads[utid]) strings_intern(&names, text_of(thread_brief_label(store, utid).text));
  }
  bool *same = NEW_ARRAY(bool, thread_rows(base));
  for (Id utid = 0; utid < thread_rows(base); utid++) {
    same[utid] = strings_find(&names, text_of(thread_brief_label(base, utid).text));
  }
  strings_free(&names);
  return same;
}

static SliceQuery query_in_base(const SliceQuery *query, Store *store, Store *base) {
  SliceQuery same = slice_query_copy(query, store);
  scope_free(&same.scope);
  free(same.threads);
  same.scope = scope_in_base(&query->scope, store, base);
  same.threads = query->threads ? same_threads(query->threads, store, base) : NULL;
  same.within = NO_ID;
  return same;
}

static SliceGroups groups_of(Store *store, const SliceQuery *query, Progress *progress) {
  IdVec slices = slices_matching(store, query, progress);
  SliceGroups groups = slices_group(store, query, &slices, progress);
  vec_free(&slices);
  return groups;
}

static NameFigures figures_of(const SliceGroup *group) {
  return (NameFigures){(int64_t)group->members.count,
                       group->total,
                       group->self,
                       group->median,
                       group->p95,
                       group->max,
                       group->times};
}

static SliceChanges pair_names(Store *store, const SliceGroups *now, Store *base,
                               const SliceGroups *before) {
  SliceChanges changes = {0};
  Map place_of_name = {0};
  VEC_EACH (group, &now->groups) {
    map_put(&place_of_name, group->name, changes.count);
    vec_push(&changes, (SliceChange){store_text(store, group->name), figures_of(group),
                                     .longest = group->members.rows[group->members.count - 1]});
  }
  VEC_EACH (group, &before->groups) {
    Text name = store_text(base, group->name);
    StringId here = group->name ? strings_find(&store->strings, name) : NO_STRING;
    const uint64_t *place = here || !group->name ? map_find(&place_of_name, here) : NULL;
    if (!place) vec_push(&changes, (SliceChange){name, .longest = NO_ID});
    changes.items[place ? *place : changes.count - 1].base = figures_of(group);
  }
  map_free(&place_of_name);
  return changes;
}

static SliceChanges largest_first(const SliceChanges *all, const SliceQuery *query) {
  VEC(SortItem) order = {0};
  for (Id i = 0; i < all->count; i++) {
    const SliceChange *change = &all->items[i];
    int64_t by = slice_change(change, query->key);
    if (!by && !slice_change(change, SLICE_BY_DURATION) && !slice_change(change, SLICE_BY_COUNT))
      continue;
    uint64_t size = by < 0 ? -(uint64_t)by : (uint64_t)by;
    vec_push(&order, (SortItem){query->reverse ? size : ~size, i});
  }
  sort_items(order.items, order.count);
  SliceChanges changes = {0};
  VEC_EACH (item, &order) vec_push(&changes, all->items[item->id]);
  vec_free(&order);
  return changes;
}

SliceChanges slice_changes(Store *store, Store *base, const SliceQuery *query, Progress *progress) {
  SliceQuery of_base = query_in_base(query, store, base);
  SliceGroups now = groups_of(store, query, progress), before = groups_of(base, &of_base, progress);
  SliceChanges all = {0};
  if (!progress_cancelled(progress)) all = pair_names(store, &now, base, &before);
  SliceChanges changes = largest_first(&all, query);
  vec_free(&all);
  slice_groups_free(&now);
  slice_groups_free(&before);
  slice_query_free(&of_base);
  return changes;
}
