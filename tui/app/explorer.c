#include "tui/app/explorer.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>

#include "model/directory.h"
#include "model/problems.h"
#include "tui/app/app.h"
#include "tui/cli/command.h"
#include "tui/term/clock.h"

enum {
  QUICK_LOAD_MS = 100,  // A load that fails sooner never touches the screen.
  QUICK_JOB_MS = 8,     // A job that ends sooner is part of the key's one frame.
  TICK_MS = 100,
  FAREWELL_MS = 200,  // How long quitting waits for cancelled work.
  EXIT_INTERRUPTED = 128 + SIGINT,
};

// Waits for a worker, a signal or, if `for_keys`, input. A negative time is for ever.
static void await(const App *app, bool for_keys, int64_t ms) {
  struct pollfd sources[] = {{app->wake[0], POLLIN, 0},
                             {for_keys ? terminal_descriptor(app->terminal) : -1, POLLIN, 0}};
  poll(sources, COUNT_OF(sources), (int)ms);
  if (sources[1].revents & (POLLHUP | POLLERR)) die("the terminal has gone");
  char drained[64];
  while (read(app->wake[0], drained, sizeof drained) > 0) continue;
}

// True if the worker is idle, or its work has returned, by the deadline.
static bool await_worker(const App *app, const Worker *worker, int64_t deadline_ms) {
  for (int64_t left; worker->running.class && !worker->returned; await(app, false, left)) {
    left = deadline_ms - clock_ms();
    if (left <= 0) return false;
  }
  return true;
}

// Work that cannot be cancelled, such as a read from a pipe, does not hold up the exit.
static void abandon_or_exit(const App *app, Worker *worker, int status) {
  worker_abandon(worker);
  if (!await_worker(app, worker, clock_ms() + FAREWELL_MS)) _exit(status);
}

static void close_terminal(App *app) {
  terminal_close(app->terminal);
  app->terminal = NULL;
}

typedef struct {
  App *app;
  const char *path;
} Load;

static bool load_work(void *context, Progress *progress, Error *error) {
  const Load *load = context;
  App *app = load->app;
  app->trace = load->path ? trace_open(load->path, IMPORT_ALL, progress, error)
                          : trace_open_demo(progress, error);
  if (!app->trace || !request_scope(app->request, app->trace->store, &app->scope, error))
    return false;
  store_directory(app->trace->store);
  const char *base = request_text(app->request, "base");
  if (base) app->base = trace_open(base, IMPORT_ALL, progress, error);
  return !base || app->base;
}

static void draw_loading(App *app, const char *path, const Worker *worker) {
  Canvas frame = terminal_begin_frame(app->terminal);
  char *title = xformat("Loading %s", path ? path_basename(path) : "the demo");
  draw_progress(frame, title, worker);
  draw_spinner(canvas_row(frame, 0));
  canvas_string(frame, 1, frame.height - 1, ROLE_MUTED, "Ctrl-C stop");
  terminal_present(app->terminal, NULL);
  free(title);
}

// Input that came before there was a view to take it.
typedef VEC(Input) Held;

static void hold(Held *held, const Input *input) {
  if (input->key != KEYS_PASTE && input->key != KEYS_MOUSE) vec_push(held, *input);
}

// False if the user stopped the load.
static bool watch_load(App *app, const char *path, const Worker *worker, Held *held) {
  while (!worker->returned) {
    for (Input input; terminal_read(app->terminal, &input); hold(held, &input)) {
      if (input.key == CONTROL('c') || input.key == KEYS_ESCAPE || input.key == 'q') return false;
    }
    draw_loading(app, path, worker);
    await(app, true, TICK_MS);
  }
  return true;
}

// Opens the trace and the terminal, and gives 0, or the status to exit with.
static int start(App *app, const char *path, Held *held) {
  static const JobClass loading = {.work = load_work};
  Load load = {app, path};
  Worker *worker = worker_new(app->wake[1]);
  worker_start(worker, &loading, &load);
  int status = EXIT_FAILURE;
  Error error;
  bool failed = await_worker(app, worker, clock_ms() + QUICK_LOAD_MS) && !worker->succeeded;
  if (!failed) app->terminal = terminal_open(app->wake[1], &error);
  if (app->terminal && !watch_load(app, path, worker, held)) {
    status = EXIT_INTERRUPTED;
  } else if (app->terminal && worker->succeeded) {
    status = EXIT_SUCCESS;
  } else if (failed || app->terminal) {
    error = worker->error;
  }
  if (status != EXIT_SUCCESS) close_terminal(app);
  if (status == EXIT_FAILURE) show_error(&error);
  abandon_or_exit(app, worker, status);
  worker_free(worker);
  return status;
}

// Lets the view's quick jobs end, so that neither the next key nor the frame finds it half-way.
static void settle(App *app) {
  int64_t deadline_ms = clock_ms() + QUICK_JOB_MS;
  do {
    tend_views(app);
  } while (view_is_busy(current_view(app)) && clock_ms() < deadline_ms &&
           await_worker(app, current_view(app)->worker, deadline_ms));
}

// Views lay themselves out as they draw, and the next key may rely on that.
static void answer(App *app, const Input *input, bool *stale) {
  if (*stale) draw_screen(app, terminal_begin_frame(app->terminal));
  handle_input(app, input);
  settle(app);
  *stale = true;
}

static void answer_inputs(App *app, Held *held) {
  bool stale = held->count > 0;
  while (held->count && !app->quitting && !input_must_wait(app, &held->items[0])) {
    answer(app, &held->items[0], &stale);
    vec_remove(held, 0);
  }
  for (Input input; !app->quitting && terminal_read(app->terminal, &input);) {
    if (input.key == CONTROL('c')) held->count = 0;
    if (held->count || input_must_wait(app, &input)) {
      hold(held, &input);
    } else {
      answer(app, &input, &stale);
    }
  }
}

static void run(App *app, Held *held) {
  settle(app);
  for (;;) {
    draw_screen(app, terminal_begin_frame(app->terminal));
    terminal_present(app->terminal, app->cursor);
    const View *view = current_view(app);
    bool due = (held->count && !input_must_wait(app, &held->items[0])) ||
               (view_is_busy(view) && view->worker->returned);
    await(app, true, due ? 0 : view_is_busy(view) ? TICK_MS : -1);
    tend_views(app);
    answer_inputs(app, held);
    if (app->quitting) return;
  }
}

// The summary lists them itself.
static void warn_of_problems(View *view) {
  Problems problems = trace_problems(view->store);
  if (problems.count && view->class != find_view_class("summary")) {
    view_notice(view, "This trace has lost or damaged data; 1 shows what");
  }
  vec_free(&problems);
}

int explore(const char *path, const ViewClass *first, const Request *request) {
  App app = {.request = request, .path = path};
  if (pipe2(app.wake, O_NONBLOCK | O_CLOEXEC) != 0) die("cannot open a pipe");
  Held held = {0};
  int status = start(&app, path, &held);
  if (status == EXIT_SUCCESS) {
    show_tab(&app, first ? first : find_view_class("summary"), request);
    warn_of_problems(current_view(&app));
    run(&app, &held);
    close_terminal(&app);
  }
  VEC_EACH (view, &app.views) abandon_or_exit(&app, (*view)->worker, status);
  show_overlay(&app, NULL);
  close_views(&app);
  scope_free(&app.scope);
  trace_close(app.base);
  trace_close(app.trace);
  free(app.notice);
  vec_free(&held);

  close(app.wake[0]);
  close(app.wake[1]);
  return status;
}
