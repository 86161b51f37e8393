// The command palette: every view, action, process and thread, found by name.
#include "model/directory.h"
#include "tui/app/app.h"

typedef enum { PICK_VIEW, PICK_ACTION, PICK_PROCESS, PICK_THREAD } PickKind;

// `class` is the view to show, the one that has the action, or NULL.
static int64_t pick_value(PickKind kind, const ViewClass *class, Id id) {
  int64_t place = 0;
  while (class && view_classes[place] != class) place++;
  return (int64_t)kind << 48 | place << 32 | id;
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
  bool listed[ACTION_COUNT];
} Palette;

static void list_views(Palette *palette) {
  TabOrder order = tab_order();
  for (const ViewClass **class = order.classes; class < order.classes + order.count; class ++) {
    vec_push(&palette->choices, (Choice){arena_format(&palette->arena, "%s view", (*class)->title),
                                         arena_format(&palette->arena, "%c", (*class)->key),
                                         pick_value(PICK_VIEW, *class, 0)});
  }
}

// An action of another view names that view, which is shown first.
static void list_actions(Palette *palette, const View *view, const ViewClass *class) {
  Actions actions = actions_of(class, class == view->class ? view->hints : class->hints);
  for (const Action *action = actions.items; action < actions.items + actions.count; action++) {
    const char *meaning = action_meaning(*action, class->meanings);
    bool is_general = meaning == action_description(*action);
    if (is_general && palette->listed[*action]) continue;
    palette->listed[*action] |= is_general;
    const char *keys = action_keys(*action);
    if (class != view->class) keys = arena_format(&palette->arena, "%s in %s", keys, class->title);
    vec_push(&palette->choices, (Choice){meaning, keys, pick_value(PICK_ACTION, class, *action)});
  }
}

// Those of the view on screen come first, then those of the tabs that have content.
static void list_all_actions(Palette *palette, const View *view) {
  TabOrder order = tab_order();
  list_actions(palette, view, view->class);
  for (int wants_content = 1; wants_content >= 0; wants_content--) {
    for (const ViewClass **class = order.classes; class < order.classes + order.count; class ++) {
      if (*class != view->class && view_has_content(view->app, *class) == wants_content)
        list_actions(palette, view, *class);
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
             (Choice){process->label, "process", pick_value(PICK_PROCESS, NULL, process->id)});
  }
  VEC_EACH (thread, &directory->threads) {
    vec_push(&palette.choices,
             (Choice){thread->label, "thread", pick_value(PICK_THREAD, NULL, thread->id)});
  }
  view_pick(view, "Go to or do", palette.choices.items, palette.choices.count, -1, accept_pick);
  vec_free(&palette.choices);
  arena_free(&palette.arena);
}
