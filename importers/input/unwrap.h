// Finds the trace in a file, under any layers of compression, archives and a shell's doing.
#pragma once

#include "importers/format.h"
#include "importers/packed_traces.h"

typedef struct {
  Store *store;        // Where damage is noted.
  const char *member;  // NULL if none was named.
  Progress *progress;
  Error *error;
  bool only_lists;       // Stops, and fails, where a trace would be taken out of an archive.
  PackedTraces choices;  // After a failure, the traces of an archive. For the caller to free.

  uint64_t given_size, unpacked;
  unsigned depth;
} Unwrapping;

// Counts bytes that were unpacked. Fails at the limit of decompression, or when cancelled.
static inline bool unwrapping_advance(Unwrapping *unwrapping, size_t unpacked) {
  if (progress_cancelled(unwrapping->progress)) return FAIL(unwrapping->error, "cancelled");
  unwrapping->unpacked += unpacked;
  return is_sane_ratio(unwrapping->given_size, unwrapping->unpacked) ||
         refuse_ratio(unwrapping->error);
}

enum { MOST_LAYERS = 16 };

// Makes `input`, of which only the file is set, the trace inside that file, and gives its format;
// NULL on failure. The caller closes it either way.
const Format *unwrap(Input *input, Unwrapping *unwrapping);
