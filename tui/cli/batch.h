// One command over several traces. Each is read in a process of its own, so that neither a bad
// one nor one too large for memory stops the rest.
#pragma once

#include "tui/cli/report.h"

// Runs in a child, makes `tape` a report's (report_new_tape), and gives the exit status.
typedef int BatchWork(void *context, const char *path, FILE *tape);

// Gives `report` the rows of every trace that succeeded, in the order of `paths`, each after a
// `trace` column. The children share `memory` bytes. Gives the greatest exit status.
int run_batch(const char *const *paths, size_t count, uint64_t memory, BatchWork *work,
              void *context, Report *report);
