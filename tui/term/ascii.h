// Stand-ins for a terminal that shows only ASCII.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// True unless the locale is UTF-8, and whenever TRACEDIG_ASCII is set.
bool ascii_only(void);
// '?' for a character that has none.
char ascii_stand_in(uint32_t code);
