#include "tui/term/terminal.h"

#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include <wchar.h>

#include "sql/base/vec.h"
#include "tui/term/ascii.h"
#include "tui/term/clock.h"
#include "tui/term/environment.h"
#include "tui/term/keyboard.h"
#include "tui/term/link.h"
#include "tui/term/palette.h"
#include "tui/term/printable.h"
#include "tui/term/scroll.h"
#include "tui/term/signals.h"

// Private modes that terminfo has no names for. A terminal that lacks one ignores it.
#define PASTE_ON "\033[?2004h"
#define PASTE_OFF "\033[?2004l"
#define CURSOR_ON "\033[?25h"
#define MOUSE_OFF "\033[?1006;1000l"

// Each is answered with the cursor's position. The first draws two characters and repeats the last
// eight times. A terminal that does not decode UTF-8 takes them for three or more. An answer from
// row 1 would look like Shift-F3. A repaint must follow either.
#define ASK_TALENTS "\033[2;1H\xC2\xA0─\033[8b\033[6n\r\033[K"
#define ASK_SIZE "\033[999;999H\033[6n"
enum { TALENTS_ROW = 2, COLUMN_IF_UTF8 = 3, COLUMN_IF_REPEATED = 11, ANSWER_WAIT_MS = 150 };

struct Terminal {
  FILE *keys;
  Link link;
  SCREEN *screen;
  Palette palette;
  Keyboard keyboard;
  VEC(Cell) cells, shown_cells;
  Canvas frame, shown;
  Charset charset;
  int positions_due;
  bool talents_due;  // The next position answers ASK_TALENTS.
  Input early;       // Typed before the first answers came, if its key is not 0.
  bool repaint;
  bool keyed;  // A key has come since the last frame.
};

static void emit(const char *sequence) {
  fputs(sequence, stdout);
  fflush(stdout);
}

static void prepare_farewell(void) {
  static const char *const capabilities[] = {"sgr0", "rmkx", "rmcup", "cnorm"};
  Buffer farewell = {0};
  buffer_add_string(&farewell, FRAME_END PASTE_OFF MOUSE_OFF);
  for (size_t i = 0; i < COUNT_OF(capabilities); i++) {
    Text sequence = text_of(tigetstr(capabilities[i])), padding;
    text_split(sequence, TEXT("$<"), &sequence, &padding);
    buffer_add(&farewell, sequence);
  }
  signals_set_farewell(buffer_string(&farewell));
  buffer_free(&farewell);
}

static void ask(Terminal *terminal, const char *question) {
  terminal->positions_due++;
  emit(question);
}

static void resize(Terminal *terminal, int width, int height) {
  resize_term(height, width);
  terminal->repaint = true;
}

// A serial console has no size, and no signal when it changes, but the terminal at its end knows.
static void follow_size(Terminal *terminal) {
  struct winsize size;
  if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row && size.ws_col) {
    resize(terminal, size.ws_col, size.ws_row);
  } else {
    ask(terminal, ASK_SIZE);
    terminal->repaint = true;
  }
}

static void take_position(Terminal *terminal, Mouse position) {
  if (!terminal->positions_due) return;
  terminal->positions_due--;
  if (terminal->talents_due) {
    terminal->talents_due = false;
    terminal->link.can_repeat = position.y == TALENTS_ROW && position.x == COLUMN_IF_REPEATED;
    bool utf8 = terminal->link.can_repeat || position.x == COLUMN_IF_UTF8;
    if (terminal->charset == CHARSET_UNKNOWN)
      terminal->charset = utf8 ? environment_unicode_charset() : CHARSET_ASCII;
  } else if (position.x != COLS || position.y != LINES) {
    resize(terminal, position.x, position.y);
  }
}

// The next thing that the user has done, taking the terminal's answers on the way.
static bool read_user(Terminal *terminal, Input *input) {
  while (keyboard_read(&terminal->keyboard, input)) {
    switch (input->key) {
      case KEYS_POSITION: take_position(terminal, input->mouse); break;
      case KEYS_READY: link_take_answer(&terminal->link); break;
      default: return true;
    }
  }
  return false;
}

