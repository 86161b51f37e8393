// A few CPUs, a priority scheduler, and threads that each run a queue of scripts. It writes what
// happens as a kernel would, so states, wakers and slices agree with each other.
#pragma once

#include "importers/builder/builder.h"
#include "importers/demo/script.h"

enum { SIMULATED_CPUS = 4 };

typedef struct {
  const Step *next;
  Actor *caller;      // Waits for the job to end.
  int32_t binder_id;  // The transaction that brings the job, until it is received.
  bool by_binder;
} Job;

typedef enum { ACTOR_UNBORN, ACTOR_IDLE, ACTOR_BLOCKED, ACTOR_RUNNABLE, ACTOR_RUNNING } ActorState;

// A thread.
struct Actor {
  int32_t tid, pid, priority;
  const char *name;
  const char *stack;  // The root frames of its CPU samples; NULL if it is not sampled.

  ActorState state;
  VEC(Job) jobs;
  uint32_t cpu;
  int64_t since;       // When it could first be, or was, switched in.
  int64_t work_left;   // CPU time until its next step.
  const Step *step;    // The step that it is in.
  int64_t wake_at;     // When an interrupt ends its wait, or 0.
  int32_t reply_id;    // The binder reply that awaits it, or 0.
  Monitor *contended;  // The monitor that it waited for and has yet to enter.
};

// A job that an interrupt brings.
typedef struct {
  int64_t ts;
  const char *irq;
  Actor *actor;
  const Script *script;
} Arrival;

typedef struct {
  Builder *builder;
  Arena arena;
  int64_t now, last_stamp, next_tick;
  uint64_t random;
  VEC(Actor *) actors;
  VEC(Arrival) arrivals;  // The latest first.
  Actor *running[SIMULATED_CPUS];
  int load[SIMULATED_CPUS];
  uint32_t khz[SIMULATED_CPUS];
} Simulator;

void simulator_init(Simulator *sim, Builder *builder, int64_t start);
void simulator_free(Simulator *sim);

// A thread of a process that is running from the start.
Actor *simulator_thread(Simulator *sim, int32_t tid, int32_t pid, int32_t priority,
                        const char *name);
// A thread, or with `tid` equal to `pid` a process, that the first to send it a job creates.
Actor *simulator_future_thread(Simulator *sim, int32_t tid, int32_t pid, int32_t priority,
                               const char *name);
void simulator_at(Simulator *sim, int64_t ts, const char *irq, Actor *actor, const Script *script);
// For a callback: `from` hands `script` to `to`.
void simulator_post(Simulator *sim, Actor *from, Actor *to, const Script *script);
void simulator_run(Simulator *sim, int64_t end);

// A time for an event that happens now, later than every one before.
int64_t simulator_stamp(Simulator *sim);
// A number from `low` to `high`.
int64_t simulator_random(Simulator *sim, int64_t low, int64_t high);

// ---- Between the scheduler and the steps

// Takes the running thread off its CPU, leaving it in the kernel state `letters`.
void simulator_block(Simulator *sim, Actor *actor, ActorState state, const char *letters);
void simulator_wake(Simulator *sim, const Actor *waker, Actor *actor);
void simulator_make_runnable(Simulator *sim, Actor *actor);
// Takes the next step of a running thread that has no work left.
void simulator_step(Simulator *sim, Actor *actor);
