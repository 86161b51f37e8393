#include "importers/input/spill.h"

// A multiple of every page size. What stays unused of an extent is a hole in the file.
enum { EXTENT_SIZE = 32 << 20 };

static void add_extent(Spill *spill, size_t least) {
  if (spill->extents.count) {
    spill->file.size += vec_last(&spill->extents).length - spill->used;
  } else {
    spill->file = trace_file_temporary();
  }
  size_t length = (least + EXTENT_SIZE - 1) / EXTENT_SIZE * EXTENT_SIZE;
  vec_push(&spill->extents, trace_file_map_part(&spill->file, spill->file.size, length));
  spill->used = 0;
}

Text spill_keep(Spill *spill, Text bytes) {
  if (!bytes.length) return (Text){0};
  if (!spill->extents.count || vec_last(&spill->extents).length - spill->used < bytes.length) {
    add_extent(spill, bytes.length);
  }
  trace_file_append(&spill->file, bytes);
  spill->used += bytes.length;
  return (Text){vec_last(&spill->extents).data + spill->used - bytes.length, bytes.length};
}

void spill_free(Spill *spill) {
  if (spill->extents.count) trace_file_close(&spill->file);
  VEC_EACH (extent, &spill->extents) trace_file_unmap(*extent);
  vec_free(&spill->extents);
}
