#include "model/timeline/search.h"
#include "tests/support/testing.h"
#include "tests/support/traces.h"

enum { COLUMNS = 50, HEIGHT = 16 };

// From 1000 to 101000 ns.
static Builder *phone_trace(void) {
  Builder *b = builder_new();
  builder_process(b, 10, "app");
  builder_thread(b, 11, 10, "render");
  builder_thread(b, 12, 10, "dozer");
  builder_process(b, 20, "server");
  builder_run(b, 1000, 20000, 0, 10, "S");
  builder_run(b, 1000, 60000, 1, 11, "S");
  builder_run(b, 30000, 10, 0, 12, "S");
  builder_run(b, 40000, 10000, 0, 20, "S");
  builder_waking(b, 49000, 0, 20, 10);
  builder_run(b, 51000, 50000, 0, 10, "S");
  builder_slice(b, 2000, 80000, 10, "launch");
  builder_slice(b, 3000, 100, 10, "tiny");
  builder_slice(b, 3010, 10, 10, "tinier");
  builder_slice(b, 10000, 60000, 10, "bind");
  builder_binder_call(b, 20000, 32000, 10, 41000, 7000, 20);
  builder_slice(b, 90000, 5000, 10, "draw");
  builder_slice(b, 5000, 5000, 11, "draw");
  builder_async_begin(b, 5000, 10, "load", 1);
  builder_async_begin(b, 6000, 10, "load", 2);
  builder_async_end(b, 7000, 10, "load", 1);
  builder_async_end(b, 18000, 10, "load", 2);
  builder_counter(b, 4000, 10, "queue", 3);
  builder_cpu_frequency(b, 1000, 0, 1800000);
  builder_irq(b, 2000, 100, 0, 5, "timer");
  builder_softirq(b, 2200, 100, 0, 1);
  builder_meminfo(b, 3000, 2, 4096);
  for (int i = 0; i < 2; i++) {
    BuilderFrame frame = {10000 + 30000 * i, 16000, 10, false, 1 + i, 11 + i, "main", 0, 0};
    builder_frame(b, frame);
    frame.actual = true;
    frame.jank_type = 64 * i;
    builder_frame(b, frame);
  }
  return b;
}

typedef struct {
  Store *store;
  const Timeline *timeline;
  Cursor cursor;
} Fixture;

static void fixture_open(Fixture *fixture, Builder *builder) {
  fixture->store = built_store(builder);
  fixture->timeline = store_timeline(fixture->store, NULL);
  cursor_init(&fixture->cursor, fixture->timeline, COLUMNS, HEIGHT);
  cursor_show_lane(&fixture->cursor, fixture->timeline->busiest);
}

static void fixture_close(Fixture *fixture) {
  cursor_free(&fixture->cursor);
  store_free(fixture->store);
}

// Each lane's name and how many lines it has.
static void check_tree(const Timeline *timeline, const char *wanted) {
  Buffer tree = {0};
  VEC_EACH (lane, &timeline->lanes) {
    buffer_format(&tree, "%*s%s x%zu\n", lane->depth, "", lane->name, lane->strips.count);
  }
  assert_string_equal(buffer_string(&tree), wanted);
  buffer_free(&tree);
}

static const char *selected_name(const Fixture *fixture) {
  Id slice = cursor_slice(&fixture->cursor);
  return slice == NO_ID ? "" : store_string(fixture->store, slice_name(fixture->store, slice));
}

static bool follow_link(Cursor *cursor) {
  Link link = cursor_link(cursor);
  if (link.slice != NO_ID) return cursor_show_slice(cursor, link.slice);
  return link.utid != NO_ID && cursor_show_thread(cursor, link.utid, link.ts);
}

TEST(arranges_a_system_trace) {
  Fixture fixture;
  fixture_open(&fixture, phone_trace());
  check_tree(fixture.timeline,
             "CPUs: 2 x1\n"
             " CPU 0 x1\n"
             "  CPU 0 frequency x1\n"
             "  CPU 0 irq x1\n"
             "  CPU 0 softirq x1\n"
             " CPU 1 x1\n"
             "Global tracks: 1 x1\n"
             " MemFree x1\n"
             "app (10) x1\n"
             " main thread (10) x4\n"
             " Expected Timeline x1\n"
             " Actual Timeline x1\n"
             " render (11) x2\n"
             " load x2\n"
             " queue x1\n"
             " Idle threads: 1 x1\n"
             "  dozer (12) x1\n"
             "server (20) x1\n"
             " main thread (20) x2\n");
  assert_string_equal(selected_name(&fixture), "launch");
  assert_int_equal(fixture.cursor.outline.placed.items[0].line.lane, 0);
  fixture_close(&fixture);
}

