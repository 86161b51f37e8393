#include "importers/profile/heap_totals.h"

typedef struct {
  uint64_t callstack_id;
  Id heap;  // Stands for a process and a heap's name.
  Id callsite;
} Key;

typedef struct {
  Amount allocated, freed;
  const Generation *generation;  // The last to report it; NULL until one has.
} Total;

struct HeapTotals {
  Map heaps;        // By pair_key(upid, heap name).
  StringPool keys;  // A key's id indexes `totals`.
  VEC(Total) totals;
  const Generation *first_generation;
  Map newest;      // pair_key(heap, callsite) to the id of its newest key. Few traces need it.
  StringId noted;  // The keys up to this one are in `newest`.
};

HeapTotals *heap_totals_new(void) {
  HeapTotals *totals = NEW(HeapTotals);
  strings_init(&totals->keys);
  return totals;
}

void heap_totals_free(HeapTotals *totals) {
  if (!totals) return;
  map_free(&totals->heaps);
  strings_free(&totals->keys);
  vec_free(&totals->totals);
  map_free(&totals->newest);
  free(totals);
}

static Key key_of(HeapTotals *totals, const Store *store, const HeapSample *sample) {
  uint64_t heap =
      pair_key(heap_profile_upid(store, sample->dump), heap_profile_heap_name(store, sample->dump));
  return (Key){sample->callstack_id, (Id)*map_slot(&totals->heaps, heap, totals->heaps.count),
               sample->callsite};
}

static Amount difference(Amount a, Amount b) {
  return (Amount){a.count - b.count, a.size - b.size};
}

static bool is_negative(Amount amount) { return amount.count < 0 || amount.size < 0; }

static bool is_zero(Amount amount) { return !amount.count && !amount.size; }

static bool has_fallen(const Total *total, const HeapSample *sample) {
  return !sample->at_max && (is_negative(difference(sample->allocated, total->allocated)) ||
                             is_negative(difference(sample->freed, total->freed)));
}

// heapprofd may forget a stack once all of it is freed, and count from zero if it comes back.
static bool is_all_freed(const Total *total) {
  return is_zero(difference(total->allocated, total->freed));
}

// The newest key of the same heap and callsite before `id`; NO_STRING if there is none.
static StringId previous_key(HeapTotals *totals, StringId id) {
  StringId previous = NO_STRING;
  while (totals->noted < id) {
    Key key;
    memcpy(&key, strings_get(&totals->keys, ++totals->noted), sizeof key);
    uint64_t *newest = map_slot(&totals->newest, pair_key(key.heap, key.callsite), NO_STRING);
    previous = (StringId)*newest;
    *newest = totals->noted;
  }
  return previous;
}

// A new id for a known stack adds to it, unless a clear renumbered the stack. It did if the old id
// has not been reported since, though it cannot have been forgotten.
static void inherit(HeapTotals *totals, StringId id, const HeapSample *sample) {
  if (!totals->first_generation) totals->first_generation = sample->generation;
  if (sample->generation == totals->first_generation) return;
  Total *old = &totals->totals.items[previous_key(totals, id)];
  if (old->generation != sample->generation && !is_all_freed(old) && !has_fallen(old, sample)) {
    totals->totals.items[id] = *old;
    *old = (Total){0};
  }
}

static void write_row(Store *store, const HeapSample *sample, Amount amount) {
  if (is_zero(amount)) return;
  StringId heap = heap_profile_heap_name(store, sample->dump);
  Id row = heap_profile_allocation_add(store);
  heap_profile_allocation_set_ts(store, row, heap_profile_ts_end(store, sample->dump));
  heap_profile_allocation_set_upid(store, row, heap_profile_upid(store, sample->dump));
  heap_profile_allocation_set_heap_name(store, row,
                                        heap ? heap : store_intern(store, TEXT("unknown")));
  heap_profile_allocation_set_callsite_id(store, row, sample->callsite);
  heap_profile_allocation_set_count(store, row, amount.count);
  heap_profile_allocation_set_size(store, row, amount.size);
}

// ART reports no frees, so those in its samples are only addresses that were used again.
static bool reports_frees(const Store *store, Id dump) {
  return !text_equal(store_text(store, heap_profile_heap_name(store, dump)),
                     TEXT("com.android.art"));
}

static void write_changes(Store *store, Total *total, const HeapSample *sample) {
  Amount change = difference(sample->allocated, total->allocated);
  write_row(store, sample, (Amount){MAX(change.count, 0), MAX(change.size, 0)});
  if (sample->at_max) {
    write_row(store, sample, (Amount){MIN(change.count, 0), MIN(change.size, 0)});
  } else if (reports_frees(store, sample->dump)) {
    write_row(store, sample, difference(total->freed, sample->freed));
  }
  *total = (Total){sample->allocated, sample->freed, sample->generation};
}

static void count_malformed(Store *store, const HeapSample *sample) {
  stat_add_at(store, STAT_heapprofd_malformed_packet, heap_profile_upid(store, sample->dump), 1);
}

// The id of the sample's key; NO_STRING drops it. A known total is marked as reported.
static StringId find_total(HeapTotals *totals, Store *store, const HeapSample *sample) {
  if (sample->callsite == NO_ID) return NO_STRING;
  if (is_negative(sample->allocated) || is_negative(sample->freed)) {
    count_malformed(store, sample);
    return NO_STRING;
  }
  Key key = key_of(totals, store, sample);
  StringId id = strings_intern(&totals->keys, (Text){(const char *)&key, sizeof key});
  if (id >= totals->totals.count) vec_resize(&totals->totals, (size_t)id + 1);
  Total *total = &totals->totals.items[id];
  if (!total->generation || total->generation == sample->generation) return id;
  // Totals go on across a clear. If they fall there, profiling began again.
  if (has_fallen(total, sample)) *total = (Total){0};
  total->generation = sample->generation;
  return id;
}

void heap_totals_apply(HeapTotals *totals, Store *store, const HeapSample *samples, size_t count) {
  StringId *ids = NEW_ARRAY(StringId, count);
  for (size_t i = 0; i < count; i++) ids[i] = find_total(totals, store, &samples[i]);
  for (size_t i = 0; i < count; i++) {
    if (!ids[i]) continue;
    const HeapSample *sample = &samples[i];
    Total *total = &totals->totals.items[ids[i]];
    if (!total->generation) inherit(totals, ids[i], sample);
    if (has_fallen(total, sample) && is_all_freed(total)) *total = (Total){0};
    if (has_fallen(total, sample)) {
      count_malformed(store, sample);
    } else {
      write_changes(store, total, sample);
    }
  }
  free(ids);
}
