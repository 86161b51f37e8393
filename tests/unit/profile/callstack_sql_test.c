#include "tests/support/profiles.h"
#include "tests/support/sql.h"
#include "tests/support/testing.h"

#define HEAP_TREE "INCLUDE PERFETTO MODULE android.memory.heap_profile.summary_tree;"
#define CALLSTACKS "INCLUDE PERFETTO MODULE callstacks.stack_profile;"

// Callsite 1, which main calls, is `inner` inlined in `middle` inlined in `outer`.
static Store *with_inlines(void) {
  Builder *b = builder_new();
  builder_heap_dump(b, 100, 10, {"main;#0x40", 100, 30, 1, 1}, {"main;#0x40;_Z1fv", 5, 0, 1, 0});
  builder_perf_sample(b, 200, 0, 10, "main;#0x40");
  builder_perf_sample(b, 201, 0, 10, "main;#0x40");
  builder_perf_sample(b, 202, 0, 10, "main;idle");
  builder_perf_sample(b, 203, 0, 10, NULL);
  builder_symbols(b, "#0x40",
                  (BuilderLine[]){{"inner", "a.c", 3}, {"middle", "a.c", 2}, {"outer", "", 1}}, 3);
  return built_store(b);
}

TEST(bytes_under_inlined_functions_count_once) {
  Store *store = with_inlines();
  assert_sql(store, HEAP_TREE "SELECT * FROM android_heap_profile_summary_tree",
             "0|NULL|main|" BUILDER_MAPPING
             "|NULL|NULL|0|75|0|105\n"
             "1|2|inner|" BUILDER_MAPPING
             "|a.c|3|70|75|100|105\n"
             "2|3|middle|" BUILDER_MAPPING
             "|a.c|2|0|75|0|105\n"
             "3|0|outer|" BUILDER_MAPPING
             "|NULL|NULL|0|75|0|105\n"
             "4|1|f()|" BUILDER_MAPPING "|NULL|NULL|5|5|5|5");
  store_free(store);
}

TEST(perf_samples_make_a_tree_of_their_own_stacks) {
  Store *store = with_inlines();
  assert_sql(store,
             "INCLUDE PERFETTO MODULE linux.perf.samples;"
             "SELECT name, self_count, cumulative_count FROM linux_perf_samples_summary_tree",
             "main|0|3\ninner|2|2\nmiddle|0|2\nouter|0|2\nidle|1|1");
  store_free(store);
}

TEST(samples_give_their_nodes_once_each) {
  Store *store = with_inlines();
  assert_sql(store,
             CALLSTACKS
             "WITH picked(callsite_id) AS (VALUES (1), (1), (NULL), (-1), (1 << 32), (999)) "
             "SELECT id, parent_id, callsite_id, name, inlined, is_leaf_function_in_callsite_frame "
             "FROM _callstacks_for_stack_profile_samples!(picked)",
             "0|NULL|0|main|NULL|1\n1|2|1|inner|NULL|1\n2|3|1|middle|NULL|0\n3|0|1|outer|NULL|0");
  assert_sql(store,
             CALLSTACKS
             "SELECT count(*) FROM _callstacks_for_stack_profile_samples!((SELECT * FROM "
             "perf_sample WHERE 0))",
             "0");
  store_free(store);
}

TEST(samples_are_counted_or_weighed) {
  Store *store = with_inlines();
  assert_sql(store,
             CALLSTACKS
             "CREATE PERFETTO TABLE tree AS SELECT * FROM _callstacks_for_callsites!(perf_sample);"
             "SELECT name, self_count, cumulative_count FROM tree "
             "JOIN _callstacks_self_to_cumulative!(tree) USING (id) ORDER BY id",
             "main|0|3\ninner|2|2\nmiddle|0|2\nouter|0|2\nidle|1|1");
  assert_sql(store,
             CALLSTACKS
             "SELECT name, self_value FROM _callstacks_for_callsites_weighted!("
             "(SELECT callsite_id, 0.25 AS value FROM perf_sample)) ORDER BY id",
             "main|0\ninner|0.5\nmiddle|0\nouter|0\nidle|0.25");
  store_free(store);
}

TEST(every_node_of_a_random_tree_is_itself_plus_its_children) {
  Random random = {9};
  Builder *b = builder_new();
  int64_t total = 0;
  for (int32_t i = 1; i <= 300; i++) {
    Buffer stack = {0};
    for (int64_t depth = random_between(&random, 0, 8); depth > 0; depth--) {
      buffer_format(&stack, "%c;", (char)random_between(&random, 'a', 'c'));
    }
    buffer_add_string(&stack, random_chance(&random, 50) ? "a" : "b");
    char *heap = xformat("heap%d", i);
    builder_heap_samples(b, (BuilderHeapDump){.ts = i, .pid = 10, .heap = heap},
                         &(BuilderHeapSample){.stack = buffer_string(&stack), .allocated = i}, 1);
    total += i;
    free(heap);
    buffer_free(&stack);
  }
  builder_symbols(b, "b", (BuilderLine[]){{"inner", "a.c", 3}, {"b", "a.c", 2}}, 2);
  Store *store = built_store(b);
  char *expected = xformat("0|%d|%d", (int)total, (int)total);
  assert_sql(store,
             HEAP_TREE
             "WITH t AS (SELECT * FROM android_heap_profile_summary_tree) "
             "SELECT sum(cumulative_size != self_size + "
             "  (SELECT total(cumulative_size) FROM t child WHERE child.parent_id = t.id)), "
             "sum(self_size), sum(cumulative_alloc_size) FILTER (WHERE parent_id IS NULL) FROM t",
             expected);
  free(expected);
  store_free(store);
}

TEST(a_cycle_is_not_a_tree) {
  Store *store = with_inlines();
  assert_sql_fails(store,
                   CALLSTACKS
                   "WITH t(id, parent_id, self_count) AS (VALUES (1, 2, 1), (2, 1, 1)) "
                   "SELECT * FROM _callstacks_self_to_cumulative!(t)",
                   "not a tree");
  store_free(store);
}

TEST(a_stack_may_be_100000_deep) {
  Buffer stack = {0};
  for (int i = 0; i < 100000; i++) buffer_add_string(&stack, i % 2 ? "ping;" : "pong;");
  Builder *b = builder_new();
  builder_heap_dump(b, 100, 10, {.stack = buffer_string(&stack), .allocated = 8});
  Store *store = built_store(b);
  assert_sql(store, "SELECT max(depth) FROM stack_profile_callsite", "99999");
  assert_sql(store,
             HEAP_TREE
             "SELECT count(*), sum(self_size), min(cumulative_size) FROM "
             "android_heap_profile_summary_tree",
             "100000|8|8");
  assert_sql(store,
             CALLSTACKS
             "SELECT sum(cumulative_count) FROM _callstacks_self_to_cumulative!("
             "_callstacks_for_callsites!(heap_profile_allocation))",
             "100000");
  store_free(store);
  buffer_free(&stack);
}

RUN_TESTS(cmocka_unit_test(bytes_under_inlined_functions_count_once),
          cmocka_unit_test(perf_samples_make_a_tree_of_their_own_stacks),
          cmocka_unit_test(samples_give_their_nodes_once_each),
          cmocka_unit_test(samples_are_counted_or_weighed),
          cmocka_unit_test(every_node_of_a_random_tree_is_itself_plus_its_children),
          cmocka_unit_test(a_cycle_is_not_a_tree), cmocka_unit_test(a_stack_may_be_100000_deep))
