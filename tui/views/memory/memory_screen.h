// The Memory view: an overview of processes by allocator, and the tree below them.
#pragma once

#include "model/memory/tree.h"
#include "sql/base/units.h"
#include "tui/app/view.h"
#include "tui/widgets/sheet.h"

// Where the user is. It is in items and paths, so it holds in every snapshot.
typedef struct {
  bool in_tree;
  Id item;            // NO_ID is the first row. Where it is absent, an ancestor stands in.
  PathKey allocator;  // The overview's column; NO_STRING is the total.
} MemoryCursor;

// What Esc comes back to.
typedef struct {
  MemoryCursor cursor;
  Scope scope;
  char *filter;
} MemoryStep;

typedef struct {
  View view;
  MemoryAtlas *atlas;
  MemoryTree *tree;
  MemoryQuery query;  // What is wanted, but for the scope and the filter, which are the view's.
  bool stale;         // The tree has yet to catch up with it.
  MemoryCursor cursor;
  VEC(MemoryStep) steps;
  bool large_details;

  struct {
    bool *open;     // By item.
    IdVec visible;  // Lines, ascending.
    List list;
    size_t shift;
    size_t first_entry;  // The first column shown, while the columns start with `leading_entry`.
    StringId leading_entry;
  } outline;

  struct {
    List list;
    size_t first_allocator;
    int lefts[SHEET_MOST_COLUMNS];  // Where each column was drawn; 0 if it was not.
  } overview;
} MemoryScreen;

// memory_view.c. Builds the tree for the present query, scope and filter.
void memory_rebuild(MemoryScreen *screen);

// memory_keys.c
bool memory_act(View *view, Action action);
bool memory_mouse(View *view, Mouse mouse);
// Moves to `cursor`, unfolding what hides it.
void memory_go_to(MemoryScreen *screen, MemoryCursor cursor);
void memory_forget_steps(MemoryScreen *screen);

// memory_outline.c. Each but the first needs a tree with lines.
// Lists the visible lines anew, and selects `line`, which is unfolded to.
void outline_show(MemoryScreen *screen, Id line);
const MemoryLine *outline_selection(const MemoryScreen *screen);
// The entries that are columns while the selection stays under its allocator.
NodeEntries outline_columns(const MemoryScreen *screen);
bool outline_act(MemoryScreen *screen, Action action);

// memory_overview.c
void overview_draw(MemoryScreen *screen, Canvas canvas);
bool overview_act(MemoryScreen *screen, Action action);
void overview_click(MemoryScreen *screen, int x, int y);
// The line of the selected cell or, if that is empty, of its process.
const MemoryLine *overview_selection(const MemoryScreen *screen);

// memory_draw.c
void memory_draw(View *view, Canvas canvas);
// With a sign in a difference.
Label memory_amount(const MemoryTree *tree, int64_t value, bool is_bytes);
Style memory_amount_style(const MemoryTree *tree, int64_t value, Style otherwise);
void draw_memory_amount(Canvas cell, const MemoryTree *tree, int64_t bytes, Style style);
void draw_memory_trend(Canvas cell, const MemoryTree *tree, Id item);
// Left out where there is only one snapshot.
SheetColumn memory_trend_column(const MemoryTree *tree, int optional);

// memory_details.c. Takes its pane off `*canvas`.
void draw_memory_details(const MemoryScreen *screen, Canvas *canvas);

extern const Hint overview_hints[];
