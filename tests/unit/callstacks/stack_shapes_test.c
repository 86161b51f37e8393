#include "model/callstacks/outline.h"
#include "tests/support/stack_trees.h"
#include "tests/support/testing.h"

#define HELD(path, bytes) \
  { .stack = (path), .allocated = (bytes) }

static StackFixture small_program(void) {
  Builder *b = builder_new();
  builder_heap_dump(b, 100, 10, HELD("main;parse;grow", 50), HELD("main;draw;grow", 30),
                    HELD("main;draw", 15), HELD("worker", 5));
  return stack_fixture(PROFILE_HEAP, b, NULL);
}

TEST(each_shape_orders_rows_largest_first) {
  StackFixture f = small_program();
  assert_tree(&f, "main 95/0 {parse 50/0 {grow 50/50}, draw 45/15 {grow 30/30}}, worker 5/5",
              .shape = SHAPE_TOP_DOWN);
  assert_tree(&f,
              "grow 80/80 {parse 50/0 {main 50/0}, draw 30/0 {main 30/0}}, draw 15/15 {main 15/0}, "
              "worker 5/5",
              .shape = SHAPE_BOTTOM_UP);
  assert_tree(&f,
              "main 95/0, grow 80/80 {parse 50/0 {main 50/0}, draw 30/0 {main 30/0}}, parse 50/0 "
              "{main 50/0}, draw 45/15 {main 45/0}, worker 5/5",
              .shape = SHAPE_FLAT);
  assert_tree(&f, "draw 45/15 {main 45/0}, draw 45/15 {grow 30/30}", .shape = SHAPE_NEIGHBOURS,
              .callers_of = "draw", .callees_of = "draw");
  stack_fixture_free(&f);
}

TEST(siblings_sort_by_any_column) {
  StackFixture f = small_program();
  assert_tree(&f, "worker 5/5, main 95/0 {draw 45/15 {grow 30/30}, parse 50/0 {grow 50/50}}",
              .sort = STACK_SORT_SELF);
  assert_tree(&f, "worker 5/5, main 95/0 {parse 50/0 {grow 50/50}, draw 45/15 {grow 30/30}}",
              .sort = STACK_SORT_NAME, .reversed = true);
  stack_fixture_free(&f);
}

TEST(filters_cut_stacks_and_frames) {
  StackFixture f = small_program();
  assert_tree(&f, "main 45/0 {draw 45/15 {grow 30/30}}",
              .filters = FILTERS({FILTER_FOCUS, "dr.w"}));
  assert_tree(&f, "main 30/0 {draw 30/0 {grow 30/30}}",
              .filters = FILTERS({FILTER_FOCUS, "draw"}, {FILTER_FOCUS, "grow"}));
  assert_tree(&f, "main 95/15 {grow 80/80}, worker 5/5",
              .filters = FILTERS({FILTER_HIDE_FRAME, "parse|draw"}));
  assert_tree(&f, "main 15/0 {draw 15/15}, worker 5/5",
              .filters = FILTERS({FILTER_HIDE_STACK, "grow"}));
  assert_tree(&f, "draw 45/15 {grow 30/30}", .filters = FILTERS({FILTER_START_FROM, "draw"}));
  assert_tree(&f, "[hidden] 100/100", .filters = FILTERS({FILTER_HIDE_FRAME, "libapp"}));
  stack_fixture_free(&f);
}

TEST(recursion_counts_once_and_folds) {
  Builder *b = builder_new();
  builder_heap_dump(b, 100, 10, HELD("main;a;b;a;b;a;c", 8), HELD("main;a;b;d", 4),
                    HELD("main;a;b;a", 2));
  StackFixture f = stack_fixture(PROFILE_HEAP, b, NULL);
  assert_tree(&f, "a 14/2 {main 14/0}", .shape = SHAPE_NEIGHBOURS, .callers_of = "^a$");
  assert_tree(&f, "main 14/0 {a 14/2 {c 8/8, b 4/0 {d 4/4}}}", .fold_recursion = true);
  stack_fixture_free(&f);
}

