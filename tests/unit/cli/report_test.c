#include "tui/cli/report.h"

#include <stdlib.h>

#include "tests/support/testing.h"

static void check(Format format, int64_t limit, const Field *fields, const Value (*rows)[2],
                  int64_t count, const char *expected) {
  char *text;
  size_t length;
  FILE *out = open_memstream(&text, &length);
  Report *report = report_new(out, format, limit, 0);
  report_begin(report, fields, 2);
  for (int64_t i = 0; i < count && report_row(report, rows[i]); i++) continue;
  report_end(report, count);
  report_free(report);
  fclose(out);
  assert_string_equal(text, expected);
  free(text);
}

static const Field fields[] = {{"size", UNIT_BYTES, 0}, {"name", UNIT_NONE, 0}};

TEST(text_from_a_trace_stays_text) {
  const Value rows[][2] = {{value_int(-2048), value_string("=cmd|'/c x'!A1")},
                           {value_null(), value_string("a\033[2J\"\n\xFF\xC2\x9B")},
                           {value_int(1), value_string("")}};
  check(FORMAT_CSV, -1, fields, rows, 3,
        "size,name\n-2048,'=cmd|'/c x'!A1\n,\"a\\x1b[2J\"\"\n\uFFFD\\x9b\"\n1,\"\"\n");
  check(FORMAT_JSON, -1, fields, rows + 1, 1,
        "[\n{\"size\":null,\"name\":\"a\\u001b[2J\\\"\\n\uFFFD\\u009b\"}\n]\n");
  check(FORMAT_TABLE, -1, fields, rows + 1, 1, "size  name\n   -  a\\x1b[2J\"\\n\uFFFD\\x9b\n");
}

TEST(a_table_says_what_it_left_out) {
  const Value rows[][2] = {{value_int(2048), value_string("a")}, {value_int(1), value_string("b")}};
  check(FORMAT_TABLE, 1, fields, rows, 2,
        "   size  name\n2.0 KiB  a\n(1 more row; --limit 0 shows all)\n");
  check(FORMAT_CSV, 1, fields, rows, 2, "size,name\n2048,a\n");
  check(FORMAT_JSON, -1, fields, rows, 0, "[]\n");
}

TEST(json_loses_no_column_to_a_repeated_name) {
  const Value rows[][2] = {{value_int(1), value_real(2)}};
  check(FORMAT_JSON, -1, (Field[]){{.name = "id"}, {.name = "id"}}, rows, 1,
        "[\n{\"id\":1,\"id:1\":2.0}\n]\n");
}

RUN_TESTS(cmocka_unit_test(text_from_a_trace_stays_text),
          cmocka_unit_test(a_table_says_what_it_left_out),
          cmocka_unit_test(json_loses_no_column_to_a_repeated_name))
