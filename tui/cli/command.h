// A subcommand. Each file commands/NAME.c defines `const Command NAME_command`; the build lists
// them.
#pragma once

#include "model/trace.h"
#include "tui/cli/report.h"
#include "tui/cli/request.h"

// The common flags that a command honours. Any other is a usage error, never ignored.
enum { TAKES_PROCESS = 1, TAKES_TIME = 2, TAKES_BASE = 4, TAKES_REPORT = 8, TAKES_TRACE = 16 };

typedef struct {
  const Request *request;
  Trace *trace;
  Trace *base;  // The trace of --base, or NULL.
  Scope scope;
  Report *report;
  Progress *progress;  // Ctrl-C cancels it.
  int *status;         // What to exit with after a success. It starts as 0.
  const char *text;    // What the command's `read_text` gave, or NULL.
  bool one_of_many;  // Its rows join other traces' in one report, so it must print nothing itself.
} Invocation;

typedef struct {
  const char *name;
  // As help shows them: "TRACE [SQL]". Those in brackets are optional; "TRACE..." is one or more.
  const char *operands;
  const char *summary;
  const Option *options;  // Ends with a zeroed entry. May be NULL.
  unsigned takes;
  // Optional. Rejects a wrong combination of flags, with exit 2, before the trace is read.
  bool (*check)(const Request *request, Error *error);
  // Optional. How many of the operands are traces, if "TRACE..." is followed by another.
  size_t (*count_traces)(const Request *request);
  // Optional. Changes what the flags ask of the import, if the command needs more or less.
  void (*adjust_import)(const Request *request, ImportOptions *options);
  // Optional. Reads, once and before any trace, text that is to be freed. NULL on failure.
  char *(*read_text)(const Request *request, Error *error);
  bool (*run)(const Invocation *invocation, Error *error);
} Command;

// An `adjust_import` for a command that shows the tables as they are.
void import_bare(const Request *request, ImportOptions *options);

// Every command, by name, then NULL.
extern const Command *const commands[];
const Command *find_command(const char *name);

// Its `takes`, with TAKES_TRACE if its operands begin with one.
static inline unsigned command_takes(const Command *command) {
  return command->takes |
         (text_starts_with(text_of(command->operands), TEXT("TRACE")) ? TAKES_TRACE : 0);
}

// Runs the command, on each of the request's traces if it reads any. "demo", where no file has that
// name, is the demo. Gives the exit status.
int run_command(const Command *command, const Request *request);

enum { EXIT_USAGE = 2, EXIT_FINDING = 3 };
// Prints the error, which may have several lines, on standard error.
void show_error(const Error *error);

// "demo" stands for the made-up trace, unless a file has that name.
bool names_the_demo(const char *path);
