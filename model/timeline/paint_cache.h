// The strips that have been painted for one window, since most keys leave the window as it is.
#pragma once

#include "model/timeline/strip.h"

// A zeroed cache is empty. Its strips must outlive it.
typedef struct {
  Window window;
  Map places;  // In `bins`, by the strip's address.
  VEC(Bin) bins;
} PaintCache;

// As strip_paint. The bins last until the next call.
const Bin *paint_cached(PaintCache *cache, const Strip *strip, Window window);
void paint_cache_free(PaintCache *cache);
