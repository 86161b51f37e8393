// The pickers of a process and of a thread.
#include "model/directory.h"
#include "tui/app/app.h"

typedef VEC(Choice) Choices;

static void accept_process(View *view, int64_t upid) { view_choose_process(view, (Id)upid); }

void pick_process(View *view) {
  Choices choices = {0};
  vec_push(&choices, (Choice){"All processes", NULL, NO_ID});
  VEC_EACH (process, &store_directory(view->store)->processes) {
    vec_push(&choices, (Choice){process->label, process->activity, process->id});
  }
  view_pick(view, "Process", choices.items, choices.count,
            scope_only_process(&view->scope, view->store), accept_process);
  vec_free(&choices);
}

void view_pick_thread(View *view, Id current, void (*accept)(View *view, int64_t utid)) {
  Choices choices = {0};
  vec_push(&choices, (Choice){"All threads", NULL, NO_ID});
  VEC_EACH (thread, &store_directory(view->store)->threads) {
    if (thread->activity && scope_has_thread(&view->scope, view->store, thread->id)) {
      vec_push(&choices, (Choice){thread->label, thread->activity, thread->id});
    }
  }
  view_pick(view, "Thread", choices.items, choices.count, current, accept);
  vec_free(&choices);
}
