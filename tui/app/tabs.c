// Which view each digit shows, and the line that says so.
#include <stdio.h>

#include "sql/base/units.h"
#include "tui/app/app.h"

enum { SPINNER_WIDTH = 1, LEAST_NAME = 16, WHOLE_TITLE = 20 };

bool view_has_content(const App *app, const ViewClass *class) {
  return !class->has_content || class->has_content(app->trace->store);
}

// The class of the view on screen or, if that has no tab, of the last on the trail that has.
static const ViewClass *current_tab(const App *app) {
  size_t at = app->trail.count - 1;
  while (at && !app->trail.items[at]->class->key) at--;
  return app->trail.items[at]->class;
}

static int compare_tabs(const void *left, const void *right) {
  const ViewClass *a = *(const ViewClass *const *)left, *b = *(const ViewClass *const *)right;
  return a->key == b->key ? strcmp(a->name, b->name)
                          : COMPARE(strchr(TAB_KEYS, a->key), strchr(TAB_KEYS, b->key));
}

TabOrder tab_order(void) {
  TabOrder order = {0};
  for (const ViewClass *const *class = view_classes;
       *class && order.count < COUNT_OF(order.classes); class ++) {
    if ((*class)->key) order.classes[order.count++] = *class;
  }
  qsort(order.classes, order.count, sizeof(const ViewClass *), compare_tabs);
  return order;
}

// The class that has this key's tab at present, or NULL.
static const ViewClass *tab_with_key(const App *app, char key) {
  if (!key) return NULL;
  if (current_tab(app)->key == key) return current_tab(app);
  TabOrder order = tab_order();
  const ViewClass *first = NULL;
  for (const ViewClass **class = order.classes; class < order.classes + order.count; class ++) {
    if ((*class)->key != key) continue;
    if (view_has_content(app, *class)) return *class;
    if (!first) first = *class;
  }
  return first;
}

// The next that has a tab or content, going round from `from`, of those with `key` unless it is 0.
static const ViewClass *next_tab(const App *app, const ViewClass *from, int direction, char key) {
  TabOrder order = tab_order();
  size_t at = 0;
  while (at + 1 < order.count && order.classes[at] != from) at++;
  for (size_t tried = 0; tried < order.count; tried++) {
    at = (at + (direction > 0 ? 1 : order.count - 1)) % order.count;
    const ViewClass *class = order.classes[at];
    if ((!key || class->key == key) &&
        (view_has_content(app, class) || class == tab_with_key(app, class->key)))
      return class;
  }
  return from;
}

const ViewClass *tab_after_key(const App *app, char key) {
  const ViewClass *shown = current_view(app)->class;
  return key && shown->key == key ? next_tab(app, shown, 1, key) : tab_with_key(app, key);
}

const ViewClass *neighbouring_tab(const App *app, int direction) {
  return next_tab(app, current_tab(app), direction, 0);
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
