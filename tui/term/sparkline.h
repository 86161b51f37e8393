// A series of numbers as a line of text, a character for each.
#pragma once

#include "sql/base/buffer.h"

// Heights run from 0, or the least value if that is lower, to the greatest. Only that floor gets
// the lowest bar. The bars are ASCII where the locale has no others.
void sparkline_add(Buffer *out, const int64_t *values, size_t count);
