#include "importers/builder/memory_dumps.h"
#include "tests/support/sql.h"
#include "tests/support/testing.h"
#include "tests/support/traces.h"

#define NODES                                                                                     \
  "SELECT pid, path, size, effective_size FROM memory_snapshot_node n "                           \
  "JOIN process_memory_snapshot p ON p.id = process_snapshot_id JOIN process USING (upid) ORDER " \
  "BY n.id"
#define PATHS "SELECT group_concat(path, ' ') FROM memory_snapshot_node"
#define EDGES                                                 \
  "SELECT s.path, t.path, ignored FROM memory_snapshot_edge " \
  "JOIN memory_snapshot_node s ON s.id = source_node_id "     \
  "JOIN memory_snapshot_node t ON t.id = target_node_id ORDER BY 1, 2, 3"

static Writer *dump_of(Builder *b, int32_t pid) {
  return builder_memory_dump(b, 1000, pid, MEMORY_DETAILED);
}

static void weak_node(Writer *dump, uint64_t id, const char *path, int64_t size) {
  dump_node(dump, id, path, size);
  dump_weak(dump);
}

// Frees the builder.
#define assert_built(b, script, rows) \
  do {                                \
    Store *built = built_store(b);    \
    assert_sql(built, script, rows);  \
    store_free(built);                \
  } while (0)

TEST(snapshots_group_by_time_and_end_with_the_shared_tree) {
  Builder *b = builder_new();
  dump_node(builder_memory_dump(b, 2000, 7, MEMORY_BACKGROUND), 1, "a", 1);
  dump_node(builder_memory_dump(b, 1000, 9, MEMORY_DETAILED), 1, "a", 1);
  dump_node(builder_memory_dump(b, 3000, 7, MEMORY_DETAILED), 1, "a", 1);
  dump_node(builder_memory_dump(b, 1000, 7, MEMORY_LIGHT), 2, "a", 1);
  assert_built(b,
               "SELECT timestamp, detail_level, group_concat(pid) FROM memory_snapshot s "
               "JOIN process_memory_snapshot ON snapshot_id = s.id JOIN process USING (upid) "
               "GROUP BY s.id",
               "1000|light|7,9,0\n2000|background|7,0\n3000|detailed|7,0");
}

TEST(entries_become_arguments_and_the_first_of_a_name_holds) {
  Builder *b = builder_new();
  Writer *dump = dump_of(b, 7);
  dump_node(dump, 1, "global/g", NO_INT);
  dump_number(dump, "size", 64, true);
  dump_number(dump, "effective_size", 999, true);
  dump_number(dump, "object_count", 3, false);
  dump_string(dump, "url", "a.png");
  dump = dump_of(b, 8);
  dump_node(dump, 1, "global/g", 128);
  dump_number(dump, "object_count", 4, false);
  dump_number(dump, "free", 16, true);
  Store *store = built_store(b);
  assert_sql(store, NODES, "0|global|64|64\n0|global/g|64|64");
  assert_sql(store,
             "SELECT key, display_value FROM memory_snapshot_node JOIN args USING (arg_set_id) "
             "ORDER BY 1",
             "free.unit|bytes\nfree.value|16\nobject_count.unit|objects\nobject_count.value|3\n"
             "url.value|a.png");
  assert_loaded_cleanly(store);
  store_free(store);
}

static Builder *two_owners(int64_t first_size, uint32_t first_importance) {
  Builder *b = builder_new();
  Writer *dump = dump_of(b, 7);
  dump_node(dump, 1, "global/g", 100);
  dump_node(dump, 2, "a", first_size);
  dump_edge(dump, 2, 1, first_importance);
  dump = dump_of(b, 8);
  dump_node(dump, 3, "b", 100);
  dump_edge(dump, 3, 1, 0);
  return b;
}

TEST(the_most_important_owner_takes_the_bytes_and_equals_split_them) {
  assert_built(two_owners(100, 2), NODES,
               "7|a|100|100\n8|b|100|0\n0|global|100|0\n0|global/g|100|0");
  assert_built(two_owners(60, 0), NODES, "7|a|60|30\n8|b|100|70\n0|global|100|0\n0|global/g|100|0");
}

TEST(a_declared_global_is_the_shared_one) {
  Builder *b = builder_new();
  Writer *dump = dump_of(b, 7);
  dump_node(dump, 1, "global", 100);
  dump_node(dump, 2, "global/g", 100);
  assert_built(b, NODES, "0|global|100|100\n0|global/g|100|100");
}

