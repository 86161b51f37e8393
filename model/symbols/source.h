// Lines of a source file that a symbol names, if the file is on this machine.
#pragma once

#include "sql/base/buffer.h"
#include "sql/base/vec.h"

// A zeroed one is empty.
typedef struct {
  uint32_t first_line;  // The number of lines.items[0].
  VEC(Text) lines;      // Without their line ends. They are the file's bytes, not yet fit to print.
  Buffer path;          // Where the file was found.
  Buffer bytes;
} SourceLines;

// Reads `line` and up to `context` lines on each side, replacing what `source` held. The file is
// sought at `path`, then by each shorter tail of that path under `directory` (which may be NULL)
// and the working directory. False if there is no such regular file, or it has no such line.
bool source_read(SourceLines *source, const char *path, const char *directory, uint32_t line,
                 uint32_t context);
void source_free(SourceLines *source);
