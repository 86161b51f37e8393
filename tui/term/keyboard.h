// Reads curses' keys as Inputs.
#pragma once

#include "sql/base/buffer.h"
#include "tui/term/input.h"

typedef struct {
  Buffer paste;
  bool pasting, after_return;
  Mouse last_click;
  int64_t last_click_ms;
} Keyboard;

// The terminal's answers, which come among the keys.
enum {
  KEYS_POSITION = KEYS_MOUSE + 1,  // Input.mouse is where its cursor is, counted from 1.
  KEYS_READY,                      // It has shown all that came before the question.
};

void keyboard_init(void);
// False when nothing more has arrived.
bool keyboard_read(Keyboard *keyboard, Input *input);
