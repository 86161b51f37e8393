// Which view each digit shows, and the line that says so.
#include <stdio.h>

#include "sql/base/units.h"
#include "tui/app/app.h"

enum { SPINNER_WIDTH = 1, LEAST_NAME = 16, WHOLE_TITLE = 20 };

bool view_has_content(const App *app, const ViewClass *class) {
  return !class->has_content || class->has_content(app->trace->store);
}

const ViewClass *current_tab(const App *app) {
  size_t at = app->trail.count - 1;
  while (at && !app->trail.items[at]->class->key) at--;
  return app->trail.items[at]->class;
}

// The first class with this key and content that is listed after `after`, or NULL.
static const ViewClass *next_sharer(const App *app, char key, const ViewClass *after) {
  for (const ViewClass *const *class = view_classes; *class; class ++) {
    if (!after && (*class)->key == key && view_has_content(app, *class)) return *class;
    if (*class == after) after = NULL;
  }
  return NULL;
}

const ViewClass *tab_with_key(const App *app, char key) {
  if (!key) return NULL;
  if (current_tab(app)->key == key) return current_tab(app);
  const ViewClass *found = next_sharer(app, key, NULL);
  for (const ViewClass *const *class = view_classes; *class && !found; class ++) {
    if ((*class)->key == key) found = *class;
  }
  return found;
}

const ViewClass *tab_after_key(const App *app, char key) {
  const ViewClass *shown = current_view(app)->class;
  if (!key || shown->key != key) return tab_with_key(app, key);
  const ViewClass *next = next_sharer(app, key, shown);
  if (!next) next = next_sharer(app, key, NULL);
  return next ? next : shown;
}

const ViewClass *neighbouring_tab(const App *app, int direction) {
  VEC(const ViewClass *) order = {0};
  size_t current = 0;
  for (const char *key = TAB_KEYS; *key; key++) {
    for (const ViewClass *const *class = view_classes; *class; class ++) {
      if ((*class)->key != *key) continue;
      if (*class == current_tab(app)) current = order.count;
      if (*class == tab_with_key(app, *key) || view_has_content(app, *class))
        vec_push(&order, *class);
    }
  }
  const ViewClass *found =
      order.count ? order.items[(current + (direction > 0 ? 1 : order.count - 1)) % order.count]
                  : NULL;
  vec_free(&order);
  return found;
}

typedef struct {
  const ViewClass *class;
  int x;
  Label label;
} Tab;

typedef struct {
  Tab tabs[sizeof TAB_KEYS];
  int count, end;
} Tabs;

// How the titles other than the present one are written.
typedef struct {
  const char *gap;
  bool brief;
  int letters;
} Spelling;

static Tabs place_tabs(const App *app, Spelling spelling) {
  Tabs placed = {0};
  for (const char *key = TAB_KEYS; *key; key++) {
    const ViewClass *class = tab_with_key(app, *key);
    if (!class) continue;
    Tab *tab = &placed.tabs[placed.count++];
    *tab = (Tab){class, placed.end, {{0}}};
    const char *title = spelling.brief && class->short_title ? class->short_title : class->title;
    if (class == current_tab(app)) {
      snprintf(tab->label.text, sizeof tab->label.text, " [%c %s]", *key, title);
    } else {
      snprintf(tab->label.text, sizeof tab->label.text, " %c%s%.*s", *key, spelling.gap,
               spelling.letters, title);
    }
    placed.end += (int)strlen(tab->label.text);
  }
  return placed;
}

static Tabs fit_tabs(const App *app, int width) {
  static const Spelling spellings[] = {{" ", false, WHOLE_TITLE},
                                       {"", false, WHOLE_TITLE},
                                       {"", true, WHOLE_TITLE},
                                       {"", true, 3},
                                       {"", true, 0}};
  Tabs tabs;
  for (size_t i = 0; i < COUNT_OF(spellings); i++) {
    tabs = place_tabs(app, spellings[i]);
    if (tabs.end <= width - SPINNER_WIDTH) break;
  }
  return tabs;
}

const ViewClass *tab_at(const App *app, int width, int x) {
  Tabs tabs = fit_tabs(app, width);
  while (tabs.count && tabs.tabs[tabs.count - 1].x > x) tabs.count--;
  return tabs.count && x < tabs.end ? tabs.tabs[tabs.count - 1].class : NULL;
}

static void draw_tab(const App *app, Canvas line, const Tab *tab) {
  bool current = tab->class == current_tab(app), filled = view_has_content(app, tab->class);
  Style style = current ? ROLE_ACCENT | STYLE_FILLED : filled ? ROLE_TEXT : ROLE_MUTED;
  canvas_string(line, tab->x + 1, 0, style, tab->label.text + 1);
  if (!current && filled)
    canvas_restyle(canvas_part(line, tab->x + 1, 0, 1, 1), ROLE_ACCENT | STYLE_BOLD);
}

void draw_tabs(const App *app, Canvas line) {
  Tabs tabs = fit_tabs(app, line.width);
  canvas_take_right(&line, SPINNER_WIDTH);
  for (int i = 0; i < tabs.count; i++) draw_tab(app, line, &tabs.tabs[i]);
  canvas_take_left(&line, tabs.end + 2);
  if (line.width < LEAST_NAME) return;
  const Store *store = app->trace->store;
  char *name = xformat("%s · %s", path_basename(app->member ? app->member : app->trace->path),
                       format_duration(subtract_clamped(store->end_ts, store->start_ts)).text);
  canvas_right(line, 0, ROLE_MUTED, name);
  free(name);
}
