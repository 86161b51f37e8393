// Checks that commands print the same from a narrowed load as from a whole one.
#pragma once

#include "model/trace.h"
#include "tests/support/testing.h"

// Picks a window, a process or both, loads `whole`'s file for that with a sweep every `sweep_rows`
// rows, and runs each command on both. Shows the first difference of each on standard output, and
// gives how many differ.
size_t narrowed_differences(Trace *whole, Id sweep_rows, Random *random);
