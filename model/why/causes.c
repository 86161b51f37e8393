// The causes of a slice in order, and in words.
#include "model/names.h"
#include "model/why/why.h"
#include "sql/analysis/binder.h"
#include "sql/analysis/contention.h"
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

static void add_place(const Store *store, const char *before, StringId name, Buffer *out) {
  if (!name) return;
  buffer_add_string(out, before);
  buffer_add(out, store_text(store, name));
}

// " (thread list lock)", or " in Cache.get", as far as the slice's name tells.
static void add_lock(Store *store, const Cause *cause, Buffer *out) {
  Contention lock;
  if (!contention_of_slice(store, cause->longest.slice, &lock)) return;
  bool is_first_owner = thread_tid(store, cause->key.other) == lock.owner_tid;
  if (lock.owner.short_method.data && is_first_owner) {
    buffer_format(out, " in %.*s", TEXT_ARGS(lock.owner.short_method));
  } else if (lock.lock.data && !text_equal(lock.lock, MONITOR_MUTEX)) {
    buffer_format(out, " (%.*s)", TEXT_ARGS(lock.lock));
  }
}

static void add_method(const Store *store, const CauseKey *key, Buffer *out) {
  Text interface, method;
  if (!key->detail) return;
  binder_parse_endpoint(store_text(store, key->detail), &interface, &method);
  if (interface.data && method.data) {
    buffer_format(out, " %.*s.%.*s", TEXT_ARGS(interface), TEXT_ARGS(method));
  } else {
    add_place(store, " ", key->detail, out);
  }
}

static void describe_sleep(Store *store, const CauseKey *key, Buffer *out) {
  buffer_add_string(out, key->state == STATE_BLOCKED   ? "blocked"
                         : key->state == STATE_UNKNOWN ? "waiting"
                         : key->state == STATE_OTHER   ? "inactive"
                                                       : "asleep");
  // With nobody else to name, the slice is the main clue, and comes early enough to fit a screen.
  bool slice_leads = !key->function && key->other == NO_ID;
  add_place(store, " in ", slice_leads ? key->slice_name : key->function, out);
  Name other = thread_label(store, key->other);
  switch (key->kind) {
    case CAUSE_WAKER: buffer_format(out, " until woken by %s", other.text); break;
    case CAUSE_INTERRUPT:
      buffer_add_string(out, " until an interrupt");
      if (!key->detail) buffer_add_string(out, " (timer or device)");
      add_place(store, ", ", key->detail, out);
      break;
    case CAUSE_NEVER_WOKEN: buffer_add_string(out, " until the trace ends, with no waker"); break;
    case CAUSE_CYCLE: buffer_format(out, " in a cycle of waits, on %s", other.text); break;
    case CAUSE_TOO_DEEP:
      buffer_format(out, " on %s, not followed past %d threads", other.text, LONGEST_CHAIN);
      break;
    default: buffer_add_string(out, ", waker missing from the trace"); break;
  }
  if (!slice_leads) add_place(store, ", during ", key->slice_name, out);
}

void cause_describe(Store *store, const Cause *cause, Buffer *out) {
  const CauseKey *key = &cause->key;
  Name other = thread_label(store, key->other);
  const char *queued = key->state == STATE_PREEMPTED ? "preempted" : "runnable";
  switch (key->kind) {
    case CAUSE_LOCK:
      buffer_format(out, "lock held by %s", other.text);
      add_lock(store, cause, out);
      return;
    case CAUSE_BINDER:
      buffer_add_string(out, "binder call");
      add_method(store, key, out);
      buffer_format(out, " to %s", process_label(store, process_of_thread(store, key->other)).text);
      return;
    case CAUSE_CREATOR: buffer_format(out, "not yet started by %s", other.text); break;
    case CAUSE_CPU: buffer_add_string(out, "waiting for a CPU"); break;
    case CAUSE_RUNNING: buffer_add_string(out, "running"); break;
    case CAUSE_CPU_HELD: buffer_format(out, "%s, CPU held by %s", queued, other.text); break;
    case CAUSE_CPU_IDLE: buffer_format(out, "%s, CPU idle", queued); break;
    case CAUSE_CPU_UNKNOWN: buffer_format(out, "%s, no data on who held the CPU", queued); break;
    case CAUSE_IO:
      buffer_add_string(out, "I/O");
      add_place(store, " in ", key->function, out);
      break;
    case CAUSE_NO_STATE:
      add_place(store, "in ", key->slice_name, out);
      buffer_format(out, "%sno scheduling data", key->slice_name ? ", with " : "");
      return;
    case CAUSE_NO_THREAD: buffer_add_string(out, "not on a thread, so no scheduling data"); return;
    default: describe_sleep(store, key, out); return;
  }
  add_place(store, key->kind == CAUSE_RUNNING ? " in " : ", during ", key->slice_name, out);
}

static void describe_link(Store *store, const Cause *cause, Buffer *out) {
  const CauseKey *link = &cause->key;
  Name waiter = thread_label(store, link->utid), other = thread_label(store, link->other);
  if (link->kind == CAUSE_LOCK) {
    buffer_format(out, "; %s waits for a lock held by %s", waiter.text, other.text);
    add_lock(store, cause, out);
  } else if (link->kind == CAUSE_BINDER) {
    buffer_format(out, "; %s serves binder call", other.text);
    add_method(store, link, out);
    buffer_format(out, " from %s", waiter.text);
  } else {
    buffer_format(out, "; %s %s", link->kind == CAUSE_CREATOR ? "starts" : "wakes", waiter.text);
  }
}

// Of a long chain, it tells the nearest link, and the nearest and furthest of its locks and calls.
void cause_explain(Store *store, const Why *why, const Cause *cause, Buffer *out) {
  const Cause *told[3] = {0};
  for (Id id = cause->key.parent; id != NO_ID; id = why->causes.items[id].key.parent) {
    const Cause *link = &why->causes.items[id];
    if (link->key.kind != CAUSE_CPU && !told[0]) told[0] = link;
    if (link->key.kind != CAUSE_LOCK && link->key.kind != CAUSE_BINDER) continue;
    if (!told[1]) told[1] = link;
    told[2] = link;
  }
  cause_describe(store, cause, out);
  for (size_t i = 0; i < COUNT_OF(told); i++) {
    if (told[i] && (!i || told[i] != told[i - 1])) describe_link(store, told[i], out);
  }
}
