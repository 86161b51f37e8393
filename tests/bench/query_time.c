// Prints the milliseconds that a query takes on a trace that has just been loaded, the building of
// any index included.
//
//   query_time TRACE SQL
#include <stdio.h>
#include <time.h>

#include "model/trace.h"

static double now_ms(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

int main(int argc, char **argv) {
  if (argc != 3) {
    fputs("usage: query_time TRACE SQL\n", stderr);
    return 2;
  }
  Error error;
  Trace *trace = trace_open(argv[1], IMPORT_ALL, NULL, &error);
  if (!trace) die(error.message);
  Engine *engine = trace_engine(trace);
  double start_ms = now_ms();
  Query *query = engine_query(engine, argv[2], "query", NULL, &error);
  Step step = query ? STEP_ROW : STEP_FAILED;
  while (step == STEP_ROW) step = query_step(query, &error);
  if (step == STEP_FAILED) die(error.message);
  printf("%.1f\n", now_ms() - start_ms);
  query_close(query);
  trace_close(trace);
  return 0;
}
