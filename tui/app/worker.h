// The thread behind a view's jobs (job.h), as the main loop sees it.
#pragma once

#include <pthread.h>

#include "tui/app/job.h"

typedef struct {
  const JobClass *class;  // NULL for no job.
  void *context;
} Job;

typedef struct Worker {
  int wake;  // A descriptor that is written to when work returns.
  Job running, waiting;
  bool superseded;  // The running job's outcome is of no interest.
  pthread_t thread;
  Progress progress;
  int64_t started_ms;
  atomic_bool returned;
  bool succeeded;
  Error error;
  bool opening;   // The view has nothing to draw until a job has ended.
  char *failure;  // Why it never will.
} Worker;

Worker *worker_new(int wake);
// Waits for the running job.
void worker_free(Worker *worker);
void worker_start(Worker *worker, const JobClass *class, void *context);
// Calls back the view if its job has returned, and starts the next. True if one had.
bool worker_collect(Worker *worker, View *view);
// The user's request: the job's `fail` is called.
void worker_stop(Worker *worker);
// No callback but `free` follows.
void worker_abandon(Worker *worker);
