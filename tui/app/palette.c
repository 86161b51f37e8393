// The command palette: every view, action, process and thread, found by name.
#include "model/directory.h"
#include "tui/app/app.h"

typedef enum { PICK_VIEW, PICK_ACTION, PICK_PROCESS, PICK_THREAD } PickKind;

// `class` is a place in view_classes: the view to show, or the one that has the action.
static int64_t pick_value(PickKind kind, size_t class, Id id) {
  return (int64_t)kind << 48 | (int64_t) class << 32 | id;
}

static void accept_pick(View *view, int64_t value) {
  const ViewClass *class = view_classes[value >> 32 & 0xFFFF];
  Target target = NO_TARGET;
  switch ((PickKind)(value >> 48)) {
    case PICK_VIEW: show_tab(view->app, class, NULL); break;
    case PICK_ACTION:
      if (class != view->class) show_tab(view->app, class, NULL);
      view->app->deferred = (Action)(Id)value;
      break;
    case PICK_PROCESS:
      view_choose_process(view, (Id)value);
      if (!view->class->rescope) show_tab(view->app, find_view_class("timeline"), NULL);
      break;
    case PICK_THREAD:
      target.utid = (Id)value;
      view_jump(view, "timeline", target);
      break;
  }
}

typedef struct {
  Arena arena;
  VEC(Choice) choices;
  VEC(size_t) tabs;  // Places in view_classes, in the order of their keys.
  bool listed[ACTION_COUNT];
} Palette;

static void list_views(Palette *palette) {
  for (const char *key = TAB_KEYS; *key; key++) {
    for (size_t i = 0; view_classes[i]; i++) {
      if (view_classes[i]->key != *key) continue;
      vec_push(&palette->tabs, i);
      vec_push(&palette->choices,
               (Choice){arena_format(&palette->arena, "%s view", view_classes[i]->title),
                        arena_format(&palette->arena, "%c", *key), pick_value(PICK_VIEW, i, 0)});
    }
  }
}

// An action of another view names that view, which is shown first.
static void list_actions(Palette *palette, const View *view, size_t place) {
  const ViewClass *class = view_classes[place];
  Actions actions = actions_of(class, class == view->class ? view->hints : class->hints);
  for (const Action *action = actions.items; action < actions.items + actions.count; action++) {
    if (palette->listed[*action]) continue;
    palette->listed[*action] = true;
    const char *keys = action_keys(*action);
    if (class != view->class) keys = arena_format(&palette->arena, "%s in %s", keys, class->title);
    vec_push(&palette->choices,
             (Choice){action_description(*action), keys, pick_value(PICK_ACTION, place, *action)});
  }
}

// Those of the view on screen come first, then those of the tabs that have content.
static void list_all_actions(Palette *palette, const View *view) {
  for (size_t i = 0; view_classes[i]; i++) {
    if (view_classes[i] == view->class) list_actions(palette, view, i);
  }
  for (int wants_content = 1; wants_content >= 0; wants_content--) {
    VEC_EACH (tab, &palette->tabs) {
      if (view_has_content(view->app, view_classes[*tab]) == wants_content)
        list_actions(palette, view, *tab);
    }
  }
}

void show_palette(View *view) {
  Palette palette = {0};
  const Directory *directory = store_directory(view->store);
  list_views(&palette);
  list_all_actions(&palette, view);
  VEC_EACH (process, &directory->processes) {
    vec_push(&palette.choices,
             (Choice){process->label, "process", pick_value(PICK_PROCESS, 0, process->id)});
  }
  VEC_EACH (thread, &directory->threads) {
    vec_push(&palette.choices,
             (Choice){thread->label, "thread", pick_value(PICK_THREAD, 0, thread->id)});
  }
  view_pick(view, "Go to or do", palette.choices.items, palette.choices.count, -1, accept_pick);
  vec_free(&palette.choices);
  vec_free(&palette.tabs);
  arena_free(&palette.arena);
}
