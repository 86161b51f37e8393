#include "importers/ftrace/event.h"
#include "tests/support/testing.h"
#include "tests/support/text_traces.h"

enum { CPUS = 4, FIRST_TID = 100, THREADS = 6, THREADS_A_PROCESS = 3, STEP_NS = 1000 };

typedef struct {
  Builder *builder;
  Random random;
  int64_t ts;  // A step may use the STEP_NS from here.
  uint32_t cpu;
  int32_t tid, other, next_tid;
  int32_t running[CPUS];
} Stage;

// Names that a careless split would get wrong.
static const char *const names[THREADS] = {"app",         "Signal Catcher", "kworker/u8:1",
                                           "pool-1-th-2", "a=b [0] (1)",    "Binder:10_2"};

static int64_t any(Stage *stage, int64_t high) { return random_between(&stage->random, 0, high); }

// Gives the event fields 1, 2 and so on. NO_INT leaves one out.
static Writer *emit(Stage *stage, EventType type, const int64_t *fields, size_t count) {
  Writer *event = builder_ftrace(stage->builder, stage->ts++, stage->cpu, stage->tid, type);
  for (uint32_t i = 0; i < count; i++) {
    if (fields[i] != NO_INT) writer_int(event, i + 1, fields[i]);
  }
  return event;
}

