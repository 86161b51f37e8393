// The two-way binder calls of apps' main threads. A trace without binder events still shows them:
// by the client's AIDL slices or, failing those, by who wakes whom.
#pragma once

#include "model/summary/evidence.h"

typedef enum { SEEN_IN_BINDER, SEEN_IN_MARKERS, SEEN_IN_WAKEUPS } CallEvidence;

typedef struct {
  int64_t ts, dur;
  Id utid;
  Id server;        // The thread that served it, or NO_ID.
  Id slice;         // The client's own slice for it, or NO_ID.
  StringId method;  // The name of an AIDL or HIDL slice, or NO_STRING.
  CallEvidence evidence;
} MainCall;

typedef VEC(MainCall) MainCalls;

// Each thread's are in time order. Built on first use and kept with the store.
const MainCalls *main_calls(Store *store);
bool has_main_calls(Store *store);

bool main_call_is_in_scope(const Inquiry *inquiry, const MainCall *call);
// The slice that it was made from, or NO_ID.
Id main_call_caller(Store *store, const MainCall *call);
// "IPowerManager::wakeUp", or NULL.
const char *main_call_method(Inquiry *inquiry, const MainCall *call);
// `lead` and the server's process, or "".
const char *main_call_server(Inquiry *inquiry, const MainCall *call, const char *lead);
// Links to the view that shows it and, if it was not seen in binder events, says so.
void link_to_call(Inquiry *inquiry, Finding *finding, const MainCall *call);
