#include "tests/support/memory_story.h"
#include "tests/support/screen.h"

#define open_story(...) screen_open(80, 24, memory_story(10, 3), "--view", "memory", __VA_ARGS__)

TEST(the_overview_leads_to_the_tree_and_back) {
  Screen *screen = open_story(NULL);
  assert_shows(screen, "37.0 MiB effective · snapshot 3/3 at 3.000 s, detailed");
  assert_contains(screen_line_with(screen, "PROCESS"), "cache        cc    malloc");
  assert_contains(screen_selection(screen), "Renderer (11)");
  assert_contains(screen_selection(screen), "30.0 MiB   4.0 MiB   1.0 MiB");
  screen_press(screen, "Right Enter");
  assert_contains(screen_selection(screen), "▾ cache");
  assert_shows(screen, "image3");
  screen_press(screen, "Left");
  assert_hides(screen, "image3");
  screen_press(screen, "Esc");
  assert_shows(screen, "cache has 30.0 MiB in all");
  screen_close(screen);
}

TEST(entries_are_columns_that_scroll_and_sort) {
  Screen *screen = open_story("--select", "11:cache/image3");
  assert_shows(screen, "OBJECT_COUNT");
  assert_contains(screen_line_with(screen, "▾ cache"), "294");
  assert_shows(screen, "url photo3.png");
  screen_press(screen, "}");
  assert_contains(screen_selection(screen), "photo3.png");
  screen_press(screen, "> > > Left Down");
  assert_contains(screen_selection(screen), "image1");
  screen_close(screen);
}

TEST(enter_follows_ownership_across_processes_and_esc_returns) {
  Screen *screen = open_story("--select", "10:gpu/texture", "--process", "GPU");
  assert_shows(screen, "4.0 MiB is counted elsewhere: it yields what it owns");
  assert_shows(screen, "→ owns global/tile");
  screen_press(screen, "Enter");
  assert_contains(screen_selection(screen), "tile ←");
  assert_shows(screen, "← owned by gpu/texture in GPU (10)");
  assert_contains(screen_line_with(screen, "← owned by cc/resource"), "importance 2");
  screen_press(screen, "Enter Enter");
  assert_contains(screen_selection(screen), "resource →");
  screen_press(screen, "Esc Esc");
  assert_contains(screen_selection(screen), "texture →");
  assert_hides(screen, "▾ Renderer");
  screen_close(screen);
}

TEST(the_selection_outlasts_snapshots_that_lack_it) {
  Screen *screen = open_story("--select", "11:cache/image3");
  screen_press(screen, "[");
  assert_shows(screen, "snapshot 2/3");
  assert_contains(screen_selection(screen), "cache");
  screen_press(screen, "] ]");
  assert_shows(screen, "This is the last snapshot");
  assert_contains(screen_selection(screen), "image3");
  screen_close(screen);
}

TEST(differences_come_from_a_snapshot_or_a_base) {
  Screen *screen = open_story("--select", "11:cache/image3");
  screen_press(screen, "o Enter");
  assert_shows(screen, "+25.0 MiB effective · snapshot 3/3 at 3.000 s · since snapshot 1");
  assert_contains(screen_selection(screen), "image3 new");
  screen_press(screen, "y");
  assert_contains(screen_clipboard(screen), "--view memory --since 1 --select ");
  assert_contains(screen_clipboard(screen), "11:cache/image3");
  screen_close(screen);
  screen = open_story("--base", memory_story(50, 4), "--depth", "2");
  assert_contains(screen_line_with(screen, "image4 gone"), "-20.0 MiB");
  screen_close(screen);
}

TEST(search_and_filter_unfold_to_what_matches) {
  Screen *screen = open_story(NULL);
  screen_type(screen, "/text");
  screen_press(screen, "Enter");
  assert_contains(screen_selection(screen), "texture");
  screen_type(screen, "\\image2");
  screen_press(screen, "Enter");
  assert_shows(screen, "10.0 MiB");
  assert_hides(screen, "malloc");
  screen_type(screen, "\\x");
  assert_shows(screen, "No path matches");
  screen_press(screen, "Enter Down Enter B y Esc");
  assert_shows(screen, "malloc");
  screen_close(screen);
}

TEST(any_size_of_screen_will_do) {
  Screen *screen = screen_open(200, 60, "demo", "--view", "memory");
  assert_shows(screen, "web_cache");
  for (int width = 44; width > 0; width -= 14) {
    screen_resize(screen, width, width / 4 + 1);
    screen_press(screen, "Right B e + > B");
  }
  screen_resize(screen, 80, 24);
  assert_shows(screen, "PROCESS");
  screen_close(screen);
}

TEST(a_trace_without_snapshots_says_how_to_record_them) {
  Screen *screen = screen_open(80, 24, memory_story(10, 0), "--view", "memory");
  screen_press(screen, "Down Enter ] o");
  assert_shows(screen, "disabled-by-default-memory-infra");
  screen_close(screen);
}

RUN_TESTS(cmocka_unit_test(the_overview_leads_to_the_tree_and_back),
          cmocka_unit_test(entries_are_columns_that_scroll_and_sort),
          cmocka_unit_test(enter_follows_ownership_across_processes_and_esc_returns),
          cmocka_unit_test(the_selection_outlasts_snapshots_that_lack_it),
          cmocka_unit_test(differences_come_from_a_snapshot_or_a_base),
          cmocka_unit_test(search_and_filter_unfold_to_what_matches),
          cmocka_unit_test(any_size_of_screen_will_do),
          cmocka_unit_test(a_trace_without_snapshots_says_how_to_record_them))
