#include "sql/base/pattern.h"
#include "sql/base/units.h"
#include "tests/support/testing.h"

TEST(sizes_and_times_read_naturally) {
  assert_string_equal(format_size(0).text, "0 B");
  assert_string_equal(format_size(1023).text, "1023 B");
  assert_string_equal(format_size(16986931).text, "16.2 MiB");
  assert_string_equal(format_size(-412 * (1 << 20)).text, "-412 MiB");
  assert_string_equal(format_size((1 << 20) - 1).text, "1.0 MiB");
  assert_string_equal(format_size(INT64_MAX).text, "8.0 EiB");
  assert_string_equal(format_duration(999).text, "999 ns");
  assert_string_equal(format_duration(999999).text, "1.00 ms");
  assert_string_equal(format_duration(12400000000).text, "12.4 s");
  assert_string_equal(format_time(1204000567, 1000000000).text, "1.204 s");
  assert_string_equal(format_time(-1204000567, 1).text, "-1.204000567 s");
  assert_string_equal(format_count(-1234567).text, "-1,234,567");
  assert_string_equal(format_percent(1, 100000).text, "<0.1%");
  assert_string_equal(with_sign(format_percent(85, 100), 1).text, "+85%");
}

TEST(durations_parse_exactly_or_not_at_all) {
  int64_t ns;
  assert_true(parse_duration("1.000000007s", &ns) && ns == 1000000007);
  assert_true(parse_duration("250 ms", &ns) && ns == 250000000);
  assert_true(parse_duration(".5m", &ns) && ns == 30000000000);
  assert_true(parse_duration("0", &ns) && ns == 0);
  const char *bad[] = {"", "5", "s", "1.2.3s", "-1s", "1,5s", "99999999999h", "1e3ms"};
  for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) assert_false(parse_duration(bad[i], &ns));
}

TEST(integers_parse_to_their_limits) {
  int64_t value;
  assert_true(text_to_int(TEXT("-9223372036854775808"), &value) && value == INT64_MIN);
  assert_false(text_to_int(TEXT("9223372036854775808"), &value));
  assert_false(text_to_int(TEXT("-"), &value));
}

TEST(bad_utf8_costs_one_byte_at_a_time) {
  Text rest = TEXT("\xC3\xA9\xC0\x80\xED\xA0\x80\xF0\x9F\x98\x80\xE2\x82");
  const uint32_t bad = REPLACEMENT_CHARACTER,
                 expected[] = {0xE9, bad, bad, bad, bad, bad, 0x1F600, bad, bad};
  for (size_t i = 0; i < sizeof expected / sizeof *expected; i++) {
    assert_int_equal(text_next_character(&rest), expected[i]);
  }
  assert_int_equal(rest.length, 0);
}

TEST(reals_and_shell_words_read_back) {
  Buffer out = {0};
  const double reals[] = {3, 0.1, 1e300, 0.1 + 0.2};
  for (size_t i = 0; i < 4; i++) {
    buffer_add_real(&out, reals[i]);
    buffer_add_byte(&out, ' ');
  }
  buffer_add_shell_word(&out, "it's $(x)");
  assert_string_equal(out.data, "3.0 0.1 1e+300 0.30000000000000004 'it'\\''s $(x)'");
  buffer_free(&out);
}

static bool found(const char *typed, const char *subject) {
  Pattern *pattern = pattern_for_search(typed);
  bool matches = pattern_matches(pattern, text_of(subject));
  pattern_free(pattern);
  return matches;
}

TEST(a_search_is_text_or_an_expression) {
  assert_true(found("operator[]", "std::map::operator[](int)"));
  assert_true(found("run(", "Decoder::run()"));
  assert_true(found("^dec|xyz", "Decoder::run()"));
  assert_false(found("DEC", "Decoder::run()"));
  assert_true(found("b.*c", "a\xFF bc"));
}

RUN_TESTS(cmocka_unit_test(sizes_and_times_read_naturally),
          cmocka_unit_test(durations_parse_exactly_or_not_at_all),
          cmocka_unit_test(integers_parse_to_their_limits),
          cmocka_unit_test(bad_utf8_costs_one_byte_at_a_time),
          cmocka_unit_test(reals_and_shell_words_read_back),
          cmocka_unit_test(a_search_is_text_or_an_expression))
