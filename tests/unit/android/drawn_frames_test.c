#include "sql/analysis/frames.h"
#include "tests/support/android_traces.h"
#include "tests/support/testing.h"
#include "tests/support/traces.h"

static const char *name_of(const Store *store, Id slice) {
  return store_string(store, slice_name(store, slice));
}

TEST(a_timeline_frame_finds_its_slices_and_its_budget) {
  Store *store = built_store(android_story());
  const DrawnFrames *frames = drawn_frames(store);
  assert_int_equal(frames->count, 3);
  const DrawnFrame *late = &frames->items[1];
  assert_true(late->is_janky && !frames->items[0].is_janky);
  assert_true(late->dur == MS(70) && late->budget == MS(16));
  assert_string_equal(name_of(store, late->prepare), "Choreographer#doFrame 12");
  assert_string_equal(name_of(store, late->draw), "DrawFrames 12");
  store_free(store);
}

TEST(buffer_stuffing_is_no_jank_and_a_display_frame_has_flingers_slices) {
  Builder *b = android_builder(0);
  builder_frame(b, (BuilderFrame){100, 10, APP, true, 8, 7, "layer", .jank_type = 128});
  builder_frame(b, (BuilderFrame){120, 30, FLINGER, true, 8, .jank_type = 16});
  builder_slice(b, 121, 5, FLINGER, "commit 8 vsyncIn 2.1ms");
  builder_slice(b, 127, 20, FLINGER, "composite 8");
  Store *store = built_store(b);
  const DrawnFrame *frames = drawn_frames(store)->items;
  assert_true(!frames[0].is_janky && frames[0].prepare == NO_ID && frames[0].budget == NO_INT);
  assert_true(frames[1].is_janky);
  assert_string_equal(name_of(store, frames[1].draw), "composite 8");
  store_free(store);
}

TEST(without_a_timeline_jank_is_judged_by_the_displays_period) {
  Builder *b = android_builder(0);
  for (int i = 0; i < 4; i++) builder_counter(b, MS(8) * (i + 1), FLINGER, "VSYNC-app", i % 2);
  builder_counter(b, MS(500), FLINGER, "VSYNC-app", 0);
  builder_slice(b, MS(10), MS(3), APP, "Choreographer#doFrame");
  builder_slice(b, MS(12), MS(4), APP_RENDER, "DrawFrame");
  builder_slice(b, MS(20), MS(1), APP, "Choreographer#doFrame");
  builder_slice(b, MS(30), MS(3), APP, "Choreographer#doFrame");
  builder_slice(b, MS(32), MS(9), APP_RENDER, "DrawFrame");
  Store *store = built_store(b);
  const DrawnFrames *frames = drawn_frames(store);
  assert_int_equal(frames->count, 2);
  assert_true(frames->items[0].dur == MS(6) && !frames->items[0].is_janky);
  assert_true(frames->items[1].dur == MS(11) && frames->items[1].budget == MS(8) &&
              frames->items[1].is_janky);
  store_free(store);
}

RUN_TESTS(cmocka_unit_test(a_timeline_frame_finds_its_slices_and_its_budget),
          cmocka_unit_test(buffer_stuffing_is_no_jank_and_a_display_frame_has_flingers_slices),
          cmocka_unit_test(without_a_timeline_jank_is_judged_by_the_displays_period))