TEST(arranges_track_events_without_scheduling) {
  Builder *b = builder_new();
  builder_process_track(b, 1, 10, "Browser");
  builder_thread_track(b, 2, 10, 10, "Main");
  builder_process_track(b, 3, 20, "Renderer");
  builder_thread_track(b, 4, 21, 20, "Compositor");
  builder_thread_track(b, 5, 22, 20, "Sleepy");
  builder_track(b, 6, 3, "Network");
  builder_track(b, 7, 6, "Socket");
  builder_track_slice(b, 1000, 100, 2, "short");
  builder_track_slice(b, 1000, 9000, 4, "long");
  builder_track_slice(b, 1000, 1, 5, "blink");
  builder_track_slice(b, 2000, 500, 7, "read");
  Fixture fixture;
  fixture_open(&fixture, b);
  check_tree(fixture.timeline,
             "Renderer (20) x1\n"
             " Compositor (21) x1\n"
             " Network x1\n"
             "  Socket x1\n"
             " Idle threads: 1 x1\n"
             "  Sleepy (22) x1\n"
             "Browser (10) x1\n"
             " Main (10) x1\n");
  assert_string_equal(selected_name(&fixture), "long");
  assert_true(strip_bin(fixture.timeline->load, fixture.timeline->bounds).covered == 9101);
  fixture_close(&fixture);
}

TEST(estimates_jank_without_a_frame_timeline) {
  Builder *b = builder_new();
  builder_process(b, 10, "app");
  builder_thread(b, 11, 10, "RenderThread");
  const int64_t ms = 1000000, lengths[] = {4 * ms, 50 * ms, 4 * ms};
  for (int i = 0; i < 3; i++) {
    builder_slice(b, (1 + 100 * i) * ms, lengths[i], 10, "Choreographer#doFrame");
    builder_slice(b, 100 * i * ms + lengths[i], 2 * ms, 11, "DrawFrame");
  }
  Fixture fixture;
  fixture_open(&fixture, b);
  Id lane = timeline_frames_lane(fixture.timeline, NO_ID);
  require(lane != NO_ID);
  const Strip *frames = timeline_lane(fixture.timeline, lane)->closed;
  require(frames->rows.count == 3);
  for (size_t i = 0; i < 3; i++) {
    assert_int_equal(slice_jank(frames->source, frames->rows.items[i]),
                     i == 1 ? JANK_MISSED : JANK_NONE);
  }
  fixture_close(&fixture);
}

TEST(a_state_column_shows_the_waking_time_in_it) {
  Fixture fixture;
  fixture_open(&fixture, phone_trace());
  const Strip *states = cursor_lane(&fixture.cursor)->strips.items[0];
  Window window = {11000, 20000, 3};
  Bin bins[3];
  strip_paint(states, window, bins);
  assert_int_equal(bins[0].state, STATE_RUNNING);
  assert_true(bins[0].covered == 10000);
  assert_int_equal(bins[1].state, STATE_RUNNABLE);
  assert_true(bins[1].covered == 2000);
  assert_int_equal(strip_item_in(states, window, 1).span.start, 49000);
  assert_int_equal(strip_bin(states, (TimeSpan){25000, 26000}).state, STATE_SLEEPING);
  assert_int_equal(strip_bin(states, (TimeSpan){0, 900}).row, NO_ID);
  fixture_close(&fixture);
}

TEST(follows_the_heaviest_path_flows_and_wakers) {
  Fixture fixture;
  fixture_open(&fixture, phone_trace());
  Cursor *cursor = &fixture.cursor;
  assert_true(cursor_follow_heaviest(cursor));
  assert_string_equal(selected_name(&fixture), "binder transaction");
  assert_true(follow_link(cursor));
  assert_string_equal(selected_name(&fixture), "binder reply");
  assert_true(follow_link(cursor));
  cursor_move(cursor, -3);
  assert_int_equal(cursor->item.span.start, 21000);
  assert_true(follow_link(cursor));
  assert_string_equal(cursor_lane(cursor)->name, "main thread (20)");
  assert_int_equal(cursor->ts, 49000);
  assert_true(cursor_step_frame(cursor, false));
  assert_string_equal(selected_name(&fixture), "12");
  assert_true(cursor_step_frame(cursor, false));
  assert_false(cursor_step_frame(cursor, false));
  fixture_close(&fixture);
}

