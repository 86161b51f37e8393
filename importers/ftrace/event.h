// A kernel event as the decoding thread hands it to the thread that fills the tables.
#pragma once

#include "sql/base/text.h"
#include "sql/base/vec.h"

// By their field of FtraceEvent.
typedef enum {
#define KERNEL_EVENT(number, name, fields) EVENT_##name = (number),
#include "importers/ftrace/catalog.def"
#undef KERNEL_EVENT
  EVENT_FIRST_UNKNOWN,
  EVENT_UNKNOWN = EVENT_FIRST_UNKNOWN,
  EVENT_DAMAGED,
  EVENT_DESCRIBED,  // A generic event that a descriptor in the trace explains.
  EVENT_COMPACT_SWITCH,
  EVENT_COMPACT_WAKING,
  EVENT_ITEM,  // No kernel event, but a packet handler's item.
  EVENT_TYPE_COUNT
} EventType;

enum { FIRST_DESCRIBED_FIELD = 65536 };

// The hypervisor's events have no emitter, and count as the idle thread's.
static inline bool event_is_whole(uint32_t number, bool has_emitter) {
  return number &&
         (has_emitter || (number >= EVENT_hyp_enter && number <= EVENT_host_mem_abort) ||
          (number >= EVENT_host_ffa_call && number <= EVENT_hypervisor_vcpu_illegal_trap));
}

// The events that make rows other than their own in ftrace_event, and how many of their first
// fields that takes. Each has a function apply_NAME.
#define APPLIED_EVENTS(APPLIED)              \
  APPLIED(sched_switch, 7)                   \
  APPLIED(sched_waking, 2)                   \
  APPLIED(sched_wakeup, 2)                   \
  APPLIED(sched_wakeup_new, 2)               \
  APPLIED(sched_blocked_reason, 3)           \
  APPLIED(sched_process_free, 2)             \
  APPLIED(task_newtask, 3)                   \
  APPLIED(task_rename, 3)                    \
  APPLIED(print, 0)                          \
  APPLIED(tracing_mark_write, 3)             \
  APPLIED(sde_tracing_mark_write, 5)         \
  APPLIED(samsung_tracing_mark_write, 5)     \
  APPLIED(dpu_tracing_mark_write, 6)         \
  APPLIED(g2d_tracing_mark_write, 6)         \
  APPLIED(mali_tracing_mark_write, 4)        \
  APPLIED(zero, 4)                           \
  APPLIED(workqueue_execute_start, 2)        \
  APPLIED(workqueue_execute_end, 0)          \
  APPLIED(dma_fence_wait_start, 0)           \
  APPLIED(dma_fence_wait_end, 0)             \
  APPLIED(mm_vmscan_direct_reclaim_begin, 3) \
  APPLIED(mm_vmscan_direct_reclaim_end, 1)   \
  APPLIED(irq_handler_entry, 2)              \
  APPLIED(irq_handler_exit, 2)               \
  APPLIED(softirq_entry, 1)                  \
  APPLIED(softirq_exit, 1)                   \
  APPLIED(binder_transaction, 7)             \
  APPLIED(binder_transaction_received, 1)    \
  APPLIED(binder_transaction_alloc_buf, 3)   \
  APPLIED(binder_command, 1)                 \
  APPLIED(binder_return, 1)                  \
  APPLIED(binder_lock, 0)                    \
  APPLIED(binder_locked, 0)                  \
  APPLIED(binder_unlock, 0)                  \
  APPLIED(cpu_frequency, 2)                  \
  APPLIED(cpu_idle, 2)                       \
  APPLIED(clock_set_rate, 2)                 \
  APPLIED(gpu_frequency, 2)                  \
  APPLIED(gpu_mem_total, 3)                  \
  APPLIED(dma_heap_stat, 3)                  \
  APPLIED(ion_stat, 3)                       \
  APPLIED(ion_heap_grow, 3)                  \
  APPLIED(ion_heap_shrink, 3)                \
  APPLIED(rss_stat, 4)                       \
  APPLIED(rss_stat_throttled, 4)             \
  APPLIED(oom_score_adj_update, 3)           \
  APPLIED(lowmemory_kill, 2)                 \
  APPLIED(mark_victim, 1)

typedef struct {
  int64_t ts;
  Id state;      // The index of its SequenceState.
  uint32_t tid;  // Of the thread that emitted it; not set for a compact event.
  uint16_t type, machine, cpu;
  uint8_t count;    // Of values.
  uint8_t present;  // Bit n - 1 for field n.
  // Field n is at n - 1, and 0 if absent. A string is a token, whose text a NewName gave.
  uint64_t values[];
} Event;

enum { MAX_VALUES = 7, LARGEST_EVENT_WORDS = sizeof(Event) / sizeof(uint64_t) + MAX_VALUES };

// The values of the events that are not laid out by field.
enum { MARKER_TGID_PHASE, MARKER_TRACK_NAME, MARKER_NUMBER, MARKER_VALUES };
enum { COMPACT_PID_PRIO, COMPACT_COMM_STATE, COMPACT_SWITCH_VALUES };
enum { COMPACT_PID_FLAGS, COMPACT_WAKING_VALUES };
enum { DESCRIBED_FIELD, DESCRIBED_PAYLOAD, DESCRIBED_VALUES = 3 };

// Fields that only text has, numbered to follow those that APPLIED_EVENTS counts.
enum { WAKE_IN_INTERRUPT = 3, RECLAIM_FLAG_NAMES = 4 };

// A marker's phase if it is not one, or is one that is meant for no track.
enum { PHASE_MALFORMED, PHASE_IGNORED };

static inline uint32_t high_half(uint64_t pair) { return (uint32_t)(pair >> 32); }

static inline const Event *event_after(const Event *event) {
  return (const Event *)(event->values + event->count);
}

// A text takes two values.
static inline void event_set_text(Event *event, size_t index, Text text) {
  memcpy(&event->values[index], &text, sizeof text);
}

static inline Text event_text(const Event *event, size_t index) {
  Text text;
  memcpy(&text, &event->values[index], sizeof text);
  return text;
}

// Events before `discard` are from before the recording. Those before `incomplete` are from before
// every CPU's record begins, so they go only into ftrace_event.
typedef struct {
  int64_t discard, incomplete;
} Thresholds;

// The text of the next token. They count from 1.
typedef struct {
  Text text;
  bool from_marker;
} NewName;

typedef VEC(NewName) NewNames;
