#include "tui/app/worker.h"

#include <unistd.h>

#include "tui/term/clock.h"

// Enough for SQLite's deepest expressions; musl's default is 128 KiB.
enum { STACK_BYTES = 16 << 20 };

Worker *worker_new(int wake) {
  Worker *worker = NEW(Worker);
  worker->wake = wake;
  return worker;
}

static void free_job(Job job) {
  if (job.class && job.class->free) job.class->free(job.context);
}

static void *work(void *argument) {
  Worker *worker = argument;
  worker->succeeded =
      worker->running.class->work(worker->running.context, &worker->progress, &worker->error);
  worker->returned = true;
  (void)!write(worker->wake, "", 1);
  return NULL;
}

static void run_waiting(Worker *worker) {
  if (worker->running.class || !worker->waiting.class) return;
  worker->running = worker->waiting;
  worker->waiting = (Job){0};
  worker->superseded = false;
  worker->returned = false;
  worker->progress.cancelled = false;
  worker->progress.permille = 0;
  worker->started_ms = clock_ms();
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, STACK_BYTES);
  if (pthread_create(&worker->thread, &attributes, work, worker) != 0) out_of_threads();
  pthread_attr_destroy(&attributes);
}

void worker_abandon(Worker *worker) {
  free_job(worker->waiting);
  worker->waiting = (Job){0};
  if (!worker->running.class) return;
  worker->superseded = true;
  progress_cancel(&worker->progress);
}

void worker_start(Worker *worker, const JobClass *class, void *context) {
  worker_abandon(worker);
  worker->waiting = (Job){class, context};
  run_waiting(worker);
}

void worker_stop(Worker *worker) {
  // A job that waits is about to start, and the next Esc stops it.
  if (worker->running.class) progress_cancel(&worker->progress);
}

static void report(Worker *worker, View *view, Job job) {
  Error error = worker->error;
  if (progress_cancelled(&worker->progress)) error_set(&error, "stopped");
  if (worker->succeeded && !progress_cancelled(&worker->progress)) {
    job.class->finish(view, job.context);
  } else if (job.class->fail) {
    job.class->fail(view, job.context, &error);
  } else if (worker->opening) {
    worker->failure = xstrdup(error.message);
  } else {
    view_notice(view, "%s: %s", job.class->title, error.message);
  }
}

bool worker_collect(Worker *worker, View *view) {
  if (!worker->running.class || !worker->returned) return false;
  pthread_join(worker->thread, NULL);
  Job job = worker->running;
  worker->running = (Job){0};
  if (!worker->superseded) {
    report(worker, view, job);
    worker->opening = false;
  }
  free_job(job);
  run_waiting(worker);
  return true;
}

void worker_free(Worker *worker) {
  worker_abandon(worker);
  if (worker->running.class) pthread_join(worker->thread, NULL);
  free_job(worker->running);
  free(worker->failure);
  free(worker);
}

void view_start_job(View *view, const JobClass *class, void *context) {
  worker_start(view->worker, class, context);
}

bool view_is_busy(const View *view) { return view->worker->running.class; }
