#include "tui/cli/command.h"

#include <errno.h>
#include <unistd.h>

#include "model/problems.h"
#include "sql/base/units.h"
#include "tui/cli/interrupt.h"
#include "tui/cli/meter.h"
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
  enum { NAMED = 3 };
  Problems problems = trace_problems(trace->store);
  Buffer list = {0};
  for (size_t i = 0; i < MIN(problems.count, NAMED); i++) {
    buffer_format(&list, "%s%s (%s)", i ? ", " : "", problems.items[i].name,
                  format_count(problems.items[i].count).text);
  }
  if (problems.count > NAMED) buffer_format(&list, " and %zu more", problems.count - NAMED);
  if (problems.count) {
    warn_user("warning: %s has lost or damaged data: %s; `tracedig summary` explains",
              path_basename(trace->path), buffer_string(&list));
  }
  buffer_free(&list);
  vec_free(&problems);
}

static Trace *load(const char *path, Progress *progress, Error *error) {
  if (!path || (strcmp(path, "demo") == 0 && access(path, F_OK) != 0))
    return trace_open_demo(progress, error);
  Meter *meter = meter_start(path, progress);
  Trace *trace = trace_open(path, IMPORT_ALL, progress, error);
  meter_stop(meter);
  return trace;
}

static bool load_traces(const Command *command, const char *path, Invocation *invocation,
                        Error *error) {
  const Request *request = invocation->request;
  if (!text_starts_with(text_of(command->operands), TEXT("TRACE"))) return true;
  invocation->trace = load(path, invocation->progress, error);
  if (!invocation->trace) return false;
  if (strcmp(command->name, "summary") != 0) warn_of_problems(invocation->trace);
  if (request_has(request, "base")) {
    invocation->base = load(request_text(request, "base"), invocation->progress, error);
    if (!invocation->base) return false;
    warn_of_problems(invocation->base);
  }
  return request_scope(request, invocation->trace->store, &invocation->scope, error);
}

int run_command(const Command *command, const char *path, const Request *request) {
  Error error = {{0}};
  int status = EXIT_SUCCESS;
  Invocation invocation = {
      .request = request, .scope = WHOLE_TRACE, .progress = interrupt_watch(), .status = &status};
  bool done = load_traces(command, path, &invocation, &error);
  if (done) {
    invocation.report = report_new(stdout, (Format)request_number(request, "format", FORMAT_TABLE),
                                   request_number(request, "limit", -1),
                                   invocation.trace ? invocation.trace->store->start_ts : 0);
    done = command->run(&invocation, &error);
  }
  interrupt_exit_if_caught();
  if ((fflush(stdout) != 0 || ferror(stdout)) && done) {
    done = FAIL(&error, "cannot write the output: %s", strerror(errno));
  }
  if (!done) show_error(&error);
  report_free(invocation.report);
  scope_free(&invocation.scope);
  trace_close(invocation.base);
  trace_close(invocation.trace);
  return done ? status : EXIT_FAILURE;
}