// Waits until the terminal has answered, or is not likely to. The user's keys are dropped if
// `key` is NULL; otherwise the first ends the wait, and is put there.
static void await_answers(Terminal *terminal, Input *key) {
  struct pollfd keys = {terminal_descriptor(terminal), POLLIN, 0};
  for (int64_t deadline_ms = clock_ms() + ANSWER_WAIT_MS;;) {
    for (Input input; read_user(terminal, &input);) {
      if (!key) continue;
      *key = input;
      return;
    }
    int64_t left_ms = MAX(terminal->positions_due ? deadline_ms - clock_ms() : 0,
                          link_patience_ms(&terminal->link));
    if (left_ms <= 0 || (poll(&keys, 1, (int)left_ms) > 0 && keys.revents != POLLIN)) return;
  }
}

static void leave_screen(Terminal *terminal) {
  // The shell would take a late answer for typing.
  if (terminal->positions_due || link_patience_ms(&terminal->link) > 0)
    await_answers(terminal, NULL);
  emit(PASTE_OFF);
  endwin();
  // Some terminals hide it again on leaving the second screen, if a scroll saved it hidden.
  if (tigetstr("cnorm")) emit(CURSOR_ON);
}

static void release(Terminal *terminal) {
  if (terminal->screen) {
    leave_screen(terminal);
    delscreen(terminal->screen);
  }
  signals_remove();
  link_close(&terminal->link);
  if (terminal->keys != stdin && terminal->keys != stdout) fclose(terminal->keys);
  buffer_free(&terminal->keyboard.paste);
  vec_free(&terminal->cells);
  vec_free(&terminal->shown_cells);
  free(terminal);
}

// Gives the most colours to use, or -1 if the terminal cannot be drawn on.
static int start_curses(Terminal *terminal) {
  bool builtin = environment_lacks_terminal();
  terminal->screen =
      newterm(builtin ? BUILTIN_TERMINAL : NULL, terminal->link.stream, terminal->keys);
  if (!terminal->screen || !tigetstr("cup")) return -1;
  return builtin ? environment_likely_colours() : 256;
}

Terminal *terminal_open(int wake, Error *error) {
  Terminal *terminal = NEW(Terminal);
  *terminal = (Terminal){isatty(STDIN_FILENO) ? stdin : fopen("/dev/tty", "r+e"),
                         .charset = environment_charset()};
  if (!terminal->keys) terminal->keys = stdout;  // A terminal is as a rule open for reading too.
  signals_install(terminal_descriptor(terminal), wake);
  link_open(&terminal->link);
  int most_colours = start_curses(terminal);
  if (most_colours < 0) {
    const char *name = getenv("TERM");
    error_set(error, "cannot draw on a terminal of type '%s'; try TERM=xterm-256color",
              name ? name : "");
    release(terminal);
    return NULL;
  }
  prepare_farewell();
  palette_init(&terminal->palette, most_colours);
  keyboard_init();
  idlok(stdscr, true);
  refresh();  // Enters the second screen, where the questions leave no mark.
  emit(PASTE_ON);
  terminal->talents_due = terminal->charset != CHARSET_ASCII;
  if (terminal->talents_due) ask(terminal, ASK_TALENTS);
  follow_size(terminal);
  // Only a first frame that would be wrong without the answers waits for them.
  if (terminal->charset == CHARSET_UNKNOWN || terminal->positions_due > terminal->talents_due)
    await_answers(terminal, &terminal->early);
  if (terminal->early.key) (void)!write(wake, "", 1);
  return terminal;
}

void terminal_close(Terminal *terminal) {
  if (terminal) release(terminal);
}

int terminal_descriptor(const Terminal *terminal) { return fileno(terminal->keys); }

static void suspend(Terminal *terminal) {
  leave_screen(terminal);
  signals_stop();
  refresh();
  follow_size(terminal);
  emit(PASTE_ON);
}

