#include <inttypes.h>

#include "tests/support/sql.h"
#include "tests/support/testing.h"

enum { END = 40, PARTITIONS = 3, MOST_SPANS = 12 };

typedef struct {
  int64_t ts, dur, partition;
} TestSpan;

typedef struct {
  TestSpan spans[MOST_SPANS];
  int count;
  bool partitioned;
} TestSide;

static Store *store_ending_at(int64_t end) {
  Store *store = store_new();
  store->end_ts = end;
  store_freeze(store);
  return store;
}

static TestSide random_side(Random *random, const char *name, Buffer *sql) {
  TestSide side = {.count = (int)random_between(random, 0, MOST_SPANS),
                   .partitioned = random_chance(random, 60)};
  buffer_format(sql, "CREATE TABLE %s(%s_id, ts, dur, %s);", name, name,
                side.partitioned ? "p" : name);
  for (int i = 0; i < side.count; i++) {
    TestSpan *span = &side.spans[i];
    *span = (TestSpan){random_between(random, 0, END - 10), random_between(random, 0, 9),
                       random_between(random, 0, PARTITIONS - 1)};
    buffer_format(sql, "INSERT INTO %s VALUES (%d, %" PRId64 ", %" PRId64 ", %" PRId64 ");", name,
                  i, span->ts, span->dur, span->partition);
  }
  return side;
}

static bool is_in(const TestSide *side, int index, int64_t partition) {
  return !side->partitioned || side->spans[index].partition == partition;
}

static bool meet(TestSpan a, TestSpan b) {
  return a.ts == b.ts || (a.ts < b.ts ? b.ts < a.ts + a.dur : a.ts < b.ts + b.dur);
}

static void add_row(Buffer *rows, int64_t partition, int a, int b, int64_t ts, int64_t dur) {
  buffer_format(rows, "INSERT INTO wanted VALUES (%" PRId64 ", %d, %d, %" PRId64 ", %" PRId64 ");",
                partition, a, b, ts, dur);
}

// Walks a span tick by tick. A gap is cut where the other side starts a span, even one of no
// length.
static void add_gaps(Buffer *rows, const TestSide sides[2], int own, int index, int64_t partition) {
  TestSpan span = sides[own].spans[index];
  const TestSide *other = &sides[!own];
  int64_t gap = -1;
  for (int64_t tick = span.ts; tick <= span.ts + span.dur; tick++) {
    bool covered = false, starts = false;
    for (int i = 0; i < other->count; i++) {
      if (!is_in(other, i, partition)) continue;
      covered |= other->spans[i].ts <= tick && tick < other->spans[i].ts + other->spans[i].dur;
      starts |= other->spans[i].ts == tick;
    }
    bool ends = tick == span.ts + span.dur;
    if (!span.dur && !covered && !starts) gap = tick;
    if (gap >= 0 && (covered || starts || ends)) {
      add_row(rows, partition, own ? -1 : index, own ? index : -1, gap, tick - gap);
      gap = -1;
    }
    if (gap < 0 && !covered) gap = tick;
  }
}

static void add_partition(Buffer *rows, const TestSide sides[2], int kept_sides,
                          int64_t partition) {
  for (int a = 0; a < sides[0].count; a++) {
    for (int b = 0; b < sides[1].count; b++) {
      TestSpan x = sides[0].spans[a], y = sides[1].spans[b];
      if (!is_in(&sides[0], a, partition) || !is_in(&sides[1], b, partition) || !meet(x, y))
        continue;
      add_row(rows, partition, a, b, MAX(x.ts, y.ts),
              MIN(x.ts + x.dur, y.ts + y.dur) - MAX(x.ts, y.ts));
    }
  }
  for (int own = 0; own < kept_sides; own++) {
    for (int i = 0; i < sides[own].count; i++) {
      if (is_in(&sides[own], i, partition)) add_gaps(rows, sides, own, i, partition);
    }
  }
}

// Partition -1 stands for none.
static void add_brute_force(Buffer *rows, const TestSide sides[2], int kept_sides) {
  bool any = false;
  for (int64_t partition = 0; partition < PARTITIONS; partition++) {
    bool present = false;
    for (const TestSide *side = sides; side < sides + 2; side++) {
      for (int i = 0; i < side->count; i++)
        present |= side->partitioned && is_in(side, i, partition);
    }
    if (present) add_partition(rows, sides, kept_sides, partition);
    any |= present;
  }
  if (!any) add_partition(rows, sides, kept_sides, -1);
}

static void assert_same_rows(Engine *engine, const char *partition, const char *filter) {
  char *joined = xformat(
      "SELECT ifnull(%s, -1), ifnull(a_id, -1), ifnull(b_id, -1), ts, dur FROM j WHERE %s ORDER BY "
      "1, 2, 3, 4, 5",
      partition, filter);
  char *wanted = xformat(
      "SELECT ifnull(p, -1), ifnull(a_id, -1), ifnull(b_id, -1), ts, dur FROM wanted WHERE %s "
      "ORDER BY 1, 2, 3, 4, 5",
      filter);
  char *rows = sql_rows(engine, wanted);
  assert_lacks(rows, "error");
  assert_query(engine, joined, rows);
  free(rows);
  free(wanted);
  free(joined);
}

