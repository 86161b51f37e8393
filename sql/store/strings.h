// Interned byte strings, numbered densely from 1. A string never moves, so any thread may read
// one whose id it holds while another interns more.
#pragma once

#include <pthread.h>

#include "sql/base/arena.h"
#include "sql/base/text.h"

typedef uint32_t StringId;
#define NO_STRING 0u

enum { STRING_PAGE_BITS = 16 };

typedef struct {
  const char ***pages;  // By id: bytes that follow their uint32_t length and end in NUL.
  uint32_t count;       // One more than the greatest id.
  struct StringSlot *slots;
  size_t slot_count;
  Arena arena;
  bool shared;  // Once set, interning and finding take the lock.
  pthread_mutex_t lock;
} StringPool;

void strings_init(StringPool *pool);
void strings_free(StringPool *pool);

// A text whose data is NULL gives NO_STRING.
StringId strings_intern(StringPool *pool, Text text);
// Starts fetching what interning `text` will read. Worth it for a batch, if the pool is large.
void strings_prefetch(const StringPool *pool, Text text);
// NO_STRING if the pool lacks it.
StringId strings_find(StringPool *pool, Text text);
// One more than the greatest id so far.
uint32_t strings_count(StringPool *pool);

// NULL for NO_STRING.
static inline const char *strings_get(const StringPool *pool, StringId id) {
  return pool->pages[id >> STRING_PAGE_BITS][id & ((1u << STRING_PAGE_BITS) - 1)];
}

static inline Text strings_text(const StringPool *pool, StringId id) {
  const char *data = strings_get(pool, id);
  uint32_t length = 0;
  if (data) memcpy(&length, data - sizeof length, sizeof length);
  return (Text){data, length};
}
