#include "tests/support/screen.h"
#include "tests/support/traces.h"

#define MS INT64_C(1000000)

static const char *chatty_trace(void) {
  Builder *b = builder_new();
  builder_process(b, 10, "camera");
  builder_process(b, 20, "system_server");
  builder_log(b, 1000 * MS, 10, 'V', "Cam", "opening");
  builder_log(b, 1100 * MS, 20, 'D', "Wifi", "scanning");
  builder_log(b, 1200 * MS, 10, 'W', "Cam", "slow frame\n\tat \x1b[2JDecoder.run");
  builder_log(b, 1300 * MS, 20, 'E', "ActivityManager", "ANR in camera");
  builder_log(b, 1400 * MS, 10, 'I', "Cam", "closing");
  return built_file(b);
}

static void answer(Screen *screen, const char *key, const char *text) {
  screen_press(screen, key);
  screen_type(screen, text);
  screen_press(screen, "Enter");
}

TEST(filters_keep_the_place_in_time_and_esc_lifts_them) {
  Screen *screen = screen_open(80, 24, chatty_trace(), "--view", "logs");
  assert_shows(screen, "5 messages");
  screen_press(screen, "Down ] ] ]");
  assert_shows(screen, "2 of 5 messages [warn and above]");
  assert_contains(screen_selection(screen), "slow frame\\n\\tat \\x1b[2J");
  screen_press(screen, "Esc");
  assert_contains(screen_selection(screen), "scanning");
  screen_press(screen, "Up Ctrl-T Enter");
  assert_shows(screen, "3 of 5 messages [tag Cam]");
  answer(screen, "\\", "ing$");
  assert_shows(screen, "2 of 5");
  answer(screen, "p", "system");
  assert_shows(screen, "No message matches");
  screen_press(screen, "Esc Esc");
  assert_shows(screen, "ANR in camera");
  assert_hides(screen, "closing");
  screen_close(screen);
}

TEST(searches_and_goes_to_a_time) {
  Screen *screen = screen_open(80, 24, chatty_trace(), "--view", "logs");
  answer(screen, "/", "anr|wifi");
  assert_contains(screen_selection(screen), "scanning");
  screen_press(screen, "n");
  assert_contains(screen_selection(screen), "ANR");
  screen_press(screen, "n");
  assert_contains(screen_selection(screen), "scanning");
  answer(screen, "/", "absent");
  assert_shows(screen, "No match");
  answer(screen, "@", "1350ms");
  assert_contains(screen_selection(screen), "closing");
  screen_close(screen);
}

TEST(takes_and_copies_the_flags_of_the_command) {
  Screen *screen =
      screen_open(120, 24, chatty_trace(), "--view", "logs", "--level", "info", "--grep", "in c");
  assert_contains(screen_selection(screen), "system_server");
  assert_shows(screen, "1 of 5");
  screen_press(screen, "y");
  assert_contains(screen_clipboard(screen), "--view logs --level info --grep 'in c'");
  screen_close(screen);
}

TEST(names_the_missing_data_source) {
  Builder *b = builder_new();
  builder_slice(b, 1000, 100, 10, "work");
  Screen *screen = screen_open(80, 24, built_file(b), "--view", "logs");
  screen_press(screen, "Down Right Enter ]");
  assert_shows(screen, "name: \"android.log\"");
  screen_close(screen);
}

RUN_TESTS(cmocka_unit_test(filters_keep_the_place_in_time_and_esc_lifts_them),
          cmocka_unit_test(searches_and_goes_to_a_time),
          cmocka_unit_test(takes_and_copies_the_flags_of_the_command),
          cmocka_unit_test(names_the_missing_data_source))