// The join is the inner loop, so it is read many times.
static void assert_same_look_ups(Engine *engine, const char *condition) {
  char *selects[2];
  for (int i = 0; i < 2; i++) {
    selects[i] = xformat(
        "WITH k(n) AS (VALUES (1), (2), (0), (1)) SELECT n, ts, dur FROM k LEFT JOIN %s ON %s "
        "ORDER BY 1, 2, 3",
        i ? "j" : "wanted", condition);
  }
  char *rows = sql_rows(engine, selects[0]);
  assert_lacks(rows, "error");
  assert_query(engine, selects[1], rows);
  free(rows);
  free(selects[0]);
  free(selects[1]);
}

TEST(every_join_agrees_with_brute_force) {
  static const char *const kinds[] = {"SPAN_JOIN", "SPAN_LEFT_JOIN", "SPAN_OUTER_JOIN"};
  Store *store = store_ending_at(END);
  Random random = {7};
  for (int round = 0; round < 300; round++) {
    Buffer sql = {0};
    TestSide sides[2];
    sides[0] = random_side(&random, "a", &sql);
    sides[1] = random_side(&random, "b", &sql);
    buffer_add_string(&sql, "CREATE TABLE wanted(p, a_id, b_id, ts, dur);");
    add_brute_force(&sql, sides, round % 3);
    buffer_format(
        &sql,
        "UPDATE wanted SET p = nullif(p, -1), a_id = nullif(a_id, -1), b_id = nullif(b_id, -1);"
        "CREATE VIRTUAL TABLE j USING %s(a %s, b %s)",
        kinds[round % 3], sides[0].partitioned ? "PARTITIONED p" : "",
        sides[1].partitioned ? "partitioned p" : "");
    Engine *engine = engine_open(store);
    assert_query(engine, sql.data, "");
    const char *partition = sides[0].partitioned || sides[1].partitioned ? "p" : "NULL";
    assert_same_rows(engine, partition, "1");
    assert_same_rows(engine, partition, "a_id > 3 AND b_id != 2 AND ts < 25");
    if (*partition == 'p') assert_same_rows(engine, partition, "p = 1");
    assert_same_rows(engine, partition, "b_id = (SELECT 2)");
    assert_same_look_ups(engine, "a_id = n");
    assert_same_look_ups(engine, "(a_id = n AND b_id > 1) OR (b_id = n AND a_id < 5)");
    if (*partition == 'p') assert_same_look_ups(engine, "p = n OR a_id = n");
    engine_close(engine);
    buffer_free(&sql);
  }
  store_free(store);
}

#define SIDES                                                                            \
  "CREATE TABLE a(ts, dur, state); INSERT INTO a VALUES (0, -1, 'lost'), (10, -1, 'R');" \
  "CREATE TABLE b(ts, dur, name); INSERT INTO b VALUES (5, 95, 'work');"

TEST(an_unfinished_span_lasts_until_the_next_or_the_end) {
  Store *store = store_ending_at(50);
  assert_sql(store, SIDES "CREATE VIRTUAL TABLE j USING SPAN_JOIN(a, b); SELECT * FROM j",
             "5|5|lost|work\n10|40|R|work");
  store_free(store);
}

TEST(each_statement_reads_the_sides_afresh) {
  Store *store = store_ending_at(50);
  Engine *engine = engine_open(store);
  assert_query(engine, SIDES "CREATE VIRTUAL TABLE j USING SPAN_JOIN(a, b); SELECT count(*) FROM j",
               "2");
  assert_query(engine, "DELETE FROM a WHERE ts = 0; SELECT count(*) FROM j", "1");
  assert_query(engine, "SELECT x.state, y.name FROM j x JOIN j y USING (ts)", "R|work");
  engine_close(engine);
  store_free(store);
}

// Made all at once, its ten billion rows would not fit in memory.
TEST(rows_are_joined_as_they_are_fetched) {
  Store *store = store_ending_at(50);
  assert_sql(store,
             "CREATE PERFETTO TABLE n AS WITH c(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM c "
             "LIMIT 100000) SELECT i FROM c;"
             "CREATE VIEW a AS SELECT 0 AS ts, 100000 AS dur, i AS p FROM n; CREATE VIEW b AS "
             "SELECT i AS ts, 1 AS dur FROM n;"
             "CREATE VIRTUAL TABLE j USING SPAN_JOIN(a PARTITIONED p, b); SELECT * FROM j LIMIT 2 "
             "OFFSET 199999",
             "99999|1|1\n0|1|2");
  store_free(store);
}

TEST(a_wrong_definition_is_explained) {
  Store *store = store_ending_at(50);
  assert_sql_fails(store, SIDES "CREATE VIRTUAL TABLE j USING SPAN_JOIN(a, a)",
                   "both have a column 'state'");
  assert_sql_fails(store, SIDES "CREATE VIRTUAL TABLE j USING SPAN_JOIN(a PARTITIONED cpu, b)",
                   "a has no column 'cpu'");
  assert_sql_fails(store, SIDES "CREATE VIRTUAL TABLE j USING SPAN_JOIN(a)", "takes two tables");
  assert_sql_fails(
      store,
      SIDES "CREATE VIRTUAL TABLE j USING SPAN_JOIN(a PARTITIONED state, b); SELECT * FROM j",
      "needs an integer in a.state");
  store_free(store);
}

RUN_TESTS(cmocka_unit_test(every_join_agrees_with_brute_force),
          cmocka_unit_test(an_unfinished_span_lasts_until_the_next_or_the_end),
          cmocka_unit_test(each_statement_reads_the_sides_afresh),
          cmocka_unit_test(rows_are_joined_as_they_are_fetched),
          cmocka_unit_test(a_wrong_definition_is_explained))
