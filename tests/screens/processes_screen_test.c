#include "tests/support/kill_story.h"
#include "tests/support/screen.h"
#include "tests/support/traces.h"

#define open_story(...) \
  screen_open(80, 24, built_file(kill_story(100)), "--view", "processes", ##__VA_ARGS__)

TEST(processes_are_listed_under_the_systems_memory) {
  Screen *screen = open_story("--select", "200");
  assert_shows(screen, "200 MiB of 2.0 GiB available");
  assert_contains(screen_selection(screen), "+100 MiB");
  assert_contains(screen_line_with(screen, "  anon"), "240 MiB");
  screen_press(screen, "Enter");
  assert_shows(screen, "Timeline]");
  screen_close(screen);
}

TEST(the_order_follows_the_measure) {
  Screen *screen = open_story("--sort", "rss_growth");
  screen_press(screen, "m y");
  assert_shows(screen, "[footprint]");
  assert_contains(screen_clipboard(screen), "--measure footprint --sort footprint_growth");
  screen_press(screen, "m m m m m");
  assert_shows(screen, "[cpu]");
  assert_contains(screen_selection(screen), "com.example.cam");
  screen_close(screen);
}

TEST(enter_on_a_kill_shows_the_victim_the_reason_and_who_grew) {
  Screen *screen = open_story();
  screen_press(screen, "] Enter");
  assert_shows(screen, "com.example.mail (600) was killed at 20.000 s");
  assert_shows(screen, "low on memory and swap");
  assert_contains(screen_selection(screen), "com.example.cam");
  assert_hides(screen, "system_server");
  screen_press(screen, "F5 y");
  assert_contains(screen_clipboard(screen), "--kill 600 --select 200");
  screen_press(screen, "Esc");
  assert_contains(screen_selection(screen), "com.example.mail");
  screen_close(screen);
}

TEST(a_killed_process_is_marked_and_leads_to_its_kill) {
  Screen *screen = open_story("--select", "600");
  assert_contains(screen_selection(screen), "! com.example.mail");
  screen_press(screen, "Enter");
  assert_shows(screen, "Who grew in the 10.0 s before");
  screen_press(screen, "Esc");
  assert_contains(screen_selection(screen), "! com.example.mail");
  screen_close(screen);
}

TEST(a_base_shows_what_changed) {
  Screen *screen = open_story("--base", built_file(kill_story(30)));
  assert_contains(screen_selection(screen), "+70.0 MiB");
  assert_shows(screen, "rss 80.0 MiB → 150 MiB");
  assert_hides(screen, "system_server");
  screen_close(screen);
}

TEST(empty_lists_say_how_to_record_them_and_any_size_draws) {
  Screen *screen = screen_open(80, 24, built_file(android_story()), "--view", "processes");
  screen_press(screen, "]");
  assert_shows(screen, "oom/mark_victim");
  screen_press(screen, "]");
  assert_shows(screen, "meminfo_period_ms");
  screen_close(screen);
  screen = open_story();
  screen_resize(screen, 12, 4);
  screen_press(screen, "+ m ] Enter Esc ] > Enter");
  screen_close(screen);
}

TEST(a_kill_that_the_trace_lacks_is_named) {
  Screen *screen = open_story("--kill", "7");
  assert_shows(screen, "no kill '7'");
  screen_press(screen, "Down Enter m y F5");
  screen_close(screen);
}

RUN_TESTS(cmocka_unit_test(processes_are_listed_under_the_systems_memory),
          cmocka_unit_test(the_order_follows_the_measure),
          cmocka_unit_test(enter_on_a_kill_shows_the_victim_the_reason_and_who_grew),
          cmocka_unit_test(a_killed_process_is_marked_and_leads_to_its_kill),
          cmocka_unit_test(a_base_shows_what_changed),
          cmocka_unit_test(empty_lists_say_how_to_record_them_and_any_size_draws),
          cmocka_unit_test(a_kill_that_the_trace_lacks_is_named))
