// Many allocations that never move and are released together. A zeroed arena is empty.
#pragma once

#include <stddef.h>

#include "sql/base/memory.h"
#include "sql/base/text.h"

typedef struct {
  struct ArenaChunk *chunk;
  char *next;
  size_t left;
} Arena;

void arena_grow(Arena *arena, size_t size);

// Uninitialised memory, aligned to 8 bytes.
ALLOCATES static inline void *arena_alloc(Arena *arena, size_t size) {
  size = (size + 7) & ~(size_t)7;
  if (size >= arena->left || !arena->next) arena_grow(arena, size);
  void *memory = arena->next;
  arena->next += size;
  arena->left -= size;
  return memory;
}

ALLOCATES void *arena_zeroed(Arena *arena, size_t size);
// A NUL-terminated copy.
ALLOCATES char *arena_copy(Arena *arena, Text text);
ALLOCATES __attribute__((format(printf, 2, 3))) char *arena_format(Arena *arena, const char *format,
                                                                   ...);
// Forgets every allocation and keeps the newest chunk for reuse.
void arena_reset(Arena *arena);
void arena_free(Arena *arena);
