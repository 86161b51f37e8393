#include "tests/support/screen.h"
#include "tests/support/stack_trees.h"
#include "tests/support/traces.h"

static Screen *open_server(void) {
  return screen_open(80, 24, built_file(leaky_server()), "--view", "heap");
}

#define assert_selected(screen, text) assert_contains(screen_selection(screen), text)

TEST(the_leak_is_three_keys_away) {
  Screen *screen = screen_open(80, 24, built_file(leaky_server()));
  screen_press(screen, "4 L");
  assert_selected(screen, "remember");
  assert_selected(screen, "growing");
  assert_selected(screen, "+40.0 KiB");
  screen_press(screen, "Enter");
  assert_shows(screen, "top-down");
  assert_selected(screen, "remember");
  assert_shows(screen, "▾ serve");
  screen_press(screen, "Esc");
  assert_selected(screen, "growing");
  screen_press(screen, "b");
  assert_selected(screen, "remember");
  screen_close(screen);
}

TEST(rows_fold_and_unfold) {
  Screen *screen = open_server();
  assert_contains(screen_line(screen, 1),
                  "server (10) · libc.malloc · unreleased · dump 8/8 · top-down");
  assert_selected(screen, "6.3");
  screen_press(screen, "- [ ]");
  assert_hides(screen, "jump");
  screen_press(screen, "Right");
  assert_shows(screen, "▸ jump");
  assert_hides(screen, "remember");
  screen_press(screen, "* G");
  assert_shows(screen, "remember");
  screen_press(screen, "Left");
  assert_selected(screen, "remember");
  screen_press(screen, "g - e Left");
  assert_selected(screen, "▾ jump");
  screen_close(screen);
}

TEST(the_selection_survives_every_shape) {
  Screen *screen = open_server();
  screen_type(screen, "/serve\r");
  static const char *const keys[] = {"b", "t", "t", "m", "B", "["};
  for (size_t i = 0; i < COUNT_OF(keys); i++) {
    screen_press(screen, keys[i]);
    assert_selected(screen, " serve");
  }
  screen_press(screen, "f");
  assert_shows(screen, ">serve");
  screen_press(screen, "f c");
  assert_selected(screen, "callers of serve");
  assert_shows(screen, "callees of serve");
  screen_press(screen, "Down Enter");
  assert_selected(screen, "callers of main");
  screen_press(screen, "Esc Esc");
  assert_selected(screen, " serve");
  screen_close(screen);
}

TEST(keys_typed_ahead_act_on_the_new_tree) {
  Screen *screen = open_server();
  screen_send(screen, "Lj\r");
  screen_wait_for(screen, "─ jump ─");
  assert_selected(screen_settled(screen), "jump");
  assert_shows(screen, "top-down");
  screen_close(screen);
}

TEST(dumps_step_and_subtract) {
  Screen *screen = open_server();
  assert_hides(screen, "spike");
  screen_press(screen, "[ [ [ [");
  assert_shows(screen, "dump 4/8");
  assert_contains(screen_line_with(screen, "spike"), "8.0");
  screen_type(screen, "/spike\r");
  screen_press(screen, "] [");
  assert_selected(screen, "spike");
  screen_press(screen, "] o");
  screen_type(screen, "Dump 4\r");
  assert_shows(screen, "dump 5/8 minus 4");
  assert_contains(screen_line_with(screen, "▸ spike"), "-8.0");
  assert_contains(screen_line_with(screen, " jump"), "+4.0");
  screen_close(screen);
}

TEST(filters_are_chips_that_come_off) {
  Screen *screen = open_server();
  screen_type(screen, "Xjump|cache\r");
  assert_shows(screen, "[hide stacks: jump|cache]");
  assert_shows(screen, "320 KiB of 6.3");
  screen_type(screen, "/serve\rx\r");
  assert_shows(screen, "[hide: serve]");
  assert_selected(screen, "main");
  screen_press(screen, "Esc");
  assert_hides(screen, "[hide: serve]");
  assert_selected(screen, " serve");
  screen_type(screen, "Fnothing\r");
  assert_shows(screen, "passes the filters");
  screen_press(screen, "u Enter");
  assert_selected(screen, " serve");
  screen_click(screen, 35, 2);
  assert_hides(screen, "hide stacks");
  assert_shows(screen, "cache");
  screen_close(screen);
}

TEST(the_flame_graph_is_walked_and_zoomed_by_keys) {
  Screen *screen = open_server();
  screen_press(screen, "f Down");
  assert_shows(screen, ">jump 4.0");
  screen_press(screen, "Right Enter");
  assert_shows(screen, ">cache 2.0");
  assert_hides(screen, "jump");
  screen_press(screen, "Esc");
  assert_shows(screen, "jump");
  screen_press(screen, "Right Down f");
  assert_selected(screen, "remember");
  screen_close(screen);
}

TEST(a_stack_and_the_view_are_copied) {
  Screen *screen = open_server();
  screen_type(screen, "/remember\rY");
  assert_contains(screen_clipboard(screen), "#1   remember in " BUILDER_MAPPING "\n#2   serve in");
  screen_type(screen, "b[Fa b|c\ry");
  assert_contains(screen_clipboard(screen), "--view heap --dump 7 --bottom-up --focus 'a b|c'");
  screen_close(screen);
}

