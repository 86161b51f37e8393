#include "importers/builder/memory_dumps.h"
#include "model/memory/ownership.h"
#include "tests/support/testing.h"
#include "tests/support/traces.h"

enum { SEEDS = 150, PROCESSES = 4, MOST_LAYERS = 4 };

typedef struct {
  Builder *builder;
  Random random;
  Arena arena;
  uint64_t last_id;
} World;

// A node, in a packet of its own. Gives its id.
static uint64_t describe_bytes(World *world, const char *parent, int32_t pid, int64_t size) {
  uint64_t id = ++world->last_id;
  dump_node(builder_memory_dump(world->builder, 1000, pid, MEMORY_DETAILED), id,
            arena_format(&world->arena, "%s/n%d", parent, (int)id), size);
  return id;
}

// The same, but it may have children, which nothing else describes.
static uint64_t describe_in_detail(World *world, const char *parent, int32_t pid, int64_t size) {
  uint64_t id = describe_bytes(world, parent, pid, size);
  const char *path = arena_format(&world->arena, "%s/n%d", parent, (int)id);
  while (random_chance(&world->random, 30)) {
    int64_t piece = random_between(&world->random, 0, size);
    describe_bytes(world, path, pid, piece);
    size -= piece;
  }
  return id;
}

static int32_t any_pid(World *world) {
  return (int32_t)random_between(&world->random, 1, PROCESSES);
}

static const char *any_folder(World *world) {
  static const char *const folders[] = {"malloc", "malloc/a", "malloc/a/b", "v8", "v8/c", "global"};
  return folders[random_between(&world->random, 0, COUNT_OF(folders) - 1)];
}

// Other nodes describe the same bytes again, in whole or in part, and others those.
// NOLINTNEXTLINE(misc-no-recursion): it goes no deeper than MOST_LAYERS.
static void add_owners(World *world, uint64_t target, int64_t size, int layer) {
  for (int64_t n = random_between(&world->random, 0, MOST_LAYERS - layer); n > 0; n--) {
    int32_t pid = any_pid(world);
    int64_t part =
        random_chance(&world->random, 40) ? size : random_between(&world->random, 0, size);
    uint64_t owner = describe_in_detail(world, any_folder(world), pid, part);
    dump_edge(builder_memory_dump(world->builder, 1000, pid, MEMORY_DETAILED), owner, target,
              (uint32_t)random_between(&world->random, 0, 2));
    add_owners(world, owner, part, layer + 1);
  }
}

// A pool, of which owners take pieces that do not overlap.
static void add_pool(World *world, int64_t size) {
  int32_t pid = any_pid(world);
  uint64_t pool = describe_bytes(world, "pools", pid, size);
  const char *path = arena_format(&world->arena, "pools/n%d", (int)pool);
  for (int64_t n = random_between(&world->random, 1, 3); n > 0; n--) {
    int64_t piece = random_between(&world->random, 0, size);
    size -= piece;
    add_owners(world, describe_bytes(world, path, pid, piece), piece, 1);
  }
}

static int64_t count_leaves_and_check_sums(const Store *store) {
  Id rows = memory_snapshot_node_rows(store);
  int64_t *below = NEW_ARRAY(int64_t, rows), leaves = 0;
  for (Id row = rows; row-- > 0;) {
    int64_t effective = memory_snapshot_node_effective_size(store, row);
    Id parent = memory_snapshot_node_parent_node_id(store, row);
    bool is_leaf = row + 1 == rows || memory_snapshot_node_parent_node_id(store, row + 1) != row;
    assert_true(effective >= 0 && memory_snapshot_node_size(store, row) >= 0);
    assert_true(is_leaf ? effective <= memory_snapshot_node_size(store, row)
                        : effective == below[row]);
    if (parent != NO_ID) below[parent] += effective;
    leaves += is_leaf;
  }
  free(below);
  return leaves;
}

// Gives the effective total, once every line that needs an explanation has been seen to have one.
static int64_t total_of_tree(Store *store) {
  Error error;
  MemoryAtlas *atlas = memory_atlas_new(store, NULL);
  MemoryTree *tree = memory_tree_new(atlas, &(MemoryQuery){.scope = WHOLE_TRACE}, NULL, &error);
  require(tree);
  assert_int_equal(tree->lines.count, memory_snapshot_node_rows(store) + tree->processes.count);
  VEC_EACH (line, &tree->lines) {
    Buffer text = {0};
    memory_add_explanation(tree, line, &text);
    assert_int_equal(text.length > 0, memory_line_size(tree, line, MEMORY_EFFECTIVE) <
                                          memory_line_size(tree, line, MEMORY_SIZE));
    assert_lacks(buffer_string(&text), "long chain");
    buffer_free(&text);
  }
  int64_t total = tree->total;
  memory_tree_free(tree);
  memory_atlas_free(atlas);
  return total;
}

TEST(effective_sizes_count_each_byte_once) {
  for (uint64_t seed = 1; seed <= SEEDS; seed++) {
    World world = {builder_new(), {seed}, {0}, 0};
    int64_t bytes = 0;
    for (int64_t n = random_between(&world.random, 1, 6); n > 0; n--) {
      int64_t size = random_between(&world.random, 1 << 20, 1 << 30);
      bytes += size;
      if (random_chance(&world.random, 30)) {
        add_pool(&world, size);
      } else {
        add_owners(&world, describe_in_detail(&world, any_folder(&world), any_pid(&world), size),
                   size, 1);
      }
    }
    Store *store = built_store(world.builder);
    assert_loaded_cleanly(store);
    // Each leaf is rounded down.
    assert_in_range(total_of_tree(store), bytes - count_leaves_and_check_sums(store), bytes);
    store_free(store);
    arena_free(&world.arena);
  }
}

static void add_any_node(World *world, Writer *dump, uint64_t ids) {
  static const char *const names[] = {"a", "b", "global", "<unspecified>"};
  const char *path = "";
  for (int64_t n = random_between(&world->random, 1, 4); n > 0; n--) {
    path = arena_format(&world->arena, "%s/%s", path,
                        names[random_between(&world->random, 0, COUNT_OF(names) - 1)]);
  }
  dump_node(dump, random_next(&world->random) % ids, path,
            random_chance(&world->random, 20) ? NO_INT : random_between(&world->random, 0, 1000));
  if (random_chance(&world->random, 10)) dump_weak(dump);
}

TEST(any_graph_gives_finite_sizes_that_add_up) {
  enum { IDS = 40 };
  for (uint64_t seed = 1; seed <= SEEDS; seed++) {
    World world = {builder_new(), {seed}, {0}, 0};
    for (int part = 0; part < PROCESSES; part++) {
      Writer *dump = builder_memory_dump(world.builder, 1000, any_pid(&world), MEMORY_LIGHT);
      for (int i = 0; i < 12; i++) {
        add_any_node(&world, dump, IDS);
        uint64_t owner = random_next(&world.random) % IDS;
        dump_edge(dump, owner, random_next(&world.random) % IDS, (uint32_t)i % 2);
      }
    }
    Store *store = built_store(world.builder);
    assert_true(count_leaves_and_check_sums(store) > 0);
    assert_true(total_of_tree(store) > 0);
    store_free(store);
    arena_free(&world.arena);
  }
}

RUN_TESTS(cmocka_unit_test(effective_sizes_count_each_byte_once),
          cmocka_unit_test(any_graph_gives_finite_sizes_that_add_up))
