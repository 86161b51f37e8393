// The causes of a slice in words.
#include "model/slices/slices.h"
#include "model/why/why.h"
#include "sql/analysis/binder.h"
#include "sql/analysis/contention.h"
#include "sql/base/units.h"

void why_describe(Store *store, const Why *why, Buffer *out) {
  int64_t length = slice_length(store, why->slice);
  if (why->dur < length) buffer_format(out, "%s of ", format_duration(why->dur).text);
  buffer_format(out, "%s%s on %s: %s", format_duration(length).text,
                slice_dur(store, why->slice) < 0 ? " (unfinished)" : "",
                slice_place_label(store, why->slice).text,
                store_string_or(store, slice_name(store, why->slice), "(no name)"));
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