#define EMIT(stage, name, ...) \
  emit(stage, EVENT_##name, (int64_t[]){__VA_ARGS__}, COUNT_OF(((int64_t[]){__VA_ARGS__})))

static void schedule(Stage *stage) {
  static const char *const states[] = {"R", "R+", "S", "D", "I", "T", "t", "P"};
  int32_t previous = stage->running[stage->cpu], next = stage->tid;
  for (size_t cpu = 0; cpu < CPUS; cpu++) next = stage->running[cpu] == next ? 0 : next;
  builder_waking(stage->builder, stage->ts, stage->cpu, previous, stage->other);
  builder_wakeup(stage->builder, stage->ts + 1, stage->cpu, previous, stage->other);
  stage->ts += 2;
  writer_string(EMIT(stage, sched_wakeup_new, NO_INT, stage->other), 1, "any");
  builder_switch(stage->builder, stage->ts + 2, stage->cpu, previous,
                 states[any(stage, COUNT_OF(states) - 1)], next);
  stage->running[stage->cpu] = next;
  if (previous)
    builder_blocked_reason(stage->builder, stage->ts + 3, previous, any(stage, 1), "wait");
}

static void live_briefly(Stage *stage) {
  int32_t tid = stage->next_tid++;
  (any(stage, 1) ? builder_fork : builder_new_thread)(stage->builder, stage->ts, stage->tid, tid,
                                                      "new born");
  builder_rename(stage->builder, stage->ts + 1, tid, "grown up");
  builder_slice(stage->builder, stage->ts + 2, 5, tid, "life");
  builder_oom_score(stage->builder, stage->ts + 8, tid, (int32_t)any(stage, 2000) - 1000);
  stage->ts += 9;
  EMIT(stage, mark_victim, tid);
  writer_string(EMIT(stage, lowmemory_kill, NO_INT, tid), 1, "grown up");
  builder_exit(stage->builder, stage->ts, tid);
}

static void mark(Stage *stage) {
  Builder *builder = stage->builder;
  if (any(stage, 1)) {
    builder_begin(builder, stage->ts, stage->tid, "draw: a|b [2] =c");
  } else {
    builder_end(builder, stage->ts, stage->tid);
  }
  builder_instant(builder, stage->ts + 1, stage->tid, "tick");
  builder_counter(builder, stage->ts + 2, stage->tid, "queued", any(stage, 20) - 10);
  (any(stage, 1) ? builder_async_begin : builder_async_end)(builder, stage->ts + 3, stage->tid,
                                                            "fetch", any(stage, 2));
  stage->ts += 4;
  writer_string(
      EMIT(stage, dpu_tracing_mark_write, FIRST_TID, NO_INT, NO_INT, NO_INT, 'C', any(stage, 9)), 4,
      "panel");
}

static void call(Stage *stage) {
  enum { BC_TRANSACTION = 0x40406300, BR_DEAD_REPLY = 0x7205 };
  Builder *builder = stage->builder;
  EMIT(stage, binder_command, BC_TRANSACTION);
  if (any(stage, 1)) {
    builder_binder_call(builder, stage->ts, 50, stage->tid, stage->ts + 10, 20, stage->other);
  } else {
    int32_t id = builder_binder_send(builder, stage->ts++, stage->tid, stage->other, false);
    EMIT(stage, binder_transaction_alloc_buf, any(stage, 500), id, any(stage, 8));
    EMIT(stage, binder_return, BR_DEAD_REPLY);
  }
  stage->ts += 100;
  EMIT(stage, binder_lock, NO_INT);
  EMIT(stage, binder_locked, NO_INT);
  EMIT(stage, binder_unlock, NO_INT);
}

static void allocate(Stage *stage) {
  int64_t size = (any(stage, 1) ? 4096 : -4096) * (1 + any(stage, 1 << 20));
  builder_dmabuf(stage->builder, stage->ts++, stage->tid, (uint64_t)any(stage, 5), size);
  builder_ion(stage->builder, stage->ts++, stage->tid, (uint32_t)any(stage, 5), size);
  writer_string(EMIT(stage, ion_heap_grow, NO_INT, 8192, any(stage, 99999)), 1, "system");
  writer_string(EMIT(stage, ion_heap_shrink, NO_INT, 4096, any(stage, 99999)), 1, "system");
  EMIT(stage, rss_stat, any(stage, 3), any(stage, INT64_C(1) << 33), any(stage, 1), any(stage, 3));
  EMIT(stage, rss_stat_throttled, any(stage, 1), any(stage, 3), any(stage, 3), any(stage, 9999));
  EMIT(stage, gpu_mem_total, 0, any(stage, 1) * FIRST_TID, any(stage, 9999));
  EMIT(stage, mm_vmscan_direct_reclaim_begin, any(stage, 3), 1, 0xcc0);
  EMIT(stage, mm_vmscan_direct_reclaim_end, any(stage, 64));
}

static void work_in_kernel(Stage *stage) {
  Builder *builder = stage->builder;
  int64_t function = (int64_t)builder_kernel_symbol(builder, "flush_work");
  EMIT(stage, workqueue_execute_start, 1, function);
  EMIT(stage, dma_fence_wait_start, 1);
  EMIT(stage, dma_fence_wait_end, 1);
  EMIT(stage, workqueue_execute_end, 1);
  EMIT(stage, gpu_frequency, 0, any(stage, 900000));
  writer_string(EMIT(stage, clock_set_rate, NO_INT, any(stage, INT64_C(1) << 33)), 1, "bus_clk");
  builder_irq(builder, stage->ts, 5, stage->cpu, 7, "disk queue 0");
  builder_softirq(builder, stage->ts + 10, 5, stage->cpu, (uint32_t)any(stage, 9));
  builder_cpu_frequency(builder, stage->ts + 20, stage->cpu, (uint32_t)any(stage, 3000000));
  builder_cpu_idle(builder, stage->ts + 21, stage->cpu, (int32_t)any(stage, 2) - 1);
}

Builder *random_kernel_events(uint64_t seed, size_t steps) {
  static void (*const actions[])(Stage *) = {schedule, schedule, schedule,     mark,          mark,
                                             call,     allocate, live_briefly, work_in_kernel};
  Stage stage = {builder_new(), {seed}, .next_tid = FIRST_TID + THREADS};
  for (int32_t i = 0; i < THREADS; i++) {
    int32_t tid = FIRST_TID + i, pid = tid - i % THREADS_A_PROCESS;
    if (tid == pid) builder_process(stage.builder, pid, names[i]);
    builder_thread(stage.builder, tid, pid, names[i]);
    // So that text without a column for it knows the thread's process too.
    builder_instant(stage.builder, 1 + i, tid, "start");
  }
  for (size_t step = 1; step <= steps; step++) {
    stage.ts = (int64_t)step * STEP_NS;
    stage.cpu = (uint32_t)any(&stage, CPUS - 1);
    int32_t index = (int32_t)any(&stage, THREADS - 1);
    stage.tid = FIRST_TID + index;
    stage.other = FIRST_TID + (index + 1 + (int32_t)any(&stage, THREADS - 2)) % THREADS;
    // The first steps take each action in turn.
    actions[step <= COUNT_OF(actions) ? step - 1 : (size_t)any(&stage, COUNT_OF(actions) - 1)](
        &stage);
  }
  return stage.builder;
}
