// Decides what the command line asks for: a command, the explorer or help.
#include <unistd.h>

#include "sql/base/memory_limit.h"
#include "tui/app/explorer.h"
#include "tui/cli/usage.h"
#include "tui/term/environment.h"

typedef struct {
  const Command *command;  // NULL for the explorer.
  const ViewClass *view;
  bool named;  // The first operand is a command's name.
  OptionLists options;
  Request request;
} Plan;

// What prints the view's rows when there is no terminal.
static const Command *command_for_view(const Plan *plan) {
  const ViewClass *view = plan->view;
  const char *name = !view ? NULL : view->command ? view->command(&plan->request) : view->name;
  const Command *command = name ? find_command(name) : NULL;
  return command ? command : find_command("summary");
}

// Finds the command and the view, which say what the other options mean.
static bool find_subject(char **arguments, Plan *plan, Error *error) {
  OptionLists all = {0};
  vec_push(&all, &explorer_options[0]);
  add_common_options(&all, ~0u);
  for (const Command *const *command = commands; *command; command++)
    vec_push(&all, (*command)->options);
  for (const ViewClass *const *view = view_classes; *view; view++) vec_push(&all, (*view)->options);
  Request rough = {0};
  parse_arguments(arguments, &all, false, &rough, error);
  const char *view = request_text(&rough, "view");
  plan->view = view ? find_view_class(view) : NULL;
  plan->command = rough.operands.count ? find_command(rough.operands.items[0]) : NULL;
  plan->named = plan->command;
  bool opens_demo = plan->command == find_command("demo") && rough.operands.count == 1;
  if (opens_demo) plan->command = NULL;
  request_free(&rough);
  vec_free(&all);
  return !view || plan->view || FAIL(error, "no view is called '%s'", view);
}

static bool check_operands(const Command *command, size_t given, Error *error) {
  size_t least = 0, most = 0;
  for (Text rest = text_of(command->operands); rest.length; most++) {
    Text operand = text_cut(&rest, ' ');
    if (operand.data[0] != '[' && ++least > given) {
      return FAIL(error, "%s needs %.*s", command->name, TEXT_ARGS(operand));
    }
  }
  return given <= most || strstr(command->operands, "...") ||
         FAIL(error, "too many operands for %s %s", command->name, command->operands);
}

static bool check_flags(const Command *command, const Request *request, Error *error) {
  return !command->check || command->check(request, error);
}

// The explorer takes every common flag, since any view may be opened later, so --base need not suit
// the first; but its output has no form.
static bool check_explorer_flags(const Command *command, const Request *request, Error *error) {
  if (request_has(request, "format") || request_has(request, "limit")) {
    return FAIL(error, "--format and --limit are for commands, such as `tracedig %s`",
                command->name);
  }
  Request without_base = {0};
  VEC_EACH (operand, &request->operands) vec_push(&without_base.operands, *operand);
  VEC_EACH (setting, &request->settings) {
    if (strcmp(setting->option->name, "base") != 0) vec_push(&without_base.settings, *setting);
  }
  bool good = check_flags(command, &without_base, error);
  request_free(&without_base);
  return good;
}

static bool check_view_flags(const Plan *plan, Error *error) {
  const Command *command = command_for_view(plan);
  const Request *request = &plan->request;
  if (isatty(STDOUT_FILENO)) return check_explorer_flags(command, request, error);
  if (request_has(request, "base") && !(command->takes & TAKES_BASE)) {
    return FAIL(error, "%s cannot compare with --base", command->name);
  }
  return check_flags(command, request, error);
}

static bool make_plan(char **arguments, Plan *plan, Error *error) {
  if (!find_subject(arguments, plan, error)) return false;
  const Command *command = plan->command;
  if (!command) vec_push(&plan->options, &explorer_options[0]);
  vec_push(&plan->options, command ? command->options : plan->view ? plan->view->options : NULL);
  add_common_options(&plan->options, command ? command_takes(command) : ~0u);
  Request *request = &plan->request;
  if (!parse_arguments(arguments, &plan->options, true, request, error)) return false;
  if (command) vec_remove(&request->operands, 0);
  if (request_has(request, "help") || request_has(request, "version")) return true;
  if (command && !check_operands(command, request->operands.count, error)) return false;
  if (!command && request->operands.count != 1) {
    return request->operands.count
               ? FAIL(error, "no command is called '%s'", request->operands.items[0])
               : FAIL(error, "name a trace, or try `tracedig demo`");
  }
  return command ? check_flags(command, request, error) : check_view_flags(plan, error);
}

static void print_help(const Plan *plan) {
  if (!plan->command && !plan->view) {
    print_overview();
    return;
  }
  char *synopsis = plan->command ? xformat("%s %s", plan->command->name, plan->command->operands)
                                 : xformat("TRACE --view %s", plan->view->name);
  print_usage(synopsis, plan->command ? plan->command->summary : "open the explorer at this view",
              &plan->options);
  free(synopsis);
}

static int carry_out(const Plan *plan) {
  const Request *request = &plan->request;
  if (request_has(request, "help")) {
    print_help(plan);
    return EXIT_SUCCESS;
  }
  if (request_has(request, "version")) return puts("tracedig " TRACEDIG_VERSION) < 0;
  if (plan->command) return run_command(plan->command, request);
  if (!isatty(STDOUT_FILENO)) return run_command(command_for_view(plan), request);
  memory_limit_set(request_memory(request));
  return explore(plan->named ? NULL : request->operands.items[0], plan->view, request);
}

int main(int argc, char **argv) {
  environment_prepare();
  Plan plan = {0};
  Error error;
  int status = EXIT_USAGE;
  if (make_plan(argv + (argc > 0), &plan, &error)) {
    status = carry_out(&plan);
  } else {
    error_set(&error, "%s; see `tracedig %s%s--help`", error.message,
              plan.command ? plan.command->name : "", plan.command ? " " : "");
    show_error(&error);
  }
  request_free(&plan.request);
  vec_free(&plan.options);
  return status;
}
