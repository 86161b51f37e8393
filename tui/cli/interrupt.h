// Ctrl-C and its kin during a command: the work gets a moment to clean up, then the signal ends
// the program as it would have.
#pragma once

#include "sql/base/progress.h"

// The progress that SIGINT, SIGTERM and SIGHUP cancel from now on.
Progress *interrupt_watch(void);
void interrupt_exit_if_caught(void);
