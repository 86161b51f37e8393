// Writes a profile in pprof's format: a gzipped perftools.profiles.Profile message.
#pragma once

#include "sql/base/buffer.h"
#include "sql/base/numbers.h"

typedef struct Pprof Pprof;

// One entry of a stack. Any text may be empty.
typedef struct {
  Text function, mapping, file;
  uint32_t line;
} PprofLocation;

Pprof *pprof_new(void);

// Declares what the next of each sample's values measures: ("inuse_space", "bytes") or
// ("samples", "count"). Consumers show the last one declared unless told otherwise.
void pprof_add_measure(Pprof *pprof, const char *type, const char *unit);
// The id that stacks give this location by. Each call makes a new one.
Id pprof_add_location(Pprof *pprof, PprofLocation location);
// `stack` runs from the innermost location to the root. There is a value for each measure.
void pprof_add_sample(Pprof *pprof, const Id *stack, size_t depth, const int64_t *values);

// Appends the file's bytes to `out` and frees the writer.
void pprof_finish(Pprof *pprof, Buffer *out);
