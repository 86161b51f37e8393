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

void keyboard_init(void);
// False when nothing more has arrived.
bool keyboard_read(Keyboard *keyboard, Input *input);
