#include "tests/support/screen.h"
#include "tests/support/traces.h"

#define MS INT64_C(1000000)
// The trace starts at 1 s and lasts 1 s.
#define AT(ms) ((1000 + (ms)) * MS)

enum {
  OVERVIEW = 2,
  RULER = 3,
  LEGEND = 19,
  DETAIL_TITLE = 20,
  DETAIL_FACTS = 21,
  DETAIL_STATES = 22
};

static void add_threads(Builder *b) {
  builder_process(b, 10, "com.example.notes");
  builder_thread(b, 11, 10, "RenderThread");
  builder_thread(b, 12, 10, "Dozer");
  builder_process(b, 20, "system_server");
  builder_run(b, AT(0), 200 * MS, 0, 10, "S");
  builder_run(b, AT(210), 180 * MS, 1, 20, "S");
  builder_waking(b, AT(385), 1, 20, 10);
  builder_run(b, AT(400), 100 * MS, 0, 10, "D");
  builder_blocked_reason(b, AT(501), 10, true, "filemap_fault");
  builder_run(b, AT(700), 300 * MS, 0, 10, "S");
  builder_run(b, AT(850), 100 * MS, 1, 11, "S");
  builder_run(b, AT(5), 1000, 1, 12, "S");
}

static const char *notes_trace(void) {
  Builder *b = builder_new();
  add_threads(b);
  builder_slice(b, AT(10), 790 * MS, 10, "bindApplication");
  builder_slice(b, AT(20), 160 * MS, 10, "Fonts");
  builder_slice(b, AT(190), 220 * MS, 10, "Accounts");
  builder_binder_call(b, AT(199), 202 * MS, 10, AT(211), 173 * MS, 20);
  builder_slice(b, AT(420), 370 * MS, 10, "Database");
  builder_slice(b, AT(430), 40, 10, "blink");
  builder_begin(b, AT(820), 10, "never \x1b[2J ends");
  builder_slice(b, AT(860), 80 * MS, 11, "DrawFrame");
  builder_slice(b, AT(900), MS, 11, "DrawFrames 72");
  builder_counter(b, AT(100), 10, "queue", 2);
  builder_counter(b, AT(600), 10, "queue", 8);
  builder_cpu_frequency(b, AT(0), 0, 1800000);
  builder_irq(b, AT(300), 200 * MS, 0, 7, "ufs");
  builder_softirq(b, AT(600), 200 * MS, 0, 1);
  builder_frame(b, (BuilderFrame){AT(830), 10 * MS, 10, true, 1, 71, "main", 0, 0});
  builder_frame(b, (BuilderFrame){AT(900), 2 * MS, 10, true, 2, 72, "main", 64, 0});
  builder_log(b, AT(100), 10, 'I', "Notes", "loading fonts");
  builder_log(b, AT(450), 10, 'W', "Notes", "database is cold");
  return built_file(b);
}

static Screen *open_timeline(void) {
  return screen_open(80, 24, notes_trace(), "--view", "timeline");
}

#define assert_selected(screen, title) assert_contains(screen_line(screen, DETAIL_TITLE), title)

static void search_for(Screen *screen, const char *text) {
  screen_press(screen, "/");
  screen_type(screen, text);
  screen_press(screen, "Enter");
}

