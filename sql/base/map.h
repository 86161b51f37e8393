// A hash map from any 64-bit key to a 64-bit value. A zeroed map is empty.
// For longer keys, intern their bytes in a StringPool.
#pragma once

#include <stddef.h>

#include "sql/base/numbers.h"

typedef struct {
  uint64_t key, value;
} MapEntry;

typedef struct {
  MapEntry *entries;  // `capacity` slots, in which key 0 marks a free one, then the slot of key 0.
  size_t capacity, count;
  bool has_zero;
} Map;

static inline size_t map_home(const Map *map, uint64_t key) {
  key = (key ^ key >> 32) * UINT64_C(0x9E3779B97F4A7C15);
  return (size_t)(key ^ key >> 32) & (map->capacity - 1);
}

// The value of `key`, or NULL. The pointer lasts until the map next gains or loses a key.
static inline uint64_t *map_find(const Map *map, uint64_t key) {
  if (!map->entries) return NULL;
  if (!key) return map->has_zero ? &map->entries[map->capacity].value : NULL;
  for (size_t at = map_home(map, key);; at = (at + 1) & (map->capacity - 1)) {
    if (map->entries[at].key == key) return &map->entries[at].value;
    if (!map->entries[at].key) return NULL;
  }
}

static inline uint64_t map_get(const Map *map, uint64_t key, uint64_t fallback) {
  const uint64_t *value = map_find(map, key);
  return value ? *value : fallback;
}

static inline Id map_get_id(const Map *map, uint64_t key) { return (Id)map_get(map, key, NO_ID); }

// The value of `key`, which is added with the value `initial` if it is absent.
__attribute__((returns_nonnull)) uint64_t *map_slot(Map *map, uint64_t key, uint64_t initial);

static inline void map_put(Map *map, uint64_t key, uint64_t value) {
  *map_slot(map, key, value) = value;
}

// False if the key was absent.
bool map_remove(Map *map, uint64_t key);
// Makes room for `count` keys.
void map_reserve(Map *map, size_t count);
// Leaves the map empty and usable.
void map_free(Map *map);

// The entry after `entry`, in no particular order; NULL starts and ends the walk.
MapEntry *map_next(const Map *map, const MapEntry *entry);
// NOLINTNEXTLINE(bugprone-macro-parentheses): a declared name takes no brackets.
#define MAP_EACH(entry, map) for (MapEntry *entry = NULL; (entry = map_next(map, entry));)
