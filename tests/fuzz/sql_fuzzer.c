// PerfettoSQL scripts, run on a small trace that has something of everything.
#include <signal.h>
#include <time.h>

#include "model/trace.h"
#include "tests/fuzz/harness.h"
#include "tests/support/mutation.h"

// A script may rightly run for ever, so it is cancelled as a user would cancel it.
enum { PATIENCE_NS = 200000000, MOST_ROWS = 1000 };

static Progress progress;
static timer_t timer;

static void cancel(int number) {
  (void)number;
  progress_cancel(&progress);
}

static Store *set_up(void) {
  static Trace *trace;
  if (trace) return trace->store;
  Buffer seed = {0};
  seed_trace(&seed);
  Error error;
  trace = trace_open_bytes(buffer_text(&seed), "seed", NULL, &error);
  buffer_free(&seed);
  signal(SIGRTMIN, cancel);
  struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGRTMIN};
  if (!trace || timer_create(CLOCK_MONOTONIC, &event, &timer) != 0) abort();
  return trace->store;
}

static void read_rows(Query *query) {
  Error error;
  for (size_t row = 0; row < MOST_ROWS && query_step(query, &error) == STEP_ROW; row++) {
    for (size_t column = 0; column < query_column_count(query); column++)
      query_value(query, column);
  }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Engine *engine = engine_open(set_up());
  Buffer script = {0};
  buffer_append(&script, data, size);
  timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = PATIENCE_NS}, NULL);
  progress.cancelled = false;
  Error error = {""};
  Query *query = engine_query(engine, buffer_string(&script), "fuzzed", &progress, &error);
  if (!query && !*error.message) abort();
  if (query) {
    read_rows(query);
    query_close(query);
  }
  buffer_free(&script);
  engine_close(engine);
  return 0;
}
