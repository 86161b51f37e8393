#include "tests/support/screen.h"

#include <poll.h>
#include <pty.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>
#include <vterm.h>

#include "sql/base/arena.h"
#include "sql/base/buffer.h"
#include "sql/base/numbers.h"
#include "tests/support/run.h"
#include "tui/term/clock.h"
#include "tui/term/input.h"

enum { PATIENCE_MS = 60000 };
#define CLEAR TEXT("\033[2J")
#define FRAME_END TEXT("\033[?2026l")

struct Screen {
  VTerm *emulator;
  VTermScreen *cells;
  int width, height, terminal, shell_side, status;
  pid_t child;  // 0 once it has ended.
  bool alternate, mouse, cursor_hidden;
  struct termios first_modes;
  Buffer output;  // All that the program has written.
  size_t shown;   // How much of it the emulator has had.
  Arena strings;
};

static int on_property(VTermProp property, VTermValue *value, void *context) {
  Screen *screen = context;
  if (property == VTERM_PROP_ALTSCREEN) screen->alternate = value->boolean;
  if (property == VTERM_PROP_CURSORVISIBLE) screen->cursor_hidden = !value->boolean;
  if (property == VTERM_PROP_MOUSE) screen->mouse = value->number != VTERM_PROP_MOUSE_NONE;
  return 1;
}

// The program runs as a shell's foreground job does, in a group of its own under a session leader:
// the kernel does not stop an orphaned group.
static _Noreturn void lead_session(int terminal, const char *const *arguments) {
  setsid();
  ioctl(terminal, TIOCSCTTY, 0);
  for (int descriptor = 0; descriptor < 3; descriptor++) dup2(terminal, descriptor);
  pid_t job = fork();
  if (job == 0) {
    setpgid(0, 0);
    signal(SIGTTOU, SIG_IGN);
    tcsetpgrp(terminal, getpid());
    for (int number = 1; number < NSIG; number++) signal(number, SIG_DFL);
    exec_tracedig(arguments);
  }
  int status = 0;
  waitpid(job, &status, 0);
  _exit(exit_status(status));
}

static void set_environment(const char *const *environment, const char *state_folder) {
  static const char *const unwanted[] = {"NO_COLOR", "TRACEDIG_ASCII", "LINES", "COLUMNS",
                                         "ESCDELAY", "TMUX",           "STY"};
  for (size_t i = 0; i < COUNT_OF(unwanted); i++) unsetenv(unwanted[i]);
  setenv("TERM", "xterm-256color", 1);
  setenv("LC_ALL", "C.UTF-8", 1);
  setenv("XDG_STATE_HOME", state_folder, 1);
  for (; environment && *environment; environment++) putenv((char *)*environment);
}

// The emulator's answers to the program's queries.
static void answer(const char *bytes, size_t length, void *context) {
  (void)!write(((Screen *)context)->terminal, bytes, length);
}

static Screen *start(int width, int height, struct winsize size, const char *const *environment,
                     const char *const *arguments) {
  static const VTermScreenCallbacks callbacks = {.settermprop = on_property};
  Screen *screen = NEW(Screen);
  *screen = (Screen){vterm_new(height, width), .width = width, .height = height};
  vterm_set_utf8(screen->emulator, true);
  vterm_output_set_callback(screen->emulator, answer, screen);
  screen->cells = vterm_obtain_screen(screen->emulator);
  vterm_screen_enable_altscreen(screen->cells, true);
  vterm_screen_set_callbacks(screen->cells, &callbacks, screen);
  vterm_screen_reset(screen->cells, true);

  require(openpty(&screen->terminal, &screen->shell_side, NULL, NULL, &size) == 0);
  tcgetattr(screen->shell_side, &screen->first_modes);
  // A Ctrl-C that arrives as the program leaves must not become a signal.
  screen->first_modes.c_cc[VINTR] = _POSIX_VDISABLE;
  tcsetattr(screen->shell_side, TCSANOW, &screen->first_modes);
  const char *state_folder = temporary_path("state");
  screen->child = fork();
  require(screen->child >= 0);
  if (screen->child == 0) {
    close(screen->terminal);
    set_environment(environment, state_folder);
    lead_session(screen->shell_side, arguments);
  }
  return screen;
}

Screen *screen_start(int width, int height, const char *const *environment,
                     const char *const *arguments) {
  struct winsize size = {.ws_row = (unsigned short)height, .ws_col = (unsigned short)width};
  return start(width, height, size, environment, arguments);
}

