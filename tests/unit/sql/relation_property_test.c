// The virtual tables must answer as plain SQLite copies of their rows do.
#include "sql/engine/internal.h"
#include "tests/support/sql.h"
#include "tests/support/testing.h"

enum { SLICES = 2600, SMALL = 70 };

#define PICK(random, choices) ((choices)[random_between(random, 0, COUNT_OF(choices) - 1)])

static const char *const words[] = {"",  "a", "A",   "a ", "ab", "Ab",
                                    "b", "3", "3.0", "12", "é",  "z%"};
static const double reals[] = {-1e300, -2.5, -0.0, 0, 0.5, 3, 12, 9007199254740992.0, 1e19};

static StringId some_word(Store *store, Random *random) {
  return random_chance(random, 10) ? NO_STRING : store_intern_string(store, PICK(random, words));
}

static Id some_args(Store *store, Random *random) {
  Arg args[3];
  size_t count = (size_t)random_between(random, 0, 3);
  for (size_t i = 0; i < count; i++) {
    args[i] = (Arg){.key = store_intern_string(store, PICK(random, words)),
                    .type = (ArgType)random_between(random, ARG_NULL, ARG_JSON),
                    .integer = random_between(random, -2, 12)};
    if (args[i].type == ARG_REAL) args[i].real = PICK(random, reals);
    if (args[i].type >= ARG_STRING)
      args[i].string = store_intern_string(store, PICK(random, words));
  }
  return arg_sets_add(&store->args, args, count);
}

static Store *random_store(Random *random) {
  Store *store = store_new();
  for (int64_t ts = -5; slice_rows(store) < SLICES; ts += random_between(random, 0, 2)) {
    Id row = slice_add(store);
    slice_set_ts(store, row, ts);
    if (random_chance(random, 90)) slice_set_dur(store, row, random_between(random, -1, 40));
    slice_set_track_id(store, row, (Id)random_between(random, 0, 13));
    slice_set_name(store, row, some_word(store, random));
    if (row && random_chance(random, 70)) {
      slice_set_parent_id(store, row, (Id)random_between(random, 0, row - 1));
    }
    slice_set_thread_ts(store, row, random_between(random, -3, 30) * INT64_C(300000000000000000));
    if (row < 150) slice_set_arg_set_id(store, row, some_args(store, random));
  }
  while (counter_rows(store) < SMALL * 3) {
    Id row = counter_add(store);
    counter_set_ts(store, row, row / 2);
    counter_set_track_id(store, row, (Id)random_between(random, 0, 4));
    if (random_chance(random, 90)) counter_set_value(store, row, PICK(random, reals));
  }
  store_freeze(store);
  return store;
}

typedef struct {
  const char *from, *copy, *declaration;
  const char *columns[8];  // The first is unique.
  size_t column_count;
} Subject;

static const Subject subjects[] = {
    {"slice",
     "slice_copy",
     "id INT, ts INT, dur INT, track_id INT, name TEXT, parent_id INT, thread_ts INT, arg_set_id "
     "INT",
     {"id", "ts", "dur", "track_id", "name", "parent_id", "thread_ts", "arg_set_id"},
     8},
    {"counter",
     "counter_copy",
     "id INT, ts INT, track_id INT, value REAL",
     {"id", "ts", "track_id", "value"},
     4},
    {"made",
     "made_copy",
     "id INT, even INT, least INT, name TEXT, share REAL",
     {"id", "even", "least", "name", "share"},
     5},
    {"args",
     "args_copy",
     "id INT, arg_set_id INT, key TEXT, int_value INT, string_value TEXT, real_value REAL, "
     "display_value TEXT",
     {"id", "arg_set_id", "key", "int_value", "string_value", "real_value", "display_value"},
     7},
    {"descendant_slice(1)",
     "below_copy",
     "id INT, ts INT, dur INT, name TEXT",
     {"id", "ts", "dur", "name"},
     4},
};

// The other side of joins: a plain table with every affinity and every type in each column.
static const Subject probes = {"probes", "probes", "", {"id", "i", "r", "t", "b", "nocase"}, 6};

