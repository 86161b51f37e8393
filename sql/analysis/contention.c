#include "sql/analysis/contention.h"

#include "sql/analysis/slice_search.h"
#include "sql/base/search.h"
#include "sql/base/sort.h"

#define MONITOR_PREFIX TEXT("monitor contention with owner ")
#define LOCK_PREFIX TEXT("Lock contention on ")
enum { KERNEL_NAME_LENGTH = 15 };

// The kernel cuts long markers short, so any part may be the last. A source may hold brackets.
static JavaSite parse_site(Text text) {
  JavaSite site = {0};
  Text head, rest;
  if (!text.length) return site;
  if (text_split(text, TEXT(")("), &site.method, &site.source)) site.method.length++;
  if (site.source.length && site.source.data[site.source.length - 1] == ')') site.source.length--;
  text_split(site.method, TEXT("("), &head, &rest);
  if (!text_split(head, TEXT(" "), &rest, &site.short_method)) site.short_method = head;
  return site;
}

// ART writes 0 or -1, the latter also unsigned, for an owner that it does not know.
static int64_t parse_tid(Text text) {
  int64_t tid;
  return text_to_int(text, &tid) && tid > 0 ? tid : NO_INT;
}

// Reads "NAME (TID)" and any site after it. The name may hold brackets of its own.
static void parse_owner(Text text, Contention *contention) {
  Text owner, site;
  bool is_whole = text_split(text, TEXT(") at "), &owner, &site);
  if (!is_whole && text_ends_with(owner, TEXT(")"))) {
    owner.length--;
    is_whole = true;
  }
  const char *bracket = memrchr(owner.data, '(', owner.length);
  if (is_whole && bracket && bracket > owner.data) {
    size_t length = (size_t)(bracket - owner.data);
    contention->owner_tid = parse_tid(text_skip(owner, length + 1));
    owner.length = length - 1;
  }
  contention->owner_name = owner;
  contention->owner = parse_site(site);
}

static void parse_monitor(Text text, Contention *contention) {
  Text owner, waiter, count;
  contention->is_monitor = true;
  text_split(text, TEXT(" blocking from "), &owner, &waiter);
  text_split(owner, TEXT(" waiters="), &owner, &count);
  if (!text_to_int(count, &contention->waiters)) contention->waiters = NO_INT;
  parse_owner(owner, contention);
  contention->waiter = parse_site(waiter);
}

bool contention_parse(Text name, Contention *contention) {
  *contention = (Contention){.owner_tid = NO_INT, .waiters = NO_INT};
  if (text_starts_with(name, MONITOR_PREFIX)) {
    parse_monitor(text_skip(name, MONITOR_PREFIX.length), contention);
    return true;
  }
  if (!text_starts_with(name, LOCK_PREFIX)) return false;
  Text tid, rest;
  text_split(text_skip(name, LOCK_PREFIX.length), TEXT(" (owner tid: "), &contention->lock, &rest);
  if (text_split(rest, TEXT(")"), &tid, &rest)) contention->owner_tid = parse_tid(tid);
  return true;
}

static bool is_inside_monitor_wait(const Store *store, Id slice) {
  Id parent = slice_parent_id(store, slice);
  return parent != NO_ID && text_starts_with(slice_name_text(store, parent), MONITOR_PREFIX) &&
         text_starts_with(slice_name_text(store, slice), LOCK_PREFIX);
}

// Threads in the order of their tids, and of their lives within one tid.
static void *sort_threads_by_tid(Store *store) {
  SortItem *threads = NEW_ARRAY(SortItem, thread_rows(store) + 1);
  for (Id utid = 0; utid < thread_rows(store); utid++) {
    threads[utid] = (SortItem){signed_key(thread_tid(store, utid)), utid};
  }
  sort_items(threads, thread_rows(store));
  return threads;
}

// The kernel keeps 15 bytes of a name: its start or, of one with dots, its end.
static bool has_java_name(const Store *store, Id utid, Text java_name) {
  if (thread_is_main_thread(store, utid) == 1) return text_equal(java_name, TEXT("main"));
  Text name = store_text(store, thread_name(store, utid));
  if (name.length < KERNEL_NAME_LENGTH) return name.length && text_equal(name, java_name);
  return text_starts_with(java_name, name) || text_ends_with(java_name, name);
}

