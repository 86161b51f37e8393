// What the user does: a key, a paste or a mouse event.
#pragma once

#include "sql/base/text.h"

// A Unicode character, CONTROL('a') for Ctrl-A, or one of these.
typedef uint32_t Key;

enum {
  KEYS_TAB = '\t',
  KEYS_ENTER = '\r',
  KEYS_ESCAPE = 0x1B,
  KEYS_BACKSPACE = 0x7F,
  KEYS_UP = 0x110000,
  KEYS_DOWN,
  KEYS_LEFT,
  KEYS_RIGHT,
  KEYS_PAGE_UP,
  KEYS_PAGE_DOWN,
  KEYS_HOME,
  KEYS_END,
  KEYS_DELETE,
  KEYS_BACK_TAB,
  KEYS_WORD_LEFT,  // With Ctrl or Alt.
  KEYS_WORD_RIGHT,
  KEYS_F1,  // F2 is KEYS_F1 + 1, and so on to F12.
  KEYS_PASTE = KEYS_F1 + 12,
  KEYS_MOUSE,
};

#define CONTROL(letter) ((Key)(letter)&0x1F)

static inline bool key_is_character(Key key) { return key >= ' ' && key != 0x7F && key < KEYS_UP; }

typedef enum { MOUSE_CLICK, MOUSE_DOUBLE_CLICK, MOUSE_WHEEL_UP, MOUSE_WHEEL_DOWN } MouseKind;

typedef struct {
  MouseKind kind;
  int x, y;
} Mouse;

typedef struct {
  Key key;
  Text paste;   // With KEYS_PASTE; lines end in '\n'. It lasts until the next input.
  Mouse mouse;  // With KEYS_MOUSE.
} Input;

// The key that a name stands for: "x", "Up", "PgDn", "Enter", "Esc", "Space", "Ctrl-F", "F2". 0 if
// none.
Key key_named(Text name);
