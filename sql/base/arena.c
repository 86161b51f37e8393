#include "sql/base/arena.h"

#include <stdarg.h>

#include "sql/base/buffer.h"
#include "sql/base/numbers.h"

enum { FIRST_CHUNK = 2048, LARGEST_CHUNK = 4 << 20 };

typedef struct ArenaChunk {
  struct ArenaChunk *older;
  size_t size;
  char bytes[];
} ArenaChunk;

static void use_chunk(Arena *arena, ArenaChunk *chunk) {
  *arena = (Arena){chunk, chunk->bytes, chunk->size};
}

void arena_grow(Arena *arena, size_t size) {
  size_t usual = arena->chunk ? MIN(arena->chunk->size * 2, LARGEST_CHUNK) : FIRST_CHUNK;
  size = MAX(size, usual);
  ArenaChunk *chunk = xmalloc(sizeof *chunk + size);
  *chunk = (ArenaChunk){arena->chunk, size};
  use_chunk(arena, chunk);
}

void *arena_zeroed(Arena *arena, size_t size) { return memset(arena_alloc(arena, size), 0, size); }

char *arena_copy(Arena *arena, Text text) {
  char *copy = arena_alloc(arena, text.length + 1);
  if (text.length) memcpy(copy, text.data, text.length);
  copy[text.length] = '\0';
  return copy;
}

char *arena_format(Arena *arena, const char *format, ...) {
  Buffer formatted = {0};
  va_list arguments;
  va_start(arguments, format);
  buffer_vformat(&formatted, format, arguments);
  va_end(arguments);
  char *copy = arena_copy(arena, buffer_text(&formatted));
  buffer_free(&formatted);
  return copy;
}

static void free_chunks(ArenaChunk *chunk) {
  while (chunk) {
    ArenaChunk *older = chunk->older;
    free(chunk);
    chunk = older;
  }
}

void arena_reset(Arena *arena) {
  if (!arena->chunk) return;
  free_chunks(arena->chunk->older);
  arena->chunk->older = NULL;
  use_chunk(arena, arena->chunk);
}

void arena_free(Arena *arena) {
  free_chunks(arena->chunk);
  *arena = (Arena){0};
}
