// From the binder driver's events to slices on the threads of both sides, and flows between them.
#pragma once

#include "importers/trackers/trackers.h"

typedef struct BinderTracker BinderTracker;

// When an event happened, and on which thread.
typedef struct {
  int64_t ts;
  Id utid;
  uint32_t tid;
} BinderSite;

typedef struct {
  int32_t id, node;
  uint32_t to_pid, to_tid, code, flags;
  bool is_reply;
} BinderTransaction;

// It lasts as long as `trackers`.
BinderTracker *binder_tracker(Trackers *trackers);

void binder_send(BinderTracker *binder, BinderSite site, const BinderTransaction *transaction);
void binder_receive(BinderTracker *binder, BinderSite site, int32_t id);
void binder_allocate(BinderTracker *binder, BinderSite site, uint64_t data_size,
                     uint64_t offsets_size);
// What a thread tells the driver and hears back. Only these show that a call failed.
void binder_note_command(BinderTracker *binder, BinderSite site, uint32_t command);
void binder_note_return(BinderTracker *binder, BinderSite site, uint32_t command);

// The driver's one lock, in kernels before 4.14.
void binder_await_lock(BinderTracker *binder, BinderSite site);
void binder_take_lock(BinderTracker *binder, BinderSite site);
void binder_release_lock(BinderTracker *binder, BinderSite site);