TEST(a_chain_folds_to_its_ends) {
  Builder *b = builder_new();
  builder_heap_dump(b, 100, 10, HELD("a;b;c;d;x", 8), HELD("a;b;c;d;y;z", 4));
  StackFixture f = stack_fixture(PROFILE_HEAP, b, NULL);
  assert_tree(&f, "a 12/0 {+2 d 12/0 {x 8/8, y 4/0 {z 4/4}}}", .fold_chains = true);
  assert_tree(&f, "x 8/8 {+3 a 8/0}, z 4/4 {+4 a 4/0}", .fold_chains = true,
              .shape = SHAPE_BOTTOM_UP);
  stack_fixture_free(&f);
}

TEST(inlined_bytes_count_once_and_frames_split_by_line_or_merge_by_library) {
  Builder *b = builder_new();
  builder_heap_dump(b, 100, 10, HELD("main;#0x10;malloc@/libc.so", 70),
                    HELD("main;#0x20;malloc@/libc.so", 30));
  builder_symbols(b, "#0x10", (BuilderLine[]){{"push", "v.h", 3}, {"run", "a.c", 7}}, 2);
  builder_symbols(b, "#0x20", (BuilderLine[]){{"run", "a.c", 9}}, 1);
  StackFixture f = stack_fixture(PROFILE_HEAP, b, NULL);
  assert_tree(&f, "main 100/0 {run 100/0 {push 70/0 {malloc 70/70}, malloc 30/30}}",
              .grouping = GROUP_FUNCTION);
  assert_tree(&f, "main 100/0 {run:7 70/0 {push:3 70/0 {malloc 70/70}}, run:9 30/0 {malloc 30/30}}",
              .grouping = GROUP_LINE);
  assert_tree(&f, "libapp.so 100/0 {libc.so 100/100}", .grouping = GROUP_LIBRARY);
  stack_fixture_free(&f);
}

TEST(the_profilers_frames_give_their_bytes_to_the_caller) {
  Builder *b = builder_new();
  builder_heap_dump(b, 100, 10,
                    HELD("malloc;_ZN8perfetto9profiling11wrap_mallocEjPFPvmEm;AHeapProfile_"
                         "reportAllocation;_ZN8perfetto9profiling6Client12RecordMallocEjmmm",
                         9));
  StackFixture f = stack_fixture(PROFILE_HEAP, b, NULL);
  assert_tree(&f, "malloc 9/9", .profiler_frames = false);
  assert_tree(&f, "malloc 9/0 {AHeapProfile_reportAllocation 9/9}", .profiler_frames = true,
              .filters = FILTERS({FILTER_HIDE_FRAME, "perfetto::"}));
  stack_fixture_free(&f);
}

static StackFixture two_processes(void) {
  Builder *b = builder_new();
  builder_process(b, 10, "app");
  builder_process(b, 20, "other");
  builder_heap_dump(b, 100, 10, {"a", 100, 0, 4, 0});
  builder_heap_dump(b, 150, 20, {"b", 7, 0, 1, 0});
  builder_heap_samples(b, (BuilderHeapDump){.ts = 160, .pid = 10, .heap = "pool"},
                       &(BuilderHeapSample)HELD("a", 1000), 1);
  builder_heap_dump(b, 200, 10, {"a", 250, 100, 10, 4});
  builder_heap_dump(b, 300, 10, {"a", 260, 240, 11, 9});
  return stack_fixture(PROFILE_HEAP, b, NULL);
}

TEST(each_heap_is_taken_at_its_own_dump) {
  StackFixture f = two_processes();
  assert_tree(&f, "a 1020/1020, b 7/7", .dump = 0);
  assert_tree(&f, "a 1150/1150, b 7/7", .dump = 2);
  assert_tree(&f, "a 100/100, b 7/7", .dump = 1, .heap = "libc.malloc");
  assert_tree(&f, "a -130/-130", .since = 2);
  assert_tree(&f, "a 1260/1260, b 7/7", .measure = MEASURE_ALLOCATED);
  assert_tree(&f, "a 3/3, b 1/1", .measure = MEASURE_UNRELEASED_COUNT);
  assert_tree(&f, "a 7/7", .measure = MEASURE_ALLOCATED_COUNT, .since = 1);
  assert_tree(&f, "a 50/50", .scope = {170, 250, NULL});
  Scope scope = WHOLE_TRACE;
  Error error;
  require(scope_set_process(&scope, f.store, "other", &error));
  assert_tree(&f, "b 7/7", .scope = scope);
  scope_free(&scope);
  stack_fixture_free(&f);
}

