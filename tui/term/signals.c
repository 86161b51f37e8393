#include "tui/term/signals.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>

#include "sql/base/memory.h"
#include "sql/base/numbers.h"

// SIGBUS is the importers', for a trace file that shrinks.
static const int handled[] = {SIGWINCH, SIGTSTP, SIGINT,  SIGTERM, SIGHUP,
                              SIGQUIT,  SIGPIPE, SIGALRM, SIGUSR1, SIGUSR2,
                              SIGXCPU,  SIGABRT, SIGSEGV, SIGFPE,  SIGILL};

static struct {
  int terminal, wake;
  struct termios modes;
  char farewell[256];
  struct sigaction before[NSIG];
  atomic_bool resized, stopped;
} guard;

static void restore_terminal(void) {
  (void)!write(STDOUT_FILENO, guard.farewell, strlen(guard.farewell));
  tcsetattr(guard.terminal, TCSANOW, &guard.modes);
}

static void on_signal(int number) {
  int saved_errno = errno;
  if (number == SIGWINCH || number == SIGTSTP) {
    atomic_store(number == SIGWINCH ? &guard.resized : &guard.stopped, true);
    (void)!write(guard.wake, "", 1);
  } else {
    restore_terminal();
    sigaction(number, &guard.before[number], NULL);
    raise(number);
  }
  errno = saved_errno;
}

static void handle(int number) {
  sigaction(number, &(struct sigaction){.sa_handler = on_signal, .sa_flags = SA_RESTART},
            &guard.before[number]);
  if (guard.before[number].sa_handler == SIG_IGN) signal(number, SIG_IGN);
}

void signals_install(int terminal, int wake) {
  guard.terminal = terminal;
  guard.wake = wake;
  tcgetattr(terminal, &guard.modes);
  for (size_t i = 0; i < COUNT_OF(handled); i++) handle(handled[i]);
  set_die_hook(restore_terminal);
}

void signals_set_farewell(const char *sequence) {
  snprintf(guard.farewell, sizeof guard.farewell, "%s", sequence);
}

void signals_remove(void) {
  set_die_hook(NULL);
  for (size_t i = 0; i < COUNT_OF(handled); i++) {
    sigaction(handled[i], &guard.before[handled[i]], NULL);
  }
}

bool signals_take_resize(void) { return atomic_exchange(&guard.resized, false); }

bool signals_take_stop(void) { return atomic_exchange(&guard.stopped, false); }

void signals_stop(void) {
  sigaction(SIGTSTP, &guard.before[SIGTSTP], NULL);
  kill(0, SIGTSTP);  // The whole job, as the terminal would.
  handle(SIGTSTP);
}
