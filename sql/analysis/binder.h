// Binder calls: the slice in the client, the slice in the server, and the method called.
#pragma once

#include "sql/store/store.h"

#define BINDER_CALL TEXT("binder transaction")
#define BINDER_REPLY TEXT("binder reply")
#define BINDER_ONE_WAY_CALL TEXT("binder transaction async")
#define BINDER_ONE_WAY_RECEIPT TEXT("binder async rcv")

// The `binder reply` that served a `binder transaction`, or the `binder async rcv` of a one-way
// call. NO_ID if `call` is another kind of slice, or the trace does not show it being received.
Id binder_reply_of(Store *store, Id call);
// The reverse.
Id binder_call_of(Store *store, Id reply);

typedef struct {
  Id call;
  Id reply;     // NO_ID if the trace does not show it being received.
  Id endpoint;  // The server's AIDL or HIDL slice, which names the method, or NO_ID.
  bool is_sync;
} BinderCall;

typedef VEC(BinderCall) BinderCalls;

// Every call made by a thread, in time order.
const BinderCalls *binder_calls(Store *store);
// The one whose `call` is this slice, or NULL.
const BinderCall *binder_find_call(Store *store, Id call);

// Whether this is the name of a client's or a server's AIDL or HIDL slice.
bool binder_names_method(Text name);
// Whether it is that of a reply, a receipt or an endpoint.
bool binder_names_server_slice(Text name);
// Splits "AIDL::java::IPowerManager::wakeUp::server" or "HIDL::IComposer::present::server".
// A part that is missing has NULL data.
void binder_parse_endpoint(Text name, Text *interface, Text *method);