TEST(opens_on_the_busiest_process_with_its_main_thread_first) {
  Screen *screen = open_timeline();
  assert_contains(screen_line(screen, 1), "com.example.notes (10) › main thread (10)");
  assert_contains(screen_line(screen, OVERVIEW), "all 1.00 s");
  assert_contains(screen_line(screen, RULER), "▏0.2 s");
  assert_contains(screen_line(screen, 4), "▸ CPUs: 2");
  assert_contains(screen_line(screen, 6), "▾ main thread");
  assert_contains(screen_line(screen, 6), "▓▓▓▓");
  assert_contains(screen_line(screen, 7), "▏bindApplication");
  assert_contains(screen_line_with(screen, "Fonts"), "▏Database");
  assert_contains(screen_line_with(screen, "Actual Timeline"), "!");
  assert_shows(screen, "▸ Idle threads: 1");
  assert_hides(screen, "Dozer");
  assert_selected(screen, "bindApplication");
  assert_contains(screen_line(screen, DETAIL_FACTS), "790 ms at 0.010 s");
  assert_contains(screen_line(screen, DETAIL_STATES), "█ running 390 ms 49%  ▓ I/O 200 ms 25%");
  assert_contains(screen_line(screen, 7), "slices ");
  assert_contains(screen_line(screen, LEGEND), "╌ sleeping ▓ I/O ╬ blocked ▍ slices ! jank");
  screen_close(screen);
}

TEST(arrows_walk_the_slices_and_enter_asks_why) {
  Screen *screen = open_timeline();
  screen_press(screen, "Down");
  assert_selected(screen, "Accounts");
  screen_press(screen, "Left");
  assert_selected(screen, "Fonts");
  screen_press(screen, "Right Right");
  assert_selected(screen, "Database");
  screen_press(screen, "Enter");
  assert_hides(screen, "all 1.00 s");
  assert_shows(screen, "filemap_fault");
  screen_press(screen, "Esc");
  assert_selected(screen, "Database");
  screen_press(screen, "Up .");
  assert_selected(screen, "never \\x1b[2J ends");
  assert_contains(screen_line(screen, DETAIL_FACTS), "180 ms, unfinished");
  screen_close(screen);
}

TEST(zooms_to_nanoseconds_and_back) {
  Screen *screen = open_timeline();
  search_for(screen, "blink");
  assert_shows(screen, "match 1 of 1");
  screen_press(screen, "=");
  assert_contains(screen_line(screen, OVERVIEW), "58 ns of 1.00 s");
  assert_contains(screen_line(screen, RULER), "+10 ns");
  assert_contains(screen_selection(screen), "▏blink");
  assert_shows(screen, "‹Database");
  screen_press(screen, "s s");
  assert_contains(screen_line(screen, OVERVIEW), "232 ns of");
  assert_selected(screen, "blink");
  screen_press(screen, "d d d d");
  assert_hides(screen, "▏blink");
  screen_press(screen, "Z Esc");
  assert_contains(screen_line(screen, OVERVIEW), "all 1.00 s");
  assert_hides(screen, "match 1");
  screen_close(screen);
}

TEST(cpus_unfold_to_runs_frequency_and_interrupts) {
  Screen *screen = open_timeline();
  screen_press(screen, "g Right Down");
  assert_contains(screen_line_with(screen, "▾ CPU 0"), "▏notes (main)");
  assert_contains(screen_line_with(screen, "CPU 0 irq"), "▏IRQ (ufs)");
  assert_contains(screen_line_with(screen, "CPU 0 softirq"), "▏TIMER");
  screen_press(screen, "Down");
  assert_selected(screen, "CPU 0 frequency = 1800 MHz");
  screen_press(screen, "g Left");
  assert_hides(screen, "CPU 0");
  screen_close(screen);
}

TEST(follows_a_binder_call_and_a_waker_and_comes_back) {
  Screen *screen = open_timeline();
  screen_press(screen, "Down Left Right Down");
  assert_selected(screen, "binder transaction");
  assert_shows(screen, "# to system_server (main)");
  screen_press(screen, "#");
  assert_selected(screen, "binder reply");
  assert_contains(screen_line(screen, OVERVIEW), "all 1.00 s");
  screen_press(screen, "Esc Up Up Up @");
  screen_type(screen, "300ms");
  screen_press(screen, "Enter");
  assert_selected(screen, "sleeping");
  assert_shows(screen, "# woken by system_server (main)");
  screen_press(screen, "Enter");
  assert_contains(screen_line(screen, 1), "system_server (20)");
  screen_close(screen);
}

