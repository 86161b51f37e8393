#include "sql/store/select.h"

// A loop of this shape, with a fixed count, is one that compilers make vectors of.
#define DEFINE_MARK(Type)                                                               \
  static void mark_##Type(const uint8_t *restrict cells, uint64_t least, uint64_t span, \
                          uint8_t *restrict marks) {                                    \
    for (size_t i = 0; i < BLOCK_ROWS; i++) {                                           \
      Type offset;                                                                      \
      memcpy(&offset, cells + i * sizeof offset, sizeof offset);                        \
      marks[i] = (Type)(offset - (Type)least) <= (Type)span;                            \
    }                                                                                   \
  }

DEFINE_MARK(uint8_t)
DEFINE_MARK(uint16_t)
DEFINE_MARK(uint32_t)

static Id list_marked(const uint8_t *marks, Id first, Id *rows) {
  Id count = 0;
  for (Id at = 0; at < BLOCK_ROWS; at += sizeof(uint64_t)) {
    uint64_t word;
    memcpy(&word, marks + at, sizeof word);
    for (; word; word &= word - 1) rows[count++] = first + at + (Id)__builtin_ctzll(word) / 8;
  }
  return count;
}

bool column_select(const Column *column, Id first, uint64_t low, uint64_t high, Id *rows,
                   Id *count) {
  if (BYTE_ORDER != LITTLE_ENDIAN || !low || first % BLOCK_ROWS ||
      first >> BLOCK_BITS >= column->packed.count)
    return false;
  const Block *block = &column->packed.items[first >> BLOCK_BITS];
  if (!block->width) return false;
  uint64_t least = low > block->base ? low - block->base : 1;
  uint64_t greatest = high > block->base ? MIN(high - block->base, UINT64_MAX >> block->excess) : 0;
  *count = 0;
  if (least > greatest) return true;
  uint8_t marks[BLOCK_ROWS];
  switch (block->width) {
    case 1: mark_uint8_t(block->cells, least, greatest - least, marks); break;
    case 2: mark_uint16_t(block->cells, least, greatest - least, marks); break;
    case 4: mark_uint32_t(block->cells, least, greatest - least, marks); break;
    default: return false;
  }
  *count = list_marked(marks, first, rows);
  return true;
}
