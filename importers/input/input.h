// A trace that has been found inside its wrappers. It can be read any number of times, with a
// Feed.
#pragma once

#include "importers/input/expander.h"
#include "importers/input/file.h"

enum { INPUT_SAMPLE_SIZE = 64 << 10 };

typedef struct {
  TraceFile file;
  size_t start;       // Where the trace, or its compressed data, begins in the file.
  Codec codec;        // Of the bytes from there on.
  size_t skipped;     // Decoded bytes that are no part of the trace: a byte-order mark, say.
  size_t given_size;  // Of the file that the user gave, with all its wrappers.
} Input;

// Takes it over, for reading after the import has ended. `input` can be read no more, but feeds
// that are open go on.
static inline Input input_take(Input *input) {
  Input taken = *input;
  input->file = (TraceFile){.descriptor = -1};
  return taken;
}

static inline void input_close(Input *input) { trace_file_close(&input->file); }
