// What the environment says of the terminal, and what makes up for a system that lacks its
// locale or its description.
#pragma once

#include <stdbool.h>

// Call first in main: it changes the locale and the environment, so no other thread may be running.
void environment_prepare(void);

// If so, curses finds the description in builtin.ti, by this name.
bool environment_lacks_terminal(void);
#define BUILTIN_TERMINAL "tracedig"

typedef enum {
  CHARSET_UNKNOWN,  // No locale is named, as under `adb shell`. Only the terminal can tell.
  CHARSET_ASCII,
  CHARSET_CONSOLE,  // UTF-8, but in the Linux console's font of a few hundred glyphs.
  CHARSET_UTF8,
} Charset;

Charset environment_charset(void);
// The charset of this terminal, given that it decodes UTF-8.
Charset environment_unicode_charset(void);
// The most colours that a terminal with the name in TERM is likely to have: 0, 8 or 256.
int environment_likely_colours(void);
// Whether the variable is set and not empty.
bool environment_has(const char *name);
