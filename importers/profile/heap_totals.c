#include "importers/profile/heap_totals.h"

typedef struct {
  Amount allocated, freed;
  const Generation *generation;  // The last to report it; NULL until one has.
} Total;

// One callstack id of a stack: a callsite in one heap of one process.
typedef struct {
  Total total;
  uint64_t callstack_id;
  Id previous;  // The stack's entry before this one, or NO_ID.
} Entry;

// A stack nearly always has one id, so only those that a newer id displaced need the longer key.
struct HeapTotals {
  VEC(Entry) entries;
  Map heaps;              // pair_key(upid, heap name) to a small number.
  Map newest;             // By stack, which is pair_key(heap, callsite), its newest entry.
  StringPool older_keys;  // Of a stack and a callstack id.
  bool has_older_keys;    // A pool is large, and few profiles need this one.
  Map older;              // Such a key's id to the entry.
};

HeapTotals *heap_totals_new(void) { return NEW(HeapTotals); }

void heap_totals_free(HeapTotals *totals) {
  if (!totals) return;
  vec_free(&totals->entries);
  map_free(&totals->heaps);
  map_free(&totals->newest);
  if (totals->has_older_keys) strings_free(&totals->older_keys);
  map_free(&totals->older);
  free(totals);
}

static uint64_t stack_of(HeapTotals *totals, const Store *store, const HeapSample *sample) {
  uint64_t heap =
      pair_key(heap_profile_upid(store, sample->dump), heap_profile_heap_name(store, sample->dump));
  return pair_key((Id)*map_slot(&totals->heaps, heap, totals->heaps.count), sample->callsite);
}

static StringId older_key(HeapTotals *totals, uint64_t stack, uint64_t callstack_id) {
  uint64_t key[] = {stack, callstack_id};
  if (!totals->has_older_keys) strings_init(&totals->older_keys);
  totals->has_older_keys = true;
  return strings_intern(&totals->older_keys, (Text){(const char *)key, sizeof key});
}

static Id find_entry(HeapTotals *totals, uint64_t stack, uint64_t callstack_id) {
  uint64_t *newest = map_slot(&totals->newest, stack, NO_ID);
  Id previous = (Id)*newest;
  if (previous != NO_ID) {
    uint64_t previous_id = totals->entries.items[previous].callstack_id;
    if (previous_id == callstack_id) return previous;
    Id older = map_get_id(&totals->older, older_key(totals, stack, callstack_id));
    if (older != NO_ID) return older;
    map_put(&totals->older, older_key(totals, stack, previous_id), previous);
  }
  *newest = totals->entries.count;
  vec_push(&totals->entries, (Entry){.callstack_id = callstack_id, .previous = previous});
  return (Id)*newest;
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

// A new id for a known stack adds to it, unless a clear renumbered the stack. It did if the old id
// has not been reported since, though it cannot have been forgotten.
static void inherit(Total *total, Total *old, const HeapSample *sample) {
  if (old->generation == sample->generation || is_all_freed(old) || has_fallen(old, sample)) return;
  *total = *old;
  *old = (Total){0};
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

// The sample's entry, marked as reported if it is known. NO_ID drops the sample.
static Id report(HeapTotals *totals, Store *store, const HeapSample *sample, uint64_t stack) {
  if (sample->callsite == NO_ID) return NO_ID;
  if (is_negative(sample->allocated) || is_negative(sample->freed)) {
    count_malformed(store, sample);
    return NO_ID;
  }
  Id entry = find_entry(totals, stack, sample->callstack_id);
  Total *total = &totals->entries.items[entry].total;
  if (!total->generation || total->generation == sample->generation) return entry;
  // Totals go on across a clear. If they fall there, profiling began again.
  if (has_fallen(total, sample)) *total = (Total){0};
  total->generation = sample->generation;
  return entry;
}

static void apply(HeapTotals *totals, Store *store, const HeapSample *sample, Entry *entry) {
  Total *total = &entry->total;
  if (!total->generation && entry->previous != NO_ID) {
    inherit(total, &totals->entries.items[entry->previous].total, sample);
  }
  if (has_fallen(total, sample) && is_all_freed(total)) *total = (Total){0};
  if (has_fallen(total, sample)) {
    count_malformed(store, sample);
  } else {
    write_changes(store, total, sample);
  }
}

void heap_totals_apply(HeapTotals *totals, Store *store, const HeapSample *samples, size_t count) {
  enum { LOOK_AHEAD = 16 };  // The map is too large for the cache.
  uint64_t *stacks = NEW_ARRAY(uint64_t, count + LOOK_AHEAD);
  Id *entries = NEW_ARRAY(Id, count);
  Map *newest = &totals->newest;
  map_reserve(newest, count);
  for (size_t i = 0; i < count; i++) stacks[i] = stack_of(totals, store, &samples[i]);
  for (size_t i = 0; i < count; i++) {
    __builtin_prefetch(&newest->entries[map_home(newest, stacks[i + LOOK_AHEAD])]);
    entries[i] = report(totals, store, &samples[i], stacks[i]);
  }
  for (size_t i = 0; i < count; i++) {
    if (entries[i] != NO_ID) apply(totals, store, &samples[i], &totals->entries.items[entries[i]]);
  }
  free(stacks);
  free(entries);
}
