#include "model/memory/growth.h"

#include "sql/store/groups.h"

typedef struct {
  Store *store;
  Groups *nodes;  // By row of process_memory_snapshot.
  AllocatorGrowth greatest;
} Search;

static StringId level_of(const Store *store, Id part) {
  return memory_snapshot_detail_level(store, process_memory_snapshot_snapshot_id(store, part));
}

static bool is_in_range(const Store *store, const Scope *scope, Id part) {
  int64_t ts = memory_snapshot_timestamp(store, process_memory_snapshot_snapshot_id(store, part));
  return scope_overlaps(scope, ts, ts);
}

// The effective size of each allocator, by its path.
static Map allocators_of(const Search *search, Id part) {
  const Store *store = search->store;
  Map sizes = {0};
  Rows nodes = groups_get(search->nodes, part);
  for (const Id *node = nodes.rows; node < nodes.rows + nodes.count; node++) {
    if (memory_snapshot_node_parent_node_id(store, *node) != NO_ID) continue;
    map_put(&sizes, memory_snapshot_node_path(store, *node),
            (uint64_t)memory_snapshot_node_effective_size(store, *node));
  }
  return sizes;
}

static void compare(Search *search, Id first, Id last) {
  const Store *store = search->store;
  Map earlier = allocators_of(search, first), later = allocators_of(search, last);
  MAP_EACH (allocator, &later) {
    int64_t before = (int64_t)map_get(&earlier, allocator->key, 0);
    int64_t after = (int64_t)allocator->value;
    if (after - before <= search->greatest.after - search->greatest.before) continue;
    search->greatest = (AllocatorGrowth){process_memory_snapshot_upid(store, last),
                                         store_string(store, (StringId)allocator->key),
                                         process_memory_snapshot_snapshot_id(store, first) + 1,
                                         process_memory_snapshot_snapshot_id(store, last) + 1,
                                         before,
                                         after};
  }
  map_free(&earlier);
  map_free(&later);
}

bool memory_greatest_growth(Store *store, const Scope *scope, AllocatorGrowth *growth) {
  Map firsts = {0}, lasts = {0};
  for (Id part = 0; part < process_memory_snapshot_rows(store); part++) {
    Id upid = process_memory_snapshot_upid(store, part);
    if (!scope_has_process(scope, upid) || !is_in_range(store, scope, part)) continue;
    if (!process_pid(store, upid)) continue;
    map_slot(&firsts, pair_key(upid, level_of(store, part)), part);
    map_put(&lasts, upid, part);
  }
  Search search = {.store = store,
                   .nodes = groups_new(&store->tables[TABLE_memory_snapshot_node],
                                       COLUMN_memory_snapshot_node_process_snapshot_id)};
  MAP_EACH (process, &lasts) {
    Id last = (Id)process->value;
    Id first = map_get_id(&firsts, pair_key((Id)process->key, level_of(store, last)));
    if (first != last) compare(&search, first, last);
  }
  groups_free(search.nodes);
  map_free(&firsts);
  map_free(&lasts);
  *growth = search.greatest;
  return growth->allocator;
}
