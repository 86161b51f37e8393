// Decompression, piece by piece, of files and of the blobs inside a trace.
#pragma once

#include "sql/base/buffer.h"
#include "sql/base/error.h"

typedef enum {
  CODEC_NONE,
  CODEC_DEFLATE,  // Gzip members or zlib streams, one after another.
  CODEC_ZSTD,
  CODEC_ATRACE,  // Zlib streams with text between them, as `atrace -z` prints.
} Codec;

typedef enum { EXPAND_MORE, EXPAND_DONE, EXPAND_CUT_SHORT, EXPAND_DAMAGED } ExpandStatus;

// What `cat` has put after compressed data is part of the result: more of either kind, or plain
// packets. A shell's noise is not.
typedef struct Expander Expander;

// `compressed` must outlive the expander.
Expander *expander_new(Codec codec, Text compressed);
// Appends up to `limit` bytes, and fewer only if it gives something other than EXPAND_MORE.
ExpandStatus expander_read(Expander *expander, Buffer *out, size_t limit);
// How many of the compressed bytes have been read.
size_t expander_position(const Expander *expander);
void expander_free(Expander *expander);

// CODEC_DEFLATE for gzip, CODEC_ZSTD, or CODEC_NONE.
Codec codec_of(Text start);
bool is_zlib(Text start);

// Real traces compress 5 to 50 times.
enum { FREE_UNPACKED_MIB = 512, GREATEST_RATIO = 250 };

// Whether `packed` bytes may unpack to so many. The second gives false, and says that they may not.
bool is_sane_ratio(uint64_t packed, uint64_t unpacked);
bool refuse_ratio(Error *error);
