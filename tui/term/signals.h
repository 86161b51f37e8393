// Keeps the terminal sound through signals. One that ends the program first restores it; a resize
// or a stop is passed to the main loop.
#pragma once

#include <stdbool.h>

// Call before the terminal's modes change. `wake` is written to when there is something to take.
void signals_install(int terminal, int wake);
// What to write to the terminal to undo everything but its modes. The string is copied.
void signals_set_farewell(const char *sequence);
void signals_remove(void);

bool signals_take_resize(void);
bool signals_take_stop(void);
// Stops the program as Ctrl-Z does, and returns when it is continued.
void signals_stop(void);
