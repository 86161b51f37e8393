#include "sql/analysis/binder_served.h"

#include "sql/analysis/binder.h"
#include "sql/analysis/slice_search.h"

static void *find_served(Store *store) {
  Id *served = xmalloc(((size_t)slice_rows(store) + 1) * sizeof *served);
  for (Id slice = 0; slice < slice_rows(store); slice++) served[slice] = NO_ID;
  if (strings_find(&store->strings, BINDER_ONE_WAY_RECEIPT)) {
    VEC_EACH (call, binder_calls(store)) {
      if (!call->is_sync && call->endpoint != NO_ID) served[call->endpoint] = call->call;
    }
  }
  StringId reply = strings_find(&store->strings, BINDER_REPLY);
  for (Id flow = 0; reply && flow < flow_rows(store); flow++) {
    Id in = flow_slice_in(store, flow), out = flow_slice_out(store, flow);
    if (slice_name(store, in) == reply && slice_is_named(store, out, BINDER_CALL)) served[in] = out;
  }
  for (Id slice = 0; slice < slice_rows(store); slice++) {  // A slice comes after its parent.
    Id parent = slice_parent_id(store, slice);
    if (parent != NO_ID && served[slice] == NO_ID) served[slice] = served[parent];
  }
  return served;
}

const Id *binder_calls_served(Store *store) {
  static const Derivation derivation = {find_served, free};
  return store_derive(store, &derivation);
}