TEST(a_base_is_subtracted_by_symbol_path) {
  Builder *now = builder_new(), *base = builder_new();
  builder_process(now, 10, "app");
  builder_process(base, 77, "app");
  builder_process(base, 10, "other");
  builder_heap_dump(now, 100, 10, HELD("main;same@/new/x.so#0x10", 5), HELD("main;up", 30),
                    HELD("main;added", 10));
  builder_heap_dump(base, 100, 77, HELD("main;same@/old/x.so#0x99", 5), HELD("main;up", 10),
                    HELD("main;gone", 30));
  builder_heap_dump(base, 100, 10, HELD("unrelated", 1));
  StackFixture f = stack_fixture(PROFILE_HEAP, now, base);
  Scope scope = WHOLE_TRACE;
  Error error;
  require(scope_set_process(&scope, f.store, "10", &error));
  assert_tree(&f, "main 0/0 {gone -30/-30, up 20/20, added 10/10}", .scope = scope);
  scope_free(&scope);
  stack_fixture_free(&f);
}

TEST(cpu_samples_narrow_by_thread_and_time) {
  Builder *b = builder_new();
  builder_process(b, 10, "app");
  builder_thread(b, 11, 10, "render");
  builder_perf_sample(b, 100, 0, 10, "main;work");
  builder_perf_sample(b, 200, 0, 10, "main;work");
  builder_perf_sample(b, 300, 1, 11, "draw");
  builder_perf_sample(b, 400, 1, 11, NULL);
  StackFixture f = stack_fixture(PROFILE_CPU, b, NULL);
  assert_tree(&f, "main 2/0 {work 2/2}, draw 1/1", .thread = NULL);
  assert_tree(&f, "draw 1/1", .thread = "render");
  assert_tree(&f, "main 2/0 {work 2/2}", .thread = "10");
  assert_tree(&f, "main 1/0 {work 1/1}", .scope = {150, 250, NULL});
  stack_fixture_free(&f);
}

static bool note_depth(void *deepest, StackTree *tree, Id node) {
  *(uint32_t *)deepest = MAX(*(uint32_t *)deepest, stack_node(tree, node)->steps);
  return true;
}

TEST(a_very_deep_stack_overflows_nothing) {
  enum { DEPTH = 100000 };
  Buffer stack = {0};
  for (int i = 0; i < DEPTH; i++) buffer_format(&stack, "%sf%d", i ? ";" : "", i % 1000);
  Builder *b = builder_new();
  builder_heap_dump(b, 100, 10, HELD(stack.data, 64));
  buffer_free(&stack);
  StackFixture f = stack_fixture(PROFILE_HEAP, b, NULL);
  StackQuery queries[] = {{.shape = SHAPE_TOP_DOWN},
                          {.shape = SHAPE_BOTTOM_UP},
                          {.shape = SHAPE_LEAKS},
                          {.fold_chains = true},
                          {.fold_recursion = true}};
  for (size_t i = 0; i < COUNT_OF(queries); i++) {
    uint32_t expected = queries[i].fold_recursion ? 999 : DEPTH - 1, deepest = 0;
    StackTree *tree = fixture_tree(&f, queries[i]);
    stack_outline_set_below(tree, TREE_ROOT, true);
    assert_int_equal(stack_node(tree, stack_outline_last(tree))->steps, expected);
    assert_true(stack_tree_drain(tree, UINT32_MAX, note_depth, &deepest));
    assert_int_equal(deepest, expected);
    stack_tree_free(tree);
  }
  stack_fixture_free(&f);
}

RUN_TESTS(cmocka_unit_test(each_shape_orders_rows_largest_first),
          cmocka_unit_test(siblings_sort_by_any_column),
          cmocka_unit_test(filters_cut_stacks_and_frames),
          cmocka_unit_test(recursion_counts_once_and_folds),
          cmocka_unit_test(a_chain_folds_to_its_ends),
          cmocka_unit_test(inlined_bytes_count_once_and_frames_split_by_line_or_merge_by_library),
          cmocka_unit_test(the_profilers_frames_give_their_bytes_to_the_caller),
          cmocka_unit_test(each_heap_is_taken_at_its_own_dump),
          cmocka_unit_test(a_base_is_subtracted_by_symbol_path),
          cmocka_unit_test(cpu_samples_narrow_by_thread_and_time),
          cmocka_unit_test(a_very_deep_stack_overflows_nothing))
