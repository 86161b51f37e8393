#include "model/summary/main_calls.h"

#include <inttypes.h>
#include <strings.h>

#include "model/summary/apps.h"
#include "sql/analysis/binder.h"
#include "sql/analysis/slice_search.h"

static bool is_main(Store *store, Id utid) {
  return utid != NO_ID && thread_roles(store)[utid] != THREAD_BACKGROUND;
}

static bool names_client(Text name) {
  return binder_names_method(name) &&
         (text_ends_with(name, TEXT("client")) || text_ends_with(name, TEXT("Client")));
}

static MainCall call_of_slice(Store *store, Id slice, CallEvidence evidence) {
  return (MainCall){slice_ts(store, slice),
                    wait_length(store, slice),
                    thread_of_slice(store, slice),
                    NO_ID,
                    slice,
                    NO_STRING,
                    evidence};
}

static void add_recorded(Store *store, MainCalls *calls) {
  const ThreadRole *roles = thread_roles(store);
  VEC_EACH (recorded, binder_calls(store)) {
    if (!recorded->is_sync || roles[thread_of_slice(store, recorded->call)] == THREAD_BACKGROUND)
      continue;
    MainCall call = call_of_slice(store, recorded->call, SEEN_IN_BINDER);
    Id named =
        recorded->endpoint == NO_ID ? slice_parent_id(store, call.slice) : recorded->endpoint;
    if (named != NO_ID && binder_names_method(slice_name_text(store, named)))
      call.method = slice_name(store, named);
    call.server = thread_of_slice(store, recorded->reply);
    vec_push(calls, call);
  }
}

static void add_marked(Store *store, MainCalls *calls) {
  IdVec slices = slices_named(store, names_client);
  VEC_EACH (slice, &slices) {
    if (!is_main(store, thread_of_slice(store, *slice))) continue;
    MainCall call = call_of_slice(store, *slice, SEEN_IN_MARKERS);
    call.method = slice_name(store, *slice);
    vec_push(calls, call);
  }
  vec_free(&slices);
}

static bool is_binder_thread(const Store *store, Id utid) {
  const char *name = store_string_or(store, thread_name(store, utid), "");
  return strncasecmp(name, "binder:", strlen("binder:")) == 0 ||
         strncasecmp(name, "HwBinder:", strlen("HwBinder:")) == 0;
}

enum { WAKES_AS_MAIN = 1, WAKES_AS_BINDER = 2 };

// A call shows as a main thread that wakes another process's binder thread, and is next woken by
// it.
static void note_waking(Store *store, const uint8_t *parts, MainCall *begun, Id row,
                        MainCalls *calls) {
  Id waker = thread_state_waker_utid(store, row), woken = thread_state_utid(store, row);
  if (parts[woken] == WAKES_AS_MAIN) {
    MainCall *call = &begun[woken];
    call->dur = subtract_clamped(thread_state_ts(store, row), call->ts);
    if (call->server == waker && call->evidence == SEEN_IN_WAKEUPS) vec_push(calls, *call);
    call->server = NO_ID;
  } else if (parts[waker] == WAKES_AS_MAIN && parts[woken] == WAKES_AS_BINDER &&
             thread_upid(store, waker) != thread_upid(store, woken) &&
             thread_state_irq_context(store, row) != 1) {
    begun[waker] =
        (MainCall){thread_state_ts(store, row), 0, waker, woken, NO_ID, NO_STRING, SEEN_IN_WAKEUPS};
  }
}

static void add_inferred(Store *store, MainCalls *calls) {
  uint8_t *parts = NEW_ARRAY(uint8_t, thread_rows(store));
  MainCall *begun = NEW_ARRAY(MainCall, thread_rows(store));
  bool has_binder = false;
  for (Id utid = 0; utid < thread_rows(store); utid++) {
    if (is_binder_thread(store, utid)) parts[utid] = WAKES_AS_BINDER;
    if (is_main(store, utid)) parts[utid] = WAKES_AS_MAIN;
    has_binder |= parts[utid] == WAKES_AS_BINDER;
  }
  const Column *columns = store->tables[TABLE_thread_state].columns;
  uint64_t wakers[BLOCK_ROWS], utids[BLOCK_ROWS];
  for (Id first = 0; has_binder && first < thread_state_rows(store); first += BLOCK_ROWS) {
    Id count = MIN(BLOCK_ROWS, thread_state_rows(store) - first);
    column_read(&columns[COLUMN_thread_state_waker_utid], first, count, wakers);
    column_read(&columns[COLUMN_thread_state_utid], first, count, utids);
    for (Id i = 0; i < count; i++) {
      if (wakers[i] && parts[id_from_cell(utids[i])])
        note_waking(store, parts, begun, first + i, calls);
    }
  }
  free(begun);
  free(parts);
}

