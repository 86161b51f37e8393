// The statements that the user has run, kept between runs in $XDG_STATE_HOME/tracedig/history.
// Each line is one entry, with "\n" for a line break and "\\" for a backslash.
#pragma once

#include "sql/base/vec.h"

typedef struct {
  VEC(char *) entries;  // Oldest first.
  char *path;           // NULL if there is no home to keep it in.
} History;

// A file that is missing or cannot be read gives an empty history.
void history_load(History *history);
// Appends to the file, where that can be written, unless it repeats the last entry.
void history_add(History *history, const char *script);
void history_free(History *history);
