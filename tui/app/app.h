// The explorer's state, shared by the files of app/. Views see it only through view.h.
#pragma once

#include "tui/app/explorer.h"
#include "tui/app/worker.h"
#include "tui/cli/arguments.h"
#include "tui/term/terminal.h"

typedef VEC(View *) Views;

// What the explorer keeps about each open view.
typedef struct Visit {
  CommandLine opened_with;                  // Empty unless view_open or a reload gave flags.
  char *flags;                              // The same, as they were given; or NULL.
  unsigned process_choices, range_choices;  // The app's, as of the view's scope.
  Buffer losses;      // What the trace lost of the data that the view reads; empty if nothing.
  bool begun;         // After a reload, a view opens only when it is next shown.
  bool typed_filter;  // The filter is the user's, so Esc clears it before it goes back.
} Visit;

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
  const char *path;    // NULL for the demo.
  char *member;        // The archive's trace that was chosen, or NULL.
  ImportOptions part;  // Of the trace, that is loaded.
  Trace *trace, *base;
  Scope scope;                              // The process and the range that were last chosen.
  unsigned process_choices, range_choices;  // How often each has been.
  Terminal *terminal;
  int wake[2];  // A pipe on which workers and signals rouse the main loop.

  Views views;      // Every open view.
  Views trail;      // The way back. The last is on screen.
  Views latest;     // For each class, the view last shown.
  VEC(Input) held;  // Input that came before there was a view to take it.
  Overlay *overlay;
  char *notice;
  Action deferred;  // For the view on screen, once it has opened.
  const Cell *cursor;
  Canvas body;  // As last drawn.
  bool quitting, reloading;
};

// explorer.c

enum { TICK_MS = 100 };  // Between frames while work is under way.

// Waits for a worker, a signal or, if `for_keys`, input. A negative time is for ever.
void await_event(const App *app, bool for_keys, int64_t ms);
// True if the worker is idle, or its work has returned, by the deadline.
bool await_worker(const App *app, const Worker *worker, int64_t deadline_ms);
// Closes the terminal and cancels the work. If that does not soon return, it ends the program, with
// `error` or, if that is NULL, as interrupted.
void leave_during(App *app, Worker *worker, const Error *error);
void hold_input(App *app, const Input *input);

// loading.c

typedef enum { LOAD_DONE, LOAD_STOPPED, LOAD_FAILED } LoadOutcome;

// Opens the traces of the command line, and the terminal.
LoadOutcome load_trace(App *app, const ViewClass *first, Error *error);
// Reads them again, and brings each view back to its place. After a failure they are as they were.
void reload_trace(App *app);
// Does the same if the view on screen needs more of the trace than is loaded.
void load_what_is_needed(App *app);

// tabs.c

#define TAB_KEYS "1234567890"
bool view_has_content(const App *app, const ViewClass *class);
// What pressing the key shows: its tab or, if that is on screen, the next with content to share it.
const ViewClass *tab_after_key(const App *app, char key);
const ViewClass *neighbouring_tab(const App *app, int direction);
// Leaves the line's last cell alone.
void draw_tabs(const App *app, Canvas line);
// The class whose tab is at `x` on a screen this wide, or NULL.
const ViewClass *tab_at(const App *app, int width, int x);

// navigation.c

static inline View *current_view(const App *app) { return vec_last(&app->trail); }
// Whether its operations may be called: it has opened, and did not fail to.
bool view_is_ready(const View *view);
// Shows that view, opening one with `request` if there is none. `request` may be NULL.
void show_tab(App *app, const ViewClass *class, const Request *request);
// `class` may be NULL. The line is to be freed even after a failure.
bool parse_view_flags(const ViewClass *class, const char *flags, CommandLine *line, Error *error);
void describe_scope(const App *app, const Scope *scope, Buffer *flags);
// Appends the flags that view_open takes to bring the view back.
void describe_view(const View *view, Buffer *flags);
// Goes to the view before this one or, with none, to the summary.
void go_back(App *app);
bool can_go_back(const App *app);
// Finishes the jobs that have returned, closes the views that nothing leads to, and gives the one
// on screen what has been chosen since it was last shown.
void tend_views(App *app);
void close_views(App *app);

// A view in words, which outlast its trace.
typedef struct {
  const ViewClass *class;
  char *flags;
  bool on_trail, latest;
  unsigned process_choices, range_choices;
} Place;

typedef VEC(Place) Places;

// Closes every view, and gives their places, those of the trail last and in its order.
Places leave_views(App *app);
// Takes the places.
void return_to_views(App *app, Places places);

// dispatch.c

// Whether this input must wait until the view on screen has opened.
bool input_must_wait(const App *app, const Input *input);
void handle_input(App *app, const Input *input);
void perform_action(View *view, Action action);
void pass_to_overlay(View *view, const Input *input);
void show_overlay(App *app, Overlay *overlay);

// chrome.c

void draw_screen(App *app, Canvas frame);
// In the line's last cell, which is blank when nothing is under way.
void draw_spinner(Canvas line);
void draw_progress(Canvas canvas, const char *title, const Worker *worker);

// prompt.c, owner_pickers.c, help.c, palette.c

void ask_search(View *view);
void ask_filter(View *view);
void search_again(View *view, int direction);
void pick_process(View *view);
void show_palette(View *view);
void show_help(View *view);

typedef struct {
  Action items[ACTION_COUNT];
  size_t count, own;  // The first `own` are the view's; the rest work everywhere.
} Actions;

// What a view of this class answers while it has these hints.
Actions actions_of(const ViewClass *class, const Hint *hints);
