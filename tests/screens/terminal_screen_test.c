// The terminal layer: terminals and systems of every kind, and the bytes that a frame takes.
#include "tests/support/screen.h"

#define ENVIRONMENT(...) \
  (const char *[]) { __VA_ARGS__, NULL }

static const char *const slices[] = {"demo", "--view", "slices", NULL};

static bool is_ascii(const char *text) {
  while (*text && (uint8_t)*text < 0x80) text++;
  return !*text;
}

TEST(an_unknown_terminal_gets_the_built_in_description) {
  Screen *usual = screen_settled(screen_start(100, 30, NULL, slices));
  screen_press(usual, "PgDn Down End Up");
  const char *const names[] = {"TERM=no-such-terminal", "TERM=", "TERM=unknown", "TERM"};
  for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
    Screen *screen = screen_settled(screen_start(100, 30, ENVIRONMENT(names[i]), slices));
    screen_press(screen, "PgDn Down End Up");
    assert_string_equal(screen_text(screen), screen_text(usual));
    assert_true(screen_has_colour(screen));
    screen_close(screen);
  }
  screen_close(usual);
}

TEST(a_dumb_terminal_is_refused) {
  Screen *screen = screen_start(100, 24, ENVIRONMENT("TERM=dumb"), slices);
  assert_int_equal(screen_wait_exit(screen), 1);
  assert_shows(screen, "cannot draw on a terminal of type 'dumb'");
  screen_close(screen);
}

TEST(a_serial_console_is_asked_for_its_size_and_encoding) {
  Screen *usual = screen_settled(screen_start(132, 43, NULL, slices));
  Screen *serial = screen_settled(screen_start_serial(132, 43, slices));
  assert_false(is_ascii(screen_text(serial)));
  assert_string_equal(screen_text(serial), screen_text(usual));
  screen_close(serial);
  screen_close(usual);
}

TEST(wide_characters_line_up_in_a_locale_that_is_not_installed) {
  Screen *screen = screen_settled(screen_start(80, 24, ENVIRONMENT("LC_ALL=xx_XX.UTF-8"),
                                               (const char *[]){"demo", "--view", "sql", NULL}));
  screen_type(screen, "SELECT '日本語' a, 'x' b UNION ALL SELECT 'abcdef', 'y';\r");
  assert_shows(screen, "日本語  x");
  assert_shows(screen, "abcdef  y");
  screen_close(screen);
}

TEST(the_linux_console_gets_glyphs_that_its_font_has) {
  // curses would load libgpm for the mouse, and that leaks.
  Screen *screen =
      screen_start(100, 30, ENVIRONMENT("TERM=linux", "NCURSES_GPM_TERMS=none"), slices);
  screen_wait_for(screen, "►");
  screen_wait_for(screen, "█");
  assert_hides(screen, "▸");
  screen_send(screen, "q");
  assert_int_equal(screen_wait_exit(screen), 0);
  screen_close(screen);
}

TEST(an_unknown_sequence_does_not_act_as_keys) {
  Screen *screen = screen_settled(screen_start(100, 30, NULL, slices));
  const char *before = screen_text(screen);
  screen_type(screen, "\033[27;5;14~\033[12;40R\033[0n");
  assert_string_equal(screen_text(screen), before);
  screen_close(screen);
}

TEST(scrolled_and_shortened_frames_draw_what_full_ones_do) {
  const char *const terminals[] = {"TERM=xterm-256color", "TERM"};
  const char *const views[] = {"2", "3", "4 *"};
  for (size_t i = 0; i < sizeof terminals / sizeof *terminals; i++) {
    Screen *screen = screen_settled(screen_start(120, 24, ENVIRONMENT(terminals[i]), slices));
    for (size_t view = 0; view < sizeof views / sizeof *views; view++) {
      screen_press(screen, views[view]);
      for (int step = 0; step < 44; step++) screen_check_update(screen, step < 22 ? "Down" : "Up");
    }
    screen_close(screen);
  }
}

TEST(a_list_scrolls_in_under_a_kilobyte) {
  Screen *screen = screen_open(200, 50, "demo", "--view", "sql");
  screen_type(screen, "SELECT id, ts, dur, name FROM slice;\r");
  screen_press(screen, "Esc PgDn PgDn");
  const char *top = screen_line(screen, 20);
  for (int step = 0; step < 60; step++)
    assert_in_range(screen_time_key(screen, TEXT("Down")).bytes, 30, 1023);
  assert_string_not_equal(screen_line(screen, 20), top);
  screen_close(screen);
}

RUN_TESTS(cmocka_unit_test(an_unknown_terminal_gets_the_built_in_description),
          cmocka_unit_test(a_dumb_terminal_is_refused),
          cmocka_unit_test(a_serial_console_is_asked_for_its_size_and_encoding),
          cmocka_unit_test(wide_characters_line_up_in_a_locale_that_is_not_installed),
          cmocka_unit_test(the_linux_console_gets_glyphs_that_its_font_has),
          cmocka_unit_test(an_unknown_sequence_does_not_act_as_keys),
          cmocka_unit_test(scrolled_and_shortened_frames_draw_what_full_ones_do),
          cmocka_unit_test(a_list_scrolls_in_under_a_kilobyte))
