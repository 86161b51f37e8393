#include <locale.h>

#include "tui/cli/arguments.h"
#include "tui/cli/command.h"

int main(int argc, char **argv) {
  setlocale(LC_CTYPE, "");
  const Command *command = argc > 2 ? find_command(argv[1]) : NULL;
  if (!command) return EXIT_USAGE;
  OptionLists lists = {0};
  vec_push(&lists, command->options);
  add_common_options(&lists, command->takes);
  Request request = {0};
  Error error;
  bool valid = parse_arguments(argv + 2, &lists, true, &request, &error) &&
               (!command->check || command->check(&request, &error));
  if (!valid) show_error(&error);
  int status = valid ? run_command(command, &request) : EXIT_USAGE;
  request_free(&request);
  vec_free(&lists);
  return status;
}