Screen *screen_start_serial(int width, int height, const char *const *arguments) {
  static const char *const bare[] = {"TERM", "LC_ALL",         "LC_CTYPE", "LANG",
                                     "HOME", "XDG_STATE_HOME", NULL};
  return start(width, height, (struct winsize){0}, bare, arguments);
}

static bool read_output(Screen *screen, int wait_ms) {
  if (poll(&(struct pollfd){screen->terminal, POLLIN, 0}, 1, wait_ms) <= 0) return false;
  char bytes[65536];
  ssize_t length = read(screen->terminal, bytes, sizeof bytes);
  if (length <= 0) return false;
  // libvterm drops a character that is split between two writes, so each ends at a whole one.
  buffer_append(&screen->output, bytes, (size_t)length);
  size_t end = screen->output.length;
  while (end > screen->shown && (uint8_t)screen->output.data[end - 1] >= 0x80) end--;
  vterm_input_write(screen->emulator, screen->output.data + screen->shown, end - screen->shown);
  screen->shown = end;
  return true;
}

static bool has_ended(Screen *screen) {
  int status;
  if (screen->child && waitpid(screen->child, &status, WNOHANG) == screen->child) {
    screen->child = 0;
    screen->status = exit_status(status);
    while (read_output(screen, 0)) continue;
  }
  return !screen->child;
}

// One step of a wait. The test fails if the program has ended or the wait has lasted too long.
static void keep_waiting(Screen *screen, int64_t since_ms, const char *for_what) {
  bool hopeless = !screen->child || clock_ms() - since_ms > PATIENCE_MS;
  if (!hopeless) {
    if (!read_output(screen, 10)) has_ended(screen);
    return;
  }
  fprintf(stderr, "%s\n", screen_text(screen));
  const char *report = strstr(buffer_string(&screen->output), "ERROR: ");
  if (report) fprintf(stderr, "%s\n", report);
  if (screen->child) kill(screen_pid(screen), SIGKILL);
  fail_at(arena_format(&screen->strings, "%s while waiting for %s",
                       screen->child ? "Timed out" : "The program ended", for_what),
          __FILE__, __LINE__);
}

static Text output_since(const Screen *screen, size_t start) {
  return text_skip(buffer_text(&screen->output), start);
}

void screen_send(Screen *screen, const char *bytes) {
  for (size_t left = strlen(bytes); left; read_output(screen, 0)) {
    ssize_t written = write(screen->terminal, bytes, MIN(left, 512));
    require(written > 0);
    bytes += written;
    left -= (size_t)written;
  }
}

static VTermScreenCell cell_at(const Screen *screen, int x, int y) {
  VTermScreenCell cell;
  vterm_screen_get_cell(screen->cells, (VTermPos){y, x}, &cell);
  return cell;
}

// The top right corner holds one while a job runs.
static bool shows_spinner(const Screen *screen) {
  return cell_at(screen, screen->width - 1, 0).chars[0] > ' ';
}

// Ctrl-L asks for a repaint, which the program does once it has handled the keys before it.
Screen *screen_settled(Screen *screen) {
  int64_t since_ms = clock_ms();
  while (!text_contains(output_since(screen, 0), FRAME_END))
    keep_waiting(screen, since_ms, "a frame");
  for (;;) {
    while (read_output(screen, 0)) continue;
    Text before, after;
    size_t start = screen->output.length;
    screen_send(screen, "\f");
    while (!text_split(output_since(screen, start), CLEAR, &before, &after) ||
           !text_ends_with(after, FRAME_END)) {
      keep_waiting(screen, since_ms, "a repaint");
    }
    if (!shows_spinner(screen)) return screen;
    keep_waiting(screen, since_ms, "a job to end");
  }
}

static const char *key_sequence(Screen *screen, Key key) {
  static const char *const sequences[] = {
      "\033OA",   "\033OB",   "\033OD",   "\033OC",   "\033[5~",   "\033[6~",
      "\033OH",   "\033OF",   "\033[3~",  "\033[Z",   "\033[1;5D", "\033[1;5C",
      "\033OP",   "\033OQ",   "\033OR",   "\033OS",   "\033[15~",  "\033[17~",
      "\033[18~", "\033[19~", "\033[20~", "\033[21~", "\033[23~",  "\033[24~"};
  require(key);
  return key >= KEYS_UP ? sequences[key - KEYS_UP]
                        : arena_format(&screen->strings, "%c", (char)key);
}

