// What all views share: the terminal, loading, tabs, help and degraded terminals.
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/support/screen.h"
#include "tests/support/traces.h"
#include "tui/app/explorer.h"

TEST(the_summary_leads_into_a_view_and_back) {
  Screen *screen = screen_open(80, 24, "demo");
  assert_shows(screen, "[1 Summary]");
  screen_press(screen, "/");
  screen_type(screen, "leak\r");
  const char *lead = screen_selection(screen);
  assert_contains(lead, "leaks");
  screen_press(screen, "Enter");
  assert_shows(screen, "[4 Heap]");
  screen_press(screen, "Esc");
  assert_string_equal(screen_selection(screen), lead);
  screen_send(screen, "q");
  assert_int_equal(screen_wait_exit(screen), 0);
  screen_close(screen);
}

TEST(views_are_reached_by_digit_tab_palette_and_mouse) {
  Screen *screen = screen_open(80, 24, "demo");
  screen_press(screen, "3 Tab");
  assert_shows(screen, "[4 Heap]");
  screen_press(screen, ":");
  screen_type(screen, "dma view\r");
  assert_shows(screen, "[6 DMA-BUF]");
  screen_click(screen, 3, 0);
  assert_shows(screen, "[1 Summary]");
  screen_press(screen, "?");
  assert_shows(screen, "drill into the selection");
  screen_close(screen);
}

TEST(y_copies_the_view_and_its_command) {
  Screen *screen = screen_open(80, 24, "demo", "--from", "1.5s");
  screen_press(screen, "y");
  assert_contains(screen_clipboard(screen), screen_selection(screen));
  assert_contains(screen_clipboard(screen), "$ tracedig demo --view summary --from 1500000000ns\n");
  screen_close(screen);
}

static void show_view(Screen *screen, const ViewClass *class) {
  screen_press(screen, ":");
  screen_type(screen, class->title);
  screen_type(screen, " view\r");
}

TEST(every_view_survives_every_size) {
  const int sizes[][2] = {{200, 60}, {40, 10}, {12, 4}, {3, 2}, {80, 24}};
  Screen *screen = screen_open(80, 24, "demo");
  for (const ViewClass *const *class = view_classes; *class; class ++) {
    if (!(*class)->key) continue;
    show_view(screen, *class);
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
      screen_resize(screen, sizes[i][0], sizes[i][1]);
      screen_press(screen, "? Esc");
    }
    assert_contains(screen_line(screen, 0),
                    (*class)->short_title ? (*class)->short_title : (*class)->title);
    assert_contains(screen_line(screen, 23), "help");
  }
  screen_close(screen);
}

TEST(every_view_works_in_ascii_without_colour) {
  Screen *screen = screen_settled(screen_start(
      80, 24, (const char *[]){"LC_ALL=C", "NO_COLOR=1", NULL}, (const char *[]){"demo", NULL}));
  for (const ViewClass *const *class = view_classes; *class; class ++) {
    if ((*class)->key) show_view(screen, *class);
    assert_false(screen_has_colour(screen));
    for (const char *at = screen_text(screen); *at; at++) {
      // The only "?" is the key for help; any other is a glyph with no stand-in.
      if ((uint8_t)*at >= 0x80 || (*at == '?' && strncmp(at, "? help", 6) != 0))
        fail_msg("%s", screen_text(screen));
    }
  }
  screen_close(screen);
}

TEST(a_signal_restores_the_terminal) {
  const int signals[] = {SIGTERM, SIGINT, SIGHUP};
  for (size_t i = 0; i < COUNT_OF(signals); i++) {
    Screen *screen = screen_open(80, 24, "demo");
    kill(screen_pid(screen), signals[i]);
    assert_int_equal(screen_wait_exit(screen), 128 + signals[i]);
    screen_close(screen);
  }
}

TEST(ctrl_z_restores_the_terminal_until_it_continues) {
  Screen *screen = screen_open(80, 24, "demo");
  screen_send(screen, "\032");
  screen_wait_restored(screen, true);
  screen_continue(screen);
  screen_wait_restored(screen, false);
  screen_press(screen, "3");
  assert_shows(screen, "[3 Slices]");
  screen_close(screen);
}

TEST(ctrl_c_stops_a_load_that_never_ends) {
  const char *path = temporary_path("pipe");
  require(mkfifo(path, 0600) == 0);
  int writer = open(path, O_RDWR | O_CLOEXEC);
  Screen *screen = screen_start(80, 24, NULL, (const char *[]){path, NULL});
  screen_wait_for(screen, "Loading pipe");
  screen_send(screen, "\003");
  assert_int_equal(screen_wait_exit(screen), 130);
  screen_close(screen);
  close(writer);
}

TEST(damage_is_mentioned_in_the_views_that_it_touches) {
  Builder *builder = builder_new();
  builder_slice(builder, 100, 50, 10, "work");
  builder_print(builder, 120, 10, "B|no pid");
  Screen *screen = screen_open(80, 24, built_file(builder), "--view", "slices");
  assert_shows(screen, "Incomplete: ");
  screen_press(screen, "4");
  assert_hides(screen, "Incomplete");
  screen_press(screen, "1");
  assert_shows(screen, "data-loss");
  screen_close(screen);
}

TEST(a_missing_trace_gets_one_line) {
  Screen *screen = screen_start(80, 24, NULL, (const char *[]){"/no/such/trace", NULL});
  assert_int_equal(screen_wait_exit(screen), 1);
  assert_contains(screen_line(screen, 0), "No such file");
  assert_string_equal(screen_line(screen, 1), "");
  screen_close(screen);
}

RUN_TESTS(cmocka_unit_test(the_summary_leads_into_a_view_and_back),
          cmocka_unit_test(views_are_reached_by_digit_tab_palette_and_mouse),
          cmocka_unit_test(y_copies_the_view_and_its_command),
          cmocka_unit_test(every_view_survives_every_size),
          cmocka_unit_test(every_view_works_in_ascii_without_colour),
          cmocka_unit_test(a_signal_restores_the_terminal),
          cmocka_unit_test(ctrl_z_restores_the_terminal_until_it_continues),
          cmocka_unit_test(ctrl_c_stops_a_load_that_never_ends),
          cmocka_unit_test(damage_is_mentioned_in_the_views_that_it_touches),
          cmocka_unit_test(a_missing_trace_gets_one_line))
