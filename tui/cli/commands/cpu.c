#include "tui/cli/stack_flags.h"
#include "tui/cli/stack_report.h"

static bool run(const Invocation *invocation, Error *error) {
  return report_stacks(PROFILE_CPU, invocation, error);
}

const Command cpu_command = {.name = "cpu",
                             .operands = "TRACE",
                             .summary = "CPU samples as a callstack tree",
                             .options = cpu_options,
                             .takes = TAKES_PROCESS | TAKES_TIME | TAKES_BASE | TAKES_REPORT,
                             .check = check_stack_flags,
                             .run = run};
