// Everything that touches the engine, which serves only the console's worker.
#include "tui/app/job.h"
#include "tui/cli/packages.h"
#include "tui/term/clock.h"
#include "tui/views/console/console.h"

typedef struct {
  Trace *trace;
  Result *shown;  // The grid's, when the job was started.
  const Request *request;
  char *text;     // A script, or what to search for.
  size_t number;  // A column, a count of rows, or a row.
  int direction;

  Result *result;
  Catalog *catalog;
  int64_t took_ms;
} Task;

static void free_task(void *context) {
  Task *task = context;
  result_free(task->result);
  if (task->catalog) catalog_free(task->catalog);
  free(task->text);
  free(task);
}

static void start(Console *console, const JobClass *class, Task settings) {
  Task *task = NEW(Task);
  *task = settings;
  task->trace = console->view.trace;
  task->shown = console->grid.result;
  view_start_job(&console->view, class, task);
}

static void take_catalog(Console *console, Task *task) {
  if (!task->catalog) return;
  vec_free(&console->input.completions.words);  // They point into the old one.
  browser_show(&console->browser, task->catalog);
  task->catalog = NULL;
}

static void set_outcome(Console *console, const Task *task, const char *error) {
  free(console->script);
  free(console->error);
  console->script = xstrdup(task->text);
  console->error = error ? xstrdup(error) : NULL;
  console->took_ms = task->took_ms;
  console->browsing = false;
}

static bool run_work(void *context, Progress *progress, Error *error) {
  Task *task = context;
  Engine *engine = trace_engine(task->trace);
  if (task->shown) result_stop(task->shown);
  int64_t start_ms = clock_ms();
  task->result = result_open(engine, task->text, progress, error);
  task->took_ms = clock_ms() - start_ms;
  task->catalog = engine_catalog(engine);
  return task->result;
}

static void run_finish(View *view, void *context) {
  Console *console = (Console *)view;
  Task *task = context;
  take_catalog(console, task);
  set_outcome(console, task, NULL);
  grid_show(&console->grid, task->result, false);
  task->result = NULL;
}

// The script goes back into the input, to be mended, unless the user has begun another.
static void run_fail(View *view, void *context, const Error *error) {
  Console *console = (Console *)view;
  Task *task = context;
  take_catalog(console, task);
  set_outcome(console, task, error->message);
  grid_show(&console->grid, NULL, false);
  if (!console->input.editor.text.length) editor_set(&console->input.editor, text_of(task->text));
}

void console_run(Console *console, const char *script) {
  static const JobClass running = {"Running", run_work, run_finish, run_fail, free_task};
  start(console, &running, (Task){.text = xstrdup(script)});
}

static bool prepare_work(void *context, Progress *progress, Error *error) {
  (void)progress;
  Task *task = context;
  if (!add_packages(trace_engine(task->trace), task->request, error)) return false;
  task->catalog = engine_catalog(trace_engine(task->trace));
  return true;
}

static void prepare_finish(View *view, void *context) {
  Task *task = context;
  take_catalog((Console *)view, task);
  if (task->text) console_run((Console *)view, task->text);
}

void console_prepare(Console *console, const char *script) {
  static const JobClass preparing = {"Reading the schema", prepare_work, prepare_finish, NULL,
                                     free_task};
  start(console, &preparing,
        (Task){.request = console->view.command_line, .text = script ? xstrdup(script) : NULL});
}

static void publish(Console *console) {
  Grid *grid = &console->grid;
  result_publish(grid->result);
  list_set(&grid->list, grid->result->rows, grid->list.selected);
}

// The rows so far stay.
static void keep_rows(View *view, void *context, const Error *error) {
  (void)context;
  publish((Console *)view);
  view_notice(view, "%.*s", (int)strcspn(error->message, "\n"), error->message);
}

static bool sort_work(void *context, Progress *progress, Error *error) {
  Task *task = context;
  result_stop(task->shown);
  task->result = result_sorted(trace_engine(task->trace), task->shown, task->number,
                               task->direction < 0, progress, error);
  return task->result || FAIL(error, "cannot sort: %s", error->message);
}

static void sort_finish(View *view, void *context) {
  Grid *grid = &((Console *)view)->grid;
  Task *task = context;
  grid_show(grid, task->result, true);
  task->result = NULL;
  grid->sorted = task->number;
  grid->descending = task->direction < 0;
}

void console_sort(Console *console, size_t column, bool descending) {
  static const JobClass sorting = {"Sorting", sort_work, sort_finish, keep_rows, free_task};
  console->grid.column = column;
  start(console, &sorting, (Task){.number = column, .direction = descending ? -1 : 1});
}

static bool fetch_work(void *context, Progress *progress, Error *error) {
  (void)progress;  // The query watches it.
  Task *task = context;
  return result_fetch(task->shown, task->number, error);
}

static void fetch_finish(View *view, void *context) {
  Console *console = (Console *)view;
  publish(console);
  if (((Task *)context)->number == SIZE_MAX) list_act(&console->grid.list, ACTION_LAST);
}

void console_fetch(Console *console, size_t rows) {
  static const JobClass fetching = {"Fetching rows", fetch_work, fetch_finish, keep_rows,
                                    free_task};
  start(console, &fetching, (Task){.number = rows});
}

static bool find_work(void *context, Progress *progress, Error *error) {
  Task *task = context;
  Pattern *pattern = pattern_for_search(task->text);
  bool searched =
      result_find(task->shown, pattern, task->direction, &task->number, progress, error);
  pattern_free(pattern);
  return searched;
}

static void find_finish(View *view, void *context) {
  Console *console = (Console *)view;
  size_t row = ((Task *)context)->number;
  publish(console);
  if (row == SIZE_MAX) {
    view_notice(view, "No match");
  } else {
    console->grid.list.selected = row;
  }
}

void console_find(Console *console, int direction) {
  static const JobClass finding = {"Searching", find_work, find_finish, keep_rows, free_task};
  start(console, &finding,
        (Task){.text = xstrdup(console->view.search_text),
               .number = console->grid.list.selected,
               .direction = direction});
}
