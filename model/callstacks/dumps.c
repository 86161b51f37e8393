#include "model/callstacks/dumps.h"

#include "sql/base/search.h"

typedef struct {
  Store *store;
  Heaps *heaps;
  Map ids;
} Builder;

static Id find_heap(Builder *builder, Id upid, StringId name) {
  Heaps *heaps = builder->heaps;
  if (!name) name = store_intern_string(builder->store, "unknown");
  Id id = (Id)*map_slot(&builder->ids, pair_key(upid, name), heaps->all.count);
  if (id == heaps->all.count) {
    vec_push(&heaps->all, (Heap){.upid = upid, .name = store_string(builder->store, name)});
  }
  return id;
}

static bool same_dump(const Store *store, Id a, Id b) {
  return heap_profile_allocation_ts(store, a) == heap_profile_allocation_ts(store, b) &&
         heap_profile_allocation_upid(store, a) == heap_profile_allocation_upid(store, b) &&
         heap_profile_allocation_heap_name(store, a) == heap_profile_allocation_heap_name(store, b);
}

// Adds a dump, holding only its change in bytes, for each run of rows.
static void add_allocations(Builder *builder) {
  const Store *store = builder->store;
  Id count = heap_profile_allocation_rows(store);
  for (Id first = 0, end = 0; first < count; first = end) {
    Dump dump = {.ts = heap_profile_allocation_ts(store, first), .row = NO_ID};
    for (; end < count && same_dump(store, first, end); end++) {
      dump.live = add_clamped(dump.live, heap_profile_allocation_size(store, end));
    }
    Id heap = find_heap(builder, heap_profile_allocation_upid(store, first),
                        heap_profile_allocation_heap_name(store, first));
    vec_push(&builder->heaps->all.items[heap].dumps, dump);
    vec_push(&builder->heaps->rows, (DumpRows){first, end, heap, 0});
  }
}

static int compare_dumps(const void *a, const void *b) {
  return COMPARE(((const Dump *)a)->ts, ((const Dump *)b)->ts);
}

// Makes one dump of those at one time, and turns changes into running totals.
static void merge_dumps(Heap *heap) {
  vec_sort(&heap->dumps, compare_dumps);
  size_t count = 0;
  int64_t live = 0;
  VEC_EACH (dump, &heap->dumps) {
    live = add_clamped(live, dump->live);
    if (!count || heap->dumps.items[count - 1].ts != dump->ts) heap->dumps.items[count++] = *dump;
    Dump *merged = &heap->dumps.items[count - 1];
    merged->live = live;
    merged->row = MIN(merged->row, dump->row);
  }
  heap->dumps.count = count;
}

static void *build_heaps(Store *store) {
  Heaps *heaps = NEW(Heaps);
  Builder builder = {store, heaps, {0}};
  for (Id row = 0; row < heap_profile_rows(store); row++) {
    Id heap =
        find_heap(&builder, heap_profile_upid(store, row), heap_profile_heap_name(store, row));
    vec_push(&heaps->all.items[heap].dumps, (Dump){heap_profile_ts_end(store, row), 0, row});
  }
  add_allocations(&builder);
  map_free(&builder.ids);
  VEC_EACH (heap, &heaps->all) merge_dumps(heap);
  VEC_EACH (rows, &heaps->rows) {
    rows->dump = heap_dumps_until(&heaps->all.items[rows->heap],
                                  heap_profile_allocation_ts(store, rows->first));
  }
  return heaps;
}

static void free_heaps(void *result) {
  Heaps *heaps = result;
  VEC_EACH (heap, &heaps->all) vec_free(&heap->dumps);
  vec_free(&heaps->all);
  vec_free(&heaps->rows);
  free(heaps);
}

const Heaps *heaps_of(Store *store) {
  static const Derivation derivation = {build_heaps, free_heaps};
  return store_derive(store, &derivation);
}

uint32_t heap_dumps_until(const Heap *heap, int64_t ts) {
  size_t count = 0;
  BISECT(count, heap->dumps.count, heap->dumps.items[count].ts <= ts);
  return (uint32_t)count;
}
