// The explorer's state, shared by the files of app/. Views see it only through view.h.
#pragma once

#include "tui/app/explorer.h"
#include "tui/app/worker.h"
#include "tui/term/terminal.h"

typedef VEC(View *) Views;

// Something that takes the keys until it closes: a prompt, a picker, the help.
typedef struct Overlay Overlay;
struct Overlay {
  // False when it is done. It may have opened another overlay by then.
  bool (*input)(Overlay *overlay, View *view, const Input *input);
  void (*draw)(Overlay *overlay, View *view, Canvas body, Canvas bottom_line);
  void (*free)(Overlay *overlay);
};

struct App {
  const Request *request;
  const char *reopen;  // The words after "tracedig" that open this trace.
  Trace *trace, *base;
  Scope scope;  // The process of the command line, and the marked range.
  Terminal *terminal;
  int wake[2];  // A pipe on which workers and signals rouse the main loop.

  Views views;   // Every open view.
  Views trail;   // The way back. The last is on screen.
  Views latest;  // For each class, the view last shown.
  Overlay *overlay;
  char *notice;
  const Cell *cursor;
  Canvas body;  // As last drawn.
  bool quitting;
};

// navigation.c

// The class with this tab key, or NULL.
const ViewClass *view_class_at(char key);
#define TAB_KEYS "1234567890"

static inline View *current_view(const App *app) { return vec_last(&app->trail); }
// Whether its operations may be called: it has opened, and did not fail to.
bool view_is_ready(const View *view);
// Shows the tab of a class, opening it with `request` if it is not open. `request` may be NULL.
void show_tab(App *app, const ViewClass *class, const Request *request);
// The same, but Esc comes back.
void visit_tab(App *app, const ViewClass *class);
void show_neighbouring_tab(App *app, int direction);
// The class of the view on screen or, if that has no tab, of the last on the trail that has.
const ViewClass *current_tab(const App *app);
bool go_back(App *app);
// Gives the view on screen the marked range, if it has another.
void apply_marked_range(App *app);
// Finishes the jobs that have returned, and closes the views that nothing leads to.
void tend_views(App *app);
void close_views(App *app);

// dispatch.c

// Whether this input must wait until the view on screen has opened.
bool input_must_wait(const App *app, const Input *input);
void handle_input(App *app, const Input *input);
void perform_action(View *view, Action action);
void show_overlay(App *app, Overlay *overlay);

// chrome.c

void draw_screen(App *app, Canvas frame);
// In the line's last cell, which is blank when nothing is under way.
void draw_spinner(Canvas line);
void draw_progress(Canvas canvas, const char *title, const Worker *worker);
// The class whose tab is at `x` on a screen this wide, or NULL.
const ViewClass *tab_at(const App *app, int width, int x);

// prompt.c, owner_pickers.c, help.c

void ask_search(View *view);
void ask_filter(View *view);
void search_again(View *view, int direction);
void pick_process(View *view);
void show_palette(View *view);
void show_help(View *view);