static const char *const literals[] = {"NULL",
                                       "0",
                                       "1",
                                       "3",
                                       "12",
                                       "-1",
                                       "40",
                                       "700",
                                       "2599",
                                       "2600",
                                       "3.0",
                                       "2.5",
                                       "-0.0",
                                       "-2.5",
                                       "1e19",
                                       "-1e19",
                                       "1e300",
                                       "9007199254740993",
                                       "9223372036854775807",
                                       "-9223372036854775808",
                                       "300000000000000000",
                                       "3e17",
                                       "4294967296",
                                       "'3'",
                                       "'3.0'",
                                       "' 12'",
                                       "'a'",
                                       "'A'",
                                       "'ab'",
                                       "''",
                                       "'é'",
                                       "'absent'",
                                       "x'61'",
                                       "CAST(3 AS TEXT)",
                                       "CAST('12' AS INT)"};

static Engine *engine_with_copies(Store *store, Random *random) {
  Engine *engine = engine_open(store);
  Buffer sql = {0};
  buffer_add_string(
      &sql,
      "CREATE PERFETTO TABLE made AS SELECT id + 2 AS id, 2 * id AS even, iif(dur = 3, "
      "-9223372036854775807 - 1, dur) AS least, nullif(name, '3.0') AS name, dur / 2.0 AS share "
      "FROM slice WHERE id < 300;"
      "CREATE TABLE probes(id INT, i INT, r REAL, t TEXT, b, nocase TEXT COLLATE NOCASE);");
  for (int row = 0; row < SMALL; row++) {
    buffer_format(&sql, "INSERT INTO probes VALUES(%d", row);
    for (int i = 0; i < 5; i++) buffer_format(&sql, ", %s", PICK(random, literals));
    buffer_add_string(&sql, ");");
  }
  for (const Subject *subject = subjects; subject < subjects + COUNT_OF(subjects); subject++) {
    buffer_format(&sql, "CREATE TABLE %s(%s); INSERT INTO %s SELECT id", subject->copy,
                  subject->declaration, subject->copy);
    for (size_t i = 1; i < subject->column_count; i++) {
      buffer_format(&sql, ", %s", subject->columns[i]);
    }
    buffer_format(&sql, " FROM %s;", subject->from);
  }
  for (int i = 0; i < 2; i++) {
    buffer_format(&sql,
                  "CREATE PERFETTO VIEW %s_view AS SELECT s.id, s.thread_ts AS ts, s.ts AS dur, "
                  "track_id, s.name, p.id AS parent_id, "
                  "s.dur + 1 AS thread_ts, arg_set_id FROM %s s LEFT JOIN probes p ON p.i = "
                  "s.track_id WHERE s.ts > 9;",
                  i ? "slice" : "slice_copy", i ? "slice" : "slice_copy");
  }
  assert_query(engine, sql.data, "");
  buffer_free(&sql);
  return engine;
}

static const char *some_column(Random *random, const Subject *subject) {
  return subject->columns[random_between(random, 0, (int64_t)subject->column_count - 1)];
}

static const char *some_collation(Random *random) {
  static const char *const collations[] = {" COLLATE NOCASE", " COLLATE RTRIM", " COLLATE BINARY"};
  return random_chance(random, 12) ? PICK(random, collations) : "";
}

static void add_operand(Buffer *sql, Random *random, const Subject *outer) {
  if (outer && random_chance(random, 75)) {
    buffer_format(sql, "%so.%s", random_chance(random, 15) ? "+" : "", some_column(random, outer));
  } else {
    buffer_add_string(sql, PICK(random, literals));
  }
}

static void add_test(Buffer *sql, Random *random, const Subject *subject, const Subject *outer) {
  static const char *const operators[] = {"=",  "=", "=",  "IS", "<",
                                          "<=", ">", ">=", "!=", "IS NOT"};
  static const char *const others[] = {"IS NULL",   "IS NOT NULL",    "GLOB 'a*'", "GLOB '?2'",
                                       "LIKE 'a%'", "LIKE '3%'",      "GLOB 'ab'", "NOT GLOB 'a*'",
                                       "IN ()",     "NOT IN (3, 'a')"};
  buffer_format(sql, "t.%s%s ", some_column(random, subject), some_collation(random));
  int64_t shape = random_between(random, 0, 19);
  if (shape < 2) {
    buffer_add_string(sql, PICK(random, others));
  } else if (shape < 3) {
    buffer_format(sql, "IN (SELECT %s FROM probes WHERE id < 9)", some_column(random, &probes));
  } else if (shape < 7) {
    buffer_add_string(sql, shape < 5 ? "IN (" : "BETWEEN ");
    add_operand(sql, random, outer);
    buffer_add_string(sql, shape < 5 ? ", 3, " : " AND ");
    add_operand(sql, random, outer);
    if (shape < 5) buffer_add_byte(sql, ')');
  } else {
    buffer_format(sql, "%s ", PICK(random, operators));
    add_operand(sql, random, outer);
  }
}

