// A thread's name in a column of the Slices or Why view.
#pragma once

#include "sql/base/pattern.h"
#include "sql/store/store.h"
#include "tui/term/canvas.h"

// A thread with its process or, where that does not fit, the thread alone. `search` may be NULL.
void draw_thread(Store *store, Canvas cell, Id utid, Pattern *search);
