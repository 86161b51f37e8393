// `ftrace_event`, which is several times the size of the other tables and seldom wanted. Loading
// keeps only the open file; the table is filled by reading its kernel events again.
#pragma once

#include "importers/input/input.h"
#include "importers/trackers/process.h"

// Takes over both.
EventSource event_table_source(Input input, TidHistory history);
