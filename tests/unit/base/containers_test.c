#include "sql/base/arena.h"
#include "sql/base/map.h"
#include "sql/base/sort.h"
#include "sql/base/vec.h"
#include "tests/support/testing.h"

TEST(a_map_agrees_with_an_array_through_puts_and_removals) {
  enum { KEYS = 300 };
  Random random = {1};
  Map map = {0};
  uint64_t values[KEYS] = {0};
  for (uint64_t step = 1; step < 50000; step++) {
    uint64_t index = (uint64_t)random_between(&random, 0, KEYS - 1), key = index << 40;
    assert_int_equal(map_get(&map, key, 0), values[index]);
    if (random_chance(&random, 50)) {
      map_put(&map, key, values[index] = step);
    } else {
      assert_int_equal(map_remove(&map, key), values[index] != 0);
      values[index] = 0;
    }
  }
  size_t walked = 0, present = 0;
  MAP_EACH (entry, &map) walked += entry->value == values[entry->key >> 40];
  for (size_t i = 0; i < KEYS; i++) present += values[i] != 0;
  assert_int_equal(walked, present);
  assert_int_equal(map.count, present);
  map_free(&map);
}

TEST(sorting_is_stable_at_every_size_and_spread) {
  Random random = {2};
  for (int round = 0; round < 64; round++) {
    Id count = (Id)random_between(&random, 0, round % 2 ? 100 : 5000);
    SortItem *items = NEW_ARRAY(SortItem, count);
    uint64_t ids = 0;
    for (Id i = 0; i < count; ids += i++) {
      items[i] = (SortItem){signed_key((int64_t)random_next(&random) >> round), i};
    }
    sort_items(items, count);
    for (Id i = 0; i < count; ids -= items[i++].id) {
      assert_true(!i || items[i - 1].key < items[i].key ||
                  (items[i - 1].key == items[i].key && items[i - 1].id < items[i].id));
    }
    assert_int_equal(ids, 0);
    free(items);
  }
}

TEST(a_vector_may_push_its_own_element_and_zeroes_what_it_gains) {
  IntVec numbers = {0};
  vec_push(&numbers, 1);
  for (int i = 0; i < 40; i++) vec_push(&numbers, vec_last(&numbers) * 2);
  assert_int_equal(vec_last(&numbers), INT64_C(1) << 40);
  vec_remove(&numbers, 0);
  vec_resize(&numbers, 2);
  vec_resize(&numbers, 3);
  assert_memory_equal(numbers.items, ((int64_t[]){2, 4, 0}), 3 * sizeof(int64_t));
  vec_free(&numbers);
}

TEST(an_arena_never_moves_what_it_gave) {
  Arena arena = {0};
  const char *first = arena_format(&arena, "%0100d", 7);
  memset(arena_alloc(&arena, 10 << 20), 1, 10 << 20);
  assert_int_equal(strlen(first), 100);
  assert_string_equal(first + 98, "07");
  arena_free(&arena);
}

TEST(clamped_sums_never_wrap_nor_become_null) {
  assert_int_equal(add_clamped(INT64_MAX, 1), INT64_MAX);
  assert_int_equal(add_clamped(-INT64_MAX, -1), -INT64_MAX);
  assert_int_equal(subtract_clamped(5, INT64_MIN), INT64_MAX);
}

RUN_TESTS(cmocka_unit_test(a_map_agrees_with_an_array_through_puts_and_removals),
          cmocka_unit_test(sorting_is_stable_at_every_size_and_spread),
          cmocka_unit_test(a_vector_may_push_its_own_element_and_zeroes_what_it_gains),
          cmocka_unit_test(an_arena_never_moves_what_it_gave),
          cmocka_unit_test(clamped_sums_never_wrap_nor_become_null))
