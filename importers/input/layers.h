// What the first bytes of a file say that it is.
#pragma once

#include "importers/format.h"

typedef enum {
  LAYER_UNKNOWN,
  LAYER_TRACE,
  LAYER_SKIPPED,  // Bytes before something else.
  LAYER_COMPRESSED,
  LAYER_RETURNS,       // A binary file that has been through a terminal.
  LAYER_BARE_RETURNS,  // Text whose lines end in a carriage return alone.
  LAYER_UTF16,
  LAYER_ARCHIVE,
  LAYER_FOREIGN,  // A format that is known, but not read.
} LayerKind;

typedef struct {
  LayerKind kind;
  const Format *format;  // LAYER_TRACE, with `match`.
  Match match;
  size_t skipped;  // LAYER_SKIPPED and LAYER_COMPRESSED, the latter with `codec`.
  Codec codec;
  size_t returns;  // Before each line feed.
  bool big_endian;
  const char *verdict;  // LAYER_FOREIGN: what it is, and what to do about it.
} Layer;

// The outermost layer. `start` is the first INPUT_SAMPLE_SIZE bytes, or all if there are fewer.
Layer layer_of(Text start);

// For the three layers that are mended byte by byte: appends what it can of `bytes` to `clean`, and
// gives how many must wait for more.
size_t layer_mend(Layer layer, Text bytes, bool last, Buffer *clean);
static inline bool layer_is_mended(Layer layer) {
  return layer.kind == LAYER_RETURNS || layer.kind == LAYER_BARE_RETURNS ||
         layer.kind == LAYER_UTF16;
}

// Says why a file of LAYER_UNKNOWN or LAYER_FOREIGN is not read. Gives false.
bool layer_refuse(Layer layer, Text start, Error *error);
// Refuses such a file, and passes any other.
bool layer_check(Text start, Error *error);
