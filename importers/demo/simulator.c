// The clock, the interrupts and the scheduler.
#include "importers/demo/simulator.h"

#define TICK MS
#define TIME_SLICE (3 * MS)
enum { GOVERNOR_TICKS = 20, SAMPLE_TICKS = 2 };

int64_t simulator_stamp(Simulator *sim) {
  sim->last_stamp = MAX(sim->now, sim->last_stamp + 200);
  return sim->last_stamp;
}

int64_t simulator_random(Simulator *sim, int64_t low, int64_t high) {
  sim->random = sim->random * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
  return low + (int64_t)(sim->random >> 24) % (high - low + 1);
}

void simulator_init(Simulator *sim, Builder *builder, int64_t start) {
  *sim = (Simulator){.builder = builder, .now = start, .next_tick = start};
  builder_compact_sched(builder, true);
  for (uint32_t cpu = 0; cpu < SIMULATED_CPUS; cpu++) {
    builder_switch(builder, simulator_stamp(sim), cpu, 0, "R", 0);
  }
}

void simulator_free(Simulator *sim) {
  VEC_EACH (actor, &sim->actors) vec_free(&(*actor)->jobs);
  vec_free(&sim->actors);
  vec_free(&sim->arrivals);
  arena_free(&sim->arena);
}

Actor *simulator_future_thread(Simulator *sim, int32_t tid, int32_t pid, int32_t priority,
                               const char *name) {
  Actor *actor = arena_alloc(&sim->arena, sizeof *actor);
  *actor = (Actor){.tid = tid, .pid = pid, .priority = priority, .name = name};
  builder_priority(sim->builder, tid, priority);
  vec_push(&sim->actors, actor);
  return actor;
}

Actor *simulator_thread(Simulator *sim, int32_t tid, int32_t pid, int32_t priority,
                        const char *name) {
  Actor *actor = simulator_future_thread(sim, tid, pid, priority, name);
  actor->state = ACTOR_IDLE;
  builder_thread_at(sim->builder, sim->now, tid, pid, name);
  return actor;
}

void simulator_at(Simulator *sim, int64_t ts, const char *irq, Actor *actor, const Script *script) {
  vec_resize(&sim->arrivals, sim->arrivals.count + 1);
  Arrival *slot = &vec_last(&sim->arrivals);
  for (; slot > sim->arrivals.items && slot[-1].ts <= ts; slot--) *slot = slot[-1];
  *slot = (Arrival){ts, irq, actor, script};
}

// The runnable thread that should have a CPU first, if any.
static Actor *most_urgent(Simulator *sim) {
  Actor *best = NULL;
  VEC_EACH (entry, &sim->actors) {
    Actor *actor = *entry;
    if (actor->state != ACTOR_RUNNABLE || actor->since > sim->now) continue;
    if (!best || actor->priority < best->priority ||
        (actor->priority == best->priority && actor->since < best->since)) {
      best = actor;
    }
  }
  return best;
}

static void switch_to(Simulator *sim, uint32_t cpu, const char *letters, Actor *next) {
  const Actor *previous = sim->running[cpu];
  if (!previous) builder_cpu_idle(sim->builder, simulator_stamp(sim), cpu, -1);
  builder_switch(sim->builder, simulator_stamp(sim), cpu, previous ? previous->tid : 0, letters,
                 next ? next->tid : 0);
  sim->running[cpu] = next;
  if (!next) {
    builder_cpu_idle(sim->builder, simulator_stamp(sim), cpu, 0);
    return;
  }
  next->state = ACTOR_RUNNING;
  next->cpu = cpu;
  next->since = sim->now;
  next->work_left += simulator_random(sim, 4 * US, 12 * US);
}

void simulator_block(Simulator *sim, Actor *actor, ActorState state, const char *letters) {
  actor->state = state;
  switch_to(sim, actor->cpu, letters, most_urgent(sim));
}

void simulator_make_runnable(Simulator *sim, Actor *actor) {
  actor->state = ACTOR_RUNNABLE;
  actor->since = sim->now + simulator_random(sim, 15 * US, 90 * US);
}

void simulator_wake(Simulator *sim, const Actor *waker, Actor *actor) {
  builder_waking(sim->builder, simulator_stamp(sim), waker->cpu, waker->tid, actor->tid);
  simulator_make_runnable(sim, actor);
}

// An idle CPU, or the one whose thread gives way most readily to `actor`; else SIMULATED_CPUS.
// Urgent threads try the big cores first, which have the higher numbers.
static uint32_t choose_cpu(const Simulator *sim, const Actor *actor) {
  uint32_t chosen = SIMULATED_CPUS;
  for (uint32_t i = 0; i < SIMULATED_CPUS; i++) {
    uint32_t cpu = actor->priority < 120 ? SIMULATED_CPUS - 1 - i : i;
    const Actor *other = sim->running[cpu];
    if (!other) return cpu;
    bool real_time = actor->priority < 100 && other->priority >= 100;
    bool had_its_turn = other->priority >= 100 && sim->now - other->since >= TIME_SLICE;
    if (!real_time && !had_its_turn) continue;
    if (chosen == SIMULATED_CPUS || other->since < sim->running[chosen]->since) chosen = cpu;
  }
  return chosen;
}

