#include "tui/term/hangup.h"

#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tui/term/environment.h"

static void await_close(int descriptor) {
  while (poll(&(struct pollfd){.fd = descriptor}, 1, -1) < 0) continue;
}

static void *watch(void *unused) {
  await_close(STDERR_FILENO);
  await_close(STDOUT_FILENO);
  kill(getpid(), SIGHUP);
  return unused;
}

void hangup_watch(void) {
  struct stat out, err;
  if (!environment_has("SSH_CONNECTION") || fstat(STDOUT_FILENO, &out) != 0 ||
      fstat(STDERR_FILENO, &err) != 0) {
    return;
  }
  // With `2>&1 | head` they are one pipe, whose closing is no hang-up.
  bool apart = (S_ISFIFO(err.st_mode) || S_ISSOCK(err.st_mode)) && out.st_ino != err.st_ino;
  pthread_t thread;
  if (apart && pthread_create(&thread, NULL, watch, NULL) == 0) pthread_detach(thread);
}
