// The causes of a slice in order.
#include "model/why/why.h"
#include "sql/base/sort.h"

// The causes' places, largest first.
static SortItem *by_total(const Causes *causes) {
  SortItem *items = NEW_ARRAY(SortItem, causes->count);
  for (Id i = 0; i < causes->count; i++) {
    items[i] = (SortItem){~signed_key(causes->items[i].total), i};
  }
  sort_items(items, causes->count);
  return items;
}

IdVec why_tree_order(const Why *why) {
  const Cause *causes = why->causes.items;
  Id count = (Id)why->causes.count;
  Id *sizes = NEW_ARRAY(Id, count);  // How many causes lie under each.
  for (Id i = count; i--;) {
    if (causes[i].key.parent != NO_ID) sizes[causes[i].key.parent] += sizes[i] + 1;
  }
  // Places are first counted from the parent's; `used` has one more entry, for the top level.
  Id *places = NEW_ARRAY(Id, count), *used = NEW_ARRAY(Id, count + 1);
  SortItem *ranked = by_total(&why->causes);
  for (Id i = 0; i < count; i++) {
    Id cause = ranked[i].id, *taken = &used[MIN(causes[cause].key.parent, count)];
    places[cause] = *taken;
    *taken += sizes[cause] + 1;
  }
  IdVec order = {0};
  vec_resize(&order, count);
  for (Id i = 0; i < count; i++) {
    if (causes[i].key.parent != NO_ID) places[i] += places[causes[i].key.parent] + 1;
    order.items[places[i]] = i;
  }
  free(ranked);
  free(used);
  free(places);
  free(sizes);
  return order;
}

static Causes merge_ends(const Why *why) {
  Causes ends = {0};
  StringPool keys;
  strings_init(&keys);
  VEC_EACH (cause, &why->causes) {
    if (cause_is_link(cause)) continue;
    CauseKey key = cause->key;
    key.parent = NO_ID;
    Id place = strings_intern(&keys, (Text){(const char *)&key, sizeof key}) - 1;
    if (place >= ends.count) vec_push(&ends, (Cause){0});
    Cause *end = &ends.items[place];
    int64_t total = add_clamped(end->total, cause->total), count = end->count + cause->count;
    if (cause->longest.dur > end->longest.dur) *end = *cause;
    end->total = total;
    end->count = count;
  }
  strings_free(&keys);
  return ends;
}

Causes why_ranked(const Why *why) {
  Causes ends = merge_ends(why), ranked = {0};
  SortItem *order = by_total(&ends);
  for (size_t i = 0; i < ends.count; i++) vec_push(&ranked, ends.items[order[i].id]);
  free(order);
  vec_free(&ends);
  return ranked;
}
