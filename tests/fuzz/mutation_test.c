// The importer survives damaged traces. By default it takes a few seconds; for a longer run, or to
// start from a real trace: MUTATION_ROUNDS=100000 MUTATION_TRACE=some.pftrace mutation_test
#include "tests/support/mutation.h"

#include <inttypes.h>

#include "importers/import.h"
#include "tests/support/traces.h"

static void load_original(Buffer *trace) {
  const char *path = getenv("MUTATION_TRACE");
  if (path) {
    require(buffer_add_file(trace, path));
  } else {
    seed_trace(trace);
  }
}

// Each round is its own seed, and changes from one place to a few hundred.
static void run_rounds(bool bytes_too) {
  int64_t rounds = 1500;
  const char *asked = getenv("MUTATION_ROUNDS");
  require(!asked || text_to_int(text_of(asked), &rounds));
  Buffer original = {0};
  load_original(&original);
  int faults = 0;
  for (int64_t round = 0; round < rounds; round++) {
    Random random = {(uint64_t)round * 2 + bytes_too};
    int changes = 1 << random_between(&random, 0, 8);
    Buffer damaged = {0};
    mutate_fields(&random, buffer_text(&original), changes, &damaged);
    if (bytes_too) mutate_bytes(&random, &damaged, 1 + changes / 8);
    Error fault;
    if (!imports_soundly(buffer_text(&damaged), &fault)) {
      print_error("round %" PRId64 ": %s\n", round, fault.message);
      faults++;
    }
    buffer_free(&damaged);
  }
  buffer_free(&original);
  assert_int_equal(faults, 0);
}

TEST(the_seed_fills_the_tables) {
  Buffer seed = {0};
  seed_trace(&seed);
  Store *store = store_new();
  Error error;
  require(import_bytes(store, buffer_text(&seed), NULL, &error));
  assert_loaded_cleanly(store);
  static const TableId FILLED[] = {TABLE_sched,
                                   TABLE_thread_state,
                                   TABLE_slice,
                                   TABLE_flow,
                                   TABLE_counter,
                                   TABLE_android_logs,
                                   TABLE_timeline_frame,
                                   TABLE_package_list,
                                   TABLE_heap_profile_allocation,
                                   TABLE_stack_profile_symbol};
  for (size_t i = 0; i < COUNT_OF(FILLED); i++) assert_true(store->tables[FILLED[i]].rows > 0);
  store_free(store);
  buffer_free(&seed);
}

TEST(altered_fields_give_sound_tables) { run_rounds(false); }

TEST(altered_bytes_give_sound_tables) { run_rounds(true); }

RUN_TESTS(cmocka_unit_test(the_seed_fills_the_tables),
          cmocka_unit_test(altered_fields_give_sound_tables),
          cmocka_unit_test(altered_bytes_give_sound_tables))
