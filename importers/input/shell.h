// What a shell does to a trace that passes through it: lines of text before or after, and a
// terminal's carriage returns.
#pragma once

#include "sql/base/buffer.h"

// Whether the start of a file holds no control characters.
bool is_plain_text(Text start);
// Whether it is text in which most lines end in a carriage return alone.
bool has_bare_returns(Text start);
bool is_shell_text(char byte);
// How many of the last bytes are a shell's text, followed by the zeros that some transfers add.
size_t shell_trailing_noise(Text bytes);

// How many carriage returns stand before every line feed, if at least `lines` show it.
size_t shell_added_returns(Text start, size_t lines);

// Appends what it can of `bytes` to `clean`, and gives how many must wait for more.
size_t shell_drop_returns(Text bytes, size_t returns, bool last, Buffer *clean);
