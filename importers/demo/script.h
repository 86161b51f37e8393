// What a simulated thread is to do: a list of steps, which any number of threads may run.
#pragma once

#include "sql/base/arena.h"

#define US INT64_C(1000)
#define MS (1000 * US)

typedef struct Actor Actor;
typedef struct Script Script;

// A Java monitor.
typedef struct {
  Actor *owner;
  const char *owner_site;
} Monitor;

typedef enum {
  STEP_BEGIN,
  STEP_END,
  STEP_INSTANT,
  STEP_ASYNC_BEGIN,
  STEP_ASYNC_END,
  STEP_COUNTER,
  STEP_LOG,
  STEP_DMABUF,
  STEP_WORK,
  STEP_SLEEP,
  STEP_DISK_WAIT,
  STEP_KERNEL_WAIT,
  STEP_LOCK,
  STEP_UNLOCK,
  STEP_POST,
  STEP_AWAIT,
  STEP_BINDER_CALL,
  STEP_BINDER_ONE_WAY,
  STEP_CALLBACK,
} StepKind;

typedef void Callback(void *context, Actor *actor);

typedef struct Step {
  struct Step *next;
  StepKind kind;
  const char *text, *tag;
  int64_t number, id;
  Actor *target;
  const Script *script;
  Monitor *monitor;
  Callback *callback;
  void *context;
} Step;

struct Script {
  Arena *arena;
  Step *first, *last;
};

// The script lives in `arena`, and the strings given to it must last as long.
Script *script_new(Arena *arena);

void script_begin(Script *script, const char *name);
void script_end(Script *script);
void script_instant(Script *script, const char *name);
void script_async(Script *script, bool begins, const char *name, int64_t cookie);
void script_counter(Script *script, const char *name, int64_t value);
void script_log(Script *script, char priority, const char *tag, const char *message);
void script_dmabuf(Script *script, int64_t inode, int64_t size);

// Uses about `dur` of CPU time in `frames`, which continue the thread's own stack and may be NULL.
void script_work(Script *script, int64_t dur, const char *frames);
// The same in a slice.
void script_slice(Script *script, const char *name, int64_t dur, const char *frames);
void script_sleep(Script *script, int64_t dur);
// Waits `count` times for the disk, each for about `dur`, with a little work between.
void script_read(Script *script, int count, int64_t dur, const char *function);
// An uninterruptible wait that is not for I/O.
void script_kernel_wait(Script *script, int64_t dur, const char *function);
// `site` is a Java method and its place, as ART spells them.
void script_lock(Script *script, Monitor *monitor, const char *site);
void script_unlock(Script *script, Monitor *monitor);

// Has `target` run `job`. STEP_AWAIT and STEP_BINDER_CALL wait for it; STEP_POST and
// STEP_BINDER_ONE_WAY do not.
void script_send(Script *script, StepKind how, Actor *target, const Script *job);
void script_callback(Script *script, Callback *callback, void *context);
