#include "tests/support/sql.h"
#include "tests/support/testing.h"
#include "tests/support/traces.h"
#include "tests/support/track_events.h"

#define ARGS                                                                                       \
  "SELECT key, flat_key, value_type, display_value FROM slice JOIN args USING (arg_set_id) ORDER " \
  "BY 1"
#define VALUES "SELECT key, display_value FROM slice JOIN args USING (arg_set_id) ORDER BY 1"

static Writer *open_annotation(Writer *parent, uint32_t field, const char *name) {
  writer_string(writer_begin(parent, field), 10, name);
  return parent;
}

static Store *store_with_json(const char *json) {
  Builder *b = builder_new();
  writer_string(open_annotation(builder_track_instant(b, 1, 1, "e"), 4, "j"), 9, json);
  return built_store(b);
}

TEST(scalars_keep_their_types_and_an_end_adds_its_own) {
  Builder *b = builder_new();
  Writer *event = builder_track_begin(b, 1, 1, "e");
  builder_annotate_int(event, "a.b[0]", 1);
  builder_annotate_int(event, "a.b[0]", -2);
  writer_double(open_annotation(event, 4, "real"), 5, 1.5);
  writer_end(event);
  writer_int(open_annotation(event, 4, "where"), 7, 255);
  event = builder_track_end(b, 2, 1);
  builder_annotate_string(event, "result", "ok");
  writer_int(open_annotation(event, 4, NULL), 4, 3);
  Store *store = built_store(b);
  assert_sql(store, ARGS,
             "debug.a_b_0_|debug.a_b_0_|int|-2\ndebug.real|debug.real|real|1.5\n"
             "debug.result|debug.result|string|ok\ndebug.where|debug.where|pointer|0xff");
  assert_int_equal(stat_get(store, STAT_track_event_argument_dropped), 1);
  store_free(store);
}

TEST(containers_flatten_in_both_forms) {
  Builder *b = builder_new();
  Writer *event = open_annotation(builder_track_instant(b, 1, 1, "e"), 4, "list");
  for (int i = 0; i < 2; i++) {
    writer_int(open_annotation(open_annotation(event, 12, NULL), 11, "x"), 3, i);
    writer_end(event);
    writer_end(event);
  }
  writer_end(event);
  writer_int(writer_begin(open_annotation(event, 4, "old"), 8), 1, 1);
  writer_string(event, 2, "k");
  writer_int(writer_begin(event, 3), 1, 2);
  writer_int(writer_begin(event, 4), 7, true);
  Store *store = built_store(b);
  assert_sql(store, ARGS,
             "debug.list[0].x|debug.list.x|uint|0\ndebug.list[1].x|debug.list.x|uint|1\n"
             "debug.old.k[0]|debug.old.k|bool|true");
  store_free(store);
}

TEST(an_end_continues_the_arrays_of_its_begin) {
  Builder *b = builder_new();
  writer_string(open_annotation(builder_track_begin(b, 1, 1, "e"), 4, "a"), 9, "[1, 2]");
  writer_string(open_annotation(builder_track_end(b, 2, 1), 4, "a"), 9, "[3]");
  Store *store = built_store(b);
  assert_sql(store, VALUES, "debug.a[0]|1\ndebug.a[1]|2\ndebug.a[2]|3");
  store_free(store);
}

TEST(json_flattens_and_elements_keep_their_places) {
  Store *store = store_with_json(
      " {\"a\": [1, null, -2.5e1], \"b\": {\"c\": \"\\u00e9\\ud83d\\ude00\\\"\", \"d\": []}, "
      "\"e\": false} ");
  assert_sql(store, VALUES,
             "debug.j.a[0]|1\ndebug.j.a[2]|-25.0\ndebug.j.b.c|\xC3\xA9\xF0\x9F\x98\x80\"\n"
             "debug.j.e|false");
  store_free(store);
}

TEST(malformed_json_is_kept_as_text) {
  static const char *const BAD[] = {"{\"a\" 1}", "\"open", "\"\\x\"", "1e", "[1,", "nope", "{1:2}"};
  for (size_t i = 0; i < COUNT_OF(BAD); i++) {
    Store *store = store_with_json(BAD[i]);
    assert_sql(store, "SELECT string_value FROM args WHERE key = 'debug.j'", BAD[i]);
    store_free(store);
  }
}

TEST(nesting_has_a_limit) {
  enum { DEPTH = 20000 };
  Builder *b = builder_new();
  Writer *event = builder_track_instant(b, 1, 1, "e");
  char *brackets = memset(NEW_ARRAY(char, DEPTH + 1), '[', DEPTH);
  writer_string(open_annotation(event, 4, "json"), 9, brackets);
  writer_end(event);
  open_annotation(event, 4, "deep");
  for (int i = 0; i < DEPTH; i++) open_annotation(event, 12, NULL);
  writer_int(event, 4, 1);
  Store *store = built_store(b);
  assert_sql(store, "SELECT key, length(string_value) FROM slice JOIN args USING (arg_set_id)",
             "debug.json|20000");
  assert_int_equal(stat_get(store, STAT_track_event_argument_dropped), 1);
  store_free(store);
  free(brackets);
}

TEST(a_log_message_is_a_log_line_tagged_with_its_place) {
  Builder *b = builder_new();
  start_thread_sequence(b, 11, 10, 0);
  intern_on_sequence(b, 20, 1, "disk full");
  Writer *location = writer_begin(writer_begin(builder_packet(b, 0, TEST_SEQUENCE), 12), 4);
  writer_int(location, 1, 1);
  writer_string(location, 2, "src\\io.cc");
  writer_int(location, 4, 42);
  Writer *event = open_track_event(b, 5);
  writer_int(event, 9, 3);
  writer_int(event, 34, 1);
  writer_int(writer_begin(event, 21), 1, 1);
  writer_int(event, 2, 1);
  Store *store = built_store(b);
  assert_sql(store, "SELECT ts, tid, prio, tag, msg FROM android_logs JOIN thread USING (utid)",
             "5|11|4|src/io.cc:42|disk full");
  assert_sql(store, "SELECT key, display_value FROM args WHERE key GLOB 'source.*' ORDER BY 1",
             "source.file_name|src/io.cc\nsource.line_number|42");
  store_free(store);
}

RUN_TESTS(cmocka_unit_test(scalars_keep_their_types_and_an_end_adds_its_own),
          cmocka_unit_test(containers_flatten_in_both_forms),
          cmocka_unit_test(an_end_continues_the_arrays_of_its_begin),
          cmocka_unit_test(json_flattens_and_elements_keep_their_places),
          cmocka_unit_test(malformed_json_is_kept_as_text), cmocka_unit_test(nesting_has_a_limit),
          cmocka_unit_test(a_log_message_is_a_log_line_tagged_with_its_place))
