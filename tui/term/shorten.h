// Says what curses said in fewer bytes. curses restates both colours and resets the attributes at
// each change of style, and spells out runs of any character that is not ASCII.
#pragma once

#include "sql/base/buffer.h"

// `frame` starts with the default style. `can_repeat` is for a terminal that knows REP.
void append_shortened(Buffer *out, Text frame, bool can_repeat);
