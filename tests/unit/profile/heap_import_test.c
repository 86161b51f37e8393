#include "tests/support/profiles.h"
#include "tests/support/testing.h"

enum { PID = 10, CALLSTACKS = 7 };

// Ids 1 and 2 are both the stack a;b, and 3 is a;c.
static void define_stacks(Builder *builder, int64_t ts) {
  Writer *out = raw_definitions(builder, ts);
  raw_callstack(out, CALLSTACKS, 1, "ab");
  raw_callstack(out, CALLSTACKS, 2, "ab");
  raw_callstack(out, CALLSTACKS, 3, "ac");
}

static Builder *with_stacks(void) {
  Builder *builder = builder_new();
  define_stacks(builder, 1);
  return builder;
}

// Leaves the ProcessHeapSamples open.
static Writer *dump(Builder *builder, int64_t ts, uint64_t index, bool continued) {
  Writer *out = writer_begin(builder_packet(builder, ts, RAW_SEQUENCE), 37);
  writer_uint(out, 6, continued);
  writer_uint(out, 7, index);
  writer_int(writer_begin(out, 5), 1, PID);
  writer_int(out, 9, ts);
  return out;
}

// Every allocation is of 10 bytes.
static Writer *sample(Writer *out, uint64_t id, int64_t allocated, int64_t freed) {
  writer_uint(writer_begin(out, 2), 1, id);
  writer_int(out, 2, allocated);
  writer_int(out, 3, freed);
  writer_int(out, 5, allocated / 10);
  writer_int(out, 6, freed / 10);
  writer_end(out);
  return out;
}

static Writer *sample_at_max(Writer *out, uint64_t id, int64_t size) {
  writer_uint(writer_begin(out, 2), 1, id);
  writer_int(out, 8, size);
  writer_int(out, 9, size / 10);
  writer_end(out);
  return out;
}

// Frees the builder.
#define assert_import(builder, allocations, problems) \
  do {                                                \
    Store *imported = built_store(builder);           \
    assert_allocations(imported, allocations);        \
    assert_problems(imported, problems);              \
    store_free(imported);                             \
  } while (0)

TEST(totals_become_differences_in_both_forms) {
  for (int in_packet = 0; in_packet < 2; in_packet++) {
    Builder *b = builder_new();
    BuilderHeapSample samples[] = {{"main;f", 100, 0, 1, 0}, {"main;f", 250, 100, 3, 1}};
    for (int i = 0; i < 3; i++) {
      BuilderHeapDump at = {.ts = 100 + i, .pid = PID, .in_packet = in_packet};
      builder_heap_samples(b, at, &samples[MIN(i, 1)], 1);
    }
    assert_import(b, "100 main;f 1 100\n101 main;f 2 150\n101 main;f -1 -100\n", "");
  }
}

TEST(two_ids_of_one_stack_keep_their_own_totals) {
  Builder *b = with_stacks();
  sample(sample(dump(b, 100, 0, false), 1, 100, 0), 2, 10, 0);
  sample(sample(dump(b, 200, 1, false), 1, 150, 0), 2, 20, 0);
  assert_import(b, "100 a;b 10 100\n100 a;b 1 10\n200 a;b 5 50\n200 a;b 1 10\n", "");
}

TEST(two_heaps_of_one_stack_keep_their_own_totals) {
  Builder *b = with_stacks();
  writer_string(sample(dump(b, 100, 0, false), 1, 100, 0), 11, "libc.malloc");
  writer_string(sample(dump(b, 100, 1, false), 1, 10, 0), 11, "pool");
  writer_string(sample(dump(b, 200, 2, false), 1, 150, 0), 11, "libc.malloc");
  writer_string(sample(dump(b, 200, 3, false), 1, 20, 0), 11, "pool");
  assert_import(b, "100 a;b 10 100\n100 a;b 1 10\n200 a;b 5 50\n200 a;b 1 10\n", "");
}

TEST(a_new_id_for_a_known_stack_adds_to_it) {
  Builder *b = with_stacks();
  sample(dump(b, 100, 0, false), 1, 100, 0);
  sample(dump(b, 200, 1, false), 2, 300, 0);
  assert_import(b, "100 a;b 10 100\n200 a;b 30 300\n", "");
}

TEST(a_stack_that_was_all_freed_may_count_from_zero_again) {
  Builder *b = with_stacks();
  sample(dump(b, 100, 0, false), 1, 100, 100);
  sample(dump(b, 200, 1, false), 1, 30, 0);
  assert_import(b, "100 a;b 10 100\n100 a;b -10 -100\n200 a;b 3 30\n", "");
}

