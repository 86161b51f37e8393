// A trace's frames as people should read them: the trace's own symbols, completed from ELF files.
#pragma once

#include "sql/analysis/callstack_frames.h"

// A library with frames that nothing names.
typedef struct {
  StringId mapping;   // Its path.
  StringId build_id;  // In hexadecimal; empty if the trace recorded none.
  size_t frames;      // How many are nameless.
} MissingSymbols;

// Never changes once loaded, so any thread may read it. Its strings are in the store's pool.
typedef struct {
  FrameChains chains;           // A function that is still nameless is called "library+0xoffset".
  VEC(MissingSymbols) missing;  // Most frames first.
  size_t resolved_frames;       // How many frames took their chain from a file.
  char *directory;
} Symbols;

// With a `directory`, frames whose mapping has the build id of an ELF file anywhere under it take
// their functions, inlines and lines from that file. Without one (NULL) this is quick and cannot
// fail. NULL if the directory cannot be read, the build lacks libdw, or `progress` is cancelled.
Symbols *symbols_load(Store *store, const char *directory, Progress *progress, Error *error);
void symbols_free(Symbols *symbols);
