// The Heap and CPU views, which are one implementation. Its files share this state.
#pragma once

#include "model/callstacks/choices.h"
#include "model/callstacks/flame.h"
#include "model/callstacks/notes.h"
#include "model/callstacks/place.h"
#include "model/callstacks/search.h"
#include "model/symbols/source.h"
#include "tui/app/view.h"
#include "tui/widgets/cells.h"

// Where Esc goes back to.
typedef struct {
  StackQuery query;
  StackPlace place;
} StackStep;

// Something that narrows or rewrites the stacks, shown so that it can be removed.
typedef struct {
  enum { CHIP_FILTER, CHIP_CHAINS, CHIP_RECURSION, CHIP_PROFILER } kind;
  size_t filter;
  char *label;
  int x, end;  // Where it was last drawn.
} StackChip;

typedef struct {
  View view;
  ProfileKind kind;
  const char *symbol_directory;
  StackSource *source;
  StackQuery query;  // What was last asked for, which `tree` lags behind while a job runs.
  VEC(StackStep) steps;
  bool building;
  VEC(Action) typed_ahead;  // For the tree that is being built.
  FilterKind asked_filter;

  StackTree *tree;
  Phrases heading, notes;
  StackMenus menus;
  VEC(StackChip) chips;
  VEC(Hint) hints;
  StackSearch search;  // Made when first needed.
  Id selected;         // NO_ID in an empty tree.
  // What the selection stands for while it is still at `placed`, though this tree may lack it.
  StackPlace wanted;
  Id placed;

  int rows_y;  // The canvas line of the first row or level.
  struct {
    IdVec lines;  // As last drawn.
    int height, selected_line;
    size_t shift;
  } outline;
  struct {
    bool chosen;
    Id zoom;
    uint32_t first_level;
    int height;
    FlameBars bars;  // As last drawn.
  } flame;
  struct {
    bool large, found;
    const StackFrame *frame;  // Whose lines were last sought.
    SourceLines lines;
  } details;
  struct {
    bool shown;
    int top, height;
  } page;  // Of notes.
} StackScreen;

// The operations of both views.
void stack_screen_open(View *view, const Opening *opening, ProfileKind kind);
void stack_screen_close(View *view);
void stack_screen_draw(View *view, Canvas canvas);
bool stack_screen_act(View *view, Action action);
bool stack_screen_mouse(View *view, Mouse mouse);
bool stack_screen_search(View *view, int direction);
void stack_screen_rescope(View *view);
void stack_screen_describe(const View *view, Buffer *flags);

// clang-format off
#define STACK_SCREEN_OPERATIONS                                                           \
  .size = sizeof(StackScreen), .close = stack_screen_close, .draw = stack_screen_draw,    \
  .act = stack_screen_act, .mouse = stack_screen_mouse, .search = stack_screen_search,    \
  .rescope = stack_screen_rescope, .describe = stack_screen_describe

#define STACK_LEGEND                                                                      \
  "CUMULATIVE\tthe stacks through the row; SELF, those that end there\n"                  \
  "↓\tits only callee or caller follows, in line with it\n"                               \
  "…12\ttwelve frames of a chain are folded away above it\n"

#define STACK_HINTS                                                                       \
  {ACTION_FLAT, "flat", 0}, {ACTION_NEIGHBOURS, "callers", 0}, {ACTION_SEARCH, "search", 0}, \
  {ACTION_FOCUS, "focus", 0}, {ACTION_HIDE_FRAME, "hide", 0},                             \
  {ACTION_HIDE_STACK, NULL, ACTION_START_FROM}, {ACTION_FILTER, NULL, ACTION_UNFILTER},   \
  {ACTION_PICK_PROCESS, "process", 0}, {ACTION_PICK_THREAD, NULL, ACTION_GROUP},          \
  {ACTION_FOLD_CHAINS, NULL, ACTION_FOLD_RECURSION}, {ACTION_ENTER, NULL, ACTION_TOGGLE}, \
  {ACTION_UNFOLD_ALL, NULL, ACTION_FOLD_ALL}, {ACTION_ZOOM_IN, NULL, ACTION_ZOOM_OUT},    \
  {ACTION_SORT_PREVIOUS, NULL, ACTION_SORT_NEXT}, {ACTION_REVERSE, NULL, ACTION_DETAILS}, \
  {ACTION_NOTES, NULL, ACTION_COPY_STACK}
// clang-format on

// ---- stack_screen.c

// The selection and folding on screen.
StackPlace stack_screen_place(const StackScreen *screen);
// Builds the tree of `screen->query` on the worker, and shows it at `place`, which it takes.
void stack_screen_show(StackScreen *screen, StackPlace place);
static inline void stack_screen_rebuild(StackScreen *screen) {
  stack_screen_show(screen, stack_screen_place(screen));
}

// Only the shapes whose outermost rows add up make a flame graph.
static inline bool shape_has_flame(Shape shape) { return shape <= SHAPE_BOTTOM_UP; }
static inline bool stack_screen_shows_flame(const StackScreen *screen) {
  return screen->flame.chosen && shape_has_flame(screen->tree->query.shape);
}

// ---- stack_filters.c

void stack_chips_update(StackScreen *screen);
void stack_chips_free(StackScreen *screen);
void stack_chip_remove(StackScreen *screen, const StackChip *chip);
// Remembers the shape, filters and selection for Esc.
void stack_steps_push(StackScreen *screen);
bool stack_filters_act(StackScreen *screen, Action action);

// ---- stack_pickers.c

bool stack_pickers_act(StackScreen *screen, Action action);

// ---- stack_outline.c and stack_flame.c. Each needs a selection.

void stack_outline_draw(StackScreen *screen, Canvas canvas);
bool stack_outline_act(StackScreen *screen, Action action);
void stack_outline_click(StackScreen *screen, int y);
void stack_flame_draw(StackScreen *screen, Canvas canvas);
bool stack_flame_act(StackScreen *screen, Action action);
void stack_flame_click(StackScreen *screen, int x, int y);

static inline Style stack_style(const StackTree *tree, int64_t value, Style otherwise) {
  return !stack_tree_is_signed(tree) || !value ? otherwise : change_style(value);
}

enum { WIDEST_TREND = 16 };

// The node's sparkline, in a cell no wider than that; gives the x that follows.
int draw_stack_trend(Canvas cell, StackTree *tree, Id node);

// ---- stack_details.c

// Cuts the pane off the bottom of `canvas`.
void stack_details_draw(StackScreen *screen, Canvas *canvas);
