#include "tui/cli/interrupt.h"

#include <signal.h>
#include <unistd.h>

#include "sql/base/numbers.h"

static Progress progress;
static volatile sig_atomic_t caught;

void interrupt_exit_if_caught(void) {
  if (!caught) return;
  signal(caught, SIG_DFL);
  raise(caught);
}

static void on_signal(int number) {
  interrupt_exit_if_caught();  // A second signal, or the alarm, does not wait.
  caught = number;
  progress_cancel(&progress);
  sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_signal}, NULL);
  alarm(1);
}

Progress *interrupt_watch(void) {
  signal(SIGXFSZ, SIG_IGN);  // A write past the limit on file size then fails, as on a full disk.
  static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
  for (size_t i = 0; i < COUNT_OF(signals); i++) {
    struct sigaction before;
    sigaction(signals[i], NULL, &before);
    if (before.sa_handler == SIG_IGN) continue;  // As under nohup.
    sigaction(signals[i], &(struct sigaction){.sa_handler = on_signal}, NULL);
  }
  return &progress;
}
