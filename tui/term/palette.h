// Styles as this terminal can show them: in 256 colours, in 8, or in none.
#pragma once

#include <curses.h>

#include "tui/term/style.h"

typedef struct {
  attr_t attributes;
  short pair;
} Look;

typedef struct {
  Look looks[ROLE_COUNT][3];  // Plain, filled and selected.
} Palette;

// It uses no more than `most_colours`, whatever the terminal's description says.
void palette_init(Palette *palette, int most_colours);
Look palette_look(const Palette *palette, Style style);
