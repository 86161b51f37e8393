// A trace for the tests of processes and kills.
#pragma once

#include "tests/support/android_traces.h"

enum { LMKD = 500, VICTIM = 600 };

// Thirty seconds, from 1 s, in which APP's anonymous memory grows by `growth` MiB. SYSTEM_SERVER
// grew early on, and VICTIM is killed after twenty.
Builder *kill_story(int64_t growth);
