// Numbers at seven bits to a byte, the least first, as protobuf has them.
#pragma once

#include <stdint.h>

enum { LONGEST_VARINT = 10 };

// `out` has room for LONGEST_VARINT bytes. Gives the end of what it wrote.
static inline uint8_t *varint_put(uint8_t *out, uint64_t value) {
  for (; value >= 0x80; value >>= 7) *out++ = (uint8_t)(value | 0x80);
  *out++ = (uint8_t)value;
  return out;
}