Id contention_owner(Store *store, Id slice, const Contention *contention) {
  static const Derivation derivation = {sort_threads_by_tid, free};
  if (contention->owner_tid == NO_INT) return NO_ID;
  const SortItem *threads = store_derive(store, &derivation);
  uint64_t key = signed_key(contention->owner_tid);
  size_t low = 0, count = thread_rows(store);
  BISECT(low, count, threads[low].key < key);
  // A long trace reuses a tid thousands of times, and only its last lives can still hold a lock.
  enum { LAST_LIVES = 16 };
  size_t later = low;
  BISECT(later, count,
         threads[later].key == key &&
             thread_start_ts(store, threads[later].id) <= slice_ts(store, slice));
  low = later - MIN(later - low, LAST_LIVES);
  Id upid = process_of_thread(store, thread_of_slice(store, slice)), owner = NO_ID;
  for (; low < count && threads[low].key == key; low++) {
    Id utid = threads[low].id, its_upid = thread_upid(store, utid);
    if (thread_start_ts(store, utid) > slice_ts(store, slice)) break;
    bool may_be_in_process =
        its_upid == NO_ID &&
        (!contention->is_monitor || has_java_name(store, utid, contention->owner_name));
    if (its_upid != upid && !may_be_in_process) continue;
    owner = utid;
    if (thread_end_ts(store, utid) >= slice_ts(store, slice)) break;
  }
  return owner;
}

// The owner's tid, from the wait for the monitor's mutex inside `slice`; or NO_INT.
static int64_t inner_owner(Store *store, Id slice) {
  Rows children = groups_get(slices_by_parent(store), slice);
  for (size_t i = 0; i < children.count; i++) {
    Contention inner;
    contention_parse(slice_name_text(store, children.rows[i]), &inner);
    if (text_equal(inner.lock, MONITOR_MUTEX) && inner.owner_tid != NO_INT) return inner.owner_tid;
  }
  return NO_INT;
}

// The tid of the only thread of the waiter's process that has this name, or NO_INT.
static int64_t named_owner(Store *store, Id slice, Text name) {
  Id waiter = thread_of_slice(store, slice);
  Rows threads = groups_get(threads_by_process(store), process_of_thread(store, waiter));
  int64_t tid = NO_INT;
  for (size_t i = 0; i < threads.count; i++) {
    if (threads.rows[i] == waiter || !has_java_name(store, threads.rows[i], name)) continue;
    if (tid != NO_INT) return NO_INT;
    tid = thread_tid(store, threads.rows[i]);
  }
  return tid;
}

bool contention_of_slice(Store *store, Id slice, Contention *contention) {
  if (!contention_parse(slice_name_text(store, slice), contention)) return false;
  // The runtime's own locks can be contended during the wait for a monitor.
  if (text_equal(contention->lock, MONITOR_MUTEX) && is_inside_monitor_wait(store, slice)) {
    slice = slice_parent_id(store, slice);
    contention_parse(slice_name_text(store, slice), contention);
  }
  if (!contention->is_monitor || contention_owner(store, slice, contention) != NO_ID) return true;
  contention->owner_tid = inner_owner(store, slice);
  if (contention->owner_tid == NO_INT)
    contention->owner_tid = named_owner(store, slice, contention->owner_name);
  return true;
}

Text contention_monitor_name(Store *store, Id slice) {
  Rows track = groups_get(slices_by_track(store), slice_track_id(store, slice));
  size_t at =
      rows_up_to(track, &store->tables[TABLE_slice], COLUMN_slice_ts, slice_ts(store, slice));
  while (at && track.rows[at - 1] > slice) at--;
  if (at < 2 || at == track.count) return (Text){0};
  Text acquired, held, rest, next = slice_name_text(store, track.rows[at]);
  if (text_starts_with(next, LOCK_PREFIX) && at + 1 < track.count) {
    next = slice_name_text(store, track.rows[at + 1]);
  }
  bool named = text_split(slice_name_text(store, track.rows[at - 2]), TEXT("_lock_acquire"),
                          &acquired, &rest) &&
               text_split(next, TEXT("_lock_held"), &held, &rest) && text_equal(acquired, held);
  return named ? acquired : (Text){0};
}

static bool names_contention(Text name) {
  return text_starts_with(name, MONITOR_PREFIX) || text_starts_with(name, LOCK_PREFIX);
}

static void *find_contention_slices(Store *store) {
  IdVec *waits = NEW(IdVec), named = slices_named(store, names_contention);
  VEC_EACH (slice, &named) {
    if (thread_of_slice(store, *slice) != NO_ID && !is_inside_monitor_wait(store, *slice)) {
      vec_push(waits, *slice);
    }
  }
  vec_free(&named);
  return waits;
}

const IdVec *contention_slices(Store *store) {
  static const Derivation derivation = {find_contention_slices, vec_delete};
  return store_derive(store, &derivation);
}
