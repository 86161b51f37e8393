// The kernel's own spans of time: work items, fence waits, reclaim, interrupts and binder.
#include <inttypes.h>

#include "importers/ftrace/apply.h"
#include "importers/trackers/process.h"
#include "importers/trackers/slice.h"
#include "importers/trackers/track.h"

static SliceEvent on_thread(FtraceApplier *ftrace, const Event *event, Id utid) {
  return (SliceEvent){event->ts, .track = tracks_of_thread(ftrace->trackers, utid)};
}

void apply_workqueue_execute_start(FtraceApplier *ftrace, const Event *event, Id utid) {
  enum { FUNCTION = 2 };
  StringId name = event_symbol(ftrace, event, FUNCTION);
  if (!name) name = ftrace_format(ftrace, "%#" PRIx64, event_u64(event, FUNCTION));
  Arg cpu = arg_of(ftrace->words.cpu, ARG_INT, event->cpu);
  Id track = tracks_of_thread(ftrace->trackers, utid);
  slices_begin(ftrace->trackers,
               &(SliceEvent){event->ts, track, ftrace->words.workqueue, name, &cpu, 1});
}

void apply_workqueue_execute_end(FtraceApplier *ftrace, const Event *event, Id utid) {
  SliceEvent slice = on_thread(ftrace, event, utid);
  slice.category = ftrace->words.workqueue;
  slices_end(ftrace->trackers, &slice);
}

static SliceEvent fence_wait(FtraceApplier *ftrace, const Event *event, Id utid) {
  SliceEvent slice = on_thread(ftrace, event, utid);
  slice.name = store_intern(ftrace->store, TEXT("dma_fence_wait"));
  return slice;
}

void apply_dma_fence_wait_start(FtraceApplier *ftrace, const Event *event, Id utid) {
  SliceEvent slice = fence_wait(ftrace, event, utid);
  slices_begin(ftrace->trackers, &slice);
}

void apply_dma_fence_wait_end(FtraceApplier *ftrace, const Event *event, Id utid) {
  SliceEvent slice = fence_wait(ftrace, event, utid);
  slices_end(ftrace->trackers, &slice);
}

static Arg field_arg(FtraceApplier *ftrace, const Event *event, uint32_t field, const char *key,
                     ArgType type) {
  return arg_of(store_intern_string(ftrace->store, key), type, event_i64(event, field));
}

static SliceEvent reclaim(FtraceApplier *ftrace, const Event *event, Id utid, const Arg *args,
                          size_t count) {
  return (SliceEvent){event->ts, tracks_of_thread(ftrace->trackers, utid),
                      NO_STRING, store_intern(ftrace->store, TEXT("mm_vmscan_direct_reclaim")),
                      args,      count};
}

void apply_mm_vmscan_direct_reclaim_begin(FtraceApplier *ftrace, const Event *event, Id utid) {
  enum { ORDER = 1, MAY_WRITEPAGE, GFP_FLAGS };
  Arg args[] = {field_arg(ftrace, event, ORDER, "direct_reclaim_order", ARG_INT),
                field_arg(ftrace, event, MAY_WRITEPAGE, "direct_reclaim_may_writepage", ARG_INT),
                field_arg(ftrace, event, GFP_FLAGS, "direct_reclaim_gfp_flags", ARG_UINT)};
  size_t count = COUNT_OF(args);
  if (event_has(event, RECLAIM_FLAG_NAMES)) {
    args[2] = arg_of_string(args[2].key, event_name(ftrace, event, RECLAIM_FLAG_NAMES));
  }
  if (!event_has(event, MAY_WRITEPAGE)) args[1] = args[--count];  // Newer kernels lack it.
  SliceEvent slice = reclaim(ftrace, event, utid, args, count);
  slices_begin(ftrace->trackers, &slice);
}

void apply_mm_vmscan_direct_reclaim_end(FtraceApplier *ftrace, const Event *event, Id utid) {
  Arg reclaimed = field_arg(ftrace, event, 1, "direct_reclaim_nr_reclaimed", ARG_UINT);
  SliceEvent slice = reclaim(ftrace, event, utid, &reclaimed, 1);
  slices_end(ftrace->trackers, &slice);
}

void apply_mark_victim(FtraceApplier *ftrace, const Event *event, Id utid) {
  enum { PID = 1 };
  (void)utid;
  SliceEvent slice =
      on_thread(ftrace, event, threads_lookup(ftrace->trackers, event_u32(event, PID)));
  slice.name = store_intern(ftrace->store, TEXT("mem.oom_kill"));
  slices_complete(ftrace->trackers, &slice, 0);
}

static SliceEvent on_cpu(FtraceApplier *ftrace, const Event *event, bool soft) {
  uint64_t *track = ftrace_track_slot(ftrace, event, event->cpu);
  if (*track == NO_ID) {
    StringId name = ftrace_format(ftrace, "%s Cpu %d", soft ? "SoftIrq" : "Irq", event->cpu);
    TrackSpec spec = {soft ? "cpu_softirq" : "cpu_irq", name, TRACK_CPU, .owner = event->cpu};
    *track = tracks_lookup(ftrace->trackers, &spec);
  }
  return (SliceEvent){event->ts, (Id)*track, .category = ftrace->words.irq};
}

