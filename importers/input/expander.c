#include "importers/input/expander.h"

#include <isa-l/igzip_lib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include "importers/input/shell.h"
#include "sql/base/numbers.h"

// ISA-L counts bytes in 32 bits.
enum { LARGEST_STEP = 1 << 30 };

struct Expander {
  Text compressed;
  size_t position;
  bool has_text_between;
  Codec member;  // Of the bytes at `position`.
  ZSTD_DCtx *zstd;
  struct inflate_state deflate;
};

static bool is_gzip(Text start) { return text_starts_with(start, TEXT("\x1f\x8b")); }

bool is_zlib(Text start) {
  enum { DEFLATE_32K = 0x78, HEADER_CHECK = 31, HAS_DICTIONARY = 0x20 };
  const uint8_t *bytes = (const uint8_t *)start.data;
  return start.length >= 2 && bytes[0] == DEFLATE_32K && !(bytes[1] & HAS_DICTIONARY) &&
         (bytes[0] << 8 | bytes[1]) % HEADER_CHECK == 0;
}

Codec codec_of(Text start) {
  if (is_gzip(start)) return CODEC_DEFLATE;
  // pzstd starts a file with a skippable frame.
  bool skippable = start.length && (*start.data & 0xF0) == 0x50 &&
                   text_starts_with(text_skip(start, 1), TEXT("\x2a\x4d\x18"));
  return skippable || text_starts_with(start, TEXT("\x28\xb5\x2f\xfd")) ? CODEC_ZSTD : CODEC_NONE;
}

bool is_sane_ratio(uint64_t packed, uint64_t unpacked) {
  return unpacked <= ((uint64_t)FREE_UNPACKED_MIB << 20) + packed * GREATEST_RATIO;
}

bool refuse_ratio(Error *error) {
  return FAIL(error,
              "it unpacks to more than %d MiB plus %d times its own size, as no real trace does",
              FREE_UNPACKED_MIB, GREATEST_RATIO);
}

static Text rest_of(const Expander *expander) {
  return text_skip(expander->compressed, expander->position);
}

static void start_member(Expander *expander, Codec codec) {
  expander->member = codec;
  if (codec == CODEC_DEFLATE) {
    isal_inflate_init(&expander->deflate);
    expander->deflate.crc_flag = is_gzip(rest_of(expander)) ? ISAL_GZIP : ISAL_ZLIB;
  } else if (codec == CODEC_ZSTD && !expander->zstd) {
    expander->zstd = ZSTD_createDCtx();
    if (!expander->zstd) out_of_memory();
    // What `zstd --long` writes is refused otherwise.
    ZSTD_DCtx_setParameter(expander->zstd, ZSTD_d_windowLogMax,
                           ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
  }
}

Expander *expander_new(Codec codec, Text compressed) {
  Expander *expander = xmalloc(sizeof *expander);  // The library's large state needs no zeroing.
  expander->compressed = compressed;
  expander->position = 0;
  expander->has_text_between = codec == CODEC_ATRACE;
  expander->zstd = NULL;
  start_member(expander, codec == CODEC_ATRACE ? CODEC_DEFLATE : codec);
  return expander;
}

size_t expander_position(const Expander *expander) { return expander->position; }

void expander_free(Expander *expander) {
  if (expander) ZSTD_freeDCtx(expander->zstd);
  free(expander);
}

// Each step gives EXPAND_DONE at the end of a member.

static ExpandStatus step_deflate(Expander *expander, Buffer *out, size_t room) {
  struct inflate_state *state = &expander->deflate;
  Text rest = rest_of(expander);
  uint32_t given = (uint32_t)MIN(rest.length, LARGEST_STEP);
  state->next_in = (uint8_t *)rest.data;
  state->avail_in = given;
  state->next_out = (uint8_t *)out->data + out->length;
  state->avail_out = (uint32_t)MIN(room, LARGEST_STEP);
  int result = isal_inflate(state);
  buffer_truncate(out, (size_t)((char *)state->next_out - out->data));
  expander->position += given - MIN(given, state->avail_in);
  if (result != ISAL_DECOMP_OK) return EXPAND_DAMAGED;
  if (state->block_state == ISAL_BLOCK_FINISH) {
    expander->position -= (size_t)state->read_in_length / 8;  // It reads ahead past a zlib stream.
    return EXPAND_DONE;
  }
  return state->avail_out && !rest_of(expander).length ? EXPAND_CUT_SHORT : EXPAND_MORE;
}

static ExpandStatus step_zstd(Expander *expander, Buffer *out, size_t room) {
  ZSTD_inBuffer input = {expander->compressed.data, expander->compressed.length,
                         expander->position};
  ZSTD_outBuffer output = {out->data, out->length + room, out->length};
  size_t result = ZSTD_decompressStream(expander->zstd, &output, &input);
  buffer_truncate(out, output.pos);
  expander->position = input.pos;
  if (ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation) out_of_memory();
  if (ZSTD_isError(result)) return EXPAND_DAMAGED;
  if (!result) return EXPAND_DONE;
  return output.pos < output.size && input.pos == input.size ? EXPAND_CUT_SHORT : EXPAND_MORE;
}

static ExpandStatus step_plain(Expander *expander, Buffer *out, size_t room) {
  Text rest = rest_of(expander);
  rest.length = MIN(rest.length, room);
  buffer_add(out, rest);
  expander->position += rest.length;
  return rest_of(expander).length ? EXPAND_MORE : EXPAND_DONE;
}

// Moves to the zlib stream after the next line "TRACE:".
static bool find_capture(Expander *expander) {
  Text before, rest = rest_of(expander);
  while (!is_zlib(rest)) {
    if (!text_split(rest, TEXT("TRACE:"), &before, &rest)) return false;
    while (rest.length && (*rest.data == '\r' || *rest.data == '\n')) rest = text_skip(rest, 1);
  }
  expander->position = expander->compressed.length - rest.length;
  return true;
}

static ExpandStatus start_next_member(Expander *expander) {
  if (expander->has_text_between && !find_capture(expander)) return EXPAND_DONE;
  Text rest = rest_of(expander);
  Codec codec = codec_of(rest);
  if (!codec && !expander->has_text_between) {
    if (shell_trailing_noise(rest) == rest.length) return EXPAND_DONE;
    if (!is_zlib(rest) && *rest.data != '\n')
      return rest.length < 4 ? EXPAND_CUT_SHORT : EXPAND_DAMAGED;
  }
  start_member(expander, is_zlib(rest) ? CODEC_DEFLATE : codec);
  return EXPAND_MORE;
}

ExpandStatus expander_read(Expander *expander, Buffer *out, size_t limit) {
  static ExpandStatus (*const steps[])(Expander *, Buffer *, size_t) = {
      [CODEC_NONE] = step_plain, [CODEC_DEFLATE] = step_deflate, [CODEC_ZSTD] = step_zstd};
  buffer_reserve(out, limit);
  ExpandStatus status = EXPAND_MORE;
  for (size_t end = out->length + limit; status == EXPAND_MORE && out->length < end;) {
    status = steps[expander->member](expander, out, end - out->length);
    if (status == EXPAND_DONE) status = start_next_member(expander);
  }
  return status;
}
