// Finding slices by name, and their threads, for the analyses of Android's conventions.
#pragma once

#include "sql/store/groups.h"

// The slices whose name `wanted` accepts, in time order. It is asked once for each name.
IdVec slices_named(Store *store, bool (*wanted)(Text name));

static inline Text slice_name_text(const Store *store, Id slice) {
  return store_text(store, slice_name(store, slice));
}

static inline bool slice_is_named(const Store *store, Id slice, Text name) {
  return text_equal(slice_name_text(store, slice), name);
}

// The thread on whose track the slice lies; NO_ID if there is none, or no slice.
static inline Id thread_of_slice(const Store *store, Id slice) {
  return slice == NO_ID ? NO_ID : track_utid(store, slice_track_id(store, slice));
}

// NO_ID if the process is not known, or there is no thread.
static inline Id process_of_thread(const Store *store, Id utid) {
  return utid == NO_ID ? NO_ID : thread_upid(store, utid);
}

// When the slice ends; the trace's end if it never did.
static inline int64_t end_of_slice(const Store *store, Id slice) {
  return store_span_end(store, slice_ts(store, slice), slice_dur(store, slice));
}

// The nearest slice around `slice` that is called `name`, or NO_ID.
Id slice_ancestor_named(const Store *store, Id slice, Text name);

// The innermost slice of the thread that is open at `ts`, or NO_ID.
Id thread_slice_at(Store *store, Id utid, int64_t ts);