TEST(what_children_leave_unexplained_is_a_child_too) {
  Builder *b = builder_new();
  Writer *dump = dump_of(b, 7);
  dump_node(dump, 1, "malloc", 100);
  dump_node(dump, 2, "/malloc//o/", 80);
  dump_node(dump, 3, "malloc/o/x", NO_INT);
  dump_node(dump, 4, "v8/h", 30);
  dump_node(dump, 5, "malloc/<unspecified>", 5);
  dump_edge(dump, 4, 3, 0);
  assert_built(b, NODES,
               "7|malloc|100|70\n7|malloc/<unspecified>|20|20\n7|malloc/o|80|50\n"
               "7|malloc/o/<unspecified>|50|50\n7|malloc/o/x|30|0\n7|v8|30|30\n7|v8/h|30|30");
}

TEST(a_parent_counts_once_what_one_child_owns_of_another) {
  Builder *b = builder_new();
  Writer *dump = dump_of(b, 7);
  dump_node(dump, 1, "m/pages", 100);
  dump_node(dump, 2, "m/objects/a", 60);
  dump_edge(dump, 2, 1, 0);
  assert_built(b, NODES, "7|m|100|100\n7|m/objects|60|60\n7|m/objects/a|60|60\n7|m/pages|100|40");
}

TEST(a_weak_node_goes_with_its_children_its_edges_and_what_only_it_implied) {
  Builder *b = builder_new();
  Writer *dump = dump_of(b, 7);
  dump_node(dump, 1, "a/kept", 10);
  weak_node(dump, 2, "a/weak", 20);
  dump_node(dump, 3, "a/weak/child", 5);
  weak_node(dump, 4, "global/unclaimed", 40);
  dump_edge(dump, 2, 4, 0);
  dump_edge(dump, 3, 1, 0);
  Store *store = built_store(b);
  assert_sql(store, NODES, "7|a|10|10\n7|a/kept|10|10");
  assert_sql(store, EDGES, "");
  assert_int_equal(stat_get(store, STAT_memory_snapshot_weak_nodes), 2);
  store_free(store);
}

TEST(only_an_owner_that_is_not_weak_keeps_a_weak_node) {
  Builder *b = builder_new();
  Writer *dump = dump_of(b, 7);
  dump_node(dump, 1, "strong", 10);
  weak_node(dump, 2, "vouched", 10);
  dump_node(dump, 3, "vouched/child", 10);
  weak_node(dump, 4, "second_hand", 10);
  weak_node(dump, 5, "weak_owner", 10);
  dump_edge(dump, 1, 2, 0);
  dump_edge(dump, 2, 4, 0);
  dump_edge(dump, 5, 1, 0);
  assert_built(b, NODES, "7|strong|10|10\n7|vouched|10|0\n7|vouched/child|10|0");
}

TEST(any_process_that_declares_a_node_strong_keeps_it) {
  Builder *b = builder_new();
  Writer *dump = dump_of(b, 7);
  weak_node(dump, 1, "global/strong_later", 10);
  dump_node(dump, 2, "global/strong_first", 10);
  weak_node(dump, 3, "global/weak_in_both", 10);
  dump = dump_of(b, 8);
  dump_node(dump, 1, "global/strong_later", 10);
  weak_node(dump, 2, "global/strong_first", 10);
  weak_node(dump, 3, "global/weak_in_both", 10);
  assert_built(b, PATHS, "global global/strong_first global/strong_later");
}

TEST(a_cycle_of_owners_loses_one_edge_and_counts_its_bytes_once) {
  Builder *b = builder_new();
  Writer *dump = dump_of(b, 7);
  dump_node(dump, 1, "a", 100);
  dump_node(dump, 2, "b", 100);
  dump_node(dump, 3, "self", 7);
  dump_node(dump, 4, "up", 50);
  dump_node(dump, 5, "up/middle/down", 20);
  dump_edge(dump, 1, 2, 0);
  dump_edge(dump, 2, 1, 0);
  dump_edge(dump, 3, 3, 0);
  dump_edge(dump, 4, 5, 0);
  Store *store = built_store(b);
  assert_sql(store, EDGES, "a|b|0\nb|a|1\nself|self|1\nup|up/middle/down|1");
  assert_sql(store,
             "SELECT path, size, effective_size FROM memory_snapshot_node "
             "WHERE parent_node_id IS NULL",
             "a|100|100\nb|100|0\nself|7|7\nup|50|50");
  assert_int_equal(stat_get(store, STAT_memory_snapshot_ownership_cycles), 3);
  store_free(store);
}

