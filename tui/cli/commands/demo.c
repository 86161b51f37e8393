#include <sys/stat.h>

#include "tui/cli/command.h"

static bool run(const Invocation *invocation, Error *error) {
  const char *path = invocation->request->operands.items[0];
  struct stat status;
  // `tracedig demo my.pftrace`, typed to open a trace, must not destroy it.
  if (!request_has(invocation->request, "force") && stat(path, &status) == 0 &&
      S_ISREG(status.st_mode) && status.st_size > 0) {
    return FAIL(error, "%s exists; --force replaces it", path);
  }
  return write_demo(path, error);
}

// Without OUT, main opens the explorer instead.
const Command demo_command = {
    .name = "demo",
    .operands = "[OUT]",
    .summary = "explore a made-up trace, or write it to OUT",
    .options = (const Option[]){{"force", OPTION_FLAG, NULL, "replace OUT if it exists"}, {0}},
    .run = run,
};