void screen_type(Screen *screen, const char *text) {
  screen_send(screen, text);
  screen_settled(screen);
}

void screen_press(Screen *screen, const char *keys) {
  for (Text rest = text_of(keys); rest.length;) {
    screen_type(screen, key_sequence(screen, key_named(text_cut(&rest, ' '))));
  }
}

static KeyTimes press_without_repaint(Screen *screen, Text name) {
  size_t start = screen->output.length;
  int64_t since_ms = clock_ms();
  screen_send(screen, key_sequence(screen, key_named(name)));
  while (!text_ends_with(output_since(screen, start), FRAME_END))
    keep_waiting(screen, since_ms, "a frame");
  KeyTimes times = {.frame_ms = clock_ms() - since_ms};
  while (shows_spinner(screen)) keep_waiting(screen, since_ms, "a job to end");
  times.done_ms = clock_ms() - since_ms;
  times.bytes = screen->output.length - start;
  return times;
}

KeyTimes screen_time_key(Screen *screen, Text name) {
  KeyTimes times = press_without_repaint(screen, name);
  screen_settled(screen);
  return times;
}

void screen_paste(Screen *screen, const char *text) {
  screen_type(screen, arena_format(&screen->strings, "\033[200~%s\033[201~", text));
}

void screen_click(Screen *screen, int x, int y) {
  screen_type(screen, arena_format(&screen->strings, "\033[<0;%d;%dM\033[<0;%d;%dm", x + 1, y + 1,
                                   x + 1, y + 1));
}

void screen_resize(Screen *screen, int width, int height) {
  screen->width = width;
  screen->height = height;
  vterm_set_size(screen->emulator, height, width);
  size_t start = screen->output.length;
  struct winsize size = {.ws_row = (unsigned short)height, .ws_col = (unsigned short)width};
  require(ioctl(screen->terminal, TIOCSWINSZ, &size) == 0);
  for (int64_t since_ms = clock_ms(); !text_contains(output_since(screen, start), CLEAR);) {
    keep_waiting(screen, since_ms, "the new size");
  }
  screen_settled(screen);
}

void screen_wait_for(Screen *screen, const char *text) {
  for (int64_t since_ms = clock_ms(); !strstr(screen_text(screen), text);)
    keep_waiting(screen, since_ms, text);
}

static void append_line(const Screen *screen, int y, Buffer *out) {
  for (int x = 0; x < screen->width;) {
    VTermScreenCell cell = cell_at(screen, x, y);
    if (!cell.chars[0]) buffer_add_byte(out, ' ');
    for (int i = 0; i < VTERM_MAX_CHARS_PER_CELL && cell.chars[i]; i++)
      buffer_add_character(out, cell.chars[i]);
    x += MAX(cell.width, 1);
  }
  while (out->length && out->data[out->length - 1] == ' ') buffer_truncate(out, out->length - 1);
}

static const char *keep(Screen *screen, Buffer *text) {
  const char *copy = arena_copy(&screen->strings, buffer_text(text));
  buffer_free(text);
  return copy;
}

const char *screen_line(Screen *screen, int y) {
  Buffer line = {0};
  append_line(screen, y, &line);
  return keep(screen, &line);
}

const char *screen_text(Screen *screen) {
  Buffer text = {0};
  for (int y = 0; y < screen->height; y++) {
    append_line(screen, y, &text);
    buffer_add_byte(&text, '\n');
  }
  return keep(screen, &text);
}

const char *screen_line_with(Screen *screen, const char *text) {
  assert_shows(screen, text);
  for (int y = 0; y < screen->height; y++) {
    if (strstr(screen_line(screen, y), text)) return screen_line(screen, y);
  }
  return "";
}

const char *screen_selection(Screen *screen) {
  assert_shows(screen, "\n>");
  Text rest = text_of(strstr(screen_text(screen), "\n>"));
  text_cut(&rest, '\n');
  return arena_copy(&screen->strings, text_cut(&rest, '\n'));
}

