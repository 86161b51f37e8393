// The forms that a JSON trace comes in, and what is left of one that is damaged.
#include "importers/import.h"
#include "importers/json/json.h"
#include "importers/json/value.h"
#include "tests/support/inputs.h"
#include "tests/support/json_traces.h"
#include "tests/support/seeds.h"
#include "tests/support/sql.h"
#include "tests/support/testing.h"
#include "tests/support/text_stores.h"

#define EVENT(name) "{'args':{'o':{'l':[1,'}']}},'name':'" #name "','ph':'i','ts':1}"
#define NAMES "SELECT group_concat(name, '') FROM slice"

static void assert_read(const char *quoted, const char *names, int damaged, int truncated) {
  Store *store = json_store(quoted);
  assert_sql(store, NAMES, names);
  assert_int_equal(stat_get(store, STAT_json_damaged), damaged);
  assert_int_equal(stat_get(store, STAT_trace_truncated), truncated);
  store_free(store);
}

TEST(every_form_reads_the_same) {
  static const char *const FORMS[] = {
      "[" EVENT(a) "," EVENT(b) "]",
      "[" EVENT(a) "," EVENT(b),
      "\xEF\xBB\xBF[\r\n" EVENT(a) ",\r\n" EVENT(b) ",\r\n",
      " [,{}," EVENT(a) EVENT(b) ",]\n",
      "{'x':[{'ph':1}],'y':{'traceEvents':2},'z':-1, 'traceEvents' : [" EVENT(a) "," EVENT(
          b) "],'u':'ms'}",
      "{'traceEvents':[" EVENT(a) "]}\n[" EVENT(b) "]",
  };
  for (size_t i = 0; i < COUNT_OF(FORMS); i++) assert_read(FORMS[i], "ab", 0, 0);
}

TEST(other_json_is_refused_with_what_it_holds) {
  static const char *const CASES[][2] = {{"{'name':'app','scripts':{}}", "only name, scripts"},
                                         {"[{'a':1}]", "no event in it"}};
  for (size_t i = 0; i < COUNT_OF(CASES); i++) {
    char *text = json_text(CASES[i][0]);
    Store *store = store_new();
    Error error;
    assert_false(import_bytes(store, text_of(text), NULL, &error));
    assert_contains(error.message, CASES[i][1]);
    store_free(store);
    free(text);
  }
}

TEST(a_file_cut_at_any_byte_keeps_its_whole_events) {
  char *text = json_text("{'traceEvents':[" EVENT(a) "," EVENT(b) "],'metadata':{'k':12}}");
  size_t first = strlen("{'traceEvents':["), each = strlen(EVENT(a)) + 1;
  for (size_t length = 1; length < strlen(text); length++) {
    Store *store = loaded_store((Text){text, length});
    size_t whole = length < first ? 0 : MIN((length - first + 1) / each, 2);
    assert_int_equal(slice_rows(store), whole);
    assert_int_equal(stat_get(store, STAT_trace_truncated), 1);
    assert_int_equal(stat_get(store, STAT_json_damaged), 0);
    if (whole < 2 && length > first) {
      assert_int_equal(stat_get_at(store, STAT_damage_offset, STAT_trace_truncated),
                       MIN(length, first + whole * each));
    }
    store_free(store);
  }
  free(text);
}

TEST(an_event_cut_at_any_byte_costs_only_itself) {
  for (int length = 1; length < (int)strlen(EVENT(x)); length++) {
    char *trace = xformat("{'traceEvents':[" EVENT(a) ",%.*s\n" EVENT(b) ",\n" EVENT(c) "]}",
                          length, EVENT(x));
    assert_read(trace, "abc", 1, 0);
    free(trace);
  }
}

TEST(reading_goes_on_after_each_kind_of_damage) {
  static const char *const DAMAGE[] = {"oops",       "{'ph':'i','ts':1,'name':'\\q'}",
                                       "{'ph' 'i'}", "{'ph':'i','ts'}",
                                       "{'a':[}",    "}",
                                       "\x01\xFF",   ":",
                                       "'"};
  for (size_t i = 0; i < COUNT_OF(DAMAGE); i++) {
    char *trace = xformat("[" EVENT(a) ",%s," EVENT(b) ",%s," EVENT(c) "]", DAMAGE[i], DAMAGE[i]);
    assert_read(trace, "abc", 2, 0);
    free(trace);
  }
}

TEST(a_section_after_a_damaged_last_event_is_read) {
  assert_read("{'traceEvents':[" EVENT(a) ",{'ph':],'systemTraceEvents':"
              "' t-1 [000] .... 1.0: tracing_mark_write: B|1|k\\n'}",
              "ak", 1, 0);
}

TEST(zeros_in_the_middle_are_passed) {
  char *text = json_text("[" EVENT(a) "," EVENT(x) "," EVENT(b) "]");
  size_t length = strlen(text);
  memset(text + length / 2, 0, 8);
  Store *store = loaded_store((Text){text, length});
  assert_sql(store, NAMES, "ab");
  assert_int_equal(stat_get_at(store, STAT_damage_offset, STAT_json_damaged), strlen(EVENT(a)) + 2);
  store_free(store);
  free(text);
}