TEST(other_totals_that_fall_are_dropped_and_counted) {
  Builder *b = with_stacks();
  sample(dump(b, 100, 0, false), 1, 100, 0);
  sample(sample(dump(b, 200, 1, false), 1, 50, 0), 3, INT64_MIN, 0);
  sample(dump(b, 300, 2, false), 1, 120, 0);
  assert_import(b, "100 a;b 10 100\n300 a;b 2 20\n", "heapprofd_malformed_packet[1]=2\n");
}

TEST(totals_go_on_across_a_clear) {
  Builder *b = with_stacks();
  sample(dump(b, 100, 0, false), 1, 100, 0);
  define_stacks(b, 150);
  sample(sample(dump(b, 200, 1, false), 2, 500, 0), 1, 130, 0);
  Store *store = built_store(b);
  assert_allocations(store, "100 a;b 10 100\n200 a;b 50 500\n200 a;b 3 30\n");
  assert_int_equal(stack_profile_mapping_rows(store), 1);
  assert_int_equal(stack_profile_callsite_rows(store), 2);
  assert_loaded_cleanly(store);
  store_free(store);
}

TEST(a_clear_may_renumber_a_stack) {
  Builder *b = with_stacks();
  sample(dump(b, 100, 0, false), 1, 100, 0);
  define_stacks(b, 150);
  sample(dump(b, 200, 0, false), 2, 130, 0);
  assert_import(b, "100 a;b 10 100\n200 a;b 3 30\n", "");
}

TEST(each_id_of_one_mapping_keeps_its_row_across_a_clear) {
  Builder *b = builder_new();
  for (uint64_t i = 0; i < 2; i++) {
    // Mapping 2 is equal to mapping 1, and frame 27 ('{') to frame 1 but for lying in it.
    Writer *out = raw_definitions(b, 100 + (int64_t)i);
    writer_uint(writer_begin(out, 19), 1, 2);
    writer_uint(out, 4, 0x1000);
    writer_uint(out, 5, 0x2000);
    writer_uint(out, 7, 1);
    writer_end(out);
    writer_uint(writer_begin(out, 6), 1, 27);
    writer_uint(out, 2, 1);
    writer_uint(out, 3, 2);
    writer_uint(out, 4, 16);
    writer_end(out);
    raw_callstack(out, CALLSTACKS, 1, "a");
    raw_callstack(out, CALLSTACKS, 2, "{");
    out = dump(b, 100 + (int64_t)i, i, false);
    i ? sample(out, 2, 30, 0) : sample(sample(out, 1, 100, 0), 2, 20, 0);
  }
  Store *store = built_store(b);
  assert_allocations(store, "100 a 10 100\n100 a 2 20\n101 a 1 10\n");
  assert_int_equal(stack_profile_mapping_rows(store), 2);
  store_free(store);
}

TEST(totals_that_fall_at_a_clear_began_again) {
  Builder *b = with_stacks();
  sample(dump(b, 100, 0, false), 1, 100, 0);
  define_stacks(b, 150);
  sample(dump(b, 200, 0, false), 1, 40, 0);
  assert_import(b, "100 a;b 10 100\n200 a;b 4 40\n", "");
}

TEST(a_value_at_the_maximum_may_fall) {
  Builder *b = with_stacks();
  writer_int(sample_at_max(sample_at_max(dump(b, 100, 0, false), 1, 100), 3, 10), 13, 4096);
  writer_int(sample_at_max(sample_at_max(dump(b, 200, 1, false), 1, 40), 3, 200), 13, 4096);
  Store *store = built_store(b);
  assert_allocations(store, "100 a;b 10 100\n100 a;c 1 10\n200 a;b -6 -60\n200 a;c 19 190\n");
  assert_int_equal(heap_profile_at_max(store, 1), 1);
  store_free(store);
}

TEST(old_producers_give_no_count_at_the_maximum) {
  Builder *b = with_stacks();
  sample_at_max(dump(b, 100, 0, false), 1, 100);
  assert_import(b, "100 a;b 0 100\n", "");
}

TEST(the_java_heap_has_no_frees) {
  Builder *b = with_stacks();
  writer_string(sample(dump(b, 100, 0, false), 1, 100, 50), 11, "com.android.art");
  assert_import(b, "100 a;b 10 100\n", "");
}

TEST(a_dump_of_several_packets_is_one_row) {
  Builder *b = with_stacks();
  Writer *out = sample(dump(b, 100, 0, true), 1, 100, 0);
  writer_int(out, 12, 4096);
  writer_int(out, 15, 30);
  sample(dump(b, 100, 1, false), 3, 10, 0);
  Store *store = built_store(b);
  assert_allocations(store, "100 a;b 10 100\n100 a;c 1 10\n");
  assert_int_equal(heap_profile_rows(store), 1);
  assert_int_equal(heap_profile_ts(store, 0), 30);
  assert_int_equal(heap_profile_dur(store, 0), 70);
  assert_int_equal(heap_profile_sampling_interval(store, 0), 4096);
  assert_int_equal(heap_profile_incomplete(store, 0), 0);
  assert_int_equal(heap_profile_heap_name(store, 0), NO_STRING);
  assert_string_equal(store_string(store, heap_profile_allocation_heap_name(store, 0)), "unknown");
  store_free(store);
}

