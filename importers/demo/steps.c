// What each step of a script does.
#include "importers/demo/simulator.h"

static int64_t about(Simulator *sim, int64_t dur) {
  return simulator_random(sim, dur - dur / 5, dur + dur / 5);
}

static void give_job(Simulator *sim, const Actor *from, Actor *to, Job job) {
  vec_push(&to->jobs, job);
  if (to->state == ACTOR_IDLE) simulator_wake(sim, from, to);
  if (to->state != ACTOR_UNBORN) return;
  (to->tid == to->pid ? builder_fork : builder_new_thread)(sim->builder, simulator_stamp(sim),
                                                           from->tid, to->tid, to->name);
  simulator_make_runnable(sim, to);
}

void simulator_post(Simulator *sim, Actor *from, Actor *to, const Script *script) {
  give_job(sim, from, to, (Job){.next = script->first});
}

static void send(Simulator *sim, Actor *actor, const Step *step) {
  bool waits = step->kind == STEP_AWAIT || step->kind == STEP_BINDER_CALL;
  Job job = {.next = step->script->first, .caller = waits ? actor : NULL};
  job.by_binder = step->kind == STEP_BINDER_CALL || step->kind == STEP_BINDER_ONE_WAY;
  if (job.by_binder) {
    job.binder_id = builder_binder_send(sim->builder, simulator_stamp(sim), actor->tid,
                                        step->target->tid, !waits);
  }
  give_job(sim, actor, step->target, job);
  if (waits) simulator_block(sim, actor, ACTOR_BLOCKED, "S");
}

static void finish_job(Simulator *sim, Actor *actor) {
  Job job = actor->jobs.items[0];
  vec_remove(&actor->jobs, 0);
  if (!job.caller) return;
  if (job.by_binder) {
    job.caller->reply_id =
        builder_binder_reply(sim->builder, simulator_stamp(sim), actor->tid, job.caller->tid);
  }
  simulator_wake(sim, actor, job.caller);
}

// Counts the threads that wait for `monitor`, and gives one of them.
static int find_waiters(Simulator *sim, const Monitor *monitor, Actor **waiter) {
  int count = 0;
  VEC_EACH (actor, &sim->actors) {
    if ((*actor)->contended == monitor && *actor != monitor->owner && !count++) *waiter = *actor;
  }
  return count;
}

static void lock(Simulator *sim, Actor *actor, const Step *step) {
  const Actor *owner = step->monitor->owner;
  if (!owner) {
    *step->monitor = (Monitor){actor, step->text};
    return;
  }
  Actor *waiter;
  const char *outer = arena_format(
      &sim->arena, "monitor contention with owner %s (%d) at %s waiters=%d blocking from %s",
      owner->name, owner->tid, step->monitor->owner_site, find_waiters(sim, step->monitor, &waiter),
      step->text);
  const char *inner =
      arena_format(&sim->arena, "Lock contention on a monitor lock (owner tid: %d)", owner->tid);
  builder_begin(sim->builder, simulator_stamp(sim), actor->tid, outer);
  builder_begin(sim->builder, simulator_stamp(sim), actor->tid, inner);
  actor->contended = step->monitor;
  simulator_block(sim, actor, ACTOR_BLOCKED, "S");
}

static void unlock(Simulator *sim, const Actor *actor, Monitor *monitor) {
  Actor *waiter = NULL;
  find_waiters(sim, monitor, &waiter);
  *monitor = (Monitor){waiter, waiter ? waiter->step->text : NULL};
  if (waiter) simulator_wake(sim, actor, waiter);
}

static void wait_for_interrupt(Simulator *sim, Actor *actor, const Step *step) {
  actor->wake_at = sim->now + about(sim, step->number);
  simulator_block(sim, actor, ACTOR_BLOCKED, step->kind == STEP_SLEEP ? "S" : "D");
}

static void perform(Simulator *sim, Actor *actor, const Step *step) {
  Builder *builder = sim->builder;
  int64_t ts = simulator_stamp(sim);
  int32_t tid = actor->tid;
  switch (step->kind) {
    case STEP_BEGIN: builder_begin(builder, ts, tid, step->text); break;
    case STEP_END: builder_end(builder, ts, tid); break;
    case STEP_INSTANT: builder_instant(builder, ts, tid, step->text); break;
    case STEP_ASYNC_BEGIN: builder_async_begin(builder, ts, tid, step->text, step->id); break;
    case STEP_ASYNC_END: builder_async_end(builder, ts, tid, step->text, step->id); break;
    case STEP_COUNTER: builder_counter(builder, ts, tid, step->text, step->number); break;
    case STEP_LOG: builder_log(builder, ts, tid, (char)step->number, step->tag, step->text); break;
    case STEP_DMABUF: builder_dmabuf(builder, ts, tid, (uint64_t)step->id, step->number); break;
    case STEP_WORK: actor->work_left = about(sim, step->number); break;
    case STEP_SLEEP:
    case STEP_DISK_WAIT:
    case STEP_KERNEL_WAIT: wait_for_interrupt(sim, actor, step); break;
    case STEP_LOCK: lock(sim, actor, step); break;
    case STEP_UNLOCK: unlock(sim, actor, step->monitor); break;
    case STEP_POST:
    case STEP_AWAIT:
    case STEP_BINDER_CALL:
    case STEP_BINDER_ONE_WAY: send(sim, actor, step); break;
    case STEP_CALLBACK: step->callback(step->context, actor); break;
  }
}

static void receive(Simulator *sim, const Actor *actor, int32_t *id) {
  if (*id) builder_binder_received(sim->builder, simulator_stamp(sim), actor->tid, *id);
  *id = 0;
}

// Ends the slices of the wait that the thread has come out of, if any.
static void resume(Simulator *sim, Actor *actor) {
  receive(sim, actor, &actor->reply_id);
  if (!actor->contended) return;
  builder_end(sim->builder, simulator_stamp(sim), actor->tid);
  builder_end(sim->builder, simulator_stamp(sim), actor->tid);
  actor->contended = NULL;
}

void simulator_step(Simulator *sim, Actor *actor) {
  resume(sim, actor);
  actor->work_left = simulator_random(sim, 2 * US, 7 * US);
  if (!actor->jobs.count) {
    simulator_block(sim, actor, ACTOR_IDLE, "S");
    return;
  }
  Job *job = &actor->jobs.items[0];
  receive(sim, actor, &job->binder_id);
  actor->step = job->next;
  if (!actor->step) {
    finish_job(sim, actor);
    return;
  }
  job->next = job->next->next;
  perform(sim, actor, actor->step);
}
