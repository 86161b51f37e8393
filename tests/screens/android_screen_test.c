#include "sql/base/memory.h"
#include "tests/support/android_traces.h"
#include "tests/support/run.h"
#include "tests/support/screen.h"
#include "tests/support/traces.h"

static Screen *open_story(void) {
  Screen *screen = screen_open(80, 24, built_file(android_story()));
  screen_press(screen, "7");
  return screen;
}

TEST(a_start_up_leads_to_its_slow_initialisers) {
  Screen *screen = open_story();
  assert_contains(screen_selection(screen), "com.example.cam");
  assert_shows(screen, "cold start of com.example.cam took 500 ms");
  assert_shows(screen, "bindApplication 400 ms: CrashReporter.init 170 ms");
  screen_press(screen, "Enter");
  assert_hides(screen, "Start-ups");
  assert_contains(screen_line_with(screen, "CrashReporter.init"), "170 ms");
  assert_contains(screen_line_with(screen, "ImageLoader.init"), "120 ms");
  assert_contains(screen_line_with(screen, "Analytics.init"), "90.0 ms");
  screen_press(screen, "Esc");
  assert_shows(screen, "▸Start-ups 1");
  screen_close(screen);
}

TEST(a_lock_wait_leads_to_the_thread_that_held_it) {
  Screen *screen = open_story();
  screen_press(screen, "[");
  assert_contains(screen_selection(screen), "cache-writer");
  assert_shows(screen, "Held in Cache.flush (Cache.java:88)");
  assert_shows(screen, "The owner was in flushCache");
  screen_press(screen, "Enter");
  assert_hides(screen, "Start-ups");
  assert_shows(screen, "cache-writer");
  assert_shows(screen, "flushCache");
  screen_close(screen);
}

TEST(janky_frames_are_marked_and_can_be_shown_alone) {
  Screen *screen = open_story();
  screen_press(screen, "]");
  assert_contains(screen_selection(screen), "> !");
  assert_contains(screen_selection(screen), "App Deadline");
  assert_lacks(screen_line_with(screen, "0.700 s"), "!");
  screen_press(screen, "J");
  assert_shows(screen, "[janky]");
  assert_hides(screen, "0.700 s");
  screen_press(screen, "T");
  assert_hides(screen, "Start-ups");
  screen_press(screen, "Esc");
  assert_shows(screen, "[janky]");
  screen_close(screen);
}

TEST(lists_sort_search_and_filter) {
  Screen *screen = open_story();
  screen_press(screen, "] >");
  assert_contains(screen_selection(screen), "0.520 s");
  screen_press(screen, "Down r");
  assert_contains(screen_selection(screen), "0.600 s");
  screen_press(screen, "] /");
  screen_type(screen, "flinger");
  screen_press(screen, "Enter");
  assert_contains(screen_selection(screen), "cam Render");
  screen_press(screen, "/");
  screen_type(screen, "nowhere");
  screen_press(screen, "Enter");
  assert_shows(screen, "No match");
  screen_press(screen, "\\");
  screen_type(screen, "getInfo");
  screen_press(screen, "Enter");
  assert_shows(screen, "1 binder call (40.0 ms)");
  assert_hides(screen, "cam Render");
  screen_close(screen);
}

TEST(a_group_opens_into_its_rows_and_esc_comes_back) {
  Screen *screen = screen_open(100, 24, built_file(android_story()), "--view", "android", "--list",
                               "binder", "--by", "server");
  screen_press(screen, "Down Enter");
  assert_shows(screen, "[surfaceflinger (400)]");
  assert_hides(screen, "system_server");
  screen_press(screen, "Esc");
  assert_contains(screen_selection(screen), "surfaceflinger");
  screen_press(screen, "y");
  assert_contains(screen_clipboard(screen), "--view android --list binder --by server");
  screen_close(screen);
}

TEST(a_range_narrows_every_list_and_small_screens_still_draw) {
  Screen *screen =
      screen_open(80, 24, built_file(android_story()), "--view", "android", "--from", "790ms");
  assert_contains(screen_line(screen, 1), "Start-ups 0   Frames 0  ▸Binder 2   Locks 1");
  screen_press(screen, "R");
  assert_shows(screen, "Frames 3");
  screen_resize(screen, 20, 5);
  screen_press(screen, "] B ] ] B");
  screen_resize(screen, 80, 24);
  assert_shows(screen, "[by process]");
  screen_close(screen);
}

TEST(an_empty_list_says_how_to_record_it) {
  Screen *screen =
      screen_open(80, 24, built_file(dmabuf_story()), "--view", "android", "--list", "locks");
  assert_shows(screen, "This trace has no lock waits");
  assert_shows(screen, "name: \"linux.ftrace\"");
  assert_shows(screen, "atrace_categories: \"dalvik\"");
  screen_press(screen, "Enter T B > J");
  assert_shows(screen, "▸Locks 0");
  screen_close(screen);
}

TEST(an_open_group_is_copied_and_reopened) {
  const char *path = built_file(android_story());
  Screen *screen = screen_open(100, 24, path, "--view", "android", "--list", "binder", "--by",
                               "server", "--in", "400");
  assert_shows(screen, "[surfaceflinger (400)]");
  assert_hides(screen, "system_server");
  screen_press(screen, "Esc");
  assert_contains(screen_selection(screen), "surfaceflinger");
  screen_press(screen, "Up Enter y");
  assert_contains(screen_clipboard(screen), "--list binder --by server --in 100");
  screen_close(screen);
}

TEST(a_flag_of_another_list_is_named) {
  Run run =
      run_tracedig(built_file(android_story()), "--view", "android", "--list", "frames", "--cold");
  assert_int_equal(run.status, 2);
  assert_contains(run.err, "--cold does not apply to frames");
}

TEST(a_row_or_a_group_is_selected_by_its_key) {
  const char *path = built_file(android_story());
  Screen *screen = screen_open(80, 24, path, "--view", "android", "--list", "binder");
  screen_press(screen, "Down y");
  const char *row = screen_selection(screen), *flag = strstr(screen_clipboard(screen), "--select ");
  char *key = xformat("%d", (int)strtol(flag + strlen("--select "), NULL, 10));
  Screen *again =
      screen_open(80, 24, path, "--view", "android", "--list", "binder", "--select", key);
  assert_string_equal(screen_selection(again), row);
  screen_close(again);
  screen_close(screen);
  free(key);
  screen = screen_open(80, 24, path, "--view", "android", "--list", "frames", "--by", "jank",
                       "--select", "nonesuch");
  assert_shows(screen, "No row here is called nonesuch");
  screen_close(screen);
}

RUN_TESTS(cmocka_unit_test(a_row_or_a_group_is_selected_by_its_key),
          cmocka_unit_test(a_flag_of_another_list_is_named),
          cmocka_unit_test(an_open_group_is_copied_and_reopened),
          cmocka_unit_test(a_start_up_leads_to_its_slow_initialisers),
          cmocka_unit_test(a_lock_wait_leads_to_the_thread_that_held_it),
          cmocka_unit_test(janky_frames_are_marked_and_can_be_shown_alone),
          cmocka_unit_test(lists_sort_search_and_filter),
          cmocka_unit_test(a_group_opens_into_its_rows_and_esc_comes_back),
          cmocka_unit_test(a_range_narrows_every_list_and_small_screens_still_draw),
          cmocka_unit_test(an_empty_list_says_how_to_record_it))
