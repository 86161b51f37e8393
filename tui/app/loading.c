// Reading the trace behind a progress bar: at the start, and again on request.
#include <sys/stat.h>

#include "model/directory.h"
#include "tui/app/app.h"
#include "tui/cli/command.h"
#include "tui/term/clock.h"

enum { QUICK_LOAD_MS = 20 };  // A load that fails sooner never touches the screen.

typedef struct {
  const App *app;
  ImportOptions part;
  const Request *wanted;  // Its --process, --from and --to.
  Trace *trace, *base;
  Scope scope;
  Archive archive;  // After a failure, the traces that an archive has to choose from.
} Load;

static bool load_work(void *context, Progress *progress, Error *error) {
  Load *load = context;
  const App *app = load->app;
  ImportOptions options = load->part;
  options.member = app->member;
  load->trace = app->path ? trace_open(app->path, options, progress, error)
                          : trace_open_demo(progress, error);
  if (!load->trace && app->path && !app->member)
    load->archive = archived_traces_list(app->path, progress);
  if (!load->trace || !request_scope(load->wanted, load->trace->store, &load->scope, error))
    return false;
  store_directory(load->trace->store);
  const char *base = request_text(app->request, "base");
  if (!base) return true;
  load->base = names_the_demo(base) ? trace_open_demo(progress, error)
                                    : trace_open(base, options_for_base(options), progress, error);
  return load->base;
}

static void free_load(Load *load) {
  scope_free(&load->scope);
  archived_traces_free(&load->archive);
  trace_close(load->base);
  trace_close(load->trace);
}

static void draw_loading(App *app, const Worker *worker) {
  Canvas frame = terminal_begin_frame(app->terminal);
  char *title = xformat("Loading %s", app->path ? path_basename(app->path) : "the demo");
  draw_progress(frame, title, worker);
  draw_spinner(canvas_row(frame, 0));
  canvas_string(frame, 1, frame.height - 1, ROLE_MUTED, "Esc stop");
  terminal_present(app->terminal, NULL);
  free(title);
}

// False if the user stopped the load.
static bool watch_load(App *app, const Worker *worker) {
  while (!worker->returned) {
    for (Input input; terminal_read(app->terminal, &input); hold_input(app, &input)) {
      if (input.key == CONTROL('c') || input.key == KEYS_ESCAPE || input.key == 'q') return false;
    }
    draw_loading(app, worker);
    await_event(app, true, TICK_MS);
  }
  return true;
}

// Opens the terminal too, if it is not open.
static LoadOutcome run_load(App *app, Load *load, Error *error) {
  static const JobClass loading = {.work = load_work};
  Worker *worker = worker_new(app->wake[1]);
  worker_start(worker, &loading, load);
  bool failed = await_worker(app, worker, clock_ms() + QUICK_LOAD_MS) && !worker->succeeded &&
                load->archive.traces.count < 2;
  if (!failed && !app->terminal) app->terminal = terminal_open(app->wake[1], error);
  LoadOutcome outcome = LOAD_FAILED;
  if (app->terminal && !watch_load(app, worker)) {
    outcome = LOAD_STOPPED;
  } else if (app->terminal && worker->succeeded) {
    outcome = LOAD_DONE;
  } else if (failed || app->terminal) {
    *error = worker->error;
  }
  if (!app->trace && !worker->returned)
    leave_during(app, worker, outcome == LOAD_STOPPED ? NULL : error);
  worker_free(worker);
  return outcome;
}

static void take_load(App *app, Load *load) {
  app->part = load->part;
  SWAP(app->trace, load->trace);
  SWAP(app->base, load->base);
  SWAP(app->scope, load->scope);
}

// What stands for a view while there is none, for the picker.
typedef struct {
  View view;
  const Archive *archive;
} Chooser;

static void accept_member(View *view, int64_t index) {
  view->app->member = xstrdup(((Chooser *)view)->archive->traces.items[index].name);
}

