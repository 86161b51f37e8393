// A view is a table of operations. Each file views/**/NAME_view.c defines
// `const ViewClass NAME_view`; the build lists them. All operations run on the main thread and must
// return within a frame: longer work is a job (app/job.h).
#pragma once

#include "model/problems.h"
#include "model/scope.h"
#include "model/trace.h"
#include "sql/base/pattern.h"
#include "tui/app/actions.h"
#include "tui/cli/request.h"
#include "tui/term/canvas.h"

typedef struct App App;
typedef struct View View;

// What a jump asks a view to show. It uses the members that it understands.
typedef struct {
  Id slice, utid, upid, callsite;
  int64_t ts, dur;
  const char *text;  // By agreement with that view: a list's name, a name to filter by. Borrowed.
} Target;

#define NO_TARGET ((Target){NO_ID, NO_ID, NO_ID, NO_ID, NO_INT, NO_INT, NULL})

static inline Target slice_target(Id slice) {
  Target target = NO_TARGET;
  target.slice = slice;
  return target;
}

typedef struct {
  // The flags of the command line, a finding or a reload; else empty. It lasts as long as the view.
  const Request *request;
  Target target;        // NO_TARGET unless this is a jump.
  const View *sibling;  // The last shown of the same class, whose settings may carry over; or NULL.
} Opening;

// Only `name`, `title`, `size`, `draw` and `act` are required.
typedef struct {
  const char *name;   // For --view and view_jump.
  const char *title;  // On its tab.
  // '1' to '9' or '0'; 0 for a view that has no tab and is reached by jumps. Views that share a key
  // take turns, and the first with content has the tab.
  char key;
  const char *short_title;  // For a narrow tab line.
  size_t size;  // Of the view's own struct, whose first member is a View. It starts zeroed.
  const Option *options;  // Its flags after --view: those of its command.
  // The command that prints the same when there is no terminal, if it has not the view's name.
  const char *(*command)(const Request *request);
  const Hint *hints;
  const Meaning *meanings;  // For the help and the palette.
  const char *notes;  // For the help, after the actions: lines of a term, a tab, and its meaning.

  // The DataKinds that its numbers come from. A line under it tells of any that the trace lost.
  unsigned reads;
  bool crosses_processes;  // It shows other processes than the chosen one too.
  bool crosses_time;       // It shows other times than the marked ones too.
  // Whether the trace has anything for it, at a glance. If not, its tab is dimmed.
  bool (*has_content)(const Store *store);
  // If it starts a job, the view is not drawn and its keys are held until that job has ended.
  void (*open)(View *view, const Opening *opening);
  // Frees what the struct points to. No job of the view is running.
  void (*close)(View *view);
  // Everything between the tab line and the hint line. The canvas starts blank.
  void (*draw)(View *view, Canvas canvas);
  // False if the action does not apply. It is tried before the common handling, so a view can take
  // over any action, ACTION_BACK included.
  bool (*act)(View *view, Action action);
  // Sees each key and paste before the bindings do. True if it took it. For editors.
  bool (*key_press)(View *view, const Input *input);
  // In the coordinates of draw's canvas. If it gives false, the wheel moves up and down. The second
  // click of two comes as ACTION_ENTER.
  bool (*mouse)(View *view, Mouse mouse);
  // Enables `/`, `n` and `N`. Goes to the next match of view->search after the selection
  // (direction 1) or before it (-1), wrapping round; for direction 0 the selection may itself be
  // the match. False if there is none; a view that searches in a job gives true.
  bool (*search)(View *view, int direction);
  // Enables `\`. Called as view->filter is typed.
  void (*refilter)(View *view);
  // Enables `p` and the marked range. Called when view->scope has changed.
  void (*rescope)(View *view);
  // Appends the flags that reopen this view as it is, each after a space, with --select for its
  // selection. Those of the scope are added for it. `y` and a reload use them.
  void (*describe)(const View *view, Buffer *flags);
} ViewClass;

struct View {
  const ViewClass *class;
  App *app;
  Trace *trace;
  Trace *base;  // The trace of --base, or NULL.
  Store *store;
  // A job must work on its own copies of these four: they change while it runs.
  Scope scope;   // What was last chosen in any view, unless this one was opened on something else.
  char *filter;  // NULL if there is none. pattern_for_search() compiles it.
  Pattern *search;              // NULL if there is none.
  char *search_text;            // What `search` was compiled from.
  const Hint *hints;            // Starts as the class's. A view with modes may change it.
  const char *typing_hint;      // Replaces the hint line while `key_press` takes the letters.
  const Request *command_line;  // For flags that hold in every view, such as --symbols.
  struct Worker *worker;
  struct Visit *visit;
};

// Opens a new view of the class `name` on `target`. Esc comes back.
void view_jump(View *view, const char *name, Target target);
// The same with flags as they follow `--view name` in a shell, quoted by buffer_add_shell_word.
// Their --process, --from and --to hold in that view alone.
void view_open(View *view, const char *name, const char *flags);
// Appends the --process, --from and --to of the view's scope.
void view_describe_scope(const View *view, Buffer *flags);
// Chooses a process for every view; NO_ID is all.
void view_choose_process(View *view, Id upid);
// Marks a range of trace time for every view; INT64_MIN and INT64_MAX clear it.
void view_mark_range(View *view, int64_t from, int64_t to);
// Replaces view->filter (NULL or "" for none) without calling `refilter`.
void view_set_filter(View *view, const char *filter);
// Shows a message in place of the hint line until the next key.
__attribute__((format(printf, 2, 3))) void view_notice(View *view, const char *format, ...);
// Puts text on the clipboard and says that `what` was copied.
void view_copy(View *view, Text text, const char *what);
// Shows the terminal's cursor at a cell of a canvas within draw's, for this frame.
void view_show_cursor(View *view, Canvas canvas, int x, int y);

// Asks for a line of text on the bottom line. `accept` is called on Enter.
void view_ask(View *view, const char *label, const char *initial,
              void (*accept)(View *view, const char *text));

typedef struct {
  const char *label, *detail;  // Copied. The detail, on the right, may be NULL.
  int64_t value;
} Choice;

// Offers a list that typing narrows, starting at the choice whose value is `current`.
void view_pick(View *view, const char *title, const Choice *choices, size_t count, int64_t current,
               void (*accept)(View *view, int64_t value));
// The same over the threads in the view's scope that have slices or ran, busiest first; the value
// is a utid, or NO_ID for all.
void view_pick_thread(View *view, Id current, void (*accept)(View *view, int64_t utid));
