#include "tui/app/actions.h"
#include "tui/cli/command.h"

static bool run(const Invocation *invocation, Error *error) {
  (void)invocation, (void)error;
  puts(
      "# Keys\n\nThis page is the output of `tracedig keys`. A key means the same in every view; "
      "`?` lists those\n"
      "that apply to the one on screen.\n\n| Keys | Action |\n|---|---|");
  for (Action action = ACTION_NONE + 1; action < ACTION_COUNT; action++) {
    putchar('|');
    for (Text keys = text_of(action_keys(action)); keys.length;) {
      Text key = text_cut(&keys, ' ');
      printf(" `%.*s`", TEXT_ARGS(key));
    }
    printf(" | %s |\n", action_description(action));
  }
  return true;
}

const Command keys_command = {
    .name = "keys",
    .operands = "",
    .summary = "print the explorer's keys",
    .run = run,
};
