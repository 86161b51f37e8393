#include <inttypes.h>

#include "tests/support/sql.h"
#include "tests/support/testing.h"

static void add_random_table(Random *random, const char *name, Buffer *sql) {
  static const char *const groups[] = {"'x'", "'y'", "NULL"};
  buffer_format(sql, "DROP TABLE IF EXISTS %s; CREATE TABLE %s(id, ts, dur, g);", name, name);
  for (int64_t id = random_between(random, 0, 10); id > 0; id--) {
    int64_t ts = random_between(random, 0, 20), dur = random_between(random, 1, 9);
    buffer_format(sql, "INSERT INTO %s VALUES (%" PRId64 ", %" PRId64 ", %" PRId64 ", %s);", name,
                  id, ts, dur, groups[random_between(random, 0, 2)]);
  }
}

static void assert_agree(Engine *engine, const char *quick, const char *plain) {
  char *rows = sql_rows(engine, plain);
  assert_lacks(rows, "error");
  assert_query(engine, quick, rows);
  free(rows);
}

TEST(the_macros_agree_with_plain_joins) {
  Random random = {3};
  assert_query(*state, "INCLUDE PERFETTO MODULE intervals.overlap", "");
  for (int round = 0; round < 100; round++) {
    Buffer sql = {0};
    add_random_table(&random, "a", &sql);
    add_random_table(&random, "b", &sql);
    add_random_table(&random, "c", &sql);
    assert_query(*state, sql.data, "");
    buffer_free(&sql);
    assert_agree(*state, "SELECT * FROM _interval_intersect!((a, b, c), (g)) ORDER BY 3, 4, 5",
                 "SELECT max(a.ts, b.ts, c.ts), min(a.ts + a.dur, b.ts + b.dur, c.ts + c.dur) - "
                 "max(a.ts, b.ts, c.ts) AS length, a.id, b.id, c.id, a.g FROM a, b, c WHERE a.g IS "
                 "b.g AND a.g IS c.g AND length > 0 ORDER BY 3, 4, 5");
    assert_agree(*state, "SELECT * FROM _interval_intersect_single!(5, 10, a) ORDER BY 1",
                 "SELECT id, max(ts, 5), min(ts + dur, 15) - max(ts, 5) AS length FROM a WHERE "
                 "length > 0 ORDER BY 1");
    assert_agree(
        *state, "SELECT * FROM intervals_overlap_count_by_group!(a, ts, dur, g) ORDER BY 1, 3",
        "SELECT t, (SELECT count(*) FROM a WHERE g IS e.g AND ts <= t AND t < ts + dur), g FROM "
        "(SELECT ts AS t, g FROM a UNION SELECT ts + dur, g FROM a) e ORDER BY 1, 3");
  }
}

#define SOME                                                                                       \
  "INCLUDE PERFETTO MODULE intervals.overlap; WITH s(id, ts, dur, g) AS (VALUES (1, 0, 10, 'x'), " \
  "(2, 2, 3, 'x'), (3, 10, 2, 'y'), (4, 14, 1, 'x')) "

TEST(intervals_merge) {
  assert_query(*state, SOME "SELECT * FROM interval_merge_overlapping!(s, 0)", "0|12\n14|1");
  assert_query(*state, SOME "SELECT * FROM interval_merge_overlapping!(s, 2)", "0|15");
  assert_query(*state, SOME "SELECT * FROM interval_merge_overlapping_partitioned!(s, (g))",
               "0|10|x\n14|1|x\n10|2|y");
}

TEST(what_cannot_be_intersected_is_explained) {
  assert_query_fails(*state, SOME "SELECT * FROM _interval_intersect_single!(1, -1, s)",
                     "never ended");
  assert_query_fails(*state, SOME "SELECT * FROM _interval_intersect!((s, thread), ())",
                     "no such column: input.ts");
  assert_query_fails(*state, SOME "SELECT * FROM intervals_overlap_count!(thread, ts, dur)",
                     "no such column: dur");
  assert_query_fails(*state, SOME "SELECT * FROM _interval_intersect_single!(1.5, 1, s)",
                     "needs integers in ts and dur");
  assert_query_fails(
      *state,
      SOME
      "SELECT * FROM _interval_intersect!((s, s, s, s, s, s, s, s, s, s, s, s, s, s, s, s), ())",
      "at most 15 tables");
}

RUN_TESTS(WITH_ENGINE(the_macros_agree_with_plain_joins), WITH_ENGINE(intervals_merge),
          WITH_ENGINE(what_cannot_be_intersected_is_explained))