TEST(search_starts_in_the_selected_process_and_wraps) {
  Fixture fixture;
  fixture_open(&fixture, phone_trace());
  Search *search = search_new(fixture.timeline, "draw|doz", NULL);
  assert_int_equal(search_count(search), 3);
  search_start(search, &fixture.cursor);
  assert_string_equal(cursor_lane(&fixture.cursor)->name, "dozer (12)");
  search_step(search, &fixture.cursor, false);
  assert_int_equal(fixture.cursor.item.span.start, 90000);
  search_step(search, &fixture.cursor, false);
  assert_string_equal(cursor_lane(&fixture.cursor)->name, "render (11)");
  search_free(search);
  search = search_new(fixture.timeline, "binder", NULL);
  cursor_show_lane(&fixture.cursor, (Id)fixture.timeline->lanes.count - 2);
  search_start(search, &fixture.cursor);
  assert_string_equal(selected_name(&fixture), "binder reply");
  search_free(search);
  fixture_close(&fixture);
}

static void change_lanes_at_random(Cursor *cursor, Random *random) {
  static const char *const filters[] = {"", "render", "cpu", "nothing", ""};
  Outline *outline = &cursor->outline;
  Id lane = outline->selected.lane;
  switch (random_between(random, 0, 3)) {
    case 0: outline_toggle_pin(outline, lane); break;
    case 1: outline_filter(outline, filters[random_between(random, 0, 4)]); break;
    default:
      outline_fold(outline, lane, (Fold)random_between(random, 0, 2), random_chance(random, 50));
  }
  cursor_select(cursor, outline->selected);
}

static void act_at_random(Fixture *fixture, Random *random) {
  Cursor *cursor = &fixture->cursor;
  bool way = random_chance(random, 50);
  Id any = (Id)random_next(random);
  switch (random_between(random, 0, 15)) {
    case 0: cursor_zoom(cursor, random_chance(random, 70)); break;
    case 1: cursor_pan(cursor, way); break;
    case 2: cursor_sideways(cursor, way); break;
    case 3: cursor_step(cursor, way); break;
    case 4: cursor_step_frame(cursor, way); break;
    case 5: cursor_fit(cursor, way ? cursor_span(cursor) : fixture->timeline->bounds); break;
    case 6: cursor_follow_heaviest(cursor); break;
    case 7: follow_link(cursor); break;
    case 8: cursor_show_slice(cursor, any % slice_rows(fixture->store)); break;
    case 9: cursor_show_thread(cursor, any % thread_rows(fixture->store), any % 200000); break;
    case 10: cursor_resize(cursor, 1 + (int)(any % 90), (int)random_between(random, 1, 30)); break;
    case 11: cursor_select(cursor, outline_end(&cursor->outline, way)); break;
    case 12: change_lanes_at_random(cursor, random); break;
    default: cursor_move(cursor, (int)random_between(random, -4, 4));
  }
}

static void check_cursor(const Cursor *cursor) {
  const Outline *outline = &cursor->outline;
  assert_true(window_holds(outline->window, cursor->ts));
  bool on_screen = false;
  VEC_EACH (placed, &outline->placed) {
    assert_in_range(placed->y + placed->height, placed->y + 1, outline->height);
    on_screen |= line_equal(placed->line, outline->selected);
  }
  assert_true(on_screen);
  if (cursor->item.row == NO_ID) return;
  assert_in_range(cursor->ts, cursor->item.span.start, cursor->item.span.end);
  const Strip *strip = cursor_strip(cursor);
  require(strip);
  if (strip->kind != STRIP_STATES) {
    assert_int_equal(strip_item(strip, cursor->item.index).row, cursor->item.row);
  }
}

TEST(the_selection_stays_on_screen_whatever_is_done) {
  Fixture fixture;
  fixture_open(&fixture, phone_trace());
  Random random = {42};
  for (int i = 0; i < 30000; i++) {
    act_at_random(&fixture, &random);
    check_cursor(&fixture.cursor);
  }
  fixture_close(&fixture);
}

TEST(a_cancelled_timeline_is_built_whole_the_next_time) {
  Builder *b = builder_new();
  for (int64_t i = 0; i < 3000; i++) builder_run(b, 100 + i * 10, 5, 0, 10, "S");
  Store *store = built_store(b);
  Progress progress = {0};
  progress_cancel(&progress);
  assert_null(store_timeline(store, &progress));
  assert_int_equal(store_timeline(store, NULL)->load->rows.count, 3000);
  store_free(store);
}

RUN_TESTS(cmocka_unit_test(a_cancelled_timeline_is_built_whole_the_next_time),
          cmocka_unit_test(arranges_a_system_trace),
          cmocka_unit_test(arranges_track_events_without_scheduling),
          cmocka_unit_test(estimates_jank_without_a_frame_timeline),
          cmocka_unit_test(a_state_column_shows_the_waking_time_in_it),
          cmocka_unit_test(follows_the_heaviest_path_flows_and_wakers),
          cmocka_unit_test(search_starts_in_the_selected_process_and_wraps),
          cmocka_unit_test(the_selection_stays_on_screen_whatever_is_done))
