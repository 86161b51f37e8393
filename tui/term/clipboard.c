// terminal_copy, and its ways past terminal multiplexers.
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sql/base/buffer.h"
#include "sql/base/numbers.h"
#include "tui/term/environment.h"
#include "tui/term/terminal.h"

static void append_base64(Buffer *out, Text text) {
  static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  for (size_t at = 0; at < text.length; at += 3) {
    size_t count = MIN(text.length - at, 3);
    uint32_t group = 0;
    for (size_t i = 0; i < count; i++)
      group |= (uint32_t)(uint8_t)text.data[at + i] << (16 - 8 * i);
    for (size_t i = 0; i < 4; i++)
      buffer_add_byte(out, (char)(i <= count ? digits[group >> (18 - 6 * i) & 63] : '='));
  }
}

// By default tmux drops a program's OSC 52, but it sends its own when asked to.
static void copy_through_tmux(Text text) {
  int input = memfd_create("copy", MFD_CLOEXEC);
  if (input < 0) return;
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, input, STDIN_FILENO);
  posix_spawn_file_actions_addopen(&files, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  char *const command[] = {"tmux", "load-buffer", "-w", "-", NULL};
  pid_t tmux;
  if (pwrite(input, text.data, text.length, 0) == (ssize_t)text.length &&
      posix_spawnp(&tmux, command[0], &files, NULL, command, environ) == 0) {
    waitpid(tmux, NULL, 0);
  }
  posix_spawn_file_actions_destroy(&files);
  close(input);
}

// GNU screen passes on what device control strings hold, if each is short.
static void send_through_screen(Text sequence) {
  enum { PIECE = 200 };
  for (size_t at = 0; at < sequence.length; at += PIECE) {
    printf("\033P%.*s\033\\", (int)MIN(sequence.length - at, PIECE), sequence.data + at);
  }
}

void terminal_copy(Text text) {
  Buffer sequence = {0};
  buffer_add_string(&sequence, "\033]52;c;");
  append_base64(&sequence, text);
  buffer_add_byte(&sequence, '\a');
  if (environment_has("STY") && !environment_has("TMUX")) {
    send_through_screen(buffer_text(&sequence));
  } else {
    fputs(buffer_string(&sequence), stdout);
  }
  fflush(stdout);
  buffer_free(&sequence);
  if (environment_has("TMUX")) copy_through_tmux(text);
}
