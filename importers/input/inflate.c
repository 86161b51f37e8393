#include "importers/input/inflate.h"

#include <isa-l/igzip_lib.h>
#include <zstd.h>

#include "importers/input/shell.h"
#include "sql/base/numbers.h"

// The library counts bytes in 32 bits.
enum { LARGEST_STEP = 1 << 30, USUAL_RATIO = 5, LEAST_ROOM = 4096 };

struct Inflater {
  struct inflate_state state;
  Text compressed;
  size_t position;
};

static void start_member(Inflater *inflater) {
  isal_inflate_init(&inflater->state);
  inflater->state.crc_flag = is_gzip(inflater->compressed) ? ISAL_GZIP : ISAL_ZLIB;
}

Inflater *inflater_new(Text compressed) {
  Inflater *inflater = xmalloc(sizeof *inflater);
  inflater->compressed = compressed;
  inflater->position = 0;
  start_member(inflater);
  return inflater;
}

size_t inflater_position(const Inflater *inflater) { return inflater->position; }

void inflater_free(Inflater *inflater) { free(inflater); }

static InflateStatus step(Inflater *inflater, Buffer *out, size_t room) {
  struct inflate_state *state = &inflater->state;
  Text rest = text_skip(inflater->compressed, inflater->position);
  uint32_t given = (uint32_t)MIN(rest.length, LARGEST_STEP);
  state->next_in = (uint8_t *)rest.data;
  state->avail_in = given;
  state->next_out = (uint8_t *)out->data + out->length;
  state->avail_out = (uint32_t)MIN(room, LARGEST_STEP);
  int result = isal_inflate(state);
  buffer_truncate(out, (size_t)((char *)state->next_out - out->data));
  if (result != ISAL_DECOMP_OK) return INFLATE_DAMAGED;
  inflater->position += given - state->avail_in;
  rest = text_skip(inflater->compressed, inflater->position);
  if (state->block_state != ISAL_BLOCK_FINISH) {
    return state->avail_out && !rest.length ? INFLATE_CUT_SHORT : INFLATE_MORE;
  }
  bool more = is_gzip(rest) ||
              (!text_starts_with(rest, TEXT("\n")) && shell_trailing_noise(rest) < rest.length);
  if (!more) return INFLATE_DONE;
  start_member(inflater);
  return INFLATE_MORE;
}

InflateStatus inflater_read(Inflater *inflater, Buffer *out, size_t limit) {
  buffer_reserve(out, limit);
  InflateStatus status = INFLATE_MORE;
  for (size_t end = out->length + limit; status == INFLATE_MORE && out->length < end;) {
    status = step(inflater, out, end - out->length);
  }
  return status;
}

static size_t room_to_add(Text compressed, const Buffer *out, size_t limit) {
  return MIN(MAX(out->length, compressed.length * USUAL_RATIO + LEAST_ROOM), limit - out->length);
}

bool inflate_all(Text compressed, Buffer *out, size_t limit) {
  Inflater *inflater = inflater_new(compressed);
  InflateStatus status = INFLATE_MORE;
  while (status == INFLATE_MORE && out->length < limit) {
    status = inflater_read(inflater, out, room_to_add(compressed, out, limit));
  }
  inflater_free(inflater);
  return status == INFLATE_DONE;
}

bool unzstd_all(Text compressed, Buffer *out, size_t limit) {
  ZSTD_DCtx *context = ZSTD_createDCtx();
  if (!context) die("out of memory");
  ZSTD_inBuffer input = {compressed.data, compressed.length, 0};
  size_t result;
  bool more;
  do {
    size_t room = room_to_add(compressed, out, limit);
    buffer_reserve(out, room);
    ZSTD_outBuffer output = {out->data, out->length + room, out->length};
    result = ZSTD_decompressStream(context, &output, &input);
    buffer_truncate(out, output.pos);
    more = input.pos < input.size || (result && output.pos == output.size);
  } while (more && !ZSTD_isError(result) && out->length < limit);
  ZSTD_freeDCtx(context);
  return result == 0;
}
