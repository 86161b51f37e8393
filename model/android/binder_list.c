#include "model/android/android_lists.h"
#include "model/lists/cells.h"
#include "model/names.h"
#include "model/recording.h"
#include "model/slice_words.h"
#include "sql/analysis/binder.h"
#include "sql/base/units.h"

static const ListColumn columns[] = {
    {"slice_id", LIST_NUMBER, FOR_SCRIPTS},
    {"ts", LIST_TIME, FOR_ALL},
    {"dur", LIST_DURATION, FOR_ALL},
    {"is_sync", LIST_NUMBER, FOR_SCRIPTS},
    THREAD_COLUMNS("", "client"),
    {"reply_id", LIST_NUMBER, FOR_SCRIPTS},
    {"server_dur", LIST_DURATION, FOR_SCRIPTS},
    {"server_tid", LIST_NUMBER, FOR_SCRIPTS},
    PROCESS_COLUMNS("server_", "server", FOR_PEOPLE),
    {"call", LIST_TEXT, FOR_ALL},
    {"call_of_server", LIST_NUMBER, 0},
};

static const ListGrouping groupings[] = {
    {"call", "call_of_server", .shown = {"server_pid", "server_process", "server", "call"},
     .qualifier = "call"},
    {"process", "upid", .shown = {"pid", "process", "client_process"}},
    {"thread", "utid", .shown = {"tid", "thread", "pid", "client"}},
    {"server", "server_upid", .shown = {"server_pid", "server_process", "server"}},
};

static const ListKind kind = {"binder call",        "binder calls",    columns,
                              COUNT_OF(columns),    groupings,         COUNT_OF(groupings),
                              .key = "slice_id",    .weight = "dur",   .order = "dur",
                              .notable = "on_main", .worker = "server"};

static bool find_arg(Store *store, Id slice, const char *key, Arg *arg) {
  return store_find_arg(store, slice_arg_set_id(store, slice), store_find_string(store, key), arg);
}

// The slice that says most about what was called: the server's name for the method, the client's,
// or the longest thing that the server did. NO_ID if there is none.
static Id naming_slice(Store *store, const BinderCall *call) {
  if (call->endpoint != NO_ID) return call->endpoint;
  Id parent = slice_parent_id(store, call->call);
  if (parent != NO_ID && binder_names_method(slice_name_text(store, parent))) return parent;
  Rows work = groups_get(slices_by_parent(store), call->reply);
  Id longest = NO_ID;
  for (size_t i = 0; i < work.count; i++) {
    Id slice = work.rows[i];
    Text name = slice_name_text(store, slice);
    if (text_starts_with(name, TEXT("binder ")) || text_contains(name, TEXT(" contention ")))
      continue;
    if (longest == NO_ID || slice_dur(store, slice) > slice_dur(store, longest)) longest = slice;
  }
  return longest;
}

// `source` is a slice's name, or the argument that gives the method's number.
static StringId make_call_name(Store *store, StringId source, bool is_code, bool is_sync) {
  Text text = store_text(store, source), interface, method;
  Buffer name = {0};
  if (is_code) {
    Text code = source ? text_cut(&text, ' ') : TEXT("unknown");
    buffer_format(&name, "code %.*s", TEXT_ARGS(code));
  } else if (binder_names_method(text)) {
    binder_parse_endpoint(text, &interface, &method);
    buffer_format(&name, "%.*s::%.*s", TEXT_ARGS(interface), TEXT_ARGS(method));
  } else {
    buffer_add(&name, text);
  }
  if (!is_sync) buffer_add_string(&name, " (one-way)");
  StringId id = store_intern(store, buffer_text(&name));
  buffer_free(&name);
  return id;
}

static StringId call_name(Filler *filler, const BinderCall *call) {
  Store *store = filler->store;
  Id slice = naming_slice(store, call);
  Arg code;
  StringId source = slice != NO_ID ? slice_name(store, slice)
                    : find_arg(store, call->call, "code", &code) && code.type == ARG_STRING
                        ? code.string
                        : NO_STRING;
  uint64_t *name =
      map_slot(&filler->names, pair_key(source, (slice == NO_ID) * 2u + call->is_sync), NO_STRING);
  if (!*name) *name = make_call_name(store, source, slice == NO_ID, call->is_sync);
  return (StringId)*name;
}

