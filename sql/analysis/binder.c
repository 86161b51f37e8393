#include "sql/analysis/binder.h"

#include "sql/analysis/slice_search.h"

static bool names_call(Text name) {
  return text_equal(name, BINDER_CALL) || text_equal(name, BINDER_ONE_WAY_CALL);
}

static bool names_reply(Text name) {
  return text_equal(name, BINDER_REPLY) || text_equal(name, BINDER_ONE_WAY_RECEIPT);
}

Id binder_reply_of(Store *store, Id call) {
  if (!names_call(slice_name_text(store, call))) return NO_ID;
  Rows flows = groups_get(flows_by_slice_out(store), call);
  for (size_t i = 0; i < flows.count; i++) {
    Id reply = flow_slice_in(store, flows.rows[i]);
    if (names_reply(slice_name_text(store, reply))) return reply;
  }
  return NO_ID;
}

Id binder_call_of(Store *store, Id reply) {
  if (!names_reply(slice_name_text(store, reply))) return NO_ID;
  Rows flows = groups_get(flows_by_slice_in(store), reply);
  for (size_t i = 0; i < flows.count; i++) {
    Id call = flow_slice_out(store, flows.rows[i]);
    if (names_call(slice_name_text(store, call))) return call;
  }
  return NO_ID;
}

bool binder_names_method(Text name) {
  return text_starts_with(name, TEXT("AIDL::")) || text_starts_with(name, TEXT("HIDL::"));
}

static bool names_endpoint(Text name) {
  return binder_names_method(name) &&
         (text_ends_with(name, TEXT("server")) || text_ends_with(name, TEXT("Server")));
}

bool binder_names_server_slice(Text name) { return names_reply(name) || names_endpoint(name); }

// Maps each reply to its endpoint. A two-way call's is inside the reply. A one-way call is received
// in an instant, so its endpoint is the next on that thread, unless another call arrives first.
static Map find_endpoints(Store *store) {
  Map endpoints = {0}, receipts = {0};
  IdVec slices = slices_named(store, binder_names_server_slice);
  VEC_EACH (slice, &slices) {
    Id track = slice_track_id(store, *slice), parent = slice_parent_id(store, *slice);
    Id receipt = map_get_id(&receipts, track);
    bool is_receipt = slice_is_named(store, *slice, BINDER_ONE_WAY_RECEIPT);
    map_put(&receipts, track, is_receipt ? *slice : NO_ID);
    if (names_reply(slice_name_text(store, *slice))) continue;
    if (receipt != NO_ID) {
      map_put(&endpoints, receipt, *slice);
    } else if (parent != NO_ID && slice_is_named(store, parent, BINDER_REPLY)) {
      (void)map_slot(&endpoints, parent, *slice);
    }
  }
  vec_free(&slices);
  map_free(&receipts);
  return endpoints;
}

static void *find_calls(Store *store) {
  BinderCalls *calls = NEW(BinderCalls);
  Map endpoints = find_endpoints(store);
  IdVec slices = slices_named(store, names_call);
  VEC_EACH (slice, &slices) {
    if (thread_of_slice(store, *slice) == NO_ID) continue;
    Id reply = binder_reply_of(store, *slice);
    vec_push(calls, (BinderCall){*slice, reply, map_get_id(&endpoints, reply),
                                 slice_is_named(store, *slice, BINDER_CALL)});
  }
  vec_free(&slices);
  map_free(&endpoints);
  return calls;
}

const BinderCalls *binder_calls(Store *store) {
  static const Derivation derivation = {find_calls, vec_delete};
  return store_derive(store, &derivation);
}

static int compare_with_call(const void *slice, const void *call) {
  return COMPARE(*(const Id *)slice, ((const BinderCall *)call)->call);
}

const BinderCall *binder_find_call(Store *store, Id call) {
  const BinderCalls *calls = binder_calls(store);
  if (!calls->count) return NULL;
  return bsearch(&call, calls->items, calls->count, sizeof *calls->items, compare_with_call);
}

static Text take_part(Text *rest) {
  if (!rest->length) return (Text){0};
  Text part = text_cut(rest, ':');
  if (text_starts_with(*rest, TEXT(":"))) *rest = text_skip(*rest, 1);
  return part;
}

void binder_parse_endpoint(Text name, Text *interface, Text *method) {
  if (text_equal(take_part(&name), TEXT("AIDL"))) take_part(&name);  // The language.
  *interface = take_part(&name);
  *method = take_part(&name);
}