TEST(steps_by_frame) {
  Screen *screen = open_timeline();
  screen_press(screen, "] ]");
  assert_selected(screen, "Frame 72");
  assert_shows(screen, "jank: App Deadline Missed");
  screen_press(screen, "]");
  assert_shows(screen, "No further frame");
  screen_press(screen, "Enter");
  assert_shows(screen, "on notes RenderThread: DrawFrames 72");
  screen_close(screen);
}

TEST(a_pin_stays_when_its_lane_is_filtered_out) {
  Screen *screen = open_timeline();
  search_for(screen, "queue");
  screen_press(screen, "! \\");
  screen_type(screen, "system");
  screen_press(screen, "Enter");
  assert_contains(screen_line(screen, 4), "queue");
  assert_contains(screen_line(screen, 5), "2 – 8");
  assert_shows(screen, "system_server");
  assert_hides(screen, "RenderThread");
  screen_press(screen, "Up !");
  assert_hides(screen, "queue");
  screen_close(screen);
}

TEST(a_marked_range_narrows_other_views) {
  Screen *screen = open_timeline();
  screen_press(screen, "Down Right v v");
  assert_shows(screen, "[0.420 s – 0.790 s]");
  screen_press(screen, "Up Enter");
  assert_shows(screen, "Why 370 ms of 790 ms");
  assert_hides(screen, "Fonts");
  screen_press(screen, "R");
  assert_shows(screen, "running in Fonts");
  screen_press(screen, "Esc Down v v 9");
  assert_shows(screen, "database is cold");
  assert_hides(screen, "loading fonts");
  screen_press(screen, "R");
  assert_shows(screen, "loading fonts");
  screen_press(screen, "2 v Left Left Left");
  assert_shows(screen, "marking ");
  screen_press(screen, "Esc");
  assert_hides(screen, "marking ");
  assert_lacks(screen_line(screen, 1), "[");
  screen_close(screen);
}

TEST(jumps_to_the_log_and_back_to_the_slice_that_wrote) {
  Screen *screen = open_timeline();
  screen_press(screen, "Down Right M");
  assert_contains(screen_selection(screen), "database is cold");
  screen_press(screen, "Up Enter");
  assert_selected(screen, "Fonts");
  screen_close(screen);
}

TEST(the_mouse_selects_and_folds) {
  Screen *screen = open_timeline();
  screen_click(screen, 26, 8);
  assert_selected(screen, "Fonts");
  screen_close(screen);
  screen = open_timeline();
  screen_click(screen, 1, 4);
  assert_shows(screen, "CPU 0 frequency");
  screen_close(screen);
}

TEST(opens_where_its_flags_say_and_copies_them) {
  const char *path = notes_trace();
  Screen *screen = screen_open(80, 24, path, "--view", "timeline", "--process", "system_server");
  assert_selected(screen, "binder reply");
  assert_hides(screen, "RenderThread");
  screen_close(screen);
  screen = screen_open(80, 24, path, "--view", "timeline", "--tid", "11", "--at", "890ms",
                       "--start", "800ms", "--end", "915999999ns");
  assert_selected(screen, "DrawFrame");
  screen_press(screen, "y");
  assert_contains(screen_clipboard(screen), "--start 800000000ns --end 915999999ns");
  screen_close(screen);
  screen = screen_open(80, 24, path, "--view", "timeline", "--slice", "999");
  assert_shows(screen, "no slice with that id");
  screen_close(screen);
}

TEST(survives_any_size_and_says_when_there_is_nothing) {
  Screen *screen = open_timeline();
  screen_press(screen, "!");
  const int sizes[][2] = {{200, 60}, {30, 10}, {4, 3}, {1, 1}};
  for (size_t i = 0; i < COUNT_OF(sizes); i++) {
    screen_resize(screen, sizes[i][0], sizes[i][1]);
    screen_press(screen, "w Down d Up s");
  }
  screen_resize(screen, 80, 24);
  screen_press(screen, "Z");
  assert_shows(screen, "▏bindApplication");
  screen_close(screen);
  Builder *b = builder_new();
  builder_log(b, 1000, 10, 'I', "Only", "a log");
  screen = screen_open(80, 24, built_file(b), "--view", "timeline");
  screen_press(screen, "w Down Enter");
  assert_shows(screen, "sched/sched_switch");
  screen_close(screen);
}

