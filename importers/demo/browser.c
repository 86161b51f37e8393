// Snapshots of a browser's memory. One of its two tabs keeps every image that it decodes.
#include "importers/builder/memory_dumps.h"
#include "importers/demo/phone.h"

#define KIB INT64_C(1024)
enum { SNAPSHOTS = 8, BROWSER_PID = 5120, GPU_PID = 5163, FEED_PID = 5201, MAIL_PID = 5248 };
enum { TILE_KIB = 1024, IMAGE_KIB = 2400, CLIENT_IMPORTANCE = 2 };

// Sizes are in KiB. A process has a share of each, in tenths.
typedef struct {
  const char *path;
  int64_t size, growth, objects;
} Allocation;

static const Allocation EVERY_PROCESS[] = {
    {"malloc", 21400, 60, 0},
    {"malloc/allocated_objects", 17900, 55, 118000},
    {"malloc/metadata_fragmentation_caches", 2600, 5, 0},
    {0},
};

static const Allocation BROWSER[] = {
    {"java_heap", 14300, 20, 0},
    {"java_heap/allocated_objects", 9100, 20, 204000},
    {"sqlite/History", 1900, 8, 0},
    {"sqlite/Cookies", 640, 0, 0},
    {0},
};

static const Allocation RENDERER[] = {
    {"v8/main/heap/old_space", 16800, 310, 0},
    {"v8/main/heap/new_space", 4096, 0, 0},
    {"v8/main/heap/code_space", 2300, 40, 0},
    {"blink_gc/main/heap", 7400, 90, 0},
    {"blink_objects/Element", 1500, 44, 9400},
    {"blink_objects/LayoutObject", 1100, 30, 5100},
    {"blink_objects/ComputedStyle", 760, 6, 3300},
    {"skia/glyph_cache", 880, 0, 2100},
    {0},
};

typedef struct {
  Writer *dump;
  Arena *arena;
  int snapshot;
  int32_t pid;
} Dumper;

static uint64_t id_of(const Dumper *dumper, const char *path) {
  uint64_t id = text_starts_with(text_of(path), TEXT("global/")) ? 1 : (uint64_t)dumper->pid;
  for (; *path; path++) id = id * 131 + (uint8_t)*path;
  return id;
}

static void add_node(const Dumper *dumper, const char *path, int64_t kib) {
  dump_node(dumper->dump, id_of(dumper, path), path, kib == NO_INT ? NO_INT : kib * KIB);
}

static void add_edge(const Dumper *dumper, const char *owner, const char *target,
                     uint32_t importance) {
  dump_edge(dumper->dump, id_of(dumper, owner), id_of(dumper, target), importance);
}

static void add_allocations(const Dumper *dumper, const Allocation *allocation, int tenths) {
  for (; allocation->path; allocation++) {
    int64_t kib = (allocation->size + dumper->snapshot * allocation->growth) * tenths / 10;
    add_node(dumper, allocation->path, kib);
    if (!allocation->objects) continue;
    dump_number(dumper->dump, "object_count", allocation->objects * kib / allocation->size, false);
  }
}

// Bytes that `owner` took from another allocator, which shows them as a child with no size.
static void add_suballocation(const Dumper *dumper, const char *owner, const char *allocator) {
  const char *child = arena_format(dumper->arena, "%s/__%08x", allocator, (Id)id_of(dumper, owner));
  add_node(dumper, child, NO_INT);
  add_edge(dumper, owner, child, 0);
}

// A renderer and the GPU process both map each tile, and the renderer is charged for it.
static void add_tiles(const Dumper *dumper, int32_t client, int count) {
  bool is_client = dumper->pid == client;
  for (int tile = 1; tile <= count; tile++) {
    const char *shared = arena_format(dumper->arena, "global/%x%04x", client, tile);
    const char *path =
        is_client
            ? arena_format(dumper->arena, "cc/tile_memory/resource_%d", tile)
            : arena_format(dumper->arena, "gpu/shared_images/client_%d/tile_%d", client, tile);
    add_node(dumper, shared, NO_INT);
    add_node(dumper, path, TILE_KIB);
    dump_string(dumper->dump, "dimensions", "512x512");
    add_edge(dumper, path, shared, is_client ? CLIENT_IMPORTANCE : 0);
  }
}

static int tiles_of(int32_t pid, int snapshot) { return pid == FEED_PID ? 8 + snapshot % 3 : 4; }

static void add_images(const Dumper *dumper, int count) {
  for (int image = 1; image <= count; image++) {
    const char *path = arena_format(dumper->arena, "web_cache/Image_resources/%d", image);
    add_node(dumper, path, IMAGE_KIB + image % 3 * 200);
    dump_string(dumper->dump, "url",
                arena_format(dumper->arena, "https://feed.example/photo/%d.jpg", 4100 + image));
    dump_number(dumper->dump, "object_count", 1, false);
    add_suballocation(dumper, path, "partition_alloc/allocated_objects");
  }
  add_node(dumper, "partition_alloc/allocated_objects", 3100 + count * (IMAGE_KIB + 400));
}

static void add_process(const Dumper *dumper) {
  int32_t pid = dumper->pid;
  add_allocations(dumper, EVERY_PROCESS, pid == BROWSER_PID ? 16 : pid == MAIL_PID ? 5 : 10);
  if (pid == BROWSER_PID) {
    add_allocations(dumper, BROWSER, 10);
    add_suballocation(dumper, "sqlite/History", "malloc/allocated_objects");
    add_suballocation(dumper, "sqlite/Cookies", "malloc/allocated_objects");
  } else if (pid == GPU_PID) {
    add_tiles(dumper, FEED_PID, tiles_of(FEED_PID, dumper->snapshot));
    add_tiles(dumper, MAIL_PID, tiles_of(MAIL_PID, dumper->snapshot));
  } else {
    add_allocations(dumper, RENDERER, pid == FEED_PID ? 10 : 6);
    add_suballocation(dumper, "blink_objects/Element", "blink_gc/main/heap");
    add_suballocation(dumper, "blink_objects/LayoutObject", "blink_gc/main/heap");
    add_suballocation(dumper, "blink_objects/ComputedStyle", "blink_gc/main/heap");
    add_tiles(dumper, pid, tiles_of(pid, dumper->snapshot));
    add_images(dumper, pid == FEED_PID ? 2 + 2 * dumper->snapshot : 1);
  }
}

void write_browser(Builder *builder) {
  static const struct {
    int32_t pid;
    const char *name;
  } PROCESSES[] = {
      {BROWSER_PID, "Browser"}, {GPU_PID, "GPU"}, {FEED_PID, "Renderer"}, {MAIL_PID, "Renderer"}};
  Arena arena = {0};
  for (size_t i = 0; i < COUNT_OF(PROCESSES); i++) {
    int32_t pid = PROCESSES[i].pid;
    builder_process_at(builder, TRACE_START, pid, ZYGOTE_PID, -1, PROCESSES[i].name);
    for (int snapshot = 0; snapshot < SNAPSHOTS; snapshot++) {
      int64_t ts = TRACE_START + 400 * MS + snapshot * (750 * MS);
      add_process(
          &(Dumper){builder_memory_dump(builder, ts, pid, MEMORY_DETAILED), &arena, snapshot, pid});
    }
  }
  arena_free(&arena);
}