// A one-way call is received in an instant, so only its endpoint shows the server's work.
static Id server_slice(const BinderCall *call) {
  return call->is_sync || call->endpoint == NO_ID ? call->reply : call->endpoint;
}

// By pid, its process; NO_ID if the pid was reused.
static void *index_pids(Store *store) {
  Map *upids = NEW(Map);
  for (Id upid = 0; upid < process_rows(store); upid++) {
    uint64_t *only = map_slot(upids, (uint64_t)process_pid(store, upid), upid);
    if (*only != upid) *only = NO_ID;
  }
  return upids;
}

static void free_pids(void *upids) {
  map_free(upids);
  free(upids);
}

// A call that was never received still says where it was sent.
static Id server_process(Store *store, const BinderCall *call) {
  static const Derivation derivation = {index_pids, free_pids};
  if (call->reply != NO_ID) return process_of_thread(store, thread_of_slice(store, call->reply));
  Arg pid;
  if (!find_arg(store, call->call, "destination process", &pid) || pid.integer <= 0) return NO_ID;
  return map_get_id(store_derive(store, &derivation), (uint64_t)pid.integer);
}

static ListItem fill(Filler *filler, Id index) {
  Store *store = filler->store;
  const BinderCall *call = &binder_calls(store)->items[index];
  ListItem item = item_of_slice(store, call->call);
  Id served = server_slice(call), server = thread_of_slice(store, served);
  item.peer_upid = server_process(store, call);
  item.first = server;
  if (served != NO_ID) item.handover = end_of_slice(store, served);
  if (!call->is_sync && call->endpoint != NO_ID) item.work = call->endpoint;
  RowWriter *row = &filler->row;
  put_slice(filler, call->call);
  row_int(row, item.start);
  row_int(row, slice_dur(store, call->call));
  row_int(row, call->is_sync);
  put_thread(filler, item.second);
  put_slice(filler, call->reply);
  row_int(row, served == NO_ID || (!call->is_sync && call->endpoint == NO_ID)
                   ? NO_INT
                   : slice_dur(store, served));
  row_int(row, server == NO_ID ? NO_INT : thread_tid(store, server));
  put_process(filler, item.peer_upid);
  StringId name = call_name(filler, call);
  row_string(row, name);
  row_int(row, (int64_t)pair_key(item.peer_upid + 1, name));
  return item;
}

static void describe_server(Store *store, const BinderCall *call, Buffer *out) {
  if (call->reply == NO_ID) {
    buffer_add_string(out, "The trace does not show it being received.\n");
    return;
  }
  int64_t delay = subtract_clamped(slice_ts(store, call->reply), slice_ts(store, call->call));
  buffer_format(out, "Received after %s by %s\n", format_duration(delay).text,
                thread_label(store, thread_of_slice(store, call->reply)).text);
  if (call->is_sync || call->endpoint != NO_ID) add_breakdown(out, store, server_slice(call));
}

static void describe(Store *store, Id row, Buffer *out) {
  const BinderCall *call = &binder_calls(store)->items[row];
  buffer_format(out, "%s ", thread_brief_label(store, thread_of_slice(store, call->call)).text);
  if (call->is_sync) {
    buffer_add_string(out, "waited ");
    add_duration(out, store, slice_ts(store, call->call), slice_dur(store, call->call));
  }
  buffer_format(out, "%s %s\n", call->is_sync ? " for a binder call to" : "sent a one-way call to",
                process_label(store, server_process(store, call)).text);
  describe_server(store, call, out);
  add_context(out, store, "Called in ", slice_parent_id(store, call->call));
}

static void *build(Store *store) {
  return fill_listing(store, &kind, binder_calls(store)->count, fill);
}
KEPT_LISTING(get, build)

const ListSource binder_list = {
    &kind, get, describe,
    .needs = "Binder calls need the atrace category binder_driver, and aidl for their names.",
    .config = BINDER_CONFIG};
