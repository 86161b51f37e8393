#include "sql/store/groups.h"
#include "tests/support/testing.h"

static int64_t any_value(Random *random, int bits) {
  if (random_chance(random, 10)) return NO_INT;
  return 1000000007 + ((int64_t)random_next(random) >> 1 >> (63 - bits));
}

TEST(packed_columns_keep_every_value_through_late_changes) {
  enum { ROWS = 5 * BLOCK_ROWS + 17 };
  static int64_t expected[ROWS];
  static uint64_t cells[ROWS];
  Random random = {3};
  for (int bits = 0; bits < 64; bits += 3) {
    Store *store = store_new();
    for (Id row = 0; row < ROWS; row++) {
      slice_set_dur(store, slice_add(store), expected[row] = any_value(&random, bits));
      if (!random_chance(&random, 1)) continue;
      Id earlier = (Id)random_between(&random, 0, row);
      expected[earlier] = any_value(&random, (int)random_between(&random, 0, MIN(bits + 12, 63)));
      slice_set_dur(store, earlier, expected[earlier]);
    }
    column_read(&store->tables[TABLE_slice].columns[COLUMN_slice_dur], 5, ROWS - 5, cells + 5);
    for (Id row = 5; row < ROWS; row++) {
      assert_int_equal(slice_dur(store, row), expected[row]);
      assert_int_equal(int_from_cell(cells[row]), expected[row]);
      assert_int_equal(slice_parent_id(store, row), NO_ID);
    }
    store_free(store);
  }
}

TEST(the_least_integer_is_not_null) {
  Store *store = store_new();
  Table *table = &store->tables[TABLE_flow];
  table_set_value(table, COLUMN_flow_trace_id, flow_add(store), value_int(INT64_MIN));
  assert_int_equal(table_value(table, COLUMN_flow_trace_id, 0).type, VALUE_INT);
  assert_int_equal(table_value(table, COLUMN_flow_trace_id, flow_add(store)).type, VALUE_NULL);
  store_free(store);
}

TEST(strings_are_stored_once_and_never_move) {
  Store *store = store_new();
  StringId first = store_intern(store, TEXT("a\0b"));
  const char *bytes = store_string(store, first);
  for (uint32_t i = 0; i < 70000; i++) {
    assert_int_equal(store_intern(store, (Text){(const char *)&i, sizeof i}), first + 1 + i);
  }
  assert_int_equal(store_intern(store, TEXT("a\0b")), first);
  assert_ptr_equal(store_string(store, first), bytes);
  assert_int_equal(store_text(store, first).length, 3);
  assert_int_equal(store_find_string(store, "a"), NO_STRING);
  assert_int_not_equal(store_intern_string(store, ""), NO_STRING);
  store_free(store);
}

TEST(groups_keep_row_order_and_leave_out_null) {
  Store *store = store_new();
  const Id tracks[] = {2, NO_ID, 0, 2, 2};
  for (Id row = 0; row < COUNT_OF(tracks); row++) {
    slice_set_track_id(store, slice_add(store), tracks[row]);
    slice_set_ts(store, row, 10 * (int64_t)row);
  }
  store_freeze(store);
  Rows rows = groups_get(slices_by_track(store), 2);
  assert_int_equal(rows.count, 3);
  assert_memory_equal(rows.rows, ((Id[]){0, 3, 4}), 3 * sizeof(Id));
  assert_int_equal(rows_up_to(rows, &store->tables[TABLE_slice], COLUMN_slice_ts, 30), 2);
  assert_int_equal(groups_get(slices_by_track(store), 1).count, 0);
  assert_int_equal(groups_get(slices_by_track(store), NO_ID).count, 0);
  store_free(store);
}

TEST(only_equal_argument_sets_are_shared) {
  ArgSets sets = {.numbering.next_old = 5};
  Arg one = {.key = 1, .type = ARG_INT, .integer = -7},
      other = {.key = 1, .type = ARG_UINT, .integer = -7}, read;
  assert_int_equal(arg_sets_share(&sets, &one, 1), 5);
  assert_int_equal(arg_sets_share(&sets, &one, 1), 5);
  assert_int_equal(arg_sets_share(&sets, &other, 1), 6);
  ArgCursor cursor = arg_sets_read(&sets, 6);
  assert_true(arg_next(&cursor, &read) && read.type == ARG_UINT && read.integer == -7);
  assert_false(arg_next(&cursor, &read));
  arg_sets_free(&sets);
}

RUN_TESTS(cmocka_unit_test(only_equal_argument_sets_are_shared),
          cmocka_unit_test(packed_columns_keep_every_value_through_late_changes),
          cmocka_unit_test(the_least_integer_is_not_null),
          cmocka_unit_test(strings_are_stored_once_and_never_move),
          cmocka_unit_test(groups_keep_row_order_and_leave_out_null))
