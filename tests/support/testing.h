// cmocka, and what nearly every test wants beside it.
#pragma once

// clang-format off
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <cmocka.h>
// clang-format on

#include "sql/base/text.h"

// Begins a test function: TEST(sums_add_up) { ... }
#define TEST(name) static void name(__attribute__((unused)) void **state)

// The test program: RUN_TESTS(cmocka_unit_test(a), cmocka_unit_test(b))
#define RUN_TESTS(...)                                               \
  int main(void) {                                                   \
    const struct CMUnitTest tests[] = {__VA_ARGS__};                 \
    return cmocka_run_group_tests_name(__FILE__, tests, NULL, NULL); \
  }

// As assert_true, but the static analyzer knows that the test stops there.
#define require(condition) ((condition) ? (void)0 : fail_at(#condition, __FILE__, __LINE__))
_Noreturn void fail_at(const char *condition, const char *file, int line);

#define assert_contains(text, part) check_contains(text, part, true, __FILE__, __LINE__)
#define assert_lacks(text, part) check_contains(text, part, false, __FILE__, __LINE__)
void check_contains(const char *text, const char *part, bool wanted, const char *file, int line);

// Seeded random numbers: `Random random = {seed};`.
typedef struct {
  uint64_t state;
} Random;

uint64_t random_next(Random *random);
// From `low` to `high`, both included.
int64_t random_between(Random *random, int64_t low, int64_t high);
static inline bool random_chance(Random *random, int percent) {
  return random_between(random, 0, 99) < percent;
}

// A path in a folder of this program's own. Both last until it exits.
const char *temporary_path(const char *name);
// Writes such a file and gives its path.
const char *temporary_file(const char *name, Text content);
