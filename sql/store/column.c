#include "sql/store/column.h"

#include <sys/mman.h>

#include "sql/base/pages.h"

// x86-64's baseline cannot compare 64-bit lanes, so the loops over a block are also built for AVX2.
// ThreadSanitizer cannot run the code that chooses between them, which comes before it starts.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && \
    !defined(__SANITIZE_THREAD__)
#define VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define VECTORISED
#endif

enum { HEAP_STEP = 16 * HUGE_PAGE };

static uint64_t greatest_offset(uint32_t width) { return UINT64_MAX >> (64 - 8 * width); }

// Faulting in a large table a small page at a time would take a good part of its import.
static void add_huge_pages(Arena *arena) {
  arena_grow(arena, HEAP_STEP);
  prefer_huge_pages(arena->next, arena->left);
}

static void announce_next_page(BlockHeap *heap) {
  size_t distance = -(uintptr_t)heap->arena.next % HUGE_PAGE;
  if (distance + HUGE_PAGE > heap->arena.left) return;
  char *page = heap->arena.next + distance;
  if (page != heap->announced) heap->wanted = heap->announced = page;
}

void block_heap_prepare(BlockHeap *heap) {
  enum { POPULATE_WRITE = 23 };  // Older headers lack its name, and older kernels refuse it.
  char *page = heap->wanted ? atomic_exchange(&heap->wanted, NULL) : NULL;
  if (page) madvise(page, HUGE_PAGE, POPULATE_WRITE);
}

static uint8_t *take_cells(BlockHeap *heap, uint32_t width) {
  uint8_t *cells = heap->unused[width];
  if (cells) {
    memcpy(&heap->unused[width], cells, sizeof(void *));
    return cells;
  }
  size_t size = (size_t)width * BLOCK_ROWS + sizeof(uint64_t);  // The last cell is read as a word.
  if (size >= heap->arena.left && heap->size >= HUGE_PAGE) add_huge_pages(&heap->arena);
  heap->size += size;
  announce_next_page(heap);
  cells = arena_alloc(&heap->arena, size);
  memset(cells + size - sizeof(uint64_t), 0, sizeof(uint64_t));
  return cells;
}

static void return_cells(BlockHeap *heap, const Block *block) {
  if (!block->width) return;
  memcpy(block->cells, &heap->unused[block->width], sizeof(void *));
  heap->unused[block->width] = block->cells;
}

static Block uniform_block(uint64_t cell) {
  static const uint8_t one_then_zeros[1 + sizeof(uint64_t)] = {1};
  return (Block){(uint8_t *)one_then_zeros + !cell, cell - 1, 0, 0};
}

typedef struct {
  uint64_t below, greatest;  // `below` is one less than the least cell that is not NULL.
} Range;

// Every cell's bits lie between the AND and the OR of them all, which are quick to find. Where
// that gives away too much, as across a power of two, the exact range is found instead.
VECTORISED static Range range_of(const uint64_t *restrict cells, bool *uniform) {
  uint64_t some = 0, all = UINT64_MAX, all_but_nulls = UINT64_MAX;
  for (size_t i = 0; i < BLOCK_ROWS; i++) {
    some |= cells[i];
    all &= cells[i];
    all_but_nulls &= cells[i] | -(uint64_t)(cells[i] == 0);
  }
  *uniform = some == all;
  if (all_but_nulls && some - all_but_nulls < UINT8_MAX) return (Range){all_but_nulls - 1, some};
  // Several running results, so that each comparison need not wait for the one before.
  int64_t below0 = INT64_MAX, below1 = INT64_MAX, top0 = INT64_MIN, top1 = INT64_MIN;
  for (size_t i = 0; i < BLOCK_ROWS / 2; i++) {
    uint64_t a = cells[i], b = cells[i + BLOCK_ROWS / 2];
    // A NULL wraps round, so it never lowers `below`.
    below0 = MIN(below0, (int64_t)signed_key((int64_t)(a - 1)));
    below1 = MIN(below1, (int64_t)signed_key((int64_t)(b - 1)));
    top0 = MAX(top0, (int64_t)signed_key((int64_t)a));
    top1 = MAX(top1, (int64_t)signed_key((int64_t)b));
  }
  return (Range){signed_key(MIN(below0, below1)), signed_key(MAX(top0, top1))};
}

