// The pickers of a process and of a thread.
#include "model/activity.h"
#include "model/names.h"
#include "sql/base/units.h"
#include "tui/app/app.h"

// More would take longer than a frame to list; --process and --thread reach any.
enum { MOST_LISTED = 5000 };

typedef VEC(Choice) Choices;

static const char *activity_detail(Arena *arena, const Activity *activity) {
  if (activity->cpu_ns)
    return arena_format(arena, "%s CPU", format_duration(activity->cpu_ns).text);
  if (activity->slices)
    return arena_format(arena, "%s slices", format_count(activity->slices).text);
  return arena_format(arena, "%s log lines", format_count(activity->logs).text);
}

static void accept_process(View *view, int64_t upid) {
  scope_set_upid(&view->scope, view->store, (Id)upid);
  view->class->rescope(view);
}

void pick_process(View *view) {
  Arena arena = {0};
  Choices choices = {0};
  Activities processes = process_activities(view->store);
  vec_push(&choices, (Choice){"All processes", NULL, NO_ID});
  const char *title = processes.count > MOST_LISTED ? "The busiest processes" : "Process";
  processes.count = MIN(processes.count, MOST_LISTED);
  VEC_EACH (process, &processes) {
    const char *label = arena_format(&arena, "%s", process_label(view->store, process->id).text);
    vec_push(&choices, (Choice){label, activity_detail(&arena, process), process->id});
  }
  view_pick(view, title, choices.items, choices.count,
            scope_only_process(&view->scope, view->store), accept_process);
  vec_free(&processes);
  vec_free(&choices);
  arena_free(&arena);
}

void view_pick_thread(View *view, Id current, void (*accept)(View *view, int64_t utid)) {
  Store *store = view->store;
  Arena arena = {0};
  Choices choices = {0};
  Activities threads = thread_activities(store, &view->scope);
  vec_push(&choices, (Choice){"All threads", NULL, NO_ID});
  const char *title =
      threads.count > MOST_LISTED ? "The busiest threads; choose a process for more" : "Thread";
  threads.count = MIN(threads.count, MOST_LISTED);
  VEC_EACH (thread, &threads) {
    const char *process = process_short_name(store, thread_upid(store, thread->id));
    const char *label = arena_format(&arena, "%s%s%s", thread_label(store, thread->id).text,
                                     process ? " in " : "", process ? process : "");
    vec_push(&choices, (Choice){label, activity_detail(&arena, thread), thread->id});
  }
  view_pick(view, title, choices.items, choices.count, current, accept);
  vec_free(&threads);
  vec_free(&choices);
  arena_free(&arena);
}
