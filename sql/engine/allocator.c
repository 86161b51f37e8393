#include "sql/engine/allocator.h"

#include <malloc.h>
#include <sqlite3.h>

#include "sql/base/memory.h"

static void *allocate(int size) { return xmalloc((size_t)size); }

static void *reallocate(void *memory, int size) { return xrealloc(memory, (size_t)size, 1); }

static int size_of(void *memory) { return (int)malloc_usable_size(memory); }

static int round_up(int size) { return (size + 7) & ~7; }

static int start(void *unused) {
  (void)unused;
  return SQLITE_OK;
}

void install_allocator(void) {
  const sqlite3_mem_methods methods = {allocate, free,     reallocate,
                                       size_of,  round_up, .xInit = start};
  sqlite3_config(SQLITE_CONFIG_MALLOC, &methods);
}
