#include "sql/store/strings.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "sql/base/pages.h"

enum { PAGE_SIZE = 1 << STRING_PAGE_BITS, PAGES = 1 << 14, FIRST_SLOTS = 1024 };

typedef struct StringSlot {
  uint32_t hash;
  StringId id;
} StringSlot;

static const char **new_page(void) { return xmalloc(PAGE_SIZE * sizeof(const char *)); }

void strings_init(StringPool *pool) {
  *pool = (StringPool){.pages = xmalloc(PAGES * sizeof *pool->pages),
                       .count = 1,
                       .slots = NEW_ARRAY(StringSlot, FIRST_SLOTS),
                       .slot_count = FIRST_SLOTS};
  pool->pages[0] = new_page();
  pool->pages[0][NO_STRING] = NULL;
  pthread_mutex_init(&pool->lock, NULL);
}

void strings_free(StringPool *pool) {
  for (uint32_t first = 0; first < pool->count; first += PAGE_SIZE) {
    free(pool->pages[first / PAGE_SIZE]);
  }
  free(pool->pages);
  free(pool->slots);
  arena_free(&pool->arena);
  pthread_mutex_destroy(&pool->lock);
}

static uint32_t hash_of(Text text) { return (uint32_t)XXH3_64bits(text.data, text.length); }

static StringSlot *probe(const StringPool *pool, Text text, uint32_t hash) {
  for (size_t at = hash;; at++) {
    StringSlot *slot = &pool->slots[at & (pool->slot_count - 1)];
    if (!slot->id) return slot;
    if (slot->hash == hash && text_equal(strings_text(pool, slot->id), text)) return slot;
  }
}

static void double_slots(StringPool *pool) {
  size_t count = pool->slot_count * 2;
  StringSlot *slots = NEW_ARRAY(StringSlot, count);
  prefer_huge_pages(slots, count * sizeof *slots);
  for (size_t i = 0; i < pool->slot_count; i++) {
    if (!pool->slots[i].id) continue;
    size_t at = pool->slots[i].hash & (count - 1);
    while (slots[at].id) at = (at + 1) & (count - 1);
    slots[at] = pool->slots[i];
  }
  free(pool->slots);
  pool->slots = slots;
  pool->slot_count = count;
}

static StringId append(StringPool *pool, Text text) {
  if (text.length > UINT32_MAX) die("a string is longer than 4 GiB");
  if (pool->count / PAGE_SIZE == PAGES) die("more than 2^30 distinct strings");
  uint32_t length = (uint32_t)text.length;
  char *copy = (char *)arena_alloc(&pool->arena, sizeof length + length + 1) + sizeof length;
  memcpy(copy - sizeof length, &length, sizeof length);
  memcpy(copy, text.data, length);
  copy[length] = '\0';
  StringId id = pool->count++;
  if (id % PAGE_SIZE == 0) pool->pages[id / PAGE_SIZE] = new_page();
  pool->pages[id / PAGE_SIZE][id % PAGE_SIZE] = copy;
  return id;
}

static void lock(StringPool *pool) {
  if (pool->shared) pthread_mutex_lock(&pool->lock);
}

static void unlock(StringPool *pool) {
  if (pool->shared) pthread_mutex_unlock(&pool->lock);
}

StringId strings_intern(StringPool *pool, Text text) {
  if (!text.data) return NO_STRING;
  uint32_t hash = hash_of(text);
  lock(pool);
  StringSlot *slot = probe(pool, text, hash);
  StringId id = slot->id;
  if (!id) {
    id = append(pool, text);
    *slot = (StringSlot){hash, id};
    if (pool->count > pool->slot_count / 2) double_slots(pool);
  }
  unlock(pool);
  return id;
}

void strings_prefetch(const StringPool *pool, Text text) {
  __builtin_prefetch(&pool->slots[hash_of(text) & (pool->slot_count - 1)]);
}

StringId strings_find(StringPool *pool, Text text) {
  if (!text.data) return NO_STRING;
  lock(pool);
  StringId id = probe(pool, text, hash_of(text))->id;
  unlock(pool);
  return id;
}

uint32_t strings_count(StringPool *pool) {
  lock(pool);
  uint32_t count = pool->count;
  unlock(pool);
  return count;
}
