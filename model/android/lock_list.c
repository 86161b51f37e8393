#include <inttypes.h>

#include "model/android/cells.h"
#include "model/names.h"
#include "sql/analysis/contention.h"

static const ListColumn columns[] = {
    {"slice_id", LIST_NUMBER, FOR_SCRIPTS},   {"ts", LIST_TIME, FOR_ALL},
    {"dur", LIST_DURATION, FOR_ALL},          THREAD_COLUMNS("", "waiter"),
    {"owner_tid", LIST_NUMBER, FOR_SCRIPTS},  {"owner_thread", LIST_TEXT, FOR_SCRIPTS},
    {"held_by", LIST_TEXT, FOR_PEOPLE},       {"lock", LIST_TEXT, FOR_ALL},
    {"waiters", LIST_COUNT, FOR_SCRIPTS},     {"method", LIST_TEXT, FOR_SCRIPTS},
    {"source", LIST_TEXT, FOR_SCRIPTS},       {"owner_method", LIST_TEXT, FOR_SCRIPTS},
    {"owner_source", LIST_TEXT, FOR_SCRIPTS},
};

static const ListGrouping groupings[] = {
    {"lock", "lock", {"lock"}},
    {"owner", "held_by", {"owner_tid", "owner_thread", "pid", "held_by"}},
    {"process", "upid", {"pid", "process", "waiter_process"}},
    {"thread", "utid", {"tid", "thread", "pid", "waiter"}},
};

static const ListKind kind = {
    "lock wait",         "lock waits",    columns,        COUNT_OF(columns),    groupings,
    COUNT_OF(groupings), .weight = "dur", .order = "dur", .notable = "on_main", .worker = "owner"};

typedef struct {
  Id slice, owner;
  Contention contention;
} Wait;

static Wait wait_at(Store *store, Id index) {
  Wait wait = {.slice = contention_slices(store)->items[index]};
  contention_of_slice(store, wait.slice, &wait.contention);
  wait.owner = contention_owner(store, wait.slice, &wait.contention);
  return wait;
}

// "B.run" of "com.a.B.run".
static Text without_package(Text method) {
  size_t start = method.length;
  for (int dots = 0; start && (dots += method.data[start - 1] == '.') < 2;) start--;
  return text_skip(method, start);
}

// Most monitors have no name, so they go by the method that holds them.
static Text lock_name(Store *store, const Wait *wait) {
  const Contention *contention = &wait->contention;
  if (!contention->is_monitor) return contention->lock;
  Text name = contention_monitor_name(store, wait->slice);
  if (name.data) return name;
  name = contention->owner.short_method.data ? contention->owner.short_method
                                             : contention->waiter.short_method;
  return name.data ? without_package(name) : TEXT("a monitor lock");
}

// The kernel keeps only 15 bytes of a thread's name, so ART's is the better one.
static Text owner_name(const Store *store, const Wait *wait) {
  if (wait->contention.owner_name.length || wait->owner == NO_ID)
    return wait->contention.owner_name;
  return store_text(store, thread_name(store, wait->owner));
}

static void add_owner(Buffer *out, const Store *store, const Wait *wait) {
  Text name = owner_name(store, wait);
  int64_t tid = wait->contention.owner_tid;
  if (tid == NO_INT) {
    buffer_add(out, name.length ? name : TEXT("unknown"));
  } else if (name.length) {
    buffer_format(out, "%.*s (%" PRId64 ")", TEXT_ARGS(name), tid);
  } else {
    buffer_format(out, "tid %" PRId64, tid);
  }
}

static ListItem fill(Filler *filler, Id index) {
  Store *store = filler->store;
  Wait wait = wait_at(store, index);
  ListItem item = item_of_slice(store, wait.slice);
  item.first = wait.owner;
  Buffer owner = {0};
  add_owner(&owner, store, &wait);
  RowWriter *row = &filler->row;
  put_id(filler, wait.slice);
  row_int(row, item.start);
  row_int(row, slice_dur(store, wait.slice));
  put_thread(filler, item.second);
  row_int(row, wait.contention.owner_tid);
  row_text(row, owner_name(store, &wait));
  row_text(row, buffer_text(&owner));
  row_text(row, lock_name(store, &wait));
  row_int(row, wait.contention.waiters);
  row_text(row, wait.contention.waiter.short_method);
  row_text(row, wait.contention.waiter.source);
  row_text(row, wait.contention.owner.short_method);
  row_text(row, wait.contention.owner.source);
  buffer_free(&owner);
  return item;
}

static void add_site(Buffer *out, const char *lead, const JavaSite *site) {
  if (!site->short_method.data) return;
  Text method = without_package(site->short_method);
  buffer_format(out, "%s %.*s", lead, TEXT_ARGS(method));
  if (site->source.data) buffer_format(out, " (%.*s)", TEXT_ARGS(site->source));
  buffer_add_byte(out, '\n');
}

static void describe(Store *store, Id row, Buffer *out) {
  Wait wait = wait_at(store, row);
  int64_t ts = slice_ts(store, wait.slice);
  buffer_format(out, "%s waited ",
                thread_brief_label(store, thread_of_slice(store, wait.slice)).text);
  add_duration(out, store, ts, slice_dur(store, wait.slice));
  buffer_add_string(out, " for a lock held by ");
  add_owner(out, store, &wait);
  if (wait.contention.waiters > 0)
    buffer_format(out, ", behind %" PRId64 " more", wait.contention.waiters);
  buffer_add_byte(out, '\n');
  if (!wait.contention.is_monitor)
    buffer_format(out, "The runtime calls it \"%.*s\"\n", TEXT_ARGS(wait.contention.lock));
  add_site(out, "Held in", &wait.contention.owner);
  add_site(out, "Wanted in", &wait.contention.waiter);
  add_context(out, store, "The owner was in ", thread_slice_at(store, wait.owner, ts));
  add_context(out, store, "The waiter was in ", slice_parent_id(store, wait.slice));
}

static void *build(Store *store) {
  return fill_listing(store, &kind, contention_slices(store)->count, fill);
}
KEPT_LISTING(get, build)

const ListSource lock_list = {
    &kind, get, describe,
    "No thread waited for a lock of the runtime, or the atrace category dalvik was off.",
    "atrace_categories: \"dalvik\"\natrace_apps: \"*\"\n"};