// Sets app->member, unless the user declines.
static void choose_member(App *app, const Archive *archive) {
  VEC(Choice) choices = {0};
  VEC_EACH (member, &archive->traces) {
    vec_push(&choices, (Choice){member->name, member->detail, member - archive->traces.items});
  }
  Chooser chooser = {{.app = app}, archive};
  view_pick(&chooser.view, "Which of the archive's traces?", choices.items, choices.count, 0,
            accept_member);
  while (app->overlay) {
    Canvas frame = terminal_begin_frame(app->terminal), bottom = canvas_take_bottom(&frame, 1);
    app->overlay->draw(app->overlay, &chooser.view, frame, bottom);
    terminal_present(app->terminal, app->cursor);
    await_event(app, true, -1);
    for (Input input; app->overlay && terminal_read(app->terminal, &input);)
      pass_to_overlay(&chooser.view, &input);
  }
  vec_free(&choices);
}

static bool is_pipe(const char *path) {
  struct stat status;
  return path && (strcmp(path, "-") == 0 || (stat(path, &status) == 0 && !S_ISREG(status.st_mode)));
}

static bool can_read_again(const App *app) {
  return !is_pipe(app->path) && !is_pipe(request_text(app->request, "base"));
}

LoadOutcome load_trace(App *app, const ViewClass *first, Error *error) {
  Load load = {app, can_read_again(app) ? request_import_options(app->request) : IMPORT_ALL,
               .wanted = app->request};
  if (first->crosses_processes) load.part.process = NULL;
  LoadOutcome outcome = run_load(app, &load, error);
  if (outcome == LOAD_FAILED && app->terminal && load.archive.traces.count > 1) {
    choose_member(app, &load.archive);
    outcome = app->member ? run_load(app, &load, error) : LOAD_STOPPED;
  }
  if (outcome == LOAD_DONE) take_load(app, &load);
  free_load(&load);
  return outcome;
}

static LoadOutcome load_again(App *app, Load *load, Error *error) {
  if (!can_read_again(app)) {
    error_set(error, "A trace that came through a pipe cannot be read again");
    return LOAD_FAILED;
  }
  Buffer flags = {0};
  describe_scope(app, &app->scope, &flags);
  CommandLine wanted;
  bool understood = parse_view_flags(NULL, buffer_string(&flags), &wanted, error);
  load->wanted = &wanted.request;
  LoadOutcome outcome = understood ? run_load(app, load, error) : LOAD_FAILED;
  load->wanted = NULL;
  command_line_free(&wanted);
  buffer_free(&flags);
  return outcome;
}

// Says why, if it fails.
static bool reload_part(App *app, ImportOptions part) {
  Load load = {app, .part = part};
  Error error;
  draw_screen(app, terminal_begin_frame(app->terminal));  // A view finds its place as it draws.
  LoadOutcome outcome = load_again(app, &load, &error);
  if (outcome == LOAD_DONE) {
    Places places = leave_views(app);
    take_load(app, &load);
    return_to_views(app, places);
  } else {
    view_notice(current_view(app), "%s",
                outcome == LOAD_STOPPED ? "Stopped; the trace is as it was" : error.message);
  }
  free_load(&load);
  return outcome == LOAD_DONE;
}

void reload_trace(App *app) {
  if (reload_part(app, app->part)) view_notice(current_view(app), "Read the trace again");
}

// The part that is loaded only ever grows, so that going between views does not read it each time.
static ImportOptions widen_part(ImportOptions part, const Store *store, const Scope *scope,
                                const bool *processes) {
  const Narrowing *held = store->narrowing;
  if (!store_holds(store, held->from, held->to, processes)) part.process = NULL;
  if (scope->from < held->from)
    part.from = scope->from <= store->start_ts ? INT64_MIN : scope->from - store->start_ts;
  if (scope->to > held->to)
    part.to = scope->to == INT64_MAX ? INT64_MAX : subtract_clamped(scope->to, store->start_ts);
  return part;
}

void load_what_is_needed(App *app) {
  View *view = current_view(app);
  const Store *store = view->store;
  const bool *processes = view->class->crosses_processes ? NULL : view->scope.processes;
  if (!view_is_ready(view) || store_holds(store, view->scope.from, view->scope.to, processes))
    return;
  if (reload_part(app, widen_part(app->part, store, &view->scope, processes))) return;
  view->worker->failure =
      xstrdup("This needs more of the trace than is loaded. F5 tries to read it again.");
}