bool ftrace_in_interrupt(const FtraceApplier *ftrace, const Event *event) {
  static const EventType entries[] = {EVENT_irq_handler_entry, EVENT_softirq_entry};
  for (size_t i = 0; i < COUNT_OF(entries); i++) {
    Id track =
        map_get_id(&ftrace->tracks, ftrace_track_key(entries[i], event->machine, event->cpu));
    if (track != NO_ID && slices_top(ftrace->trackers, track) != NO_ID) return true;
  }
  return false;
}

static void end_on_cpu(FtraceApplier *ftrace, const Event *event, bool soft, Arg arg) {
  SliceEvent slice = on_cpu(ftrace, event, soft);
  slice.args = &arg;
  slice.arg_count = 1;
  slices_end(ftrace->trackers, &slice);
}

void apply_irq_handler_entry(FtraceApplier *ftrace, const Event *event, Id utid) {
  enum { NAME = 2 };
  (void)utid;
  StringId handler = event_name(ftrace, event, NAME);
  uint64_t *name = map_slot(&ftrace->derived_names, pair_key(event->type, handler), NO_STRING);
  if (!*name)
    *name = ftrace_format(ftrace, "IRQ (%s)", store_string_or(ftrace->store, handler, ""));
  SliceEvent slice = on_cpu(ftrace, event, false);
  slice.name = (StringId)*name;
  slices_begin(ftrace->trackers, &slice);
}

void apply_irq_handler_exit(FtraceApplier *ftrace, const Event *event, Id utid) {
  enum { RET = 2 };
  (void)utid;
  StringId result = event_u32(event, RET) == 1 ? ftrace->words.handled : ftrace->words.unhandled;
  end_on_cpu(ftrace, event, false, arg_of_string(ftrace->words.ret, result));
}

enum { SOFTIRQ_VEC = 1 };

void apply_softirq_entry(FtraceApplier *ftrace, const Event *event, Id utid) {
  static const char *const names[] = {"HI",           "TIMER",   "NET_TX", "NET_RX",  "BLOCK",
                                      "BLOCK_IOPOLL", "TASKLET", "SCHED",  "HRTIMER", "RCU"};
  (void)utid;
  uint32_t vector = event_u32(event, SOFTIRQ_VEC);
  if (vector >= COUNT_OF(names)) {
    stat_count(ftrace->store, STAT_ftrace_event_malformed);
    return;
  }
  uint64_t *name = map_slot(&ftrace->derived_names, pair_key(event->type, vector), NO_STRING);
  if (!*name) *name = store_intern_string(ftrace->store, names[vector]);
  SliceEvent slice = on_cpu(ftrace, event, true);
  slice.name = (StringId)*name;
  slices_begin(ftrace->trackers, &slice);
}

void apply_softirq_exit(FtraceApplier *ftrace, const Event *event, Id utid) {
  (void)utid;
  end_on_cpu(ftrace, event, true,
             arg_of(ftrace->words.vec, ARG_INT, event_u32(event, SOFTIRQ_VEC)));
}

static BinderSite site_of(const Event *event, Id utid) {
  return (BinderSite){event->ts, utid, event->tid};
}

void apply_binder_transaction(FtraceApplier *ftrace, const Event *event, Id utid) {
  enum { DEBUG_ID = 1, TARGET_NODE, TO_PROC, TO_THREAD, REPLY, CODE, FLAGS };
  BinderTransaction transaction = {.id = (int32_t)event_u32(event, DEBUG_ID),
                                   .node = (int32_t)event_u32(event, TARGET_NODE),
                                   .to_pid = event_u32(event, TO_PROC),
                                   .to_tid = event_u32(event, TO_THREAD),
                                   .code = event_u32(event, CODE),
                                   .flags = event_u32(event, FLAGS),
                                   .is_reply = event_u32(event, REPLY) == 1};
  binder_send(ftrace->binder, site_of(event, utid), &transaction);
}

void apply_binder_transaction_received(FtraceApplier *ftrace, const Event *event, Id utid) {
  binder_receive(ftrace->binder, site_of(event, utid), (int32_t)event_u32(event, 1));
}

void apply_binder_transaction_alloc_buf(FtraceApplier *ftrace, const Event *event, Id utid) {
  enum { DATA_SIZE = 1, OFFSETS_SIZE = 3 };
  binder_allocate(ftrace->binder, site_of(event, utid), event_u64(event, DATA_SIZE),
                  event_u64(event, OFFSETS_SIZE));
}

void apply_binder_command(FtraceApplier *ftrace, const Event *event, Id utid) {
  binder_note_command(ftrace->binder, site_of(event, utid), event_u32(event, 1));
}

void apply_binder_return(FtraceApplier *ftrace, const Event *event, Id utid) {
  binder_note_return(ftrace->binder, site_of(event, utid), event_u32(event, 1));
}

void apply_binder_lock(FtraceApplier *ftrace, const Event *event, Id utid) {
  binder_await_lock(ftrace->binder, site_of(event, utid));
}

void apply_binder_locked(FtraceApplier *ftrace, const Event *event, Id utid) {
  binder_take_lock(ftrace->binder, site_of(event, utid));
}

void apply_binder_unlock(FtraceApplier *ftrace, const Event *event, Id utid) {
  binder_release_lock(ftrace->binder, site_of(event, utid));
}
