#include "tui/cli/command.h"

#include <errno.h>
#include <unistd.h>

#include "model/problems.h"
#include "sql/base/memory_limit.h"
#include "tui/cli/batch.h"
#include "tui/cli/interrupt.h"
#include "tui/cli/meter.h"
#include "tui/term/hangup.h"
#include "tui/term/printable.h"

#define COMMAND(name) extern const Command name##_command;
#include <command_list.inc>
#undef COMMAND

const Command *const commands[] = {
#define COMMAND(name) &name##_command,
#include <command_list.inc>
    NULL};

const Command *find_command(const char *name) {
  for (const Command *const *command = commands; *command; command++) {
    if (strcmp((*command)->name, name) == 0) return *command;
  }
  return NULL;
}

void import_bare(const Request *request, ImportOptions *options) {
  (void)request;
  options->bare = true;
}

void show_error(const Error *error) {
  Buffer message = {0};
  for (Text rest = text_of(error->message); rest.length;) {
    printable_append(&message, text_cut(&rest, '\n'));
    buffer_add_byte(&message, '\n');
  }
  fprintf(stderr, "tracedig: %s", buffer_string(&message));
  buffer_free(&message);
}

static void warn_of_problems(const Trace *trace) {
  Buffer words = {0};
  if (problems_describe(trace->store, DATA_ALL, true, &words)) {
    warn_user("warning: %s: %s", trace->path, buffer_string(&words));
  }
  buffer_free(&words);
}

bool names_the_demo(const char *path) {
  return strcmp(path, "demo") == 0 && access(path, F_OK) != 0;
}

static Trace *load(const char *path, ImportOptions options, Progress *progress, Error *error) {
  if (names_the_demo(path)) return trace_open_demo(progress, error);
  Meter *meter = meter_start(path, progress);
  Trace *trace = trace_open(path, options, progress, error);
  meter_stop(meter);
  return trace;
}

static bool load_traces(const Command *command, const char *path, Invocation *invocation,
                        Error *error) {
  const Request *request = invocation->request;
  ImportOptions options = request_import_options(request);
  if (command->adjust_import) command->adjust_import(request, &options);
  invocation->trace = load(path, options, invocation->progress, error);
  if (!invocation->trace) return false;
  warn_of_problems(invocation->trace);
  if (request_has(request, "base")) {
    invocation->base =
        load(request_text(request, "base"), options_for_base(options), invocation->progress, error);
    if (!invocation->base) return false;
    warn_of_problems(invocation->base);
  }
  return request_scope(request, invocation->trace->store, &invocation->scope, error);
}

typedef struct {
  const Command *command;
  const Request *request;
  char *text;
} Order;

static Report *new_report(const Request *request, FILE *out, int64_t start_ts) {
  return (out == stdout ? report_new : report_new_tape)(
      out, (Format)request_number(request, "format", FORMAT_TABLE),
      request_number(request, "limit", -1), start_ts);
}

static bool flush_output(FILE *out, Error *error) {
  return (fflush(out) == 0 && !ferror(out)) ||
         FAIL(error, "cannot write the output: %s", strerror(errno));
}

// `path` is NULL for a command that reads no trace. `out` is standard output, or a tape.
static int run_on_trace(void *context, const char *path, FILE *out) {
  const Order *order = context;
  Error error = {{0}}, unwritten;
  int status = EXIT_SUCCESS;
  Invocation invocation = {.request = order->request,
                           .scope = WHOLE_TRACE,
                           .progress = interrupt_watch(),
                           .status = &status,
                           .text = order->text,
                           .one_of_many = out != stdout};
  bool done = !path || load_traces(order->command, path, &invocation, &error);
  if (done) {
    invocation.report =
        new_report(order->request, out, path ? invocation.trace->store->start_ts : 0);
    done = order->command->run(&invocation, &error);
  }
  interrupt_exit_if_caught();
  done = flush_output(out, done ? &error : &unwritten) && done;
  if (!done) show_error(&error);
  report_free(invocation.report);
  scope_free(&invocation.scope);
  trace_close(invocation.base);
  trace_close(invocation.trace);
  return done ? status : EXIT_FAILURE;
}

static int run_on_traces(Order *order, size_t count) {
  Report *report = new_report(order->request, stdout, 0);
  int status = run_batch(order->request->operands.items, count, request_memory(order->request),
                         run_on_trace, order, report);
  report_free(report);
  Error error;
  if (flush_output(stdout, &error)) return status;
  show_error(&error);
  return EXIT_FAILURE;
}

static size_t count_traces(const Command *command, const Request *request) {
  if (command->count_traces) return command->count_traces(request);
  if (strstr(command->operands, "...")) return request->operands.count;
  return command_takes(command) & TAKES_TRACE ? 1 : 0;
}

int run_command(const Command *command, const Request *request) {
  Error error;
  hangup_watch();
  Order order = {command, request, command->read_text ? command->read_text(request, &error) : NULL};
  if (command->read_text && !order.text) {
    show_error(&error);
    return EXIT_FAILURE;
  }
  size_t count = count_traces(command, request);
  if (count == 1) memory_limit_set(request_memory(request));
  int status = count > 1 ? run_on_traces(&order, count)
                         : run_on_trace(&order, count ? request->operands.items[0] : NULL, stdout);
  free(order.text);
  return status;
}