static void dispatch(Simulator *sim) {
  for (Actor *actor; (actor = most_urgent(sim));) {
    uint32_t cpu = choose_cpu(sim, actor);
    if (cpu == SIMULATED_CPUS) return;
    Actor *preempted = sim->running[cpu];
    switch_to(sim, cpu, preempted ? "R+" : "R", actor);
    if (preempted) simulator_make_runnable(sim, preempted);
  }
}

// An interrupt on CPU 0, which wakes `actor` unless that is NULL.
static void interrupt(Simulator *sim, const char *irq, Actor *actor) {
  int64_t ts = simulator_stamp(sim), dur = simulator_random(sim, 3 * US, 9 * US);
  builder_irq(sim->builder, ts, dur, 0, 11 + (int32_t)strlen(irq), irq);
  sim->last_stamp += dur;
  if (!actor) return;
  builder_irq_waking(sim->builder, ts + dur / 2, 0, 0, actor->tid);
  simulator_make_runnable(sim, actor);
}

static void end_wait(Simulator *sim, Actor *actor) {
  enum { SOFTIRQ_TIMER = 1, SOFTIRQ_BLOCK = 4 };
  StepKind kind = actor->step->kind;
  bool disk = kind == STEP_DISK_WAIT;
  actor->wake_at = 0;
  if (kind != STEP_SLEEP) {
    builder_blocked_reason(sim->builder, simulator_stamp(sim), actor->tid, disk, actor->step->text);
  }
  interrupt(sim, disk ? "ufshcd" : "arch_timer", actor);
  int64_t ts = simulator_stamp(sim), dur = simulator_random(sim, 2 * US, 8 * US);
  builder_softirq(sim->builder, ts, dur, 0, disk ? SOFTIRQ_BLOCK : SOFTIRQ_TIMER);
  sim->last_stamp += dur;
}

static void raise_interrupts(Simulator *sim) {
  while (sim->arrivals.count && vec_last(&sim->arrivals).ts <= sim->now) {
    Arrival arrival = vec_pop(&sim->arrivals);
    vec_push(&arrival.actor->jobs, (Job){.next = arrival.script->first});
    interrupt(sim, arrival.irq, arrival.actor->state == ACTOR_IDLE ? arrival.actor : NULL);
  }
  VEC_EACH (actor, &sim->actors) {
    if ((*actor)->wake_at && (*actor)->wake_at <= sim->now) end_wait(sim, *actor);
  }
}

static void sample(Simulator *sim, const Actor *actor) {
  bool in_frames = actor->step && actor->step->kind == STEP_WORK && actor->step->text;
  const char *stack = actor->stack;
  if (in_frames) stack = arena_format(&sim->arena, "%s;%s", stack, actor->step->text);
  builder_perf_sample(sim->builder, simulator_stamp(sim), actor->cpu, actor->tid, stack);
}

// Each pair of CPUs shares a clock, which follows the busier of the two.
static void govern(Simulator *sim) {
  static const uint32_t KHZ[2][5] = {{300000, 738000, 1098000, 1401000, 1803000},
                                     {500000, 984000, 1582000, 2252000, 2802000}};
  for (uint32_t cpu = 0; cpu < SIMULATED_CPUS; cpu++) {
    int load = MAX(sim->load[cpu], sim->load[cpu ^ 1]);
    uint32_t khz = KHZ[cpu / 2 % 2][MIN(4, load * 5 / GOVERNOR_TICKS)];
    if (khz != sim->khz[cpu]) builder_cpu_frequency(sim->builder, simulator_stamp(sim), cpu, khz);
    sim->khz[cpu] = khz;
  }
  memset(sim->load, 0, sizeof sim->load);
}

static void tick(Simulator *sim) {
  int64_t count = sim->next_tick / TICK;
  sim->next_tick += TICK;
  for (uint32_t cpu = 0; cpu < SIMULATED_CPUS; cpu++) {
    const Actor *actor = sim->running[cpu];
    if (!actor) continue;
    sim->load[cpu]++;
    if (actor->stack && count % SAMPLE_TICKS == 0) sample(sim, actor);
  }
  if (count % GOVERNOR_TICKS == 0) govern(sim);
}

static int64_t next_event(Simulator *sim) {
  int64_t next = sim->next_tick;
  if (sim->arrivals.count) next = MIN(next, vec_last(&sim->arrivals).ts);
  VEC_EACH (entry, &sim->actors) {
    const Actor *actor = *entry;
    if (actor->wake_at) next = MIN(next, actor->wake_at);
    if (actor->state == ACTOR_RUNNING) next = MIN(next, sim->now + actor->work_left);
    if (actor->state == ACTOR_RUNNABLE && actor->since > sim->now) next = MIN(next, actor->since);
  }
  return MAX(next, sim->now);
}

void simulator_run(Simulator *sim, int64_t end) {
  while (sim->now < end) {
    int64_t elapsed = next_event(sim) - sim->now;
    sim->now += elapsed;
    for (uint32_t cpu = 0; cpu < SIMULATED_CPUS; cpu++) {
      if (sim->running[cpu]) sim->running[cpu]->work_left -= elapsed;
    }
    if (sim->now >= sim->next_tick) tick(sim);
    raise_interrupts(sim);
    for (uint32_t cpu = 0; cpu < SIMULATED_CPUS; cpu++) {
      Actor *actor = sim->running[cpu];
      if (actor && !actor->work_left) simulator_step(sim, actor);
    }
    dispatch(sim);
  }
}