TEST(an_owner_larger_than_its_target_raises_it_and_leaves_nothing_negative) {
  Builder *b = builder_new();
  Writer *dump = dump_of(b, 7);
  dump_node(dump, 1, "big", 500);
  dump_node(dump, 2, "small", 100);
  dump_node(dump, 3, "t", 100);
  dump_node(dump, 4, "t/part", 80);
  dump_node(dump, 5, "x", 80);
  dump_node(dump, 6, "y", 90);
  dump_edge(dump, 1, 2, 0);
  dump_edge(dump, 5, 4, 0);
  dump_edge(dump, 6, 3, 0);
  assert_built(b, NODES,
               "7|big|500|500\n7|small|500|0\n7|t|100|0\n7|t/<unspecified>|20|0\n7|t/part|80|0\n"
               "7|x|80|80\n7|y|90|90");
}

TEST(a_process_split_over_packets_is_whole) {
  Builder *b = builder_new();
  Writer *dump = dump_of(b, 7);
  dump_node(dump, 1, "m/b", 10);
  dump_edge(dump, 1, 3, 0);
  dump_node(dump_of(b, 8), 9, "other", 1);
  dump = dump_of(b, 7);
  dump_node(dump, 2, "m/a", 20);
  dump_node(dump, 3, "pool", 30);
  assert_built(b, NODES, "7|m|30|30\n7|m/a|20|20\n7|m/b|10|10\n7|pool|30|20\n8|other|1|1");
}

TEST(an_edge_that_two_processes_give_counts_once) {
  Builder *b = builder_new();
  for (int32_t pid = 7; pid <= 8; pid++) {
    Writer *dump = dump_of(b, pid);
    dump_node(dump, 1, "global/a", 100);
    dump_node(dump, 2, "global/b", 100);
    dump_edge(dump, 1, 2, 0);
    dump_edge(dump, 2, 404, 0);
  }
  Store *store = built_store(b);
  assert_sql(store, NODES, "0|global|100|100\n0|global/a|100|100\n0|global/b|100|0");
  assert_sql(store, EDGES, "global/a|global/b|0\nglobal/a|global/b|1");
  assert_int_equal(stat_get(store, STAT_memory_snapshot_edges_dropped), 2);
  store_free(store);
}

TEST(long_chains_deep_paths_and_huge_sizes_stay_finite) {
  enum { CHAIN = 100000, PARTS = 5000 };
  Builder *b = builder_new();
  Writer *dump = dump_of(b, 7);
  Buffer path = {0};
  for (uint64_t id = 1; id <= CHAIN; id++) {
    buffer_truncate(&path, 0);
    buffer_format(&path, "chain/%d", (int)id);
    dump_node(dump, id, buffer_string(&path), 8);
    dump_edge(dump, id, id % CHAIN + 1, 0);
  }
  buffer_truncate(&path, 0);
  for (int i = 0; i < PARTS; i++) buffer_add_string(&path, i ? "/d" : "d");
  dump_node(dump, 0, buffer_string(&path), 3);
  dump_node(dump, 0, "huge/a", -1);
  dump_node(dump, 0, "huge/b", -1);
  dump_node(dump, 0, "//", 1);
  buffer_free(&path);
  Store *store = built_store(b);
  assert_sql(store,
             "SELECT path, size, effective_size FROM memory_snapshot_node "
             "WHERE parent_node_id IS NULL",
             "chain|8|8\nd|3|3\nhuge|9223372036854775807|9223372036854775807");
  assert_sql(store, "SELECT count(*), max(length(path)) FROM memory_snapshot_node WHERE size = 3",
             "64|9999");
  assert_int_equal(stat_get(store, STAT_memory_snapshot_parser_failure), 1);
  store_free(store);
}

RUN_TESTS(cmocka_unit_test(snapshots_group_by_time_and_end_with_the_shared_tree),
          cmocka_unit_test(entries_become_arguments_and_the_first_of_a_name_holds),
          cmocka_unit_test(the_most_important_owner_takes_the_bytes_and_equals_split_them),
          cmocka_unit_test(a_declared_global_is_the_shared_one),
          cmocka_unit_test(what_children_leave_unexplained_is_a_child_too),
          cmocka_unit_test(a_parent_counts_once_what_one_child_owns_of_another),
          cmocka_unit_test(a_weak_node_goes_with_its_children_its_edges_and_what_only_it_implied),
          cmocka_unit_test(only_an_owner_that_is_not_weak_keeps_a_weak_node),
          cmocka_unit_test(any_process_that_declares_a_node_strong_keeps_it),
          cmocka_unit_test(a_cycle_of_owners_loses_one_edge_and_counts_its_bytes_once),
          cmocka_unit_test(an_owner_larger_than_its_target_raises_it_and_leaves_nothing_negative),
          cmocka_unit_test(a_process_split_over_packets_is_whole),
          cmocka_unit_test(an_edge_that_two_processes_give_counts_once),
          cmocka_unit_test(long_chains_deep_paths_and_huge_sizes_stay_finite))