TEST(a_dump_whose_last_packet_is_missing_is_kept_and_flagged) {
  Builder *b = with_stacks();
  sample(dump(b, 100, 0, true), 1, 100, 0);
  sample(dump(b, 200, 2, false), 1, 110, 0);
  sample(dump(b, 300, 3, true), 1, 130, 0);
  Store *store = built_store(b);
  assert_allocations(store, "100 a;b 10 100\n200 a;b 1 10\n300 a;b 2 20\n");
  assert_problems(store, "heapprofd_missing_packet=1\nheapprofd_non_finalized_profile=2\n");
  assert_int_equal(heap_profile_incomplete(store, 0), 1);
  assert_int_equal(heap_profile_incomplete(store, 1), 0);
  assert_int_equal(heap_profile_incomplete(store, 2), 1);
  store_free(store);
}

TEST(a_dump_that_lacks_a_middle_packet_is_flagged) {
  Builder *b = with_stacks();
  sample(dump(b, 100, 0, true), 1, 100, 0);
  sample(dump(b, 100, 2, false), 3, 10, 0);
  Store *store = built_store(b);
  assert_allocations(store, "100 a;b 10 100\n100 a;c 1 10\n");
  assert_problems(store, "heapprofd_missing_packet=1\n");
  assert_int_equal(heap_profile_incomplete(store, 0), 1);
  store_free(store);
}

TEST(dump_times_are_converted_from_the_coarse_clock) {
  Builder *b = builder_new_bare();
  builder_clock_snapshot(b, 1050, 50, 9000);
  define_stacks(b, 1);
  sample(dump(b, 100, 0, false), 1, 100, 0);
  assert_import(b, "1100 a;b 10 100\n", "");
}

TEST(a_trace_with_no_clock_snapshot_keeps_its_allocations) {
  Builder *b = builder_new_bare();
  define_stacks(b, 1);
  sample(dump(b, 100, 0, false), 1, 100, 0);
  sample(dump(b, 200, 1, false), 1, 110, 0);
  Store *store = built_store(b);
  assert_allocations(store, "100 a;b 10 100\n200 a;b 1 10\n");
  assert_int_equal(stat_get(store, STAT_heapprofd_unconverted_timestamp), 2);
  store_free(store);
}

TEST(the_reasons_for_a_short_profile_are_counted_by_pid) {
  Builder *b = with_stacks();
  Writer *out = sample(dump(b, 100, 0, false), 1, 100, 0);
  writer_uint(out, 4, true);
  writer_uint(out, 8, true);
  writer_uint(out, 10, true);
  writer_uint(out, 14, 1);
  assert_import(b, "100 a;b 10 100\n",
                "heapprofd_buffer_corrupted[10]=1\nheapprofd_buffer_overran[10]=1\n"
                "heapprofd_client_error[10]=1\nheapprofd_hit_guardrail[10]=1\n"
                "heapprofd_rejected_concurrent[10]=1\n");
}

TEST(a_dump_may_define_its_stacks_after_its_samples) {
  Builder *b = builder_new();
  for (uint64_t i = 0; i < 2; i++) {
    sample(dump(b, 100 + (int64_t)i, 2 * i, true), 1, 10, 0);
    Writer *out = writer_begin(builder_packet(b, 100 + (int64_t)i, RAW_SEQUENCE), 37);
    writer_uint(out, 7, 2 * i + 1);
    raw_callstack(out, 3, 1, "a");
    raw_string(out, 1, 5, i ? "second" : "first");
    writer_uint(writer_begin(out, 4), 1, 1);  // Its build id is string 0, in every dump.
    writer_end(out);
    writer_uint(writer_begin(out, 2), 1, 1);
    writer_uint(out, 2, 5);
    writer_uint(out, 3, 1);
  }
  // This one has lost the packet that would define its stacks again.
  sample(dump(b, 102, 4, true), 1, 30, 0);
  assert_import(b, "100 first 1 10\n101 second 1 10\n102 second 2 20\n",
                "heapprofd_non_finalized_profile=1\n");
}

