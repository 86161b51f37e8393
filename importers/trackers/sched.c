#include "importers/trackers/sched.h"

#define KERNEL_VERSION(major, minor) ((int64_t)(major)*1000 + (minor))

enum { COMMON_STATE_BITS = 0x2000 };

typedef struct {
  int64_t version;
  StringId states[COMMON_STATE_BITS];  // By a switch's bits, as each is first met.
} Kernel;

typedef struct {
  CpuOccupant occupant;
  Id row;
  int64_t since;
} Cpu;

typedef enum { PHASE_UNSEEN, PHASE_RUNNING, PHASE_RUNNABLE, PHASE_BLOCKED, PHASE_IDLE } Phase;

typedef struct {
  int64_t since;
  Id row, blocked_row;
  Phase phase;
} Thread;

typedef struct SchedTracker {
  VEC(Cpu) cpus;  // By unique_cpu().
  VEC(Thread) threads;
  Kernel *kernels[MAX_MACHINES];
  StringId running, runnable;
} SchedTracker;

SchedTracker *sched_tracker_new(Store *store) {
  SchedTracker *tracker = NEW(SchedTracker);
  tracker->running = store_intern(store, TEXT("Running"));
  tracker->runnable = store_intern(store, TEXT("R"));
  // With neighbouring ids, the usual states fit a column of bytes.
  static const char *const usual[] = {"R+", "S", "D", "DK", "I", "T", "t", "X", "Z", "x", "P"};
  for (size_t i = 0; i < COUNT_OF(usual); i++) store_intern_string(store, usual[i]);
  return tracker;
}

void sched_tracker_free(SchedTracker *tracker) {
  for (size_t i = 0; i < MAX_MACHINES; i++) free(tracker->kernels[i]);
  vec_free(&tracker->cpus);
  vec_free(&tracker->threads);
  free(tracker);
}

static void fill_unique_cpus(const Trackers *trackers, TableId id, size_t ucpu, size_t cpu,
                             size_t utid) {
  Table *table = &trackers->store->tables[id];
  if (trackers->machine_count == 1) {
    column_mirror(&table->columns[ucpu], &table->columns[cpu]);
    return;
  }
  for (Id row = 0; row < table->rows; row++) {
    Id number = id_from_cell(table_cell(table, cpu, row));
    Id machine = thread_machine_id(trackers->store, id_from_cell(table_cell(table, utid, row)));
    if (number != NO_ID) table_set_cell(table, ucpu, row, id_to_cell(unique_cpu(machine, number)));
  }
}

void sched_tracker_finish(Trackers *trackers) {
  fill_unique_cpus(trackers, TABLE_sched, COLUMN_sched_ucpu, COLUMN_sched_cpu, COLUMN_sched_utid);
  fill_unique_cpus(trackers, TABLE_thread_state, COLUMN_thread_state_ucpu, COLUMN_thread_state_cpu,
                   COLUMN_thread_state_utid);
}

void sched_set_kernel_version(Trackers *trackers, int major, int minor) {
  Kernel **kernel = &trackers->sched->kernels[trackers->machine];
  free(*kernel);
  *kernel = NEW(Kernel);
  (*kernel)->version = KERNEL_VERSION(major, minor);
}

// NO_STRING if the bits make no sense for this kernel.
static StringId spell_state(Store *store, int64_t version, unsigned bits) {
  enum { D = 0x2, N = 0x400, OLD_LETTERS = 0x7FF, NEW_LETTERS = 0xFF, NEW_PREEMPTED = 0x100 };
  bool recent = version >= KERNEL_VERSION(4, 14);
  if (recent && bits > (NEW_PREEMPTED | NEW_LETTERS)) return NO_STRING;
  unsigned preempted = recent ? NEW_PREEMPTED : version >= KERNEL_VERSION(4, 8) ? 0x1000 : 0x800;
  unsigned set = bits & (recent ? NEW_LETTERS : OLD_LETTERS);
  if (!set) return store_intern_string(store, bits & preempted ? "R+" : "R");
  if (set == (D | N)) return store_intern(store, TEXT("I"));

  const char *letter_of_bit = recent ? "SDTtXZPI" : "SDTtXZxKWPN";
  char letters[16];
  size_t length = 0;
  for (const char *letter = "SDTtXZPxKWNI"; *letter; letter++) {
    const char *found = strchr(letter_of_bit, *letter);
    if (found && set >> (found - letter_of_bit) & 1) letters[length++] = *letter;
  }
  return store_intern(store, (Text){letters, length});
}

static StringId state_of(Trackers *trackers, uint16_t bits) {
  if (!trackers->sched->kernels[trackers->machine]) sched_set_kernel_version(trackers, 4, 4);
  Kernel *kernel = trackers->sched->kernels[trackers->machine];
  if (bits < COMMON_STATE_BITS && kernel->states[bits]) return kernel->states[bits];
  StringId state = spell_state(trackers->store, kernel->version, bits);
  if (bits < COMMON_STATE_BITS) kernel->states[bits] = state;
  if (!state) stat_count(trackers->store, STAT_task_state_invalid);
  return state;
}

static void add_cpus(SchedTracker *tracker, Id last) {
  while (tracker->cpus.count <= last) {
    vec_push(&tracker->cpus, (Cpu){.occupant.utid = NO_ID, .row = NO_ID});
  }
}

static inline Cpu *cpu_of(Trackers *trackers, uint32_t cpu) {
  Id index = unique_cpu(trackers->machine, cpu);
  if (index >= trackers->sched->cpus.count) add_cpus(trackers->sched, index);
  return &trackers->sched->cpus.items[index];
}

