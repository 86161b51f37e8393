#include "tests/support/run.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sql/base/arena.h"
#include "sql/base/buffer.h"
#include "sql/base/vec.h"
#include "tests/support/testing.h"

static const char *read_output(const char *path) {
  static Arena outputs;
  Buffer content = {0};
  require(buffer_add_file(&content, path));
  const char *copy = arena_copy(&outputs, buffer_text(&content));
  buffer_free(&content);
  return copy;
}

static void redirect(int descriptor, const char *path, int flags) {
  if (dup2(open(path, flags | O_CLOEXEC, 0600), descriptor) < 0) _exit(127);
}

void exec_tracedig(const char *const *arguments) {
  VEC(char *) argv = {0};
  vec_push(&argv, xstrdup(TRACEDIG_BINARY));
  for (; *arguments; arguments++) vec_push(&argv, xstrdup(*arguments));
  vec_push(&argv, NULL);
  execv(TRACEDIG_BINARY, argv.items);
  _exit(127);
}

int exit_status(int wait_status) {
  return WIFEXITED(wait_status) ? WEXITSTATUS(wait_status) : 128 + WTERMSIG(wait_status);
}

Run run_with_input(const char *input_path, const char *const *arguments) {
  const char *out = temporary_path("stdout"), *err = temporary_path("stderr");
  pid_t child = fork();
  require(child >= 0);
  if (child == 0) {
    redirect(STDIN_FILENO, input_path, O_RDONLY);
    redirect(STDOUT_FILENO, out, O_WRONLY | O_CREAT | O_TRUNC);
    redirect(STDERR_FILENO, err, O_WRONLY | O_CREAT | O_TRUNC);
    setenv("LC_ALL", "C.UTF-8", 1);
    exec_tracedig(arguments);
  }
  int status;
  require(waitpid(child, &status, 0) == child);
  return (Run){exit_status(status), read_output(out), read_output(err)};
}
