// Advice to the kernel about large allocations.
#pragma once

#include <stdint.h>
#include <sys/mman.h>

enum { HUGE_PAGE = 2 << 20 };

// For memory that has not been touched and soon all will be. Huge pages are quicker to fault in,
// and spare a table that is read at random a page walk on every access.
static inline void prefer_huge_pages(void *memory, size_t size) {
  size_t skipped = -(uintptr_t)memory % HUGE_PAGE;
  if (size < skipped + HUGE_PAGE) return;
  madvise((char *)memory + skipped, (size - skipped) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
}
