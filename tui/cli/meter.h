// A line on standard error that shows a slow load's progress, if that is a terminal.
#pragma once

#include "sql/base/progress.h"

typedef struct Meter Meter;

Meter *meter_start(const char *path, const Progress *progress);
// Erases the line.
void meter_stop(Meter *meter);
