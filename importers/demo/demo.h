// A made-up Android trace that fills every view: a photo gallery starts slowly, scrolls with jank,
// and leaks both native memory and graphics buffers.
#pragma once

#include "sql/base/buffer.h"

// Appends the trace, which is the same on every run.
void demo_trace(Buffer *out);
