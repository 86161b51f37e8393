// A bounds-checked cursor over protobuf bytes, for the few messages that make up most of a trace.
// The others are unpacked by protobuf-c: see unpack.h.
#pragma once

#include <endian.h>

#include "sql/base/numbers.h"
#include "sql/base/text.h"

typedef enum { WIRE_VARINT = 0, WIRE_FIXED64 = 1, WIRE_BYTES = 2, WIRE_FIXED32 = 5 } WireType;

typedef struct {
  const uint8_t *at, *end;
} Wire;

typedef struct {
  uint32_t number;
  WireType type;
  uint64_t value;  // 0 for WIRE_BYTES.
  Text bytes;      // Its data is NULL for the other types.
} Field;

#define WIRE_INLINE static inline __attribute__((always_inline))

WIRE_INLINE Wire wire_of(Text bytes) {
  const uint8_t *at = (const uint8_t *)bytes.data;
  return (Wire){at, bytes.length ? at + bytes.length : at};
}

WIRE_INLINE Text wire_rest(Wire wire) {
  return (Text){(const char *)wire.at, (size_t)(wire.end - wire.at)};
}

// After a read has failed: true at the end of the bytes, false at damage.
WIRE_INLINE bool wire_done(Wire wire) { return wire.at == wire.end; }

WIRE_INLINE uint64_t wire_word(const uint8_t *at) {
  uint64_t word;
  memcpy(&word, at, sizeof word);
  return le64toh(word);
}

// The number in the low seven bits of each of the word's bytes, least significant first.
WIRE_INLINE uint64_t wire_gather(uint64_t word) {
  word = (word & 0x007F007F007F007F) | (word & 0x7F007F007F007F00) >> 1;
  word = (word & 0x00003FFF00003FFF) | (word & 0x3FFF00003FFF0000) >> 2;
  return (word & 0x000000000FFFFFFF) | (word & 0x0FFFFFFF00000000) >> 4;
}

// Each read gives false, and leaves the cursor where it was, at the end of the bytes or at damage.

WIRE_INLINE bool wire_varint(Wire *wire, uint64_t *value) {
  const uint8_t *at = wire->at;
  if (wire->end - at >= 8) {
    uint64_t word = wire_word(at), stops = ~word & 0x8080808080808080;
    if (__builtin_expect(stops != 0, 1)) {
      *value = wire_gather(word & (stops ^ (stops - 1)));
      wire->at = at + __builtin_ctzll(stops) / 8 + 1;
      return true;
    }
  }
  uint64_t result = 0;
  for (unsigned shift = 0; at != wire->end && shift < 64; shift += 7) {
    uint8_t byte = *at++;
    result |= (uint64_t)(byte & 0x7F) << shift;
    if (byte < 0x80) {
      *value = result;
      wire->at = at;
      return true;
    }
  }
  return false;
}

// The same, and faster where the number is usually below 128.
WIRE_INLINE bool wire_small_varint(Wire *wire, uint64_t *value) {
  if (wire->at == wire->end) return false;
  if (*wire->at >= 0x80) return wire_varint(wire, value);
  *value = *wire->at++;
  return true;
}

WIRE_INLINE bool wire_fixed(Wire *wire, size_t size, uint64_t *value) {
  if ((size_t)(wire->end - wire->at) < size) return false;
  uint64_t word = 0;
  memcpy(&word, wire->at, size);
  *value = le64toh(word);
  wire->at += size;
  return true;
}

// A length and that many bytes.
WIRE_INLINE bool wire_bytes(Wire *wire, Text *bytes) {
  Wire rest = *wire;
  uint64_t length;
  if (!wire_small_varint(&rest, &length) || length > (size_t)(rest.end - rest.at)) return false;
  *bytes = (Text){(const char *)rest.at, (size_t)length};
  wire->at = rest.at + length;
  return true;
}

// The next field of a message: `for (Wire wire = wire_of(bytes); wire_next(&wire, &field);)`.
WIRE_INLINE bool wire_next(Wire *wire, Field *field) {
  Wire rest = *wire;
  uint64_t tag;
  if (!wire_small_varint(&rest, &tag) || tag > UINT32_MAX) return false;
  *field = (Field){.number = (uint32_t)(tag >> 3), .type = (WireType)(tag & 7)};
  bool read = field->type == WIRE_VARINT    ? wire_small_varint(&rest, &field->value)
              : field->type == WIRE_BYTES   ? wire_bytes(&rest, &field->bytes)
              : field->type == WIRE_FIXED64 ? wire_fixed(&rest, 8, &field->value)
              : field->type == WIRE_FIXED32 ? wire_fixed(&rest, 4, &field->value)
                                            : false;
  if (read) wire->at = rest.at;
  return read;
}

// The first field of `message` that has this number.
static inline bool wire_find(Text message, uint32_t number, Field *field) {
  for (Wire wire = wire_of(message); wire_next(&wire, field);) {
    if (field->number == number) return true;
  }
  return false;
}

static inline double field_double(const Field *field) {
  double real;
  memcpy(&real, &field->value, sizeof real);
  return real;
}
