// Times that the user types.
#pragma once

#include "tui/app/view.h"

// Reads a time from the trace's start as a trace time. If it is none, says so and gives false.
bool read_time(View *view, const char *text, int64_t *ts);
