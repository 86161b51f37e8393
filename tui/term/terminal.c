#include "tui/term/terminal.h"

#include <errno.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include <wchar.h>

#include "sql/base/vec.h"
#include "tui/term/ascii.h"
#include "tui/term/keyboard.h"
#include "tui/term/palette.h"
#include "tui/term/printable.h"
#include "tui/term/signals.h"

// Private modes that terminfo has no names for. A terminal that lacks one ignores it.
#define PASTE_ON "\033[?2004h"
#define PASTE_OFF "\033[?2004l"
#define MOUSE_OFF "\033[?1006;1000l"
#define FRAME_BEGIN "\033[?2026h"
#define FRAME_END "\033[?2026l"

struct Terminal {
  FILE *keys;
  SCREEN *screen;
  Palette palette;
  Keyboard keyboard;
  VEC(Cell) cells;
  Canvas frame;
  bool ascii, repaint;
};

static void emit(const char *sequence) {
  fputs(sequence, stdout);
  fflush(stdout);
}

static void prepare_farewell(void) {
  static const char *const capabilities[] = {"sgr0", "cnorm", "rmkx", "rmcup"};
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

static void release(Terminal *terminal) {
  if (terminal->screen) {
    emit(PASTE_OFF);
    endwin();
    delscreen(terminal->screen);
  }
  signals_remove();
  if (terminal->keys != stdin) fclose(terminal->keys);
  buffer_free(&terminal->keyboard.paste);
  vec_free(&terminal->cells);
  free(terminal);
}

Terminal *terminal_open(int wake, Error *error) {
  FILE *keys = isatty(STDIN_FILENO) ? stdin : fopen("/dev/tty", "r+e");
  if (!keys) {
    error_set(error, "no terminal to read keys from: %s", strerror(errno));
    return NULL;
  }
  signals_install(fileno(keys), wake);
  Terminal *terminal = NEW(Terminal);
  *terminal = (Terminal){keys, newterm(NULL, stdout, keys), .ascii = ascii_only()};
  if (!terminal->screen || !tigetstr("cup")) {
    const char *name = getenv("TERM");
    error_set(error, "cannot draw on a terminal of type '%s'; try TERM=xterm-256color",
              name ? name : "");
    release(terminal);
    return NULL;
  }
  prepare_farewell();
  palette_init(&terminal->palette);
  keyboard_init();
  emit(PASTE_ON);
  return terminal;
}

void terminal_close(Terminal *terminal) {
  if (terminal) release(terminal);
}

int terminal_descriptor(const Terminal *terminal) { return fileno(terminal->keys); }

static void follow_size(void) {
  struct winsize size;
  if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row && size.ws_col) {
    resize_term(size.ws_row, size.ws_col);
  }
  clearok(curscr, true);
}

static void suspend(void) {
  emit(PASTE_OFF);
  endwin();
  signals_stop();
  refresh();
  follow_size();
  emit(PASTE_ON);
}

bool terminal_read(Terminal *terminal, Input *input) {
  if (signals_take_stop()) suspend();
  if (signals_take_resize()) follow_size();
  while (keyboard_read(&terminal->keyboard, input)) {
    if (input->key == CONTROL('z')) {
      suspend();
    } else if (input->key == CONTROL('l')) {
      terminal->repaint = true;
    } else {
      return true;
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
    if (terminal->ascii) {
      text[0] = (wchar_t)(unsigned char)ascii_stand_in((uint32_t)text[0]);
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

void terminal_present(Terminal *terminal, const Cell *cursor) {
  const Canvas *frame = &terminal->frame;
  cchar_t *line = NEW_ARRAY(cchar_t, (size_t)frame->width);
  for (int y = 0; y < frame->height; y++) present_line(terminal, y, line);
  free(line);
  emit(FRAME_BEGIN);
  curs_set(cursor != NULL);
  int at = cursor ? (int)(cursor - frame->cells) : 0;
  move(at / frame->stride, at % frame->stride);
  if (terminal->repaint) clearok(curscr, true);
  terminal->repaint = false;
  refresh();
  emit(FRAME_END);
}

void terminal_copy(Text text) {
  static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  fputs("\033]52;c;", stdout);
  for (size_t at = 0; at < text.length; at += 3) {
    size_t count = MIN(text.length - at, 3);
    uint32_t group = 0;
    for (size_t i = 0; i < count; i++)
      group |= (uint32_t)(uint8_t)text.data[at + i] << (16 - 8 * i);
    for (size_t i = 0; i < 4; i++) putchar(i <= count ? digits[group >> (18 - 6 * i) & 63] : '=');
  }
  emit("\a");
}
