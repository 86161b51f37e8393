#include "tui/app/explorer.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>

#include "tui/app/app.h"
#include "tui/cli/command.h"
#include "tui/term/clock.h"

enum {
  QUICK_JOB_MS = 6,   // A job that ends sooner is part of the key's one frame.
  FAREWELL_MS = 200,  // How long quitting waits for cancelled work.
  EXIT_INTERRUPTED = 128 + SIGINT,
};

void await_event(const App *app, bool for_keys, int64_t ms) {
  struct pollfd sources[] = {{app->wake[0], POLLIN, 0},
                             {for_keys ? terminal_descriptor(app->terminal) : -1, POLLIN, 0}};
  poll(sources, COUNT_OF(sources), (int)ms);
  if (sources[1].revents & (POLLHUP | POLLERR)) die("the terminal has gone");
  char drained[64];
  while (read(app->wake[0], drained, sizeof drained) > 0) continue;
}

bool await_worker(const App *app, const Worker *worker, int64_t deadline_ms) {
  for (int64_t left; worker->running.class && !worker->returned; await_event(app, false, left)) {
    left = deadline_ms - clock_ms();
    if (left <= 0) return false;
  }
  return true;
}

static void close_terminal(App *app) {
  terminal_close(app->terminal);
  app->terminal = NULL;
}

// Work that cannot be cancelled, such as a read from a pipe, does not hold up the exit.
static void abandon_or_exit(const App *app, Worker *worker, int status) {
  worker_abandon(worker);
  if (!await_worker(app, worker, clock_ms() + FAREWELL_MS)) _exit(status);
}

void leave_during(App *app, Worker *worker, const Error *error) {
  close_terminal(app);
  worker_abandon(worker);
  if (await_worker(app, worker, clock_ms() + FAREWELL_MS)) return;
  if (error) show_error(error);
  _exit(error ? EXIT_FAILURE : EXIT_INTERRUPTED);
}

void hold_input(App *app, const Input *input) {
  if (input->key != KEYS_PASTE && input->key != KEYS_MOUSE) vec_push(&app->held, *input);
}

static void tend(App *app) {
  tend_views(app);
  if (app->reloading) reload_trace(app);
  app->reloading = false;
  load_what_is_needed(app);
}

// Lets the view's quick jobs end, so that neither the next key nor the frame finds it half-way.
static void settle(App *app) {
  int64_t deadline_ms = clock_ms() + QUICK_JOB_MS;
  do {
    tend(app);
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

static bool has_held_input_due(const App *app) {
  return app->held.count && !input_must_wait(app, &app->held.items[0]);
}

static void answer_inputs(App *app) {
  bool stale = app->held.count > 0;
  while (!app->quitting && has_held_input_due(app)) {
    Input input = app->held.items[0];
    vec_remove(&app->held, 0);
    answer(app, &input, &stale);
  }
  for (Input input; !app->quitting && terminal_read(app->terminal, &input);) {
    if (input.key == CONTROL('c')) app->held.count = 0;
    if (app->held.count || input_must_wait(app, &input)) {
      hold_input(app, &input);
    } else {
      answer(app, &input, &stale);
    }
  }
}

static void run(App *app) {
  settle(app);
  while (!app->quitting) {
    draw_screen(app, terminal_begin_frame(app->terminal));
    terminal_present(app->terminal, app->cursor);
    const View *view = current_view(app);
    bool due = has_held_input_due(app) || (view_is_busy(view) && view->worker->returned);
    await_event(app, true, due ? 0 : view_is_busy(view) ? TICK_MS : -1);
    tend(app);
    answer_inputs(app);
  }
}

int explore(const char *path, const ViewClass *first, const Request *request) {
  App app = {.request = request, .path = path};
  if (request_has(request, "member")) app.member = xstrdup(request_text(request, "member"));
  if (pipe2(app.wake, O_NONBLOCK | O_CLOEXEC) != 0) die("cannot open a pipe");
  if (!first) first = find_view_class("summary");
  Error error;
  LoadOutcome outcome = load_trace(&app, first, &error);
  int status = outcome == LOAD_DONE      ? EXIT_SUCCESS
               : outcome == LOAD_STOPPED ? EXIT_INTERRUPTED
                                         : EXIT_FAILURE;
  if (outcome == LOAD_DONE) {
    show_tab(&app, first, request);
    run(&app);
  }
  close_terminal(&app);
  if (outcome == LOAD_FAILED) show_error(&error);
  VEC_EACH (view, &app.views) abandon_or_exit(&app, (*view)->worker, status);
  show_overlay(&app, NULL);
  close_views(&app);
  scope_free(&app.scope);
  trace_close(app.base);
  trace_close(app.trace);
  free(app.notice);
  vec_free(&app.held);
  free(app.member);

  close(app.wake[0]);
  close(app.wake[1]);
  return status;
}
