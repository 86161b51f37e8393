#include "sql/base/map.h"

#include "sql/base/memory.h"
#include "sql/base/pages.h"

// The slot that holds `key`, which is not 0, or the free one where it belongs.
static MapEntry *probe(const Map *map, uint64_t key) {
  size_t at = map_home(map, key);
  while (map->entries[at].key && map->entries[at].key != key) at = (at + 1) & (map->capacity - 1);
  return &map->entries[at];
}

static bool has_room(size_t capacity, size_t count) { return count <= capacity / 8 * 5; }

void map_reserve(Map *map, size_t count) {
  if (map->entries && has_room(map->capacity, count)) return;
  Map old = *map;
  map->capacity = 8;
  while (!has_room(map->capacity, count)) map->capacity *= 2;
  map->entries = NEW_ARRAY(MapEntry, map->capacity + 1);
  prefer_huge_pages(map->entries, map->capacity * sizeof(MapEntry));
  if (!old.entries) return;
  for (size_t i = 0; i < old.capacity; i++) {
    if (old.entries[i].key) *probe(map, old.entries[i].key) = old.entries[i];
  }
  map->entries[map->capacity] = old.entries[old.capacity];
  free(old.entries);
}

uint64_t *map_slot(Map *map, uint64_t key, uint64_t initial) {
  map_reserve(map, map->count + 1);
  MapEntry *entry = key ? probe(map, key) : &map->entries[map->capacity];
  if (key ? !entry->key : !map->has_zero) {
    *entry = (MapEntry){key, initial};
    map->has_zero |= !key;
    map->count++;
  }
  return &entry->value;
}

bool map_remove(Map *map, uint64_t key) {
  if (!map_find(map, key)) return false;
  map->count--;
  if (!key) {
    map->has_zero = false;
    return true;
  }
  // Later entries of the run move up, so that no search stops early at the hole.
  size_t mask = map->capacity - 1, hole = (size_t)(probe(map, key) - map->entries);
  for (size_t at = (hole + 1) & mask; map->entries[at].key; at = (at + 1) & mask) {
    size_t from_home = (at - map_home(map, map->entries[at].key)) & mask;
    if (from_home < ((at - hole) & mask)) continue;
    map->entries[hole] = map->entries[at];
    hole = at;
  }
  map->entries[hole].key = 0;
  return true;
}

void map_free(Map *map) {
  free(map->entries);
  *map = (Map){0};
}

MapEntry *map_next(const Map *map, const MapEntry *entry) {
  size_t at = entry ? (size_t)(entry - map->entries) + 1 : 0;
  while (at < map->capacity && !map->entries[at].key) at++;
  bool found = at < map->capacity || (at == map->capacity && map->has_zero);
  return found ? &map->entries[at] : NULL;
}