const char *screen_clipboard(Screen *screen) {
  static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  Text before, after, last = {0};
  for (Text rest = output_since(screen, 0);
       text_split(rest, TEXT("\033]52;c;"), &before, &after);) {
    last = rest = after;
  }
  Buffer copied = {0};
  uint32_t bits = 0, count = 0;
  for (size_t i = 0; i < last.length && strchr(digits, last.data[i]); i++) {
    bits = bits << 6 | (uint32_t)(strchr(digits, last.data[i]) - digits);
    count += 6;
    if (count >= 8) buffer_add_byte(&copied, (char)(bits >> (count -= 8)));
  }
  return keep(screen, &copied);
}

static int colour_number(const VTermColor *colour) {
  return VTERM_COLOR_IS_INDEXED(colour) ? colour->indexed.idx : -1;
}

// Every cell with its style, but for what cannot be seen of a space's.
static const char *picture(Screen *screen) {
  Buffer out = {0};
  for (int at = 0; at < screen->width * screen->height; at++) {
    VTermScreenCell cell = cell_at(screen, at % screen->width, at / screen->width);
    buffer_format(&out, " %d%d:%d", cell.attrs.reverse, cell.attrs.underline,
                  colour_number(&cell.bg));
    if (cell.chars[0] > ' ')
      buffer_format(&out, ":%d:%d:%x", colour_number(&cell.fg), cell.attrs.bold, cell.chars[0]);
  }
  return keep(screen, &out);
}

void screen_check_update(Screen *screen, const char *key) {
  press_without_repaint(screen, text_of(key));
  const char *text = screen_text(screen), *updated = picture(screen);
  screen_settled(screen);
  assert_string_equal(text, screen_text(screen));
  assert_true(strcmp(updated, picture(screen)) == 0);
}

bool screen_has_colour(Screen *screen) {
  for (int at = 0; at < screen->width * screen->height; at++) {
    VTermScreenCell cell = cell_at(screen, at % screen->width, at / screen->width);
    if (!VTERM_COLOR_IS_DEFAULT_FG(&cell.fg) || !VTERM_COLOR_IS_DEFAULT_BG(&cell.bg)) return true;
  }
  return false;
}

int screen_pid(const Screen *screen) { return tcgetpgrp(screen->terminal); }

static bool is_stopped(Screen *screen) {
  Buffer status = {0};
  buffer_add_file(&status, arena_format(&screen->strings, "/proc/%d/status", screen_pid(screen)));
  return strstr(keep(screen, &status), "T (stopped)");
}

void screen_continue(Screen *screen) {
  for (int64_t since_ms = clock_ms(); !is_stopped(screen);)
    keep_waiting(screen, since_ms, "a stop");
  size_t start = screen->output.length;
  kill(screen_pid(screen), SIGCONT);
  for (int64_t since_ms = clock_ms(); !text_contains(output_since(screen, start), FRAME_END);) {
    keep_waiting(screen, since_ms, "a frame");
  }
}

static bool is_restored(const Screen *screen) {
  struct termios modes;
  tcgetattr(screen->terminal, &modes);
  return !screen->alternate && !screen->mouse && !screen->cursor_hidden &&
         modes.c_lflag == screen->first_modes.c_lflag &&
         modes.c_iflag == screen->first_modes.c_iflag;
}

void screen_wait_restored(Screen *screen, bool restored) {
  for (int64_t since_ms = clock_ms(); is_restored(screen) != restored;) {
    keep_waiting(screen, since_ms, "the terminal's modes");
  }
}

int screen_wait_exit(Screen *screen) {
  for (int64_t since_ms = clock_ms(); !has_ended(screen);)
    keep_waiting(screen, since_ms, "the exit");
  assert_true(is_restored(screen));
  return screen->status;
}

void screen_close(Screen *screen) {
  if (screen->child) {
    // Ctrl-C closes a prompt or stops a job before it quits.
    int64_t since_ms = clock_ms();
    while (screen->alternate && !has_ended(screen)) {
      size_t start = screen->output.length;
      screen_send(screen, "\003");
      while (screen->alternate && !text_contains(output_since(screen, start), FRAME_END)) {
        keep_waiting(screen, since_ms, "an answer to Ctrl-C");
      }
    }
    if (screen_wait_exit(screen) != 0) fprintf(stderr, "%s\n", screen_text(screen));
    assert_int_equal(screen->status, 0);
  }
  close(screen->terminal);
  close(screen->shell_side);
  vterm_free(screen->emulator);
  buffer_free(&screen->output);
  arena_free(&screen->strings);
  free(screen);
}
