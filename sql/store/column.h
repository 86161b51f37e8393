// One column of 64-bit cells, in which 0 is NULL. Full blocks of rows are packed to the fewest
// bytes that span their values, so a time takes four bytes, a CPU one, and an unused column none.
#pragma once

#include <stddef.h>

#include "sql/base/arena.h"
#include "sql/base/vec.h"

enum { BLOCK_BITS = 10, BLOCK_ROWS = 1 << BLOCK_BITS };

typedef struct {
  void *cells;     // Each is 0 for NULL, else the cell less `base`.
  uint64_t base;   // With no cells, the value of every row.
  uint32_t width;  // Bytes a cell: 0, 1, 2, 4 or 8.
} Block;

// Where a table's packed blocks live. A block that had to widen is reused for another.
typedef struct {
  Arena arena;
  void *unused[9];  // By width, a list linked through each block's first bytes.
} BlockHeap;

typedef struct {
  uint64_t *open;  // The BLOCK_ROWS cells that follow the packed blocks, as they are.
  VEC(Block) packed;
} Column;

static inline uint64_t block_get(const Block *block, size_t index) {
  uint64_t cell;
  switch (block->width) {
    case 0: return block->base;
    case 1: cell = ((const uint8_t *)block->cells)[index]; break;
    case 2: cell = ((const uint16_t *)block->cells)[index]; break;
    case 4: cell = ((const uint32_t *)block->cells)[index]; break;
    default: return ((const uint64_t *)block->cells)[index];
  }
  return cell ? block->base + cell : 0;
}

static inline uint64_t column_get(const Column *column, Id row) {
  size_t block = row >> BLOCK_BITS, index = row & (BLOCK_ROWS - 1);
  if (block >= column->packed.count) return column->open[index];
  return block_get(&column->packed.items[block], index);
}

void column_set_packed(Column *column, BlockHeap *heap, Id row, uint64_t cell);

static inline void column_set(Column *column, BlockHeap *heap, Id row, uint64_t cell) {
  if (row >> BLOCK_BITS >= column->packed.count) {
    column->open[row & (BLOCK_ROWS - 1)] = cell;
  } else {
    column_set_packed(column, heap, row, cell);
  }
}

// Packs the open block, which is full, and opens one of NULLs.
void column_pack(Column *column, BlockHeap *heap);
// Copies the cells of rows [first, first + count) to `out`: the fast way to scan.
void column_read(const Column *column, Id first, size_t count, uint64_t *out);