TEST(a_row_300_deep_shows_its_name_whole_name_and_source) {
  const char *source = temporary_file("pool.cc", TEXT("first\n\treturn new Frame;\nthird\n"));
  const char *name =
      "camera::FramePool<camera::Allocator<unsigned char> >::grow(unsigned long, bool, char "
      "const*)";
  Buffer stack = {0};
  for (int i = 0; i < 300; i++) buffer_format(&stack, "f%d;", i);
  buffer_add_string(&stack, "#0x10");
  Builder *b = builder_new();
  builder_heap_dump(b, 100, 10, {.stack = stack.data, .allocated = 16986931});
  builder_symbols(b, "#0x10", &(BuilderLine){name, source, 2}, 1);
  buffer_free(&stack);
  Screen *screen = screen_open(80, 24, built_file(b), "--view", "heap");
  screen_press(screen, "e");
  assert_selected(screen, "FramePool<>::grow");
  assert_shows(screen, "↓ f299");
  assert_selected(screen, "16.2 MiB");
  assert_shows(screen, "pool.cc:2 · depth 300");
  screen_press(screen, "+");
  assert_shows(screen, "char const*)");
  assert_contains(screen_line_with(screen, "return new Frame;"), "2 ▸");
  screen_press(screen, "z");
  assert_selected(screen, "…299 ");
  for (int size = 1; size < 20; size += 6) {
    screen_resize(screen, size, size);
    screen_press(screen, "f Up f i i");
  }
  screen_close(screen);
}

TEST(processes_and_heaps_are_picked) {
  Builder *b = builder_new();
  builder_process(b, 10, "app");
  builder_process(b, 20, "daemon");
  builder_heap_dump(b, 100, 10, {.stack = "in_app", .allocated = 8});
  builder_heap_dump(b, 100, 20, {.stack = "in_daemon", .allocated = 8});
  builder_heap_samples(b, (BuilderHeapDump){.ts = 100, .pid = 20, .heap = "pool"},
                       &(BuilderHeapSample){.stack = "in_pool", .allocated = 8}, 1);
  Screen *screen = screen_open(80, 24, built_file(b), "--view", "heap");
  assert_shows(screen, "2 processes · 2 heaps");
  screen_type(screen, "pdaemon\r");
  assert_hides(screen, "in_app");
  screen_type(screen, "Ppool\r");
  assert_shows(screen, "daemon (20) · pool");
  assert_hides(screen, "in_daemon");
  screen_close(screen);
}

TEST(a_diff_is_signed) {
  Builder *b = builder_new();
  builder_heap_dump(b, 100, 10, {.stack = "main;cache;malloc", .allocated = 9 << 20});
  Screen *screen =
      screen_open(80, 24, built_file(leaky_server()), "--view", "heap", "--base", built_file(b));
  assert_shows(screen, " against ");
  screen_press(screen, "Down");
  assert_selected(screen, "-7.0");
  assert_selected(screen, "cache");
  screen_close(screen);
}

TEST(cpu_samples_open_at_a_callsite_and_a_missing_profile_says_how_to_record_it) {
  Builder *b = builder_new();
  builder_process(b, 10, "app");
  builder_thread(b, 11, 10, "render");
  builder_perf_sample(b, 100, 0, 11, "loop;draw;blit");
  for (int64_t ts = 200; ts < 203; ts++) builder_perf_sample(b, ts, 0, 10, "main;work");
  Screen *screen = screen_open(80, 24, built_file(b), "--view", "cpu", "--callsite", "1");
  assert_selected(screen, "draw");
  assert_shows(screen, "Samples: 1 (25%)");
  screen_type(screen, "Prender\r");
  assert_selected(screen, "100%");
  screen_press(screen, "4");
  assert_shows(screen, "name: \"android.heapprofd\"");
  screen_press(screen, "L b f e [ p Esc");
  screen_close(screen);
}

TEST(a_narrow_screen_has_trend_and_mapping_and_leaks_stay_unreleased) {
  Screen *screen = open_server();
  assert_contains(screen_line_with(screen, "TREND"), "MAPPING");
  assert_selected(screen, path_basename(BUILDER_MAPPING));
  screen_press(screen, "m L");
  assert_contains(screen_line_with(screen, "TREND"), "MAPPING");
  assert_shows(screen, "· unreleased ·");
  screen_press(screen, "m");
  assert_shows(screen, "· unreleased-count ·");
  screen_close(screen);
}

RUN_TESTS(
    cmocka_unit_test(a_narrow_screen_has_trend_and_mapping_and_leaks_stay_unreleased),

    cmocka_unit_test(the_leak_is_three_keys_away), cmocka_unit_test(rows_fold_and_unfold),
    cmocka_unit_test(the_selection_survives_every_shape),
    cmocka_unit_test(keys_typed_ahead_act_on_the_new_tree),
    cmocka_unit_test(dumps_step_and_subtract), cmocka_unit_test(filters_are_chips_that_come_off),
    cmocka_unit_test(the_flame_graph_is_walked_and_zoomed_by_keys),
    cmocka_unit_test(a_stack_and_the_view_are_copied),
    cmocka_unit_test(a_row_300_deep_shows_its_name_whole_name_and_source),
    cmocka_unit_test(processes_and_heaps_are_picked), cmocka_unit_test(a_diff_is_signed),
    cmocka_unit_test(cpu_samples_open_at_a_callsite_and_a_missing_profile_says_how_to_record_it))
