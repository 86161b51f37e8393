// Stand-ins for a terminal that shows only ASCII, or little more.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// For commands, which cannot ask the terminal: true unless it is known to have every glyph.
bool ascii_only(void);
// '?' for a character that has none.
char ascii_stand_in(uint32_t code);
// A character that the Linux console's font has.
uint32_t console_stand_in(uint32_t code);
