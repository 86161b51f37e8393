#include "sql/base/parallel.h"

#include <pthread.h>

#include "sql/base/memory.h"

static void *run_task(void *context) {
  const Task *task = context;
  task->run(task->context);
  return NULL;
}

void run_together(Task first, Task second) {
  pthread_t thread;
  if (pthread_create(&thread, NULL, run_task, &second) != 0) out_of_threads();
  first.run(first.context);
  pthread_join(thread, NULL);
}
