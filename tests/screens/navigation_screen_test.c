// One product: the scope that views share, the way back, the palette and reloading.
#include "tests/support/screen.h"
#include "tests/support/traces.h"
#include "tui/app/explorer.h"

static const char *write_trace(const char *name, int draws) {
  Builder *b = builder_new();
  builder_process(b, 10, "com.example.notes");
  builder_thread(b, 11, 10, "RenderThread");
  builder_process(b, 20, "system_server");
  builder_run(b, 1000, 9000, 0, 10, "S");
  builder_slice(b, 1000, 5000, 10, "start");
  builder_slice(b, 1200, 3000, 20, "serve");
  for (int i = 0; i < draws; i++) builder_slice(b, 7000 + i * 1000, 100 + i, 11, "draw");
  const char *path = temporary_file(name, builder_bytes(b));
  builder_free(b);
  return path;
}

TEST(a_chosen_process_holds_in_other_views_until_it_is_cleared) {
  Screen *screen = screen_open(100, 24, write_trace("a.pftrace", 1), "--view", "slices");
  screen_press(screen, "1 p");
  screen_type(screen, "sysserv\r");
  screen_press(screen, "3");
  assert_shows(screen, "[system_server (20)]");
  assert_hides(screen, "draw");
  screen_press(screen, "1 R 3");
  assert_shows(screen, "draw");
  screen_close(screen);
}

TEST(esc_retraces_the_tabs_and_ends_at_the_summary) {
  Screen *screen = screen_open(80, 24, "demo", "--view", "cpu");
  screen_press(screen, "3 9 3 6 Esc");
  assert_shows(screen, "[3 Slices]");
  screen_press(screen, "Esc");
  assert_shows(screen, "[9 Logs]");
  screen_press(screen, "Esc");
  assert_shows(screen, "[5 CPU]");
  screen_press(screen, "Esc Esc");
  assert_shows(screen, "[1 Summary]");
  screen_close(screen);
}

TEST(the_palette_finds_threads_processes_and_other_views_actions) {
  Screen *screen = screen_open(100, 30, write_trace("a.pftrace", 1));
  screen_type(screen, ":rndrthr\r");
  assert_shows(screen, "[2 Timeline]");
  assert_shows(screen, "RenderThread");
  screen_type(screen, ":group slices name\r");
  assert_shows(screen, "3 names");
  screen_type(screen, ":notes\r");
  assert_shows(screen, "[com.example.notes (10)]");
  screen_close(screen);
}

TEST(a_reload_reads_what_was_added_and_keeps_the_way_back) {
  Screen *screen = screen_open(100, 24, write_trace("grows.pftrace", 1), "--view", "slices");
  screen_press(screen, "Down");
  assert_contains(screen_selection(screen), "serve");
  screen_press(screen, "T");
  write_trace("grows.pftrace", 5);
  screen_press(screen, "F5");
  assert_shows(screen, "[2 Timeline]");
  screen_press(screen, "Esc");
  assert_shows(screen, "7 outermost");
  assert_contains(screen_selection(screen), "serve");
  screen_close(screen);
}

TEST(a_failed_reload_keeps_the_trace) {
  Screen *screen = screen_open(100, 24, write_trace("lost.pftrace", 1), "--view", "slices");
  temporary_file("lost.pftrace", TEXT(""));
  screen_press(screen, "F5");
  assert_shows(screen, "empty");
  assert_shows(screen, "serve");
  screen_close(screen);
}

TEST(what_was_left_out_of_the_load_is_read_when_it_is_wanted) {
  Screen *screen = screen_open(100, 24, write_trace("a.pftrace", 40), "--view", "slices",
                               "--process", "20", "--to", "3us");
  assert_shows(screen, "1 outermost");
  screen_press(screen, "T");
  assert_shows(screen, "only the time asked for is loaded");
  assert_shows(screen, "com.example.notes");
  assert_shows(screen, "slice 1");
  screen_press(screen, "R");
  assert_hides(screen, "Incomplete");
  screen_press(screen, "3");
  assert_shows(screen, "42 outermost");
  screen_close(screen);
}

// Reloading goes through the flags that `y` prints, so this holds for those too.
TEST(every_view_comes_back_to_its_selection) {
  for (const ViewClass *const *class = view_classes; *class; class ++) {
    if (!(*class)->key || !(*class)->rescope) continue;
    Screen *screen = screen_open(120, 40, "demo", "--view", (*class)->name);
    if (strcmp((*class)->name, "android") == 0) screen_press(screen, "]");  // It has one start-up.
    screen_press(screen, "Down Down Down y");
    const char *before = strstr(screen_clipboard(screen), "$ tracedig");
    screen_press(screen, "Up y");
    assert_string_not_equal(strstr(screen_clipboard(screen), "$ tracedig"), before);
    screen_press(screen, "Down F5 y");
    assert_string_equal(strstr(screen_clipboard(screen), "$ tracedig"), before);
    screen_close(screen);
  }
}

TEST(grouping_with_a_base_shows_what_changed) {
  Screen *screen = screen_open(80, 24, write_trace("a.pftrace", 3), "--view", "slices", "--base",
                               write_trace("b.pftrace", 1));
  screen_press(screen, "B");
  assert_shows(screen, "1 name changed since b.pftrace");
  assert_contains(screen_selection(screen), "+203 ns");
  screen_press(screen, "Enter");
  assert_contains(screen_selection(screen), "102 ns");
  screen_close(screen);
}

RUN_TESTS(cmocka_unit_test(a_chosen_process_holds_in_other_views_until_it_is_cleared),
          cmocka_unit_test(esc_retraces_the_tabs_and_ends_at_the_summary),
          cmocka_unit_test(the_palette_finds_threads_processes_and_other_views_actions),
          cmocka_unit_test(a_reload_reads_what_was_added_and_keeps_the_way_back),
          cmocka_unit_test(what_was_left_out_of_the_load_is_read_when_it_is_wanted),
          cmocka_unit_test(a_failed_reload_keeps_the_trace),
          cmocka_unit_test(every_view_comes_back_to_its_selection),
          cmocka_unit_test(grouping_with_a_base_shows_what_changed))
