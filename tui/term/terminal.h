// The terminal on standard output, for the main thread. It is restored however the program ends.
#pragma once

#include "sql/base/error.h"
#include "tui/term/canvas.h"
#include "tui/term/input.h"

typedef struct Terminal Terminal;

// Keys come from standard input or, if that is no terminal, from the controlling one.
// Signals write to the descriptor `wake`.
Terminal *terminal_open(int wake, Error *error);
void terminal_close(Terminal *terminal);

// The descriptor to poll for input.
int terminal_descriptor(const Terminal *terminal);
// False when nothing more has arrived. Ctrl-Z and Ctrl-L are handled here.
bool terminal_read(Terminal *terminal, Input *input);

// A blank canvas the size of the terminal, to draw and then present.
Canvas terminal_begin_frame(Terminal *terminal);
// `cursor` is a cell of the frame, or NULL to hide it. On a link that is behind, the frame is
// skipped, and input arrives when it is time for another.
void terminal_present(Terminal *terminal, const Cell *cursor);

// Sets the clipboard by OSC 52, which crosses SSH, tmux and screen.
void terminal_copy(Text text);
