#include "model/callstacks/function_names.h"
#include "model/callstacks/suspect.h"
#include "tests/support/stack_trees.h"
#include "tests/support/testing.h"

TEST(steady_growth_outranks_larger_jumps_caches_spikes_and_churn) {
  StackFixture f = stack_fixture(PROFILE_HEAP, leaky_server(), NULL);
  StackTree *tree = fixture_tree(&f, (StackQuery){.shape = SHAPE_LEAKS});
  Children rows = stack_children(tree, TREE_ROOT);
  Buffer ranking = {0};
  for (Id row = rows.first; row < rows.end; row++) {
    buffer_format(&ranking, "%s %s; ", stack_node_frame(tree, row)->name,
                  growth_name(stack_growth(tree, row).kind));
  }
  assert_string_equal(ranking.data,
                      "remember growing; jump jumped; cache held; spike released; churn churn; ");
  assert_int_equal(stack_growth(tree, rows.first).per_dump, 40 * 1024);
  buffer_free(&ranking);
  stack_tree_free(tree);
  stack_fixture_free(&f);
}

TEST(the_suspect_is_the_first_row) {
  StackFixture f = stack_fixture(PROFILE_HEAP, leaky_server(), NULL);
  LeakSuspect suspect;
  require(find_leak_suspect(f.store, &WHOLE_TRACE, NULL, &suspect));
  assert_string_equal(suspect.function, "remember");
  assert_int_equal(process_pid(f.store, suspect.upid), 10);
  assert_int_equal(suspect.unreleased, 8 * 40 * 1024);
  leak_suspect_free(&suspect);
  stack_fixture_free(&f);
}

TEST(a_heap_that_records_no_frees_is_no_suspect) {
  Builder *b = builder_new();
  for (int64_t dump = 1; dump <= 4; dump++) {
    builder_heap_dump(b, dump, 10, {.stack = "cache", .allocated = 4096});
    builder_heap_samples(b, (BuilderHeapDump){.ts = dump, .pid = 10, .heap = "com.android.art"},
                         &(BuilderHeapSample){"java", dump << 20, 0, dump, 0}, 1);
  }
  StackFixture f = stack_fixture(PROFILE_HEAP, b, NULL);
  LeakSuspect suspect;
  assert_false(find_leak_suspect(f.store, &WHOLE_TRACE, NULL, &suspect));
  stack_fixture_free(&f);
}

static GrowthKind kind_of(const int64_t *trend, uint32_t count, int64_t interval) {
  Coverage coverage = {.point_count = count, .sampling_interval = interval};
  int64_t tally[MAX_TALLY] = {0};
  for (uint32_t i = 0; i < count; i++) {
    coverage.point_dumps[i] = i + 1;
    tally[TALLY_TREND + i] = trend[i];
  }
  return growth_of(tally, &coverage, MEASURE_UNRELEASED).kind;
}

TEST(growth_is_weighed_against_the_sampling_interval) {
  const int64_t slow[] = {4096, 8192, 12288, 16384}, jittery[] = {900000, 400000, 1000000, 930000};
  assert_int_equal(kind_of(slow, 4, 4096), GROWTH_NOISE);
  assert_int_equal(kind_of(slow, 4, 256), GROWTH_STEADY);
  assert_int_equal(kind_of(slow, 1, 256), GROWTH_UNKNOWN);
  assert_int_equal(kind_of(jittery, 4, 4096), GROWTH_NOISE);
  assert_int_equal(kind_of((int64_t[]){0, 1 << 20, 1 << 20}, 3, 4096), GROWTH_STEP);
  assert_int_equal(kind_of((int64_t[]){-INT64_MAX, INT64_MAX}, 2, 4096), GROWTH_STEADY);
}

static void assert_bare(const char *name, const char *expected, bool allocator) {
  Buffer bare = {0};
  function_add_bare_name(&bare, text_of(name));
  assert_string_equal(buffer_string(&bare), expected);
  assert_int_equal(function_is_allocator(buffer_text(&bare)), allocator);
  buffer_free(&bare);
}

TEST(names_shorten_to_the_function_and_allocators_are_known) {
  assert_bare("void std::vector<int, std::allocator<int> >::_M_insert<int const&>(int const&)",
              "std::vector<>::_M_insert<>()", true);
  assert_bare("std::vector<int> app::load<int>(char const*) const", "app::load<>()", false);
  assert_bare("operator new[](unsigned long)", "operator new[]()", true);
  assert_bare("(anonymous namespace)::Pool::operator<<(int)", "Pool::operator<<()", false);
  assert_bare("bool operator< <int>(Box<int>, Box<int>)", "operator< <>()", false);
  assert_bare("run(int) const::{lambda(int)#1}::operator()(int) const",
              "run()::{lambda}::operator()()", false);
  assert_bare("name[abi:cxx11](int) [clone .cold]", "name()", false);
  assert_bare("<alloc::vec::Vec<T> as core::Clone>::clone",
              "<alloc::vec::Vec<T> as core::Clone>::clone", true);
  assert_bare("com.example.Cache.<init>", "com.example.Cache.<init>", false);
  assert_bare("unclosed<int(", "unclosed<>", false);
  assert_bare("sqlite3MemMalloc", "sqlite3MemMalloc", true);
  assert_bare("Pool::preallocate(int)", "Pool::preallocate()", false);
  assert_bare("Java_com_example_Activity_allocate", "Java_com_example_Activity_allocate", false);
}

RUN_TESTS(cmocka_unit_test(steady_growth_outranks_larger_jumps_caches_spikes_and_churn),
          cmocka_unit_test(the_suspect_is_the_first_row),
          cmocka_unit_test(a_heap_that_records_no_frees_is_no_suspect),
          cmocka_unit_test(growth_is_weighed_against_the_sampling_interval),
          cmocka_unit_test(names_shorten_to_the_function_and_allocators_are_known))
