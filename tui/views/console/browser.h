// The schema browser: what SQL can name, unfolding into its columns and arguments.
#pragma once

#include "model/schema.h"
#include "sql/base/pattern.h"
#include "tui/term/canvas.h"
#include "tui/widgets/list.h"

typedef struct {
  const Entry *entry;
  const Member *member;  // NULL on the entry's own row.
} BrowserRow;

typedef struct {
  Catalog *catalog;
  bool *unfolded;  // By entry.
  VEC(BrowserRow) rows;
  List list;
  Pattern *filter, *search;  // The search is borrowed while drawing or searching.
} Browser;

// Takes the catalog, and frees the one before.
void browser_show(Browser *browser, Catalog *catalog);
// Keeps the entries whose name matches, and the columns that do. `filter` may be NULL.
void browser_filter(Browser *browser, const char *filter);
void browser_free(Browser *browser);

bool browser_act(Browser *browser, Action action);
bool browser_search(Browser *browser, Pattern *search, int direction);
void browser_draw(Browser *browser, Canvas canvas, bool focused, Pattern *search);
// Appends SQL that uses the selection: a whole query for an empty editor, else only its name.
void browser_add_sql(const Browser *browser, bool whole, Buffer *out);
