// The pickers of a process, a heap, a thread and a dump, which offer only what has samples.
#include <inttypes.h>

#include "tui/views/stacks/stack_screen.h"

// Offers `everything`, whose value is NO_ID, and the choices, whose values are their ids.
static void offer(StackScreen *screen, const char *title, const char *everything,
                  StackChoices choices, Id current, void (*accept)(View *view, int64_t value)) {
  Arena arena = {0};
  VEC(Choice) offered = {0};
  vec_push(&offered, (Choice){everything, NULL, NO_ID});
  VEC_EACH (choice, &choices.all) {
    const char *detail =
        screen->kind == PROFILE_HEAP
            ? arena_format(&arena, "%s", format_size(choice->weight).text)
            : arena_format(&arena, "%s samples", format_count(choice->weight).text);
    vec_push(&offered, (Choice){choice->label.text, detail, choice->id});
  }
  view_pick(&screen->view, title, offered.items, offered.count, current, accept);
  vec_free(&offered);
  arena_free(&arena);
}

static void accept_process(View *view, int64_t upid) { view_choose_process(view, (Id)upid); }

static void accept_heap(View *view, int64_t name) {
  StackScreen *screen = (StackScreen *)view;
  free(screen->query.heap);
  screen->query.heap = name == NO_ID ? NULL : xstrdup(store_string(view->store, (StringId)name));
  stack_screen_rebuild(screen);
}

static void accept_thread(View *view, int64_t utid) {
  StackScreen *screen = (StackScreen *)view;
  free(screen->query.thread);
  screen->query.thread =
      utid == NO_ID ? NULL : xformat("%" PRId64, thread_tid(view->store, (Id)utid));
  stack_screen_rebuild(screen);
}

static void accept_since(View *view, int64_t dump) {
  StackScreen *screen = (StackScreen *)view;
  screen->query.since = dump == NO_ID ? 0 : (uint32_t)dump;
  if (screen->query.dump <= screen->query.since) screen->query.dump = 0;
  stack_screen_rebuild(screen);
}

static void pick_since(StackScreen *screen) {
  StackChoices dumps = stack_dump_choices(screen->view.store, &screen->query);
  if (dumps.all.count) dumps.all.count--;
  offer(screen, "Show the change since", "The start", dumps,
        screen->query.since ? screen->query.since : NO_ID, accept_since);
  stack_choices_free(&dumps);
}

bool stack_pickers_act(StackScreen *screen, Action action) {
  const View *view = &screen->view;
  bool heap = screen->kind == PROFILE_HEAP;
  if (action == ACTION_PICK_PROCESS) {
    offer(screen, "Process", "All processes", screen->menus.processes,
          scope_only_process(&view->scope, view->store), accept_process);
  } else if (action == ACTION_PICK_THREAD) {
    offer(screen, heap ? "Heap" : "Thread", heap ? "All heaps" : "All threads", screen->menus.parts,
          screen->menus.part, heap ? accept_heap : accept_thread);
  } else if (action == ACTION_SINCE && heap) {
    pick_since(screen);
  } else {
    return false;
  }
  return true;
}
