// The kernel's total of graphics buffers over time.
#pragma once

#include "model/series.h"

const Series *dmabuf_totals(Store *store);
// The total just after `ts`.
int64_t dmabuf_total_at(Store *store, int64_t ts);

// The kernel's total, and its three parts.
typedef struct {
  int64_t total;
  int64_t attributed;   // In buffers whose allocation the trace shows.
  int64_t older;        // In buffers from before the trace.
  int64_t unexplained;  // The rest, of either sign, which only lost or unpaired events leave.
} DmabufBalance;

DmabufBalance dmabuf_balance(Store *store, int64_t ts);

// "Peak 412 MiB at 5.200 s", within the scope's time.
void dmabuf_describe_peak(Store *store, const Scope *scope, Buffer *out);
// "296 MiB at 8.100 s: 40.0 MiB attributed, 256 MiB from before the trace". A `ts` of NO_INT is the
// end of the scope's time.
void dmabuf_describe_total(Store *store, const Scope *scope, int64_t ts, Buffer *out);
// Whether some events have no buffer id, so that what is live cannot be listed.
bool dmabuf_has_unpaired(Store *store);

typedef struct {
  int64_t bytes, ts;
} DmabufPeak;

// The greatest total in [from, to], and when it was first reached.
DmabufPeak dmabuf_peak(Store *store, int64_t from, int64_t to);

// The time of the first event after `ts`, or of the last before it; `ts` itself if there is none.
int64_t dmabuf_event_beside(Store *store, int64_t ts, bool after);