TEST(a_long_file_reads_the_same_on_two_threads) {
  enum { COUNT = 60000, DAMAGED = 50000 };
  Buffer trace = {0};
  for (int i = 0; i < COUNT; i++) {
    buffer_format(&trace, "%s{'ph':'X','ts':%d,'dur':1,'args':{'n':[%d%s}}",
                  i ? ",\n" : "{'traceEvents':[", i, i, i == DAMAGED ? "" : "]");
  }
  buffer_add_string(&trace, "],'metadata':{'k':1}}");
  assert_json(buffer_string(&trace),
              "SELECT count(*), sum(ts = 1000 * extract_arg(arg_set_id, 'args.n[0]')), (SELECT "
              "int_value FROM metadata WHERE name = 'json_metadata.k') FROM slice",
              "59999|59999|1");
  buffer_free(&trace);
}

static char *nested_trace(int depth) {
  Buffer trace = {0};
  buffer_add_string(&trace, "[{'ph':'i','ts':1,'name':'deep','args':");
  for (int i = 1; i < depth; i++) buffer_add_string(&trace, "{'k':");
  buffer_add_byte(&trace, '1');
  for (int i = 0; i < depth; i++) buffer_add_byte(&trace, '}');
  buffer_add_string(&trace, "," EVENT(b) "]");
  return buffer_take(&trace);
}

TEST(nesting_has_a_limit) {
  char *within = nested_trace(DEEPEST_JSON), *beyond = nested_trace(200 * DEEPEST_JSON);
  assert_read(within, "deepb", 0, 0);
  Store *store = json_store(beyond);
  assert_sql(store, NAMES, "b");
  assert_sql(store, COUNTED_STATS, "json_past_limit|NULL|1");
  store_free(store);
  free(within);
  free(beyond);
}

// Gives the bytes `step` at a time, or all at once if that is 0.
static char *rows_when_read_in_steps(Text bytes, size_t step) {
  Store *store = store_new();
  Trackers *trackers = trackers_new(store);
  KernelText *text = kernel_text_new(trackers, NULL);
  JsonImport *json = json_new(trackers, text, NULL);
  for (size_t start = 0, end = 0; end < bytes.length;) {
    end = step ? MIN(end + step, bytes.length) : bytes.length;
    char *window = memcpy(xmalloc(end - start), bytes.data + start, end - start);
    start = end - json_read(json, (Text){window, end - start}, start, end == bytes.length);
    free(window);
  }
  assert_true(json_apply(json));
  json_free(json);
  trackers_finish(trackers);
  kernel_text_free(text);
  trackers_free(trackers);
  store_freeze(store);
  Engine *engine = engine_open(store);
  char *rows = sql_rows(engine,
                        "SELECT name, ts, dur FROM slice UNION ALL SELECT end_state, ts, cpu FROM "
                        "sched UNION ALL SELECT name, int_value, str_value FROM metadata UNION ALL "
                        "SELECT name, idx, value FROM stats WHERE value");
  engine_close(engine);
  store_free(store);
  return rows;
}

TEST(windows_may_end_anywhere) {
  Buffer seed = {0};
  seed_json(&seed);
  Random random = {7};
  for (size_t round = 0; round < 30; round++) {
    char *whole = rows_when_read_in_steps(buffer_text(&seed), 0);
    char *stepped = rows_when_read_in_steps(buffer_text(&seed), 1 + round * round / 9);
    if (!round) assert_contains(whole, "json_metadata.cores|2");
    assert_string_equal(stepped, whole);
    free(whole);
    free(stepped);
    seed.data[random_between(&random, 20, (int64_t)seed.length - 1)] = "\"{}[],:\\"[round % 8];
  }
  buffer_free(&seed);
}

TEST(an_escape_may_be_split_anywhere) {
  Text escaped = TEXT("a\\ud83d\\ude00\\u00e9\\\\\\\"\\ud800z\"");
  for (size_t split = 0; split < escaped.length; split++) {
    Buffer out = {0};
    Text rest = {escaped.data, split};
    json_unescape(&rest, &out);
    rest = text_skip(escaped, split - rest.length);
    json_unescape(&rest, &out);
    assert_string_equal(buffer_string(&out), "a\xF0\x9F\x98\x80\xC3\xA9\\\"\xEF\xBF\xBDz");
    assert_int_equal(rest.length, 1);
    buffer_free(&out);
  }
}

RUN_TESTS(cmocka_unit_test(every_form_reads_the_same),
          cmocka_unit_test(other_json_is_refused_with_what_it_holds),
          cmocka_unit_test(a_file_cut_at_any_byte_keeps_its_whole_events),
          cmocka_unit_test(an_event_cut_at_any_byte_costs_only_itself),
          cmocka_unit_test(reading_goes_on_after_each_kind_of_damage),
          cmocka_unit_test(a_section_after_a_damaged_last_event_is_read),
          cmocka_unit_test(zeros_in_the_middle_are_passed),
          cmocka_unit_test(a_long_file_reads_the_same_on_two_threads),
          cmocka_unit_test(nesting_has_a_limit), cmocka_unit_test(windows_may_end_anywhere),
          cmocka_unit_test(an_escape_may_be_split_anywhere))
