// The traces of an archive.
#pragma once

#include <stdint.h>

#include "sql/base/vec.h"

typedef struct {
  char *name;          // As ImportOptions.member takes it.
  const char *format;  // Format.name, or "archive".
  int64_t size;        // Unpacked from the archive; negative if it does not say.
} PackedTrace;

typedef VEC(PackedTrace) PackedTraces;

void packed_traces_free(PackedTraces *members);