static void add_tests(Buffer *sql, Random *random, const Subject *subject, const Subject *outer) {
  add_test(sql, random, subject, outer);
  while (random_chance(random, 45)) {
    buffer_add_string(sql, random_chance(random, 12) ? " OR " : " AND ");
    add_test(sql, random, subject, outer);
  }
}

// Each gives a query in which @ stands for the table, and whose rows and their order are defined.
// A # marks a term that SQLite must really sort its copy by: it would skip one that is tested with
// `=`, although '3' and '3.0' both equal 3.
typedef void Shape(Buffer *sql, Random *random, const Subject *subject);

static void filtered_and_ordered(Buffer *sql, Random *random, const Subject *subject) {
  Buffer columns = {0}, order = {0};
  do {
    const char *column = some_column(random, subject), *comma = order.length ? ", " : "";
    buffer_format(&columns, "%s%s", comma, column);
    buffer_format(&order, "%s#%s%s", comma, column, random_chance(random, 40) ? " DESC" : "");
  } while (random_chance(random, 50));
  buffer_format(sql, "SELECT %s FROM @ t WHERE ", columns.data);
  random_chance(random, 20) ? buffer_add_byte(sql, '1') : add_tests(sql, random, subject, NULL);
  buffer_format(sql, " ORDER BY %s%s", order.data,
                random_chance(random, 40) ? " LIMIT 7 OFFSET 2" : "");
  buffer_free(&columns);
  buffer_free(&order);
}

static void grouped(Buffer *sql, Random *random, const Subject *subject) {
  const char *first = some_column(random, subject), *second = some_column(random, subject);
  buffer_format(sql, "SELECT count(*), sum(id), min(%s), max(%s) FROM @ t WHERE ", first, second);
  add_tests(sql, random, subject, NULL);
  buffer_format(sql, " GROUP BY %s, %s ORDER BY %s%s, %s", first, second, first,
                random_chance(random, 30) ? " DESC" : "", second);
}

// The shapes whose rows are folded before SQLite sees them, and some that only look so.
static void aggregated(Buffer *sql, Random *random, const Subject *subject) {
  static const char *const calls[] = {"count", "min", "max"}, *const sums[] = {"sum", "avg",
                                                                               "total"};
  static const char *const joins[] = {"@ t",
                                      "@ AS t",
                                      "@ t JOIN probes o ON o.id = t.track_id",
                                      "probes o CROSS JOIN @ t ON o.id = t.track_id",
                                      "@ t LEFT JOIN probes o ON o.i = t.dur",
                                      "@_view t",
                                      "@_view t JOIN probes o ON o.id = t.track_id",
                                      "probes o LEFT JOIN @ t ON o.i = t.dur"};
  static const char *const keys[] = {"t.name", "track_id", "dur / 7", "thread_ts",
                                     "parent_id IS NULL"};

  const char *first = PICK(random, keys), *second = PICK(random, keys);
  buffer_format(sql,
                "SELECT count(*), %s(t.%s), %s(%s) + 1 AS x, count(DISTINCT name) FROM %s WHERE ",
                PICK(random, calls), some_column(random, subject), PICK(random, sums),
                random_chance(random, 85) ? "dur" : "dur * 2", PICK(random, joins));
  random_chance(random, 20) ? buffer_add_byte(sql, '1') : add_tests(sql, random, subject, NULL);
  if (random_chance(random, 25)) return;
  buffer_format(sql, " GROUP BY %s, %s%s ORDER BY %s%s%s, %s", first, second,
                random_chance(random, 30) ? " HAVING max(ts) > 900" : "",
                random_chance(random, 30) ? "count(*), " : "", first,
                random_chance(random, 30) ? " DESC" : "", second);
}

