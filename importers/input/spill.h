// Bytes that are needed later, kept in a temporary file rather than in memory.
#pragma once

#include "importers/input/file.h"
#include "sql/base/vec.h"

// A zeroed one is empty. It is for one thread at a time.
typedef struct {
  TraceFile file;
  VEC(Text) extents;  // Mappings of the file. Only the last has room.
  size_t used;        // Of the last.
} Spill;

// A copy that lasts until spill_free(), and may be given to trace_file_release().
Text spill_keep(Spill *spill, Text bytes);
void spill_free(Spill *spill);
