#include "tests/support/android_traces.h"
#include "tests/support/screen.h"
#include "tests/support/traces.h"

static Screen *open_story(void) {
  return screen_open(80, 24, built_file(dmabuf_story()), "--view", "dmabuf");
}

TEST(buffers_show_their_lifetimes_and_owners_under_the_total) {
  Screen *screen = open_story();
  assert_shows(screen, "Peak 52.0 MiB at 0.300 s");
  assert_contains(screen_selection(screen), "before");
  assert_contains(screen_selection(screen), "◀━");
  screen_press(screen, "Down Down");
  assert_contains(screen_selection(screen), "━▶");
  assert_contains(screen_selection(screen), "cam RenderThread");
  assert_contains(screen_selection(screen), "gralloc");
  assert_shows(screen, "never freed");
  screen_close(screen);
}

TEST(enter_goes_to_the_binder_call_and_esc_comes_back) {
  Screen *screen = open_story();
  screen_press(screen, "Down");
  assert_shows(screen, "In dequeueBuffer");
  screen_press(screen, "Enter");
  assert_hides(screen, "LIFETIME");
  assert_shows(screen, "binder transaction");
  screen_press(screen, "Esc");
  assert_contains(screen_selection(screen), "0.100 s");
  screen_close(screen);
}

TEST(the_cursor_lists_what_was_live) {
  Screen *screen = open_story();
  screen_press(screen, "K");
  assert_shows(screen, "4 buffers (28.0 MiB)");
  assert_shows(screen, "[live at 0.300 s]");
  screen_press(screen, "] ]");
  assert_shows(screen, "2 buffers (12.0 MiB)");
  screen_press(screen, "y");
  assert_contains(screen_clipboard(screen), "--view dmabuf --at 500000000ns");
  screen_press(screen, "Esc");
  assert_shows(screen, "5 buffers");
  screen_close(screen);
}

TEST(buffers_group_sort_and_turn_into_events) {
  Screen *screen = open_story();
  screen_press(screen, "B");
  assert_contains(screen_selection(screen), "com.example.cam (200)");
  assert_contains(screen_selection(screen), "20.0 MiB");
  screen_press(screen, "Enter > r J");
  assert_shows(screen, "1 buffer (10.0 MiB)");
  screen_press(screen, "J B");
  assert_contains(screen_line_with(screen, "[by size]"), "5 buffers");
  screen_press(screen, "A");
  assert_shows(screen, "7 events");
  assert_shows(screen, "-6.0 MiB");
  screen_close(screen);
}

TEST(the_chart_zooms_and_pans_within_the_trace) {
  Screen *screen = open_story();
  screen_press(screen, "w d d d d");
  assert_contains(screen_line_with(screen, "0.500 s─"), "─1.000 s");
  screen_press(screen, "s s");
  assert_contains(screen_line_with(screen, "0.000 s─"), "─1.000 s");
  screen_resize(screen, 12, 4);
  screen_press(screen, "Right K w B");
  screen_close(screen);
}

TEST(a_trace_without_buffers_says_how_to_record_them) {
  Screen *screen = screen_open(80, 24, built_file(android_story()), "--view", "dmabuf");
  assert_shows(screen, "dmabuf_heap/dma_heap_stat");
  screen_close(screen);
}

TEST(a_later_life_of_an_inode_has_a_key_of_its_own) {
  Screen *screen =
      screen_open(80, 24, built_file(dmabuf_story()), "--view", "dmabuf", "--select", "7:2");
  assert_contains(screen_selection(screen), "0.600 s");
  screen_press(screen, "y");
  assert_contains(screen_clipboard(screen), "--select 7:2");
  screen_close(screen);
}

TEST(a_base_compares_groups_and_enter_lists_this_traces) {
  Screen *screen = screen_open(80, 24, built_file(dmabuf_story()), "--view", "dmabuf", "--base",
                               built_file(android_story()));
  assert_contains(screen_selection(screen), "+20.0 MiB");
  screen_press(screen, "Enter");
  assert_shows(screen, "2 buffers (20.0 MiB)");
  screen_press(screen, "Esc B B B B K");
  assert_shows(screen, "[by process]");
  screen_close(screen);
}

RUN_TESTS(cmocka_unit_test(a_later_life_of_an_inode_has_a_key_of_its_own),
          cmocka_unit_test(a_base_compares_groups_and_enter_lists_this_traces),
          cmocka_unit_test(buffers_show_their_lifetimes_and_owners_under_the_total),
          cmocka_unit_test(enter_goes_to_the_binder_call_and_esc_comes_back),
          cmocka_unit_test(the_cursor_lists_what_was_live),
          cmocka_unit_test(buffers_group_sort_and_turn_into_events),
          cmocka_unit_test(the_chart_zooms_and_pans_within_the_trace),
          cmocka_unit_test(a_trace_without_buffers_says_how_to_record_them))
