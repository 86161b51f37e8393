// The flags that the slices and why commands share with their views.
#pragma once

#include "model/slices/slices.h"
#include "tui/cli/request.h"

// In the order of --by's choices, after the default.
typedef enum { LIST_SLICES = -1, LIST_NAMES, LIST_CPUS, LIST_FUNCTIONS } SliceListing;

extern const Option slice_options[], why_options[];

static inline SliceListing request_listing(const Request *request) {
  return (SliceListing)request_number(request, "by", LIST_SLICES);
}

// Rejects flags that do not go together.
bool check_slice_options(const Request *request, Error *error);
// The query that the flags ask for, in the whole trace. It is to be freed even after a failure.
bool request_slice_query(const Request *request, const Store *store, SliceQuery *query,
                         Error *error);
// The slice that --slice names, or NO_ID without that flag. Fails if the trace has no such slice.
bool request_slice(const Request *request, const Store *store, Id *slice, Error *error);
// The slice whose id --select gives, or NO_ID if it gives none of this trace.
Id request_selected_slice(const Request *request, const Store *store);
// Appends the flags that give a view this query, with `search` in place of its own.
void describe_slice_query(const SliceQuery *query, const Store *store, bool grouped,
                          const char *search, Buffer *flags);
