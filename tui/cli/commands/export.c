#include "model/export.h"

#include "tui/cli/command.h"

static bool run(const Invocation *invocation, Error *error) {
  const Request *request = invocation->request;
  return trace_export(invocation->trace, request->operands.items[1], request_has(request, "force"),
                      invocation->progress, error);
}

const Command export_command = {
    .name = "export",
    .operands = "TRACE OUT.db",
    .summary = "write every table to a SQLite file",
    .options = (const Option[]){{"force", OPTION_FLAG, NULL, "replace OUT.db if it exists"}, {0}},
    .takes = TAKES_PROCESS | TAKES_TIME,
    .adjust_import = import_bare,
    .run = run,
};
