// A line of titles with counts, for a view that has several lists.
#pragma once

#include "tui/views/lists/list_sheet.h"

// The tab of the list with this name, or NULL.
const ListTab *list_tab_named(const ListView *view, const char *name);
// The tab of a source, or of the list that it is about.
const ListTab *list_tab_of(const ListView *view, const ListSource *source);

// Gives the x that follows.
int list_tabs_draw(ListView *view, Canvas line);
// Steps through the lists with [ ] and the arrows.
bool list_tabs_act(ListView *view, Action action);
// For a ViewClass whose first line is the titles.
bool list_tabs_mouse(View *base, Mouse mouse);
