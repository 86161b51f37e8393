// Presses keys in the explorer and prints how long each took to be answered by a frame, and until
// the work that it started had ended.
//
//   key_latency TRACE "KEYS"...
//
// Each group of keys, named as in the action table, gets a line with the greatest of both times.
#include <stdio.h>

#include "sql/base/numbers.h"
#include "tests/support/screen.h"

int main(int argc, char **argv) {
  if (argc < 3) {
    fputs("usage: key_latency TRACE \"KEYS\"...\n", stderr);
    return 2;
  }
  Screen *screen = screen_open(160, 48, argv[1]);
  printf("%-44s %10s %10s\n", "keys", "frame ms", "done ms");
  for (int group = 2; group < argc; group++) {
    KeyTimes worst = {0};
    for (Text keys = text_of(argv[group]); keys.length;) {
      KeyTimes times = screen_time_key(screen, text_cut(&keys, ' '));
      worst = (KeyTimes){MAX(worst.frame_ms, times.frame_ms), MAX(worst.done_ms, times.done_ms)};
    }
    printf("%-44.44s %10d %10d\n", argv[group], (int)worst.frame_ms, (int)worst.done_ms);
  }
  screen_close(screen);
  return 0;
}
