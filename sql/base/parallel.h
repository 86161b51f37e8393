// Two pieces of work at once.
#pragma once

typedef struct {
  void (*run)(void *context);
  void *context;
} Task;

// Runs `second` on a new thread and `first` on this one, and returns when both have ended.
void run_together(Task first, Task second);
