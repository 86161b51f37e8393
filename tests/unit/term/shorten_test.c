#include "tui/term/shorten.h"

#include "tests/support/testing.h"

static void check(const char *frame, bool can_repeat, const char *expected) {
  Buffer out = {0};
  append_shortened(&out, text_of(frame), can_repeat);
  assert_string_equal(buffer_string(&out), expected);
  buffer_free(&out);
}

TEST(only_what_changes_of_a_style_is_sent) {
  check("\033(B\033[0;1m\033[38;5;117m\033[48;5;24m>\033[38;5;231m\033[48;5;24ma\033[39;49m\033[m",
        false, "\033[1;38;5;117;48;5;24m>\033[38;5;231ma\033[m");
  check("\033[1;31ma\033[0m\033[31mb\033[m", false, "\033[1;31ma\033[0;31mb\033[m");
}

TEST(a_style_is_set_before_an_erase_but_need_not_be_before_a_move) {
  check("\033[44m\033[K\033[m\033[5;1H\033[44mx\033[m", false, "\033[44m\033[K\033[5;1Hx\033[m");
}

TEST(a_blank_needs_no_colour_unless_it_shows) {
  check("\033[31ma\033[m \033[31mb\033[m", false, "\033[31ma b\033[m");
  check("\033[7ma\033[m \033[7mb\033[m", false, "\033[7ma\033[m \033[7mb\033[m");
}

TEST(runs_are_repeated_only_if_the_terminal_can) {
  check("a─────b██", true, "a─\033[4bb██");
  check("a─────b██", false, "a─────b██");
}

TEST(a_frame_with_an_unknown_style_is_left_alone) {
  check("\033[1m\033[1ma\033[91mb", true, "\033[1m\033[1ma\033[91mb");
}

RUN_TESTS(cmocka_unit_test(only_what_changes_of_a_style_is_sent),
          cmocka_unit_test(a_style_is_set_before_an_erase_but_need_not_be_before_a_move),
          cmocka_unit_test(a_blank_needs_no_colour_unless_it_shows),
          cmocka_unit_test(runs_are_repeated_only_if_the_terminal_can),
          cmocka_unit_test(a_frame_with_an_unknown_style_is_left_alone))
