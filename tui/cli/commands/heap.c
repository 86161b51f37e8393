#include "tui/cli/stack_flags.h"
#include "tui/cli/stack_report.h"

static bool run(const Invocation *invocation, Error *error) {
  return report_stacks(PROFILE_HEAP, invocation, error);
}

const Command heap_command = {
    .name = "heap",
    .operands = "TRACE",
    .summary = "heap profiles as a callstack tree: what holds memory, what leaks",
    .options = heap_options,
    .takes = TAKES_PROCESS | TAKES_TIME | TAKES_BASE | TAKES_REPORT,
    .check = check_stack_flags,
    .run = run};