static inline uint64_t offset_of(uint64_t cell, uint64_t base) {
  return cell - (base & -(uint64_t)(cell != 0));
}

VECTORISED static void narrow(const uint64_t *restrict cells, uint64_t base, size_t width,
                              uint8_t *restrict out) {
  if (width == 1) {
    for (size_t i = 0; i < BLOCK_ROWS; i++) out[i] = (uint8_t)offset_of(cells[i], base);
  } else if (width == 2) {
    for (size_t i = 0; i < BLOCK_ROWS; i++) {
      ((uint16_t *)out)[i] = htole16((uint16_t)offset_of(cells[i], base));
    }
  } else if (width == 4) {
    for (size_t i = 0; i < BLOCK_ROWS; i++) {
      ((uint32_t *)out)[i] = htole32((uint32_t)offset_of(cells[i], base));
    }
  } else {
    for (size_t i = 0; i < BLOCK_ROWS; i++) {
      uint64_t word = htole64(offset_of(cells[i], base));
      memcpy(out + i * width, &word, sizeof word);
    }
  }
}

static Block pack(const uint64_t *cells, BlockHeap *heap) {
  bool uniform;
  Range range = range_of(cells, &uniform);
  if (uniform) return uniform_block(cells[0]);
  uint32_t width = 1;
  while (range.greatest - range.below > greatest_offset(width)) width++;
  // Room is left on both sides, so that later changes repack a block only a few times.
  uint64_t room = (greatest_offset(width) - (range.greatest - range.below)) / 2;
  uint64_t base = width == 8 ? 0 : range.below - MIN(range.below, room);
  Block block = {take_cells(heap, width), base, width, 64 - 8 * width};
  narrow(cells, base, width, block.cells);
  return block;
}

void column_pack(Column *column, BlockHeap *heap) {
  bool written = column->written_from != NO_ID;
  vec_push(&column->packed, written ? pack(column->open, heap) : uniform_block(0));
  if (written) memset(column->open, 0, BLOCK_ROWS * sizeof *column->open);
  column->written_from = NO_ID;
}

static bool store_if_it_fits(Block *block, size_t index, uint64_t cell) {
  if (!block->width) return cell == block_get(block, 0);
  uint64_t offset = offset_of(cell, block->base), mask = greatest_offset(block->width), word;
  if (cell && (cell <= block->base || offset > mask)) return false;
  uint8_t *at = block->cells + index * block->width;
  memcpy(&word, at, sizeof word);
  word = htole64((le64toh(word) & ~mask) | offset);
  memcpy(at, &word, sizeof word);
  return true;
}

static void read_block(Block block, size_t first, size_t count, uint64_t *restrict out) {
  for (size_t i = 0; i < count; i++) out[i] = block_get(&block, first + i);
}

static void repack_with(Block *block, BlockHeap *heap, size_t index, uint64_t cell) {
  uint64_t cells[BLOCK_ROWS];
  read_block(*block, 0, BLOCK_ROWS, cells);
  cells[index] = cell;
  return_cells(heap, block);
  *block = pack(cells, heap);
}

void column_set_slowly(Column *column, BlockHeap *heap, Id row, uint64_t cell) {
  Id index = row & (BLOCK_ROWS - 1);
  if (row >> BLOCK_BITS < column->packed.count) {
    Block *block = &column->packed.items[row >> BLOCK_BITS];
    if (!store_if_it_fits(block, index, cell)) repack_with(block, heap, index, cell);
  } else if (row < column->moved) {
    front_set(column, row, cell);
  } else {
    column->written_from = MAX(row - index, column->moved);
    column->open[index] = cell;
  }
}

void column_read(const Column *column, Id first, size_t count, uint64_t *out) {
  for (size_t row = first, end = first + count; row < end;) {
    size_t block = row >> BLOCK_BITS, index = row & (BLOCK_ROWS - 1);
    size_t run = MIN(end - row, BLOCK_ROWS - index);
    if (block < column->packed.count) {
      read_block(column->packed.items[block], index, run, out);
    } else {
      memcpy(out, column->open + index, run * sizeof *out);
    }
    row += run;
    out += run;
  }
}

void column_mirror(Column *column, const Column *original) {
  for (size_t i = 0; i < original->packed.count; i++) {
    column->packed.items[i] = original->packed.items[i];
  }
  memcpy(column->open, original->open, BLOCK_ROWS * sizeof *column->open);
  column->written_from = original->written_from;
}