// A thread with markers for some calls may make others that have none, so the fuller account wins.
static void add_fuller(const Store *store, const MainCalls *marked, const MainCalls *inferred,
                       MainCalls *calls) {
  int64_t *lead = NEW_ARRAY(int64_t, thread_rows(store));
  VEC_EACH (call, marked) lead[call->utid] += 2;
  VEC_EACH (call, inferred) lead[call->utid]--;
  VEC_EACH (call, marked) {
    if (lead[call->utid] >= 0) vec_push(calls, *call);
  }
  VEC_EACH (call, inferred) {
    if (lead[call->utid] < 0) vec_push(calls, *call);
  }
  free(lead);
}

static void *find_calls(Store *store) {
  MainCalls *calls = NEW(MainCalls), marked = {0}, inferred = {0};
  if (binder_calls(store)->count) {
    add_recorded(store, calls);
    return calls;
  }
  add_marked(store, &marked);
  add_inferred(store, &inferred);
  add_fuller(store, &marked, &inferred, calls);
  vec_free(&marked);
  vec_free(&inferred);
  return calls;
}

const MainCalls *main_calls(Store *store) {
  static const Derivation derivation = {find_calls, vec_delete};
  return store_derive(store, &derivation);
}

bool has_main_calls(Store *store) { return main_calls(store)->count || binder_calls(store)->count; }

bool main_call_is_in_scope(const Inquiry *inquiry, const MainCall *call) {
  return scope_has_thread(inquiry->scope, inquiry->store, call->utid) &&
         scope_overlaps(inquiry->scope, call->ts, add_clamped(call->ts, call->dur));
}

Id main_call_caller(Store *store, const MainCall *call) {
  Id slice = call->slice == NO_ID ? thread_slice_at(store, call->utid, call->ts)
                                  : slice_parent_id(store, call->slice);
  bool is_stub = slice != NO_ID && names_client(slice_name_text(store, slice));
  return is_stub ? slice_parent_id(store, slice) : slice;
}

const char *main_call_method(Inquiry *inquiry, const MainCall *call) {
  if (!call->method) return NULL;
  Text interface, method;
  binder_parse_endpoint(store_text(inquiry->store, call->method), &interface, &method);
  return say(inquiry, "%s::%s", brief(interface).text, brief(method).text);
}

const char *main_call_server(Inquiry *inquiry, const MainCall *call, const char *lead) {
  Id upid = process_of_thread(inquiry->store, call->server);
  return upid == NO_ID ? "" : say(inquiry, "%s%s", lead, subject_of_process(inquiry, upid));
}

void link_to_call(Inquiry *inquiry, Finding *finding, const MainCall *call) {
  Store *store = inquiry->store;
  if (call->evidence == SEEN_IN_BINDER) {
    set_link(inquiry, finding, "android", "--list binder --on-main --process %" PRId64,
             finding->pid);
    select_slice(inquiry, finding, call->slice);
    return;
  }
  add_detail(inquiry, finding, "The trace has no binder events, so calls are told by %s",
             call->evidence == SEEN_IN_MARKERS ? "their AIDL slices" : "who wakes whom");
  Id slice = call->slice == NO_ID ? main_call_caller(store, call) : call->slice;
  int64_t tid = thread_tid(store, call->utid);
  if (slice == NO_ID) {
    set_link(inquiry, finding, "timeline", "--tid %" PRId64 " --at %" PRId64 "ns", tid,
             subtract_clamped(call->ts, store->start_ts));
  } else if (finding->unit == SIZE_COUNT) {
    set_link(inquiry, finding, "slices", "--thread %" PRId64 " --by name", tid);
    add_link_flag(inquiry, finding, "select", store_string_or(store, slice_name(store, slice), ""));
  } else {
    set_link(inquiry, finding, "why", "--slice %u", slice_public_id(store, slice));
  }
}
