// Work that a view hands to a thread. A view's jobs run one at a time, so they may share data that
// the main thread leaves alone. The screen shows their progress, and Esc cancels them.
#pragma once

#include "tui/app/view.h"

typedef struct {
  const char *title;  // "Building the tree"
  // On the worker. It should return soon after `progress` is cancelled.
  bool (*work)(void *context, Progress *progress, Error *error);
  // On the main thread, if the work succeeded and was not cancelled: moves the result into the
  // view.
  void (*finish)(View *view, void *context);
  // Optional. On the main thread, if the work failed or the user stopped it ("stopped"). Without it
  // the message is shown as a notice, or in place of a view that has yet to be drawn.
  void (*fail)(View *view, void *context, const Error *error);
  // Optional. On the main thread, last, whatever happened. It frees the context.
  void (*free)(void *context);
} JobClass;

// Cancels the view's present job, of which only `free` is then called, and runs this one after it.
// A job that ends within a few milliseconds is finished before the next frame is drawn.
void view_start_job(View *view, const JobClass *class, void *context);
bool view_is_busy(const View *view);
