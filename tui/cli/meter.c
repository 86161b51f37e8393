#include "tui/cli/meter.h"

#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

#include "tui/term/printable.h"

enum { QUIET_MS = 500, STEP_MS = 100, NAME_WIDTH = 50 };

struct Meter {
  Buffer name;
  const Progress *progress;
  int stop[2];  // A pipe, closed to stop.
  pthread_t thread;
};

static void *show(void *argument) {
  const Meter *meter = argument;
  int width = 0;
  for (int wait = QUIET_MS; poll(&(struct pollfd){meter->stop[0], POLLIN, 0}, 1, wait) == 0;) {
    width = fprintf(stderr, "\rLoading %s %3u%%", buffer_string(&meter->name),
                    meter->progress->permille / 10);
    wait = STEP_MS;
  }
  if (width > 0) fprintf(stderr, "\r%*s\r", width, "");
  return NULL;
}

Meter *meter_start(const char *path, const Progress *progress) {
  if (!isatty(STDERR_FILENO)) return NULL;
  Meter *meter = NEW(Meter);
  meter->progress = progress;
  printable_append(&meter->name, printable_prefix(text_of(path_basename(path)), NAME_WIDTH));
  if (pipe(meter->stop) != 0 || pthread_create(&meter->thread, NULL, show, meter) != 0) {
    out_of_threads();
  }
  return meter;
}

void meter_stop(Meter *meter) {
  if (!meter) return;
  close(meter->stop[1]);
  pthread_join(meter->thread, NULL);
  close(meter->stop[0]);
  buffer_free(&meter->name);
  free(meter);
}
