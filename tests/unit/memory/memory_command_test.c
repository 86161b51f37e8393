#include "model/memory/growth.h"
#include "tests/support/memory_story.h"
#include "tests/support/run.h"
#include "tests/support/testing.h"
#include "tests/support/traces.h"

#define memory(...) run_tracedig("memory", memory_story(10, 3), __VA_ARGS__)
#define csv(...) memory("--format", "csv", __VA_ARGS__).out

TEST(rows_are_the_nodes_of_the_last_snapshot_largest_first) {
  const char *rows = memory("--format", "json").out;
  assert_contains(
      rows, "[\n{\"pid\":11,\"path\":\"cache\",\"size\":31457280,\"effective_size\":31457280,");
  assert_contains(rows,
                  "{\"pid\":0,\"path\":\"global/tile\",\"size\":4194304,\"effective_size\":0,");
  assert_contains(rows, "\"owns\":null,\"owners\":2");
  assert_contains(rows,
                  "\"owns\":\"0:global/tile\",\"owners\":0,\"explanation\":\"4.0 MiB is counted "
                  "elsewhere: it yields what it owns to a more important owner, cc/resource "
                  "in Renderer (11)\"");
}

TEST(the_table_starts_with_each_process_and_its_allocators) {
  const char *table = memory("--limit", "0").out;
  assert_contains(table, "37.0 MiB effective · snapshot 3/3 at 3.000 s");
  assert_contains(table, "Renderer (11)\n");
  assert_contains(table, "  cache\n");
  assert_lacks(table, "image1");
  assert_contains(memory("--depth", "0").out, "    image1\n");
}

TEST(flags_choose_the_snapshot_the_process_and_the_paths) {
  assert_lacks(csv("--dump", "2"), "image3");
  assert_contains(csv("--dump", "2"), "image2");
  assert_string_equal(csv("--to", "2500ms"), csv("--dump", "2"));
  assert_string_equal(csv("--from", "2100ms", "--to", "2200ms"), csv("--dump", "2"));
  assert_lacks(csv("--process", "GPU"), "cache");
  const char *filtered = csv("--filter", "image2");
  assert_contains(filtered, "11,cache,");
  assert_lacks(filtered, "image1");
}

TEST(entries_are_summed_up_the_tree_and_can_order_it) {
  const char *rows = csv("--entries", "--sort", "object_count", "--filter", "cache");
  assert_contains(rows, ",object_count,url\n");
  assert_contains(rows, ",294,\n11,cache/image1,");
  assert_contains(rows, ",97,photo3.png\n");
  assert_contains(csv("--entry", "url", "--sort", "url", "--reverse", "--filter", "cache"),
                  ",\n11,cache/image3,");
}

TEST(a_difference_is_signed_and_keeps_what_has_gone) {
  assert_contains(csv("--since", "1"), "11,cache,26214400,26214400,5242880,5242880,");
  assert_contains(csv("--dump", "1", "--since", "3"), "11,cache/image3,-15728640,-15728640,");
}

TEST(a_base_is_matched_by_the_names_of_its_processes) {
  const char *rows = csv("--base", memory_story(50, 2), "--entry", "object_count");
  assert_contains(rows, "11,cache,15728640,15728640,15728640,15728640,Renderer,0,,0,,97\n");
  assert_contains(rows, "10,malloc,0,0,");
  assert_lacks(rows, "\n51,");
  assert_contains(csv("--base", memory_story(50, 5)), "11,cache/image5,-26214400,");
  assert_contains(csv("--base", memory_story(50, 5), "--to", "2s"), "11,cache,0,0,");
}

TEST(what_cannot_be_answered_is_said) {
  assert_int_equal(memory("--dump", "0").status, 2);
  assert_contains(memory("--dump", "4").err, "only 3 memory snapshots");
  assert_contains(memory("--entry", "nothing").err, "no node of the trace has an entry");
  assert_contains(memory("--base", memory_story(10, 0)).err, "the base has no memory snapshots");
  Run empty = run_tracedig("memory", memory_story(10, 0), "--format", "json");
  assert_int_equal(empty.status, 0);
  assert_string_equal(empty.out, "[]\n");
  assert_contains(empty.err, "memory-infra");
}

TEST(the_allocator_that_grew_most_is_found) {
  Error error;
  Trace *trace = trace_open(memory_story(10, 3), IMPORT_ALL, NULL, &error);
  require(trace);
  AllocatorGrowth growth;
  require(memory_greatest_growth(trace->store, &WHOLE_TRACE, &growth));
  assert_string_equal(growth.allocator, "cache");
  assert_true(growth.since == 1 && growth.dump == 3 && growth.after - growth.before == 25 << 20);
  assert_false(memory_greatest_growth(trace->store, &(Scope){.to = 1500000000}, &growth));
  trace_close(trace);
}

RUN_TESTS(cmocka_unit_test(rows_are_the_nodes_of_the_last_snapshot_largest_first),
          cmocka_unit_test(the_table_starts_with_each_process_and_its_allocators),
          cmocka_unit_test(flags_choose_the_snapshot_the_process_and_the_paths),
          cmocka_unit_test(entries_are_summed_up_the_tree_and_can_order_it),
          cmocka_unit_test(a_difference_is_signed_and_keeps_what_has_gone),
          cmocka_unit_test(a_base_is_matched_by_the_names_of_its_processes),
          cmocka_unit_test(what_cannot_be_answered_is_said),
          cmocka_unit_test(the_allocator_that_grew_most_is_found))
