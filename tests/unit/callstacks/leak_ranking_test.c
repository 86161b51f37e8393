#include "model/callstacks/function_names.h"
#include "tests/support/stack_trees.h"
#include "tests/support/testing.h"

#define KIB INT64_C(1024)

// Frees the builder.
static void assert_ranking(Builder *builder, const char *expected) {
  StackFixture f = stack_fixture(PROFILE_HEAP, builder, NULL);
  StackTree *tree = fixture_tree(&f, (StackQuery){.shape = SHAPE_LEAKS});
  Children rows = stack_children(tree, TREE_ROOT);
  Buffer ranking = {0};
  for (Id row = rows.first; row < rows.end; row++) {
    Growth growth = stack_tally(tree, row).growth;
    buffer_format(&ranking, "%s %s %lld; ", stack_node_frame(tree, row)->name,
                  growth_name(growth.kind), (long long)growth.per_dump / KIB);
  }
  assert_string_equal(ranking.data, expected);
  buffer_free(&ranking);
  stack_tree_free(tree);
  stack_fixture_free(&f);
}

TEST(steady_growth_outranks_larger_jumps_caches_spikes_and_churn) {
  assert_ranking(
      leaky_server(),
      "remember growing 40; jump jumped 0; cache held 0; spike released 0; churn churn 0; ");
}

TEST(a_heap_that_records_no_frees_is_no_suspect) {
  Builder *b = builder_new();
  for (int64_t dump = 1; dump <= 4; dump++) {
    builder_heap_dump(b, dump, 10, {.stack = "cache", .allocated = 4096});
    builder_heap_samples(b, (BuilderHeapDump){.ts = dump, .pid = 10, .heap = "com.android.art"},
                         &(BuilderHeapSample){"java", dump << 20, 0, dump, 0}, 1);
  }
  assert_ranking(b, "cache held 0; ");
}

static GrowthKind kind_of(const int64_t *trend, size_t count, int64_t interval) {
  return growth_of(trend, count, interval).kind;
}

TEST(growth_is_weighed_against_the_sampling_interval) {
  const int64_t slow[] = {4096, 8192, 12288, 16384}, jittery[] = {900000, 400000, 1000000, 930000};
  assert_int_equal(kind_of(slow, 4, 4096), GROWTH_NOISE);
  assert_int_equal(kind_of(slow, 4, 256), GROWTH_STEADY);
  assert_int_equal(kind_of(slow, 1, 256), GROWTH_UNKNOWN);
  assert_int_equal(kind_of((int64_t[]){1, 2, 3, 90, 5, 6, 7, 8, 9}, 9, 0), GROWTH_STEADY);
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

TEST(every_dump_counts_however_many_there_are) {
  Builder *b = builder_new();
  for (int64_t dump = 0; dump < 160; dump++) {
    builder_heap_dump(
        b, 100 + dump, 10, {.stack = "slow", .allocated = (1 + dump / 5) * 50 * KIB},
        {.stack = "late", .allocated = (1 + MAX(dump - 130, 0)) * 20 * KIB},
        {.stack = "cache", .allocated = (1 + MIN(dump, 80)) * 900 * KIB},
        {.stack = "saw", .allocated = (1 + dump) * 800 * KIB, .freed = dump / 10 * 8000 * KIB},
        {.stack = "blip", .allocated = dump >= 3 ? 64 : 0, .freed = dump >= 4 ? 64 : 0});
  }
  assert_ranking(
      b,
      "late growing 11; slow growing 10; cache levelled off 514; saw cycles 0; blip released 0; ");
}

TEST(thousands_of_dumps_give_the_rate_of_one) {
  Builder *b = builder_new();
  for (int64_t dump = 1; dump <= 2003; dump++) {
    builder_heap_dump(b, dump, 10, {.stack = "leak", .allocated = dump * 3 * KIB},
                      {.stack = "cache", .allocated = 4096 * KIB});
  }
  assert_ranking(b, "leak growing 3; cache held 0; ");
}

TEST(a_process_that_ends_early_is_judged_by_its_own_dumps) {
  Builder *b = builder_new();
  for (int64_t dump = 1; dump <= 30; dump++) {
    builder_heap_dump(b, dump, 10, {.stack = "cache", .allocated = 4096 * KIB});
    if (dump <= 5) builder_heap_dump(b, dump, 11, {.stack = "leak", .allocated = dump * 100 * KIB});
  }
  assert_ranking(b, "leak growing 100; cache held 0; ");
}

TEST(a_sawtooth_is_a_leak_only_if_its_troughs_rise) {
  assert_int_equal(kind_of((int64_t[]){5, 10, 15, 20, 5, 10, 15, 20}, 8, 0), GROWTH_CYCLIC);
  assert_int_equal(kind_of((int64_t[]){0, 5, 9, 0, 5, 9, 0, 5, 9}, 9, 0), GROWTH_CYCLIC);
  assert_int_equal(kind_of((int64_t[]){5, 10, 15, 20, 9, 14, 19, 24}, 8, 0), GROWTH_STEADY);
  assert_int_equal(kind_of((int64_t[]){0, 0, 0, 0, 0, 4, 8, 12}, 8, 0), GROWTH_STEADY);
}

RUN_TESTS(cmocka_unit_test(a_sawtooth_is_a_leak_only_if_its_troughs_rise),
          cmocka_unit_test(a_process_that_ends_early_is_judged_by_its_own_dumps),
          cmocka_unit_test(thousands_of_dumps_give_the_rate_of_one),
          cmocka_unit_test(every_dump_counts_however_many_there_are),
          cmocka_unit_test(steady_growth_outranks_larger_jumps_caches_spikes_and_churn),
          cmocka_unit_test(a_heap_that_records_no_frees_is_no_suspect),
          cmocka_unit_test(growth_is_weighed_against_the_sampling_interval),
          cmocka_unit_test(names_shorten_to_the_function_and_allocators_are_known))
