// Writes a trace's tables to a SQLite file.
#pragma once

#include "model/trace.h"

// The file appears whole or not at all. It never replaces the trace, nor anything else unless
// `force` is set.
bool trace_export(Trace *trace, const char *path, bool force, Progress *progress, Error *error);
