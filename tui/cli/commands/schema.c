#include "model/schema.h"

#include "tui/cli/command.h"

static bool run(const Invocation *invocation, Error *error) {
  (void)invocation, (void)error;
  Buffer page = {0};
  write_sql_reference(&page);
  fputs(buffer_string(&page), stdout);
  buffer_free(&page);
  return true;
}

const Command schema_command = {
    .name = "schema",
    .operands = "",
    .summary = "print the reference of SQL tables, functions and modules",
    .run = run,
};
