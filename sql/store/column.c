#include "sql/store/column.h"

static uint64_t greatest_offset(uint32_t width) { return UINT64_MAX >> (64 - 8 * width); }

static void *take_cells(BlockHeap *heap, uint32_t width) {
  void *cells = heap->unused[width];
  if (!cells) return arena_alloc(&heap->arena, (size_t)width * BLOCK_ROWS);
  memcpy(&heap->unused[width], cells, sizeof cells);
  return cells;
}

static void return_cells(BlockHeap *heap, const Block *block) {
  if (!block->width) return;
  memcpy(block->cells, &heap->unused[block->width], sizeof block->cells);
  heap->unused[block->width] = block->cells;
}

#define NARROW(Cell)                                                          \
  for (size_t i = 0; i < BLOCK_ROWS; i++) {                                   \
    ((Cell *)block.cells)[i] = cells[i] ? (Cell)(cells[i] - block.base) : 0; \
  }

static Block pack(const uint64_t *restrict cells, BlockHeap *heap) {
  uint64_t differences = 0;
  for (size_t i = 0; i < BLOCK_ROWS; i++) differences |= cells[i] ^ cells[0];
  if (!differences) return (Block){.base = cells[0]};

  uint64_t below = UINT64_MAX, greatest = 0;  // A NULL wraps round, so it never lowers `below`.
  for (size_t i = 0; i < BLOCK_ROWS; i++) {
    below = MIN(below, cells[i] - 1);
    greatest = MAX(greatest, cells[i]);
  }
  Block block = {.width = 1};
  while (greatest - below > greatest_offset(block.width)) block.width *= 2;
  // Room is left on both sides, so that later changes repack a block only a few times.
  uint64_t room = (greatest_offset(block.width) - (greatest - below)) / 2;
  block.base = block.width == 8 ? 0 : below - MIN(below, room);
  block.cells = take_cells(heap, block.width);
  switch (block.width) {
    case 1: NARROW(uint8_t) break;
    case 2: NARROW(uint16_t) break;
    case 4: NARROW(uint32_t) break;
    default: memcpy(block.cells, cells, BLOCK_ROWS * sizeof *cells);
  }
  return block;
}

void column_pack(Column *column, BlockHeap *heap) {
  Block block = pack(column->open, heap);
  vec_push(&column->packed, block);
  if (block.width || block.base) memset(column->open, 0, BLOCK_ROWS * sizeof *column->open);
}

static bool store_if_it_fits(Block *block, size_t index, uint64_t cell) {
  if (!block->width) return cell == block->base;
  uint64_t offset = cell ? cell - block->base : 0;
  if (cell && (cell <= block->base || offset > greatest_offset(block->width))) return false;
  switch (block->width) {
    case 1: ((uint8_t *)block->cells)[index] = (uint8_t)offset; break;
    case 2: ((uint16_t *)block->cells)[index] = (uint16_t)offset; break;
    case 4: ((uint32_t *)block->cells)[index] = (uint32_t)offset; break;
    default: ((uint64_t *)block->cells)[index] = offset;
  }
  return true;
}

void column_set_packed(Column *column, BlockHeap *heap, Id row, uint64_t cell) {
  Block *block = &column->packed.items[row >> BLOCK_BITS];
  Id index = row & (BLOCK_ROWS - 1);
  if (store_if_it_fits(block, index, cell)) return;
  uint64_t cells[BLOCK_ROWS];
  column_read(column, row - index, BLOCK_ROWS, cells);
  cells[index] = cell;
  return_cells(heap, block);
  *block = pack(cells, heap);
}

#define WIDEN(Cell)                                          \
  for (size_t i = 0; i < count; i++) {                       \
    uint64_t offset = ((const Cell *)block.cells)[first + i]; \
    out[i] = offset ? block.base + offset : 0;               \
  }

static void read_block(Block block, size_t first, size_t count, uint64_t *restrict out) {
  switch (block.width) {
    case 0:
      for (size_t i = 0; i < count; i++) out[i] = block.base;
      break;
    case 1: WIDEN(uint8_t) break;
    case 2: WIDEN(uint16_t) break;
    case 4: WIDEN(uint32_t) break;
    default: memcpy(out, (const uint64_t *)block.cells + first, count * sizeof *out);
  }
}

void column_read(const Column *column, Id first, size_t count, uint64_t *out) {
  const Block open = {.cells = column->open, .width = 8};
  for (size_t row = first, end = first + count; row < end;) {
    size_t block = row >> BLOCK_BITS, index = row & (BLOCK_ROWS - 1);
    size_t run = MIN(end - row, BLOCK_ROWS - index);
    read_block(block < column->packed.count ? column->packed.items[block] : open, index, run, out);
    row += run;
    out += run;
  }
}
