// Breaking prose into lines.
#pragma once

#include "sql/base/text.h"

// Takes the next line of a paragraph off `rest`, which is not empty. It ends at a space unless that
// would waste most of it, but never between a number and its unit.
Text wrap_line(Text *rest, int width);

// The length of the figure that begins at `at` in `text`, such as "85.2 ms", "8.5 MiB/s" or "19%";
// 0 if none does.
size_t figure_length(Text text, size_t at);
