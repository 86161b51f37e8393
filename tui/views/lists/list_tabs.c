#include "tui/views/lists/list_tabs.h"

static size_t tab_count(const ListView *view) {
  size_t count = 0;
  while (view->tabs[count].source) count++;
  return count;
}

const ListTab *list_tab_named(const ListView *view, const char *name) {
  for (const ListTab *tab = view->tabs; name && tab->source; tab++) {
    if (strcmp(tab->name, name) == 0) return tab;
  }
  return NULL;
}

const ListTab *list_tab_of(const ListView *view, const ListSource *source) {
  for (const ListTab *tab = view->tabs; source && tab->source; tab++) {
    if (tab->source == source || tab->source == source->subjects) return tab;
  }
  return view->tabs;
}

int list_tabs_draw(ListView *view, Canvas line) {
  int x = 0;
  for (size_t i = 0; view->tabs[i].source; i++) {
    int64_t count = view->tab_counts[i];
    bool is_shown = &view->tabs[i] == list_tab_of(view, view->shown.source);
    Style style = is_shown ? ROLE_ACCENT | STYLE_BOLD : count ? ROLE_TEXT : ROLE_MUTED;
    x = canvas_format(line, x + 1, 0, style, "%s%s %s ", is_shown ? "▸" : " ", view->tabs[i].title,
                      format_count(count).text);
    view->tab_ends[i] = x;
  }
  return x;
}

bool list_tabs_act(ListView *view, Action action) {
  size_t at = (size_t)(list_tab_of(view, view->wanted.source) - view->tabs);
  if (action == ACTION_NEXT || action == ACTION_RIGHT) {
    at = view->tabs[at + 1].source ? at + 1 : 0;
  } else if (action == ACTION_PREVIOUS || action == ACTION_LEFT) {
    at = (at ? at : tab_count(view)) - 1;
  } else {
    return false;
  }
  list_view_switch(view, view->tabs[at].source);
  return true;
}

bool list_tabs_mouse(View *base, Mouse mouse) {
  ListView *view = (ListView *)base;
  for (size_t i = 0; mouse.kind == MOUSE_CLICK && mouse.y == 0 && view->tabs[i].source; i++) {
    if (mouse.x > view->tab_ends[i]) continue;
    list_view_switch(view, view->tabs[i].source);
    return true;
  }
  return list_view_mouse(base, mouse);
}