TEST(opens_on_threads_of_no_process_if_they_are_busiest) {
  Builder *b = builder_new();
  builder_process(b, 10, "killall");
  builder_run(b, AT(0), MS, 0, 10, "S");
  builder_run(b, AT(10), 900 * MS, 0, 77, "S");
  Screen *screen = screen_open(80, 24, built_file(b), "--view", "timeline");
  assert_shows(screen, "▾ Other threads: 1");
  assert_contains(screen_selection(screen), "77");
  screen_close(screen);
}

TEST(threads_of_one_name_keep_their_tids) {
  Builder *b = builder_new();
  builder_process(b, 10, "app");
  builder_run(b, AT(0), MS, 0, 10, "S");
  for (int tid = 8171; tid <= 8172; tid++) {
    builder_thread(b, tid, 10, "pool-4-thread-1");
    builder_run(b, AT(0), 500 * MS, tid == 8171 ? 1 : 2, tid, "S");
    builder_slice(b, AT(1), 400 * MS, tid, "compute");
  }
  Screen *screen = screen_open(80, 24, built_file(b), "--view", "timeline");
  assert_selected(screen, "compute");  // The main thread has no slice to select.
  assert_shows(screen, "… 8171");
  assert_shows(screen, "… 8172");
  screen_press(screen, "3");
  assert_contains(screen_selection(screen), "… 8171");
  screen_close(screen);
}

TEST(a_wake_up_from_a_handler_is_not_charged_to_the_thread_under_it) {
  Builder *b = builder_new();
  builder_process(b, 10, "app");
  builder_process(b, 20, "bystander");
  builder_run(b, AT(0), 100 * MS, 0, 10, "S");
  builder_run(b, AT(400), 200 * MS, 1, 20, "S");
  builder_irq(b, AT(499), 2 * MS, 1, 7, "touch");
  builder_waking(b, AT(500), 1, 20, 10);
  builder_run(b, AT(510), 100 * MS, 0, 10, "S");
  Screen *screen =
      screen_open(80, 24, built_file(b), "--view", "timeline", "--tid", "10", "--at", "300ms");
  assert_contains(screen_line(screen, DETAIL_FACTS), "woken by IRQ (touch)");
  screen_close(screen);
}

RUN_TESTS(cmocka_unit_test(a_wake_up_from_a_handler_is_not_charged_to_the_thread_under_it),
          cmocka_unit_test(opens_on_threads_of_no_process_if_they_are_busiest),
          cmocka_unit_test(threads_of_one_name_keep_their_tids),
          cmocka_unit_test(opens_on_the_busiest_process_with_its_main_thread_first),
          cmocka_unit_test(arrows_walk_the_slices_and_enter_asks_why),
          cmocka_unit_test(zooms_to_nanoseconds_and_back),
          cmocka_unit_test(cpus_unfold_to_runs_frequency_and_interrupts),
          cmocka_unit_test(follows_a_binder_call_and_a_waker_and_comes_back),
          cmocka_unit_test(steps_by_frame),
          cmocka_unit_test(a_pin_stays_when_its_lane_is_filtered_out),
          cmocka_unit_test(a_marked_range_narrows_other_views),
          cmocka_unit_test(jumps_to_the_log_and_back_to_the_slice_that_wrote),
          cmocka_unit_test(the_mouse_selects_and_folds),
          cmocka_unit_test(opens_where_its_flags_say_and_copies_them),
          cmocka_unit_test(survives_any_size_and_says_when_there_is_nothing))
