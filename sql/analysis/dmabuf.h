// Graphics buffers, DMA-BUF and ION: when each lived and who asked for it.
//
// Most are allocated by the gralloc service on a binder call, so the thread that the kernel names
// says nothing. Such a buffer is charged to the thread that made the call, and so is its release.
#pragma once

#include "sql/store/store.h"

typedef enum {
  ATTRIBUTION_DIRECT,   // Charged to the thread that allocated it.
  ATTRIBUTION_GRALLOC,  // Charged to the thread whose binder call gralloc was serving.
  // These two are charged to gralloc itself, for want of the call.
  ATTRIBUTION_NO_BINDER,  // The trace has no binder events.
  ATTRIBUTION_NO_CALL,    // It has some, but gralloc was serving no call that it shows.
  // Charged to a thread that was serving a call, and whose name is too short to tell gralloc by.
  ATTRIBUTION_NO_NAME,
  ATTRIBUTION_UNKNOWN,  // Only its release is in the trace.
} Attribution;

// "direct", "gralloc", "no_binder_events", "no_binder_call", "no_process_name" or "unknown".
const char *attribution_name(Attribution attribution);

// One life of an inode. Older ION kernels give buffers no id, so nothing pairs a release with its
// allocation: each event is then an entry of its own that is never live, a release with a negative
// size and its own thread as the owner.
typedef struct {
  int64_t inode;  // Or ION's buffer id, or NO_INT.
  int64_t size;
  int64_t ts, freed_ts;  // NO_INT if the trace does not show it.
  // It is live over [start, end). Those are `ts` and `freed_ts` or, without them, the bounds that
  // the other lives of its inode give, else INT64_MIN and INT64_MAX.
  int64_t start, end;
  Id owner, allocator, freer;  // Threads, or NO_ID.
  Id call;                     // The owner's `binder transaction`, or NO_ID.
  StringId heap;               // "dma_heap", "ion", or "ion." and the name of an ION heap.
  Attribution attribution;
} Dmabuf;

// An allocation or a release.
typedef struct {
  int64_t ts;
  int64_t change;
  int64_t total;  // The kernel's count over all heaps, afterwards.
  int64_t owned;  // The part of it in buffers whose allocation the trace shows.
  int64_t older;  // The part in buffers from before the trace. Any rest is from lost events.
  Id buffer;
  Id closed;  // The buffer of those in `owned` whose life it ends, or NO_ID.
} DmabufEvent;

typedef struct {
  VEC(Dmabuf) buffers;      // In the order of their first events.
  VEC(DmabufEvent) events;  // In time order.
  int64_t first_total;      // What was allocated before the first event.
  bool has_unpaired;
} Dmabufs;

const Dmabufs *dmabufs(Store *store);
