// One column of 64-bit cells, in which 0 is NULL. Full blocks of rows are packed to the fewest
// bytes that span their values, so a time takes four bytes, a CPU one, and an unused column none.
#pragma once

#include <endian.h>
#include <stdatomic.h>
#include <stddef.h>

#include "sql/base/arena.h"
#include "sql/base/vec.h"

enum { BLOCK_BITS = 10, BLOCK_ROWS = 1 << BLOCK_BITS };

typedef struct {
  uint8_t *cells;  // Little-endian. Each is 0 for NULL, else the cell less `base`.
  uint64_t base;
  uint32_t width;   // Bytes a cell, up to 8. With 0, every row has the first.
  uint32_t excess;  // How many of the 64 bits read at a cell are not its own.
} Block;

// Where a table's packed blocks live. A block that had to widen is reused for another.
typedef struct {
  Arena arena;
  size_t size;
  void *unused[9];                   // By width, a list linked through each block's first bytes.
  char *announced, *_Atomic wanted;  // The huge page that it will reach next.
} BlockHeap;

// Faults in the memory that the heap will need next. It is for a thread with time to spare, while
// another adds rows.
void block_heap_prepare(BlockHeap *heap);

typedef struct {
  uint64_t *open;  // The BLOCK_ROWS cells that follow the packed blocks, as they are.
  // The first row of the open block, once that has been written to; until then, NO_ID. So one
  // test serves a write, and a block that nothing was written to is never looked at.
  Id written_from;
  Id moved;  // In the front of a sieve, how many rows have moved on to the real table.
  VEC(Block) packed;
  struct Front *front;
} Column;

// These reach a row that has moved on; see sieve.h.
__attribute__((cold, pure)) uint64_t front_get(const Column *column, Id row);
void front_set(const Column *column, Id row, uint64_t cell);

static inline uint64_t block_get(const Block *block, size_t index) {
  uint64_t word;
  memcpy(&word, block->cells + index * block->width, sizeof word);
  uint64_t offset = le64toh(word) & UINT64_MAX >> block->excess;
  return offset + (block->base & -(uint64_t)(offset != 0));
}

static inline uint64_t column_get(const Column *column, Id row) {
  size_t block = row >> BLOCK_BITS, index = row & (BLOCK_ROWS - 1);
  if (block < column->packed.count) return block_get(&column->packed.items[block], index);
  return row < column->moved ? front_get(column, row) : column->open[index];
}

void column_set_slowly(Column *column, BlockHeap *heap, Id row, uint64_t cell);

static inline void column_set(Column *column, BlockHeap *heap, Id row, uint64_t cell) {
  if (__builtin_expect(row >= column->written_from, 1)) {
    column->open[row & (BLOCK_ROWS - 1)] = cell;
  } else {
    column_set_slowly(column, heap, row, cell);
  }
}

// Packs the open block, which is full, and opens one of NULLs.
void column_pack(Column *column, BlockHeap *heap);
// Copies the cells of rows [first, first + count) to `out`: the fast way to scan.
void column_read(const Column *column, Id first, size_t count, uint64_t *out);
// Gives `column` the cells of another of its table, at no cost in memory. Neither may change after.
void column_mirror(Column *column, const Column *original);