static bool next_input(Terminal *terminal, Input *input) {
  *input = terminal->early;
  terminal->early.key = 0;
  return input->key || read_user(terminal, input);
}

bool terminal_read(Terminal *terminal, Input *input) {
  if (signals_take_stop()) suspend(terminal);
  if (signals_take_resize()) follow_size(terminal);
  while (next_input(terminal, input)) {
    terminal->keyed = true;
    switch (input->key) {
      case CONTROL('z'): suspend(terminal); break;
      case CONTROL('l'): follow_size(terminal); break;
      default: return true;
    }
  }
  return false;
}

Canvas terminal_begin_frame(Terminal *terminal) {
  vec_resize(&terminal->cells, (size_t)LINES * (size_t)COLS);
  terminal->frame = (Canvas){terminal->cells.items, COLS, COLS, LINES};
  canvas_clear(terminal->frame, ROLE_TEXT);
  return terminal->frame;
}

// Half of a wide character, whose other half was drawn over, becomes a space.
static void present_line(const Terminal *terminal, int y, cchar_t *line) {
  const Cell *cells = terminal->frame.cells + y * terminal->frame.stride;
  int count = 0, width = terminal->frame.width;
  for (int x = 0; x < width; x++) {
    Cell cell = cells[x];
    bool wide = character_width(cell.code) == 2,
         whole = wide && x + 1 < width && !cells[x + 1].code;
    wchar_t text[] = {!cell.code || wide != whole ? L' ' : (wchar_t)cell.code, (wchar_t)cell.mark,
                      0};
    if (terminal->charset != CHARSET_UTF8) {
      uint32_t code = (uint32_t)text[0];
      text[0] = (wchar_t)(terminal->charset == CHARSET_CONSOLE ? console_stand_in(code)
                                                               : (uint8_t)ascii_stand_in(code));
      text[1] = 0;
    } else if (whole) {
      x++;
    } else if (wcwidth(text[0]) != 1) {
      text[0] = REPLACEMENT_CHARACTER;
    }
    Look look = palette_look(&terminal->palette, cell.style);
    setcchar(&line[count++], text, look.attributes, look.pair, NULL);
  }
  mvadd_wchnstr(y, 0, line, count);
}

// Shows the last frame scrolled, which curses then does by scrolling, as a step to the new one.
static void present_scroll(Terminal *terminal) {
  Canvas frame = terminal->frame, shown = terminal->shown;
  bool comparable =
      !terminal->repaint && shown.width == frame.width && shown.height == frame.height;
  Scroll move = comparable ? find_scroll(shown, frame) : (Scroll){0};
  if (move.shift) {
    setscrreg(move.top, move.bottom);
    scrollok(stdscr, true);
    scrl(move.shift);
    scrollok(stdscr, false);
    refresh();
  }
  vec_resize(&terminal->shown_cells, terminal->cells.count);
  memcpy(terminal->shown_cells.items, frame.cells, terminal->cells.count * sizeof(Cell));
  terminal->shown = frame;
  terminal->shown.cells = terminal->shown_cells.items;
}

void terminal_present(Terminal *terminal, const Cell *cursor) {
  if (link_is_behind(&terminal->link)) return;  // Its answer will wake the caller to draw again.
  link_begin_frame(&terminal->link);
  present_scroll(terminal);
  const Canvas *frame = &terminal->frame;
  cchar_t *line = NEW_ARRAY(cchar_t, (size_t)frame->width);
  for (int y = 0; y < frame->height; y++) present_line(terminal, y, line);
  free(line);
  curs_set(cursor != NULL);
  int at = cursor ? (int)(cursor - frame->cells) : 0;
  move(at / frame->stride, at % frame->stride);
  if (terminal->repaint) clearok(curscr, true);
  terminal->repaint = false;
  refresh();
  link_end_frame(&terminal->link, terminal->keyed);
  terminal->keyed = false;
}