TEST(a_sample_with_a_broken_stack_is_dropped_and_counted) {
  Builder *b = builder_new();
  Writer *out = raw_definitions(b, 1);
  raw_callstack(out, CALLSTACKS, 1, "");
  raw_callstack(out, CALLSTACKS, 2, "a~");
  raw_callstack(out, CALLSTACKS, 3, "ab");
  out = dump(b, 100, 0, false);
  for (uint64_t id = 1; id <= 4; id++) sample(out, id, 10, 0);
  assert_import(b, "100 a;b 1 10\n",
                "stackprofile_empty_callstack=1\nstackprofile_invalid_callstack_id=1\n"
                "stackprofile_invalid_frame_id=1\n");
}

static void packed_callstack(Writer *out, uint64_t iid, const char *frames) {
  writer_uint(writer_begin(out, CALLSTACKS), 1, iid);
  writer_begin(out, 2);
  for (; *frames; frames++) writer_varint(out, (uint64_t)*frames - 'a' + 1);
  writer_end(out);
  writer_end(out);
}

TEST(random_stacks_read_back_and_share_their_prefixes) {
  enum { STACKS = 2000 };
  Random random = {4};
  Builder *b = builder_new();
  Writer *out = raw_definitions(b, 1);
  StringPool prefixes;
  strings_init(&prefixes);
  Buffer expected = {0};
  char stack[24] = {0};
  for (uint64_t id = 1; id <= STACKS; id++) {
    size_t length = (size_t)random_between(&random, 1, sizeof stack - 1);
    size_t kept = (size_t)random_between(&random, 0, (int64_t)strlen(stack));
    for (size_t i = kept; i < length; i++) stack[i] = (char)random_between(&random, 'a', 'c');
    stack[length] = '\0';
    for (size_t i = 0; i < length; i++) {
      strings_intern(&prefixes, (Text){stack, i + 1});
      buffer_format(&expected, "%s%c", i ? ";" : "100 ", stack[i]);
    }
    buffer_add_string(&expected, " 1 10\n");
    random_chance(&random, 20) ? packed_callstack(out, id, stack)
                               : raw_callstack(out, CALLSTACKS, id, stack);
  }
  out = dump(b, 100, 0, false);
  for (uint64_t id = 1; id <= STACKS; id++) sample(out, id, 10, 0);
  Store *store = built_store(b);
  assert_allocations(store, buffer_string(&expected));
  assert_int_equal(stack_profile_callsite_rows(store), strings_count(&prefixes) - 1);
  store_free(store);
  strings_free(&prefixes);
  buffer_free(&expected);
}

TEST(processes_have_their_own_callsites) {
  Builder *b = builder_new();
  builder_heap_dump(b, 100, 10, {.stack = "main;f", .allocated = 5});
  builder_heap_dump(b, 100, 11, {.stack = "main;f", .allocated = 7});
  Store *store = built_store(b);
  assert_allocations(store, "100 main;f 1 5\n100 main;f 1 7\n");
  assert_int_equal(stack_profile_callsite_rows(store), 4);
  assert_string_equal(store_string(store, stack_profile_mapping_name(store, 1)), BUILDER_MAPPING);
  store_free(store);
}

RUN_TESTS(cmocka_unit_test(totals_become_differences_in_both_forms),
          cmocka_unit_test(two_ids_of_one_stack_keep_their_own_totals),
          cmocka_unit_test(two_heaps_of_one_stack_keep_their_own_totals),
          cmocka_unit_test(a_new_id_for_a_known_stack_adds_to_it),
          cmocka_unit_test(a_stack_that_was_all_freed_may_count_from_zero_again),
          cmocka_unit_test(other_totals_that_fall_are_dropped_and_counted),
          cmocka_unit_test(totals_go_on_across_a_clear),
          cmocka_unit_test(a_clear_may_renumber_a_stack),
          cmocka_unit_test(each_id_of_one_mapping_keeps_its_row_across_a_clear),
          cmocka_unit_test(totals_that_fall_at_a_clear_began_again),
          cmocka_unit_test(a_value_at_the_maximum_may_fall),
          cmocka_unit_test(old_producers_give_no_count_at_the_maximum),
          cmocka_unit_test(the_java_heap_has_no_frees),
          cmocka_unit_test(a_dump_of_several_packets_is_one_row),
          cmocka_unit_test(a_dump_whose_last_packet_is_missing_is_kept_and_flagged),
          cmocka_unit_test(a_dump_that_lacks_a_middle_packet_is_flagged),
          cmocka_unit_test(dump_times_are_converted_from_the_coarse_clock),
          cmocka_unit_test(a_trace_with_no_clock_snapshot_keeps_its_allocations),
          cmocka_unit_test(the_reasons_for_a_short_profile_are_counted_by_pid),
          cmocka_unit_test(a_dump_may_define_its_stacks_after_its_samples),
          cmocka_unit_test(a_sample_with_a_broken_stack_is_dropped_and_counted),
          cmocka_unit_test(random_stacks_read_back_and_share_their_prefixes),
          cmocka_unit_test(processes_have_their_own_callsites))
