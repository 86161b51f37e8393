#include "tests/support/memory_story.h"

#include <stdio.h>

#include "importers/builder/memory_dumps.h"
#include "tests/support/traces.h"

#define MIB (INT64_C(1) << 20)
#define SECOND INT64_C(1000000000)
enum { TILE = 1, GPU_TILE, RENDERER_TILE, GPU_MALLOC, RENDERER_MALLOC, FIRST_IMAGE };

static void add_gpu(Writer *dump) {
  dump_node(dump, TILE, "global/tile", NO_INT);
  dump_node(dump, GPU_TILE, "gpu/texture", 4 * MIB);
  dump_node(dump, GPU_MALLOC, "malloc", 2 * MIB);
  dump_edge(dump, GPU_TILE, TILE, 0);
}

static void add_renderer(Writer *dump, int images) {
  dump_node(dump, TILE, "global/tile", NO_INT);
  dump_node(dump, RENDERER_TILE, "cc/resource", 4 * MIB);
  dump_node(dump, RENDERER_MALLOC, "malloc", MIB);
  dump_edge(dump, RENDERER_TILE, TILE, 2);
  for (int image = 1; image <= images; image++) {
    char text[32];
    snprintf(text, sizeof text, "cache/image%d", image);
    dump_node(dump, FIRST_IMAGE + (uint64_t)image, text, image * (5 * MIB));
    dump_number(dump, "object_count", 100 - image, false);
    snprintf(text, sizeof text, "photo%d.png", image);
    dump_string(dump, "url", text);
  }
}

const char *memory_story(int32_t first_pid, int snapshots) {
  Builder *b = builder_new();
  builder_process(b, first_pid, "GPU");
  builder_process(b, first_pid + 1, "Renderer");
  builder_slice(b, 0, 10 * SECOND, first_pid, "run");
  for (int i = 1; i <= snapshots; i++) {
    add_gpu(builder_memory_dump(b, i * SECOND, first_pid, MEMORY_DETAILED));
    add_renderer(builder_memory_dump(b, i * SECOND, first_pid + 1, MEMORY_DETAILED), i);
  }
  return built_file(b);
}
