// Runs the real program, with no terminal.
#pragma once

typedef struct {
  int status;             // The exit status, or 128 plus the signal that ended it.
  const char *out, *err;  // These last until the test program exits.
} Run;

// Run run = run_tracedig("heap", path, "--format", "json");
#define run_tracedig(...) run_with_input("/dev/null", (const char *[]){__VA_ARGS__, NULL})
Run run_with_input(const char *input_path, const char *const *arguments);

// Replaces this process with the program. For the child of a fork.
_Noreturn void exec_tracedig(const char *const *arguments);
// What waitpid's status means, as Run.status.
int exit_status(int wait_status);