static void distinct(Buffer *sql, Random *random, const Subject *subject) {
  const char *column = some_column(random, subject);
  bool counted = random_chance(random, 40);
  buffer_format(sql, counted ? "SELECT count(DISTINCT t.%s)" : "SELECT DISTINCT t.%s", column);
  buffer_add_string(sql, random_chance(random, 30) ? " FROM @ t, probes o WHERE o.id = 1 AND "
                                                   : " FROM @ t WHERE ");
  random_chance(random, 40) ? buffer_add_byte(sql, '1') : add_test(sql, random, subject, NULL);
  if (!counted) buffer_format(sql, " ORDER BY #t.%s", column);
}

static void joined(Buffer *sql, Random *random, const Subject *subject) {
  static const char *const joins[] = {"JOIN", "CROSS JOIN", "LEFT JOIN"};
  bool with_self = subject->column_count < 8 && random_chance(random, 30);
  buffer_format(sql, "SELECT count(*), sum(t.id * (o.id + 1)) FROM %s o %s @ t ON ",
                with_self ? "(SELECT * FROM @ WHERE id < 90)" : "probes", PICK(random, joins));
  add_tests(sql, random, subject, with_self ? subject : &probes);
}

static void correlated(Buffer *sql, Random *random, const Subject *subject) {
  const char *column = some_column(random, subject);
  buffer_format(sql, "SELECT (SELECT t.%s FROM @ t WHERE ", column);
  add_tests(sql, random, subject, &probes);
  buffer_format(sql, " ORDER BY #t.%s%s LIMIT 1 OFFSET %d) FROM probes o", column,
                random_chance(random, 50) ? " DESC" : "", random_chance(random, 30));
}

static char *rows_over(Engine *engine, const char *template, const char *table, bool plain) {
  Buffer sql = {0};
  for (const char *at = template; *at; at++) {
    if (*at == '#') {
      buffer_add_string(&sql, plain ? "+" : "");
      continue;
    }
    buffer_add(&sql, *at == '@' ? text_of(table) : (Text){at, 1});
  }
  char *rows = sql_rows(engine, sql.data);
  // SQLite's own tables lose the sign of a zero, and SQL does not tell the two apart.
  for (char *zero; (zero = strstr(rows, "-0.0"));) memmove(zero, zero + 1, strlen(zero));
  buffer_free(&sql);
  return rows;
}

static void compare(Shape *shape, uint64_t seed, int rounds) {
  Random random = {seed};
  Store *store = random_store(&random);
  Engine *engine = engine_with_copies(store, &random);
  int with_rows = 0;
  for (int round = 0; round < rounds; round++) {
    const Subject *subject = shape == aggregated ? subjects : &PICK(&random, subjects);
    Buffer sql = {0};
    shape(&sql, &random, subject);
    char *actual = rows_over(engine, sql.data, subject->from, false);
    char *expected = rows_over(engine, sql.data, subject->copy, true);
    if (strcmp(actual, expected) != 0) print_error("%s, with @ = %s\n", sql.data, subject->from);
    assert_string_equal(actual, expected);
    assert_lacks(actual, "error");
    with_rows += strpbrk(actual, "123456789") != NULL;
    free(actual);
    free(expected);
    buffer_free(&sql);
  }
  assert_true(with_rows > rounds / 4);
  engine_close(engine);
  store_free(store);
}

TEST(filters_and_orders_agree) { compare(filtered_and_ordered, 1, 1200); }
TEST(groups_agree) { compare(grouped, 2, 400); }
TEST(aggregates_agree) { compare(aggregated, 3, 600); }

static bool is_folded(Engine *engine, const char *sql) {
  Source *source = sql_source_new("test", sql);
  Prepared prepared = {0};
  Error error;
  require(run_source(engine, source, NULL, &prepared, &error));
  bool folded = strstr(sqlite3_sql(prepared.statement), "_folded");
  prepared_free(&prepared);
  sql_source_free(source);
  return folded;
}

