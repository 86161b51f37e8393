// The kernel's total of graphics buffers over time.
#pragma once

#include "model/scope.h"

// The total just after `ts`.
int64_t dmabuf_total_at(Store *store, int64_t ts);

// "Peak 412 MiB at 5.200 s; 296 MiB at 8.100 s (40.0 MiB allocated in the trace)".
// The peak is within the scope's time, and a `ts` of NO_INT is the end of that.
void dmabuf_describe_total(Store *store, const Scope *scope, int64_t ts, Buffer *out);
// Whether some events have no buffer id, so that what is live cannot be listed.
bool dmabuf_has_unpaired(Store *store);

typedef struct {
  int64_t bytes, ts;
} DmabufPeak;

// The greatest total in [from, to], and when it was first reached. It costs a binary search and at
// most a few thousand steps, however long the range.
DmabufPeak dmabuf_peak(Store *store, int64_t from, int64_t to);

// The time of the first event after `ts`, or of the last before it; `ts` itself if there is none.
int64_t dmabuf_event_beside(Store *store, int64_t ts, bool after);
