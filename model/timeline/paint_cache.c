#include "model/timeline/paint_cache.h"

enum { MOST_STRIPS = 512 };

const Bin *paint_cached(PaintCache *cache, const Strip *strip, Window window) {
  Window last = cache->window;
  if (last.from != window.from || last.step != window.step || last.columns != window.columns ||
      cache->places.count == MOST_STRIPS) {
    cache->window = window;
    cache->bins.count = 0;
    map_free(&cache->places);
  }
  size_t end = cache->bins.count, place = *map_slot(&cache->places, (uintptr_t)strip, end);
  if (place == end) {
    vec_resize(&cache->bins, end + (size_t)window.columns);
    strip_paint(strip, window, cache->bins.items + place);
  }
  return cache->bins.items + place;
}

void paint_cache_free(PaintCache *cache) {
  map_free(&cache->places);
  vec_free(&cache->bins);
}
