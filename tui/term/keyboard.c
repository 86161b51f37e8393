#include "tui/term/keyboard.h"

#include <curses.h>

#include "sql/base/numbers.h"
#include "tui/term/clock.h"

enum { ESCAPE_WAIT_MS = 5, DOUBLE_CLICK_MS = 400, LARGEST_POSITION = 999 };
enum { PASTE_BEGIN = KEY_MAX + 1000, PASTE_END, WORD_LEFT, WORD_RIGHT };

void keyboard_init(void) {
  // Terminals send these whatever their terminfo entry says.
  static const struct {
    const char *sequence;
    int code;
  } sequences[] = {{"\033[200~", PASTE_BEGIN}, {"\033[201~", PASTE_END},  {"\033[1;5D", WORD_LEFT},
                   {"\033[1;3D", WORD_LEFT},   {"\033[1;5C", WORD_RIGHT}, {"\033[1;3C", WORD_RIGHT},
                   {"\033[A", KEY_UP},         {"\033[B", KEY_DOWN},      {"\033[C", KEY_RIGHT},
                   {"\033[D", KEY_LEFT},       {"\033[H", KEY_HOME},      {"\033[1~", KEY_HOME},
                   {"\033[F", KEY_END},        {"\033[4~", KEY_END},      {"\033OA", KEY_UP},
                   {"\033OB", KEY_DOWN},       {"\033OC", KEY_RIGHT},     {"\033OD", KEY_LEFT},
                   {"\033OH", KEY_HOME},       {"\033OF", KEY_END},       {"\033[5~", KEY_PPAGE},
                   {"\033[6~", KEY_NPAGE},     {"\033[3~", KEY_DC},       {"\033[Z", KEY_BTAB},
                   {"\033OP", KEY_F(1)},       {"\033OQ", KEY_F(2)},      {"\033OR", KEY_F(3)},
                   {"\033OS", KEY_F(4)},       {"\033[15~", KEY_F(5)},    {"\033[17~", KEY_F(6)},
                   {"\033[18~", KEY_F(7)},     {"\033[19~", KEY_F(8)},    {"\033[20~", KEY_F(9)},
                   {"\033[21~", KEY_F(10)},    {"\033[23~", KEY_F(11)},   {"\033[24~", KEY_F(12)}};
  raw();
  noecho();
  nonl();
  typeahead(-1);
  keypad(stdscr, true);
  nodelay(stdscr, true);
  if (!getenv("ESCDELAY")) set_escdelay(ESCAPE_WAIT_MS);
  for (size_t i = 0; i < COUNT_OF(sequences); i++)
    define_key(sequences[i].sequence, sequences[i].code);
  mousemask(BUTTON1_PRESSED | BUTTON4_PRESSED | BUTTON5_PRESSED, NULL);
  mouseinterval(0);
}

static Key function_key(int code) {
  switch (code) {
    case KEY_UP: return KEYS_UP;
    case KEY_DOWN: return KEYS_DOWN;
    case KEY_LEFT: return KEYS_LEFT;
    case KEY_RIGHT: return KEYS_RIGHT;
    case KEY_PPAGE: return KEYS_PAGE_UP;
    case KEY_NPAGE: return KEYS_PAGE_DOWN;
    case KEY_HOME: return KEYS_HOME;
    case KEY_END: return KEYS_END;
    case KEY_DC: return KEYS_DELETE;
    case KEY_BTAB: return KEYS_BACK_TAB;
    case KEY_BACKSPACE: return KEYS_BACKSPACE;
    case KEY_ENTER: return KEYS_ENTER;
    case WORD_LEFT: return KEYS_WORD_LEFT;
    case WORD_RIGHT: return KEYS_WORD_RIGHT;
    default: return code >= KEY_F(1) && code <= KEY_F(12) ? KEYS_F1 + (Key)(code - KEY_F(1)) : 0;
  }
}

static Key read_mouse(Keyboard *keyboard, Mouse *mouse) {
  MEVENT event;
  if (getmouse(&event) != OK) return 0;
  *mouse =
      (Mouse){event.bstate & BUTTON4_PRESSED ? MOUSE_WHEEL_UP : MOUSE_WHEEL_DOWN, event.x, event.y};
  if (event.bstate & (BUTTON4_PRESSED | BUTTON5_PRESSED)) return KEYS_MOUSE;
  if (!(event.bstate & BUTTON1_PRESSED)) return 0;
  const Mouse *last = &keyboard->last_click;
  bool again = last->kind == MOUSE_CLICK && last->x == event.x && last->y == event.y &&
               clock_ms() - keyboard->last_click_ms < DOUBLE_CLICK_MS;
  mouse->kind = again ? MOUSE_DOUBLE_CLICK : MOUSE_CLICK;
  keyboard->last_click = *mouse;
  keyboard->last_click_ms = clock_ms();
  return KEYS_MOUSE;
}

static Key read_function_key(Keyboard *keyboard, int code, Input *input) {
  if (code == PASTE_BEGIN) {
    keyboard->pasting = true;
    buffer_truncate(&keyboard->paste, 0);
    return 0;
  }
  if (keyboard->pasting) {
    keyboard->pasting = code != PASTE_END;
    input->paste = buffer_text(&keyboard->paste);
    return keyboard->pasting ? 0 : KEYS_PASTE;
  }
  return code == KEY_MOUSE ? read_mouse(keyboard, &input->mouse) : function_key(code);
}

// The next byte of a sequence that is still arriving, or ERR.
static int sequence_byte(void) {
  timeout(get_escdelay());
  int byte = getch();
  nodelay(stdscr, true);
  return byte;
}

// After Esc. A numbered sequence that curses does not know is an answer or is dropped, so that its
// bytes do not act as keys.
static Key read_escape(Mouse *position) {
  int bracket = getch(), byte = bracket == '[' ? sequence_byte() : ERR;
  if (byte < '0' || byte > '9') {
    if (byte != ERR) ungetch(byte);
    if (bracket != ERR) ungetch(bracket);
    return KEYS_ESCAPE;
  }
  *position = (Mouse){0};
  for (int *number = &position->y; byte >= '0' && byte <= ';'; byte = sequence_byte()) {
    if (byte > '9') {
      number = &position->x;
    } else {
      *number = MIN(*number * 10 + byte - '0', LARGEST_POSITION);
    }
  }
  if (byte == 'n') return KEYS_READY;
  return byte == 'R' && position->x && position->y ? KEYS_POSITION : 0;
}

static Key read_character(Keyboard *keyboard, Key code, Input *input) {
  if (code == KEYS_ESCAPE && !keyboard->pasting) return read_escape(&input->mouse);
  if (code == CONTROL('c')) keyboard->pasting = false;  // The way out of a paste that never ends.
  if (!keyboard->pasting) return code == '\n' ? KEYS_ENTER : code == '\b' ? KEYS_BACKSPACE : code;
  if (code != '\n' || !keyboard->after_return) {
    buffer_add_character(&keyboard->paste, code == '\r' ? '\n' : code);
  }
  keyboard->after_return = code == '\r';
  return 0;
}

bool keyboard_read(Keyboard *keyboard, Input *input) {
  *input = (Input){0};
  while (!input->key) {
    wint_t code;
    int kind = get_wch(&code);
    if (kind == ERR) return false;
    input->key = kind == KEY_CODE_YES ? read_function_key(keyboard, (int)code, input)
                                      : read_character(keyboard, code, input);
  }
  return true;
}