static void add_threads(Trackers *trackers) {
  for (Id utid = (Id)trackers->sched->threads.count; utid < thread_rows(trackers->store); utid++) {
    Phase phase = thread_is_idle(trackers->store, utid) ? PHASE_IDLE : PHASE_UNSEEN;
    vec_push(&trackers->sched->threads, (Thread){.blocked_row = NO_ID, .phase = phase});
  }
}

static inline Thread *thread_of(Trackers *trackers, Id utid) {
  if (utid >= trackers->sched->threads.count) add_threads(trackers);
  return &trackers->sched->threads.items[utid];
}

CpuOccupant sched_occupant(Trackers *trackers, uint32_t cpu) {
  return cpu_of(trackers, cpu)->occupant;
}

void sched_set_occupant(Trackers *trackers, uint32_t cpu, CpuOccupant occupant) {
  cpu_of(trackers, cpu)->occupant = occupant;
}

static inline void close_state(Store *store, const Thread *thread, int64_t ts) {
  thread_state_set_dur(store, thread->row, ts - thread->since);
}

static inline Id open_state(Store *store, Thread *thread, Id utid, int64_t ts, StringId state) {
  Id row = thread_state_add(store);
  thread_state_set_ts(store, row, ts);
  thread_state_set_dur(store, row, -1);
  thread_state_set_utid(store, row, utid);
  thread_state_set_state(store, row, state);
  thread->since = ts;
  return thread->row = row;
}

static void switch_out(Trackers *trackers, const SchedSwitch *event, StringId state) {
  Thread *thread = thread_of(trackers, event->prev_utid);
  if (thread->phase == PHASE_IDLE) return;
  // In any other phase its switch in was lost, so nobody knows when that phase ended.
  if (thread->phase == PHASE_RUNNING) close_state(trackers->store, thread, event->ts);
  Id row = open_state(trackers->store, thread, event->prev_utid, event->ts, state);
  bool blocked = state != trackers->sched->runnable;
  thread->phase = blocked ? PHASE_BLOCKED : PHASE_RUNNABLE;
  thread->blocked_row = blocked ? row : thread->blocked_row;
}

static void switch_in(Trackers *trackers, const SchedSwitch *event) {
  Store *store = trackers->store;
  Thread *thread = thread_of(trackers, event->next_utid);
  if (thread->phase == PHASE_IDLE) return;
  if (thread->phase != PHASE_UNSEEN) close_state(store, thread, event->ts);
  Id row = open_state(store, thread, event->next_utid, event->ts, trackers->sched->running);
  thread_state_set_cpu(store, row, event->cpu);
  thread->phase = PHASE_RUNNING;
  thread->blocked_row = NO_ID;
}

void sched_switch(Trackers *trackers, const SchedSwitch *event) {
  Store *store = trackers->store;
  Cpu *cpu = cpu_of(trackers, event->cpu);
  StringId state = state_of(trackers, event->prev_state);
  if (cpu->row != NO_ID && cpu->occupant.tid == event->prev_tid) {
    sched_set_dur(store, cpu->row, event->ts - cpu->since);
    sched_set_end_state(store, cpu->row, state);
  } else if (cpu->row != NO_ID) {
    stat_count(store, STAT_mismatched_sched_switch_tids);
  }
  Id row = sched_add(store);
  sched_set_ts(store, row, event->ts);
  sched_set_dur(store, row, -1);
  sched_set_cpu(store, row, event->cpu);
  sched_set_utid(store, row, event->next_utid);
  sched_set_priority(store, row, event->next_priority);
  *cpu = (Cpu){{event->next_utid, event->next_tid}, row, event->ts};
  switch_out(trackers, event, state);
  switch_in(trackers, event);
}

static void add_spurious_wakeup(Store *store, int64_t ts, Id utid, Id state_row, Id waker_utid,
                                int64_t irq_context) {
  Id row = spurious_sched_wakeup_add(store);
  spurious_sched_wakeup_set_ts(store, row, ts);
  spurious_sched_wakeup_set_thread_state_id(store, row, state_row);
  spurious_sched_wakeup_set_irq_context(store, row, irq_context);
  spurious_sched_wakeup_set_utid(store, row, utid);
  spurious_sched_wakeup_set_waker_utid(store, row, waker_utid);
}

void sched_wake(Trackers *trackers, int64_t ts, Id utid, Id waker_utid, int64_t irq_context) {
  Store *store = trackers->store;
  Thread waker = *thread_of(trackers, waker_utid), *thread = thread_of(trackers, utid);
  if (thread->phase == PHASE_BLOCKED) {
    close_state(store, thread, ts);
  } else if (thread->phase != PHASE_UNSEEN) {
    if (thread->phase == PHASE_IDLE) return;
    add_spurious_wakeup(store, ts, utid, thread->row, waker_utid, irq_context);
    return;
  }
  Id row = open_state(store, thread, utid, ts, trackers->sched->runnable);
  thread_state_set_waker_utid(store, row, waker_utid);
  thread_state_set_waker_id(store, row, waker.phase == PHASE_RUNNING ? waker.row : NO_ID);
  thread_state_set_irq_context(store, row, irq_context);
  thread->phase = PHASE_RUNNABLE;
}

void sched_first_wake(Trackers *trackers, int64_t ts, Id utid, Id waker_utid) {
  if (thread_of(trackers, utid)->phase == PHASE_UNSEEN) {
    sched_wake(trackers, ts, utid, waker_utid, 0);
  }
}

void sched_blocked_reason(Trackers *trackers, Id utid, bool io_wait, StringId function) {
  Id row = thread_of(trackers, utid)->blocked_row;
  if (row == NO_ID) return;
  thread_state_set_io_wait(trackers->store, row, io_wait);
  if (function) thread_state_set_blocked_function(trackers->store, row, function);
}