TEST(folding_keeps_names_and_errors_and_knows_its_limits) {
  Store *store = random_store(&(Random){1});
  Engine *engine = engine_open(store);
  assert_true(is_folded(
      engine, "SELECT name, sum(dur) FROM slice WHERE id > 5 AND name != x'61' GROUP BY 1"));
  assert_query(engine, "CREATE PERFETTO VIEW named AS SELECT s.dur AS length, name FROM slice s",
               "");
  assert_true(is_folded(engine, "SELECT name, sum(length) FROM named GROUP BY 1"));
  assert_false(is_folded(engine, "SELECT id, count(*) FROM slice GROUP BY id"));
  assert_false(is_folded(engine, "SELECT group_concat(name), count(*) FROM slice"));
  assert_false(is_folded(engine, "SELECT count(*) FROM slice WHERE random() > 0"));
  Error error;
  Query *query = engine_query(
      engine, "SELECT COUNT( * ), sum(dur) s, avg(slice.dur) / 2 FROM slice", "test", NULL, &error);
  require(query);
  assert_string_equal(query_column_name(query, 0), "COUNT( * )");
  assert_string_equal(query_column_name(query, 1), "s");
  assert_string_equal(query_column_name(query, 2), "avg(slice.dur) / 2");
  query_close(query);
  assert_query_fails(engine, "SELECT sum(thread_ts) FROM slice", "integer overflow");
  assert_query(engine, "SELECT count(*), sum(dur), avg(dur) FROM slice WHERE dur > 99",
               "0|NULL|NULL");
  engine_close(engine);
  store_free(store);
}

TEST(distinct_values_agree) { compare(distinct, 5, 300); }
TEST(joins_agree) { compare(joined, 13, 400); }
TEST(correlated_lookups_agree) { compare(correlated, 4, 400); }

static void assert_plan_starts(Engine *engine, const char *select, const char *table, bool sorts) {
  char *sql = xformat("EXPLAIN QUERY PLAN %s", select), *plan = sql_rows(engine, sql);
  const char *first = strstr(plan, "SCAN ");
  require(first);
  assert_true(text_starts_with(text_of(first + 5), text_of(table)));
  assert_int_equal(strstr(plan, "TEMP B-TREE") != NULL, sorts);
  free(plan);
  free(sql);
}

TEST(joins_start_from_the_right_table) {
  assert_query(
      *state,
      "CREATE PERFETTO TABLE big AS WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 "
      "FROM n WHERE i < 20000) SELECT i, i * 7919 % 200 AS owner, i % 7 AS kind FROM n;"
      "CREATE PERFETTO TABLE small AS SELECT i AS owner, 'n' || i AS name FROM big WHERE i < 200",
      "");
#define JOINED "SELECT i FROM small JOIN big USING (owner) "
  assert_plan_starts(*state, JOINED, "big", false);
  assert_plan_starts(*state, JOINED "WHERE name = 'n5'", "small", false);
  assert_plan_starts(*state, JOINED "GROUP BY name", "small", false);
  assert_plan_starts(*state, JOINED "GROUP BY kind", "big", false);
  assert_plan_starts(*state, JOINED "WHERE name = 'n5' GROUP BY kind", "small", true);
}

// Above a certain size, the first rows of an order are sorted apart from the rest.
TEST(long_orders_agree) {
  Store *store = store_new();
  store_freeze(store);
  assert_sql(
      store,
      "CREATE PERFETTO TABLE t AS WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM "
      "n WHERE i < 20000) SELECT i, nullif(i * 7919 % 3001, 5) AS a, i % 3 AS b FROM n;"
      "CREATE TABLE c AS SELECT * FROM t;"
      "SELECT (SELECT group_concat(i) FROM (SELECT i FROM t ORDER BY a DESC, b, i)) = "
      "       (SELECT group_concat(i) FROM (SELECT i FROM c ORDER BY a DESC, b, i)),"
      "       (SELECT group_concat(i) FROM (SELECT i FROM t ORDER BY a)) = "
      "       (SELECT group_concat(i) FROM (SELECT i FROM c ORDER BY a, i))",
      "1|1");
  store_free(store);
}

RUN_TESTS(cmocka_unit_test(filters_and_orders_agree), cmocka_unit_test(groups_agree),
          cmocka_unit_test(aggregates_agree),
          cmocka_unit_test(folding_keeps_names_and_errors_and_knows_its_limits),
          cmocka_unit_test(distinct_values_agree), cmocka_unit_test(joins_agree),
          cmocka_unit_test(correlated_lookups_agree), WITH_ENGINE(joins_start_from_the_right_table),
          cmocka_unit_test(long_orders_agree))
