// A thread's name in a column.
#pragma once

#include "sql/base/pattern.h"
#include "sql/store/store.h"
#include "tui/term/canvas.h"

// A thread with its process or, where that does not fit, the thread alone. `search` may be NULL.
void draw_thread(Store *store, Canvas cell, Id utid, Pattern *search);
// Cuts the name, if need be, to keep the tid whole.
void draw_name_with_tid(Canvas cell, Style style, Text name, int64_t tid, Pattern *search);
