// Decompression of whole files, piece by piece, and of the blobs inside a trace.
#pragma once

#include "sql/base/buffer.h"

typedef enum { INFLATE_MORE, INFLATE_DONE, INFLATE_CUT_SHORT, INFLATE_DAMAGED } InflateStatus;

// Reads gzip members, or zlib streams, that follow one another. It is done at the end, or before a
// shell's noise or a plain packet.
typedef struct Inflater Inflater;

// `compressed` must outlive the inflater.
Inflater *inflater_new(Text compressed);
// Appends up to `limit` bytes, and fewer only if it gives something other than INFLATE_MORE.
InflateStatus inflater_read(Inflater *inflater, Buffer *out, size_t limit);
// How many of the compressed bytes have been read.
size_t inflater_position(const Inflater *inflater);
void inflater_free(Inflater *inflater);

static inline bool is_gzip(Text bytes) { return text_starts_with(bytes, TEXT("\x1f\x8b")); }

// Both fill `out` as far as they can, up to `limit` bytes, and give false unless that is all of it.
bool inflate_all(Text compressed, Buffer *out, size_t limit);
bool unzstd_all(Text compressed, Buffer *out, size_t limit);
