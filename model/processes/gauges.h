// The memory of each process, and of the system, over time.
#pragma once

#include "model/scope.h"
#include "model/series.h"

typedef enum {
  // What reclaim cannot simply drop: anonymous and shared memory, swap and DMA-BUFs. Where RSS is
  // not recorded by kind, all of it counts.
  GAUGE_FOOTPRINT,
  GAUGE_RSS,
  GAUGE_ANON,
  GAUGE_FILE,
  GAUGE_SHMEM,
  GAUGE_SWAP,
  GAUGE_DMABUF,      // The ledger's buffers that were allocated in the trace.
  GAUGE_DMABUF_RSS,  // The kernel's count of all that it maps or has open, where there is one.
  GAUGE_OOM_SCORE,
  GAUGE_COUNT
} Gauge;

// Empty if it was not recorded. A killed process keeps the values that it was killed with, but for
// GAUGE_DMABUF. An upid of NO_ID has the buffers of the threads whose process is not known.
const Series *process_gauge(Store *store, Id upid, Gauge gauge);
// What it did in the scope's time.
Level process_level(Store *store, Id upid, Gauge gauge, const Scope *scope);

typedef struct {
  int64_t start, end;  // INT64_MIN and INT64_MAX if it is older than the trace, or outlives it.
  Id kill;             // Its position in kills(), or NO_ID.
} ProcessLife;

ProcessLife process_life(Store *store, Id upid);

// A line of /proc/meminfo, in bytes.
typedef struct {
  StringId name;
  Series series;
} SystemGauge;

typedef VEC(SystemGauge) SystemGauges;

const SystemGauges *system_gauges(Store *store);
// The one with this name, such as "MemAvailable". Empty if it was not recorded.
const Series *system_gauge(Store *store, const char *name);
