// The SQL console's state, shared by its view and its jobs.
#pragma once

#include "tui/views/console/browser.h"
#include "tui/views/console/grid.h"
#include "tui/views/console/input.h"

typedef struct {
  View view;
  SqlInput input;
  Grid grid;
  Browser browser;
  bool typing;    // The keys go to the input, and not to what is below it.
  bool browsing;  // The schema is below the input, and not the result.
  char *script;   // What the grid or the error comes from.
  char *error;
  int64_t took_ms;
  int lower_top;  // The line at which the result or the schema was last drawn.
} Console;

// Each starts a job. The first reads the schema, then runs `script` unless that is NULL.
void console_prepare(Console *console, const char *script);
void console_run(Console *console, const char *script);
void console_sort(Console *console, size_t column, bool descending);
// With SIZE_MAX it goes on to select the last row.
void console_fetch(Console *console, size_t rows);
void console_find(Console *console, int direction);
