// What holds in every view and mode: the help fits, nothing needs Unicode, and the place is kept.
#include "tests/support/screen.h"
#include "tui/app/app.h"
#include "tui/term/printable.h"

// Keys that lead from the demo's summary to each.
// clang-format off
static const char *const places[] = {
    "1 Down", "2 Down Down", "3 Down Right Down", "3 B Down", "3 Enter Down",
    "3 Enter B Down", "3 Enter B B Down", "4 Down", "4 L Down", "4 b Down",
    "4 f", "4 4 Right Down", "4 4 Enter e", "4 4 [ o Enter B", "5 t Down",
    "6 Down", "6 K Down", "6 B Down", "6 B Enter Down", "6 A Down",
    "6 J > Down", "7", "7 ] J Down", "7 ] ] B Down", "7 [ Down",
    "8 m > Down", "8 ] Enter Down", "8 [ Down", "9 ] Down",
};
// clang-format on

static Screen *open_demo(const char *const *environment) {
  return screen_settled(screen_start(80, 24, environment, (const char *[]){"demo", NULL}));
}

static void assert_fits_the_help(Text text) {
  enum { ROOM = 58 };
  if (printable_width(text) > ROOM) fail_msg("too long for the help: %.*s", TEXT_ARGS(text));
}

TEST(every_line_of_the_help_fits_80_columns) {
  for (const ViewClass *const *class = view_classes; *class; class ++) {
    for (Action action = ACTION_NONE + 1; action < ACTION_COUNT; action++)
      assert_fits_the_help(text_of(action_meaning(action, (*class)->meanings)));
    for (Text notes = text_of((*class)->notes); notes.length;) {
      Text line = text_cut(&notes, '\n');
      text_cut(&line, '\t');
      assert_fits_the_help(line);
    }
  }
}

TEST(the_help_and_the_palette_say_what_a_key_does_in_that_view) {
  Screen *screen = open_demo(NULL);
  screen_press(screen, "6 ?");
  assert_contains(screen_line_with(screen, "Left h"), "time cursor");
  screen_press(screen, "Esc");
  screen_type(screen, ":previous snapshot\r");
  assert_shows(screen, "snapshot 7/8");
  screen_close(screen);
}

enum { FIGURES_LENGTH = 20 };  // The start of a row, short of its fold mark.

static const char *selected_figures(Screen *screen) {
  return strstr(screen_text(screen), "\n>") ? screen_selection(screen) : "";
}

TEST(a_reload_and_a_copy_keep_the_selection_of_every_mode) {
  for (size_t i = 0; i < COUNT_OF(places); i++) {
    Screen *screen = open_demo(NULL);
    screen_press(screen, places[i]);
    screen_press(screen, "y");
    const char *before = strstr(screen_clipboard(screen), "$ tracedig demo --view ");
    const char *header = screen_line(screen, 1);
    const char *figures = selected_figures(screen);
    assert_non_null(before);
    screen_press(screen, "F5 y");
    assert_contains(screen_clipboard(screen), before);
    assert_string_equal(screen_line(screen, 1), header);
    assert_memory_equal(selected_figures(screen), figures, MIN(strlen(figures), FIGURES_LENGTH));
    screen_close(screen);
  }
}

TEST(every_glyph_has_an_ascii_stand_in) {
  for (size_t i = 0; i < COUNT_OF(places); i++) {
    Screen *screen = open_demo((const char *[]){"LC_ALL=C", "NO_COLOR=1", NULL});
    screen_press(screen, places[i]);
    for (int y = 0; y < 23; y++) assert_lacks(screen_line(screen, y), "?");
    assert_lacks(screen_line(screen, 23), "<>");
    assert_false(screen_has_colour(screen));
    screen_close(screen);
  }
}

TEST(a_view_with_every_row_left_out_says_how_to_get_them_back) {
  static const char *const views[] = {"3", "4 4", "6", "7", "8", "9"};
  Screen *screen = open_demo(NULL);
  for (size_t i = 0; i < COUNT_OF(views); i++) {
    screen_press(screen, views[i]);
    screen_type(screen, "\\zzzz\r");
    assert_shows(screen, " matches. Esc clears the filter.");
    screen_press(screen, "Esc");
    assert_hides(screen, "zzzz");
  }
  screen_close(screen);
}

TEST(the_demo_can_be_the_base) {
  Screen *screen = screen_open(80, 24, "demo", "--base", "demo", "--view", "dmabuf");
  assert_shows(screen, "Nothing differs from the base.");
  screen_close(screen);
}

TEST(zero_is_a_dot_and_the_unknown_is_blank) {
  Screen *screen = screen_open(80, 24, "demo", "--view", "processes");
  assert_contains(screen_line_with(screen, "com.example.weather"), " · ");
  assert_lacks(screen_line_with(screen, "kswapd0"), " -");
  screen_close(screen);
}

TEST(a_long_name_keeps_the_end_that_tells_it_apart) {
  Screen *screen = screen_open(80, 24, "demo", "--view", "android", "--list", "binder");
  assert_contains(screen_selection(screen), "…getInstalled");
  screen_close(screen);
}

RUN_TESTS(cmocka_unit_test(every_line_of_the_help_fits_80_columns),
          cmocka_unit_test(the_help_and_the_palette_say_what_a_key_does_in_that_view),
          cmocka_unit_test(a_reload_and_a_copy_keep_the_selection_of_every_mode),
          cmocka_unit_test(every_glyph_has_an_ascii_stand_in),
          cmocka_unit_test(a_view_with_every_row_left_out_says_how_to_get_them_back),
          cmocka_unit_test(the_demo_can_be_the_base),
          cmocka_unit_test(zero_is_a_dot_and_the_unknown_is_blank),
          cmocka_unit_test(a_long_name_keeps_the_end_that_tells_it_apart))
