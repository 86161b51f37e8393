#include <inttypes.h>

#include "model/android/android_lists.h"
#include "model/lists/cells.h"
#include "model/names.h"
#include "model/recording.h"
#include "model/slice_words.h"
#include "sql/analysis/contention.h"
#include "sql/analysis/slice_search.h"

static const ListColumn columns[] = {
    {"slice_id", LIST_NUMBER, FOR_SCRIPTS},
    {"ts", LIST_TIME, FOR_ALL},
    {"dur", LIST_DURATION, FOR_ALL},
    {"tid", LIST_NUMBER, FOR_SCRIPTS},
    {"thread", LIST_TEXT, FOR_SCRIPTS},
    {"waiter", LIST_TEXT, FOR_PEOPLE},
    {"owner_tid", LIST_NUMBER, FOR_SCRIPTS},
    {"owner_thread", LIST_TEXT, FOR_SCRIPTS},
    {"held_by", LIST_TEXT, FOR_PEOPLE},
    {"lock", LIST_TEXT, FOR_ALL},
    PROCESS_COLUMNS("", "waiter_process", FOR_PEOPLE | DROP_RANK),
    {"waiters", LIST_COUNT, FOR_SCRIPTS},
    {"method", LIST_TEXT, FOR_SCRIPTS},
    {"source", LIST_TEXT, FOR_SCRIPTS},
    {"owner_method", LIST_TEXT, FOR_SCRIPTS},
    {"owner_source", LIST_TEXT, FOR_SCRIPTS},
};

static const ListGrouping groupings[] = {
    {"lock", "lock", .shown = {"lock"}},
    {"owner", "held_by", .shown = {"owner_tid", "owner_thread", "pid", "held_by"}},
    {"process", "upid", .shown = {"pid", "process", "waiter_process"}},
    {"thread", "waiter", .shown = {"tid", "thread", "pid", "waiter"}},
};

static const ListKind kind = {"lock wait",          "lock waits",     columns,
                              COUNT_OF(columns),    groupings,        COUNT_OF(groupings),
                              .key = "slice_id",    .weight = "dur",  .order = "dur",
                              .notable = "on_main", .worker = "owner"};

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

// Most monitors have no name, so they go by the method that holds them or the slice that wants
// them.
static void add_lock_name(Buffer *out, Store *store, const Wait *wait) {
  const Contention *contention = &wait->contention;
  Text name =
      contention->is_monitor ? contention_monitor_name(store, wait->slice) : contention->lock;
  if (!name.data) name = without_package(contention->owner.short_method);
  if (!name.data) name = without_package(contention->waiter.short_method);
  if (!name.data) name = MONITOR_MUTEX;
  Id parent = slice_parent_id(store, wait->slice);
  if (text_equal(name, MONITOR_MUTEX) && parent != NO_ID) {
    buffer_add_string(out, "monitor in ");
    name = slice_name_text(store, parent);
  }
  buffer_add(out, name);
}

// The kernel keeps only 15 bytes of a thread's name, which often makes a pool's threads look alike.
// By utid, this is the whole name wherever some wait gives it.
static void *find_thread_names(Store *store) {
  Text *names = NEW_ARRAY(Text, thread_rows(store) + 1);
  for (Id utid = 0; utid < thread_rows(store); utid++) {
    names[utid] = thread_is_main_thread(store, utid) == 1
                      ? TEXT("main")
                      : store_text(store, thread_name(store, utid));
  }
  for (Id index = 0; index < contention_slices(store)->count; index++) {
    Wait wait = wait_at(store, index);
    if (wait.owner != NO_ID && wait.contention.owner_name.length)
      names[wait.owner] = wait.contention.owner_name;
  }
  return names;
}

static Text java_name(Store *store, Id utid) {
  static const Derivation derivation = {find_thread_names, free};
  return ((const Text *)store_derive(store, &derivation))[utid];
}

typedef struct {
  Text name;
  int64_t tid;
} Party;

static Party waiter_of(Store *store, const Wait *wait) {
  Id utid = thread_of_slice(store, wait->slice);
  return (Party){java_name(store, utid), thread_tid(store, utid)};
}

static Party owner_of(Store *store, const Wait *wait) {
  return (Party){wait->owner == NO_ID ? wait->contention.owner_name : java_name(store, wait->owner),
                 wait->contention.owner_tid};
}

static void add_party(Buffer *out, Party party) {
  if (party.tid == NO_INT) {
    buffer_add(out, party.name.length ? party.name : TEXT("unknown"));
  } else if (party.name.length) {
    buffer_format(out, "%.*s (%" PRId64 ")", TEXT_ARGS(party.name), party.tid);
  } else {
    buffer_format(out, "tid %" PRId64, party.tid);
  }
}

static void put_party(RowWriter *row, Party party, Buffer *scratch) {
  row_int(row, party.tid);
  row_text(row, party.name);
  add_party(scratch, party);
  row_text(row, buffer_text(scratch));
  buffer_truncate(scratch, 0);
}

static ListItem fill(Filler *filler, Id index) {
  Store *store = filler->store;
  Wait wait = wait_at(store, index);
  ListItem item = item_of_slice(store, wait.slice);
  item.first = wait.owner;
  Buffer text = {0};
  RowWriter *row = &filler->row;
  put_slice(filler, wait.slice);
  row_int(row, item.start);
  row_int(row, slice_dur(store, wait.slice));
  put_party(row, waiter_of(store, &wait), &text);
  put_party(row, owner_of(store, &wait), &text);
  add_lock_name(&text, store, &wait);
  row_text(row, buffer_text(&text));
  put_process(filler, item.upid);
  row_int(row, wait.contention.waiters);
  row_text(row, wait.contention.waiter.short_method);
  row_text(row, wait.contention.waiter.source);
  row_text(row, wait.contention.owner.short_method);
  row_text(row, wait.contention.owner.source);
  buffer_free(&text);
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
  add_duration(out, store, ts, slice_dur(store, wait.slice));
  buffer_add_string(out, " waiting for a lock held by ");
  add_party(out, owner_of(store, &wait));
  buffer_add_byte(out, '\n');
  add_party(out, waiter_of(store, &wait));
  buffer_format(
      out, " of %s wanted %.*s",
      process_label(store, process_of_thread(store, thread_of_slice(store, wait.slice))).text,
      TEXT_ARGS(wait.contention.is_monitor ? MONITOR_MUTEX : wait.contention.lock));
  if (wait.contention.waiters > 0)
    buffer_format(out, ", behind %" PRId64 " more", wait.contention.waiters);
  buffer_add_byte(out, '\n');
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
    .needs = "No thread waited for a lock of the runtime, or the atrace category dalvik was off.",
    .config = LOCK_CONFIG};
