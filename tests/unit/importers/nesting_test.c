// The slice tracker's stacks and the track tracker's lanes, with no trace in between.
#include "importers/trackers/slice.h"
#include "importers/trackers/track.h"
#include "tests/support/sql.h"
#include "tests/support/testing.h"

static Trackers *new_trackers(void) {
  Trackers *trackers = trackers_new(store_new());
  tracks_add(trackers, &(TrackSpec){.type = "test"});
  return trackers;
}

static Store *finished(Trackers *trackers) {
  Store *store = trackers->store;
  trackers_finish(trackers);
  trackers_free(trackers);
  store_freeze(store);
  return store;
}

#define AT(time, text) (&(SliceEvent){time, .name = store_intern_string(trackers->store, text)})
#define SLICES "SELECT name, dur, depth FROM slice"

TEST(complete_slices_nest_or_are_dropped) {
  Trackers *trackers = new_trackers();
  slices_complete(trackers, AT(0, "outer"), 10);
  slices_complete(trackers, AT(5, "sticks out"), 6);
  slices_complete(trackers, AT(5, "ends with it"), 5);
  slices_complete(trackers, AT(10, "instant"), 0);
  slices_complete(trackers, AT(10, "another"), 0);
  slices_complete(trackers, AT(10, "next"), 5);
  slices_begin(trackers, AT(12, "cut"));
  slices_end(trackers, AT(20, NULL));
  Store *store = finished(trackers);
  assert_sql(store, SLICES,
             "outer|10|0\nends with it|5|1\ninstant|0|0\nanother|0|1\nnext|5|0\ncut|3|1");
  assert_int_equal(stat_get(store, STAT_slice_drop_overlapping_complete_event), 1);
  assert_int_equal(stat_get(store, STAT_misplaced_end_event), 1);
  assert_int_equal(store->end_ts, 15);
  store_free(store);
}

TEST(an_end_finds_its_slice_and_merges_arguments) {
  Trackers *trackers = new_trackers();
  StringId a = store_intern_string(trackers->store, "a"),
           b = store_intern_string(trackers->store, "b");
  Arg first[] = {arg_of(a, ARG_INT, 1), arg_of(b, ARG_INT, 2)}, later = arg_of(a, ARG_INT, 3);
  slices_begin(trackers, &(SliceEvent){0, 0, NO_STRING, a, first, 2});
  slices_begin(trackers, &(SliceEvent){1, 0, NO_STRING, b, first, 1});
  assert_int_equal(slices_end(trackers, AT(2, "neither")), NO_ID);
  assert_int_equal(slices_end(trackers, &(SliceEvent){3, 0, NO_STRING, a, &later, 1}), 0);
  Store *store = finished(trackers);
  assert_sql(
      store,
      "SELECT name, dur, key, int_value FROM slice JOIN args USING (arg_set_id) ORDER BY 1, 3",
      "a|3|a|3\na|3|b|2\nb|-1|a|1");
  store_free(store);
}

TEST(depth_is_limited) {
  Trackers *trackers = new_trackers();
  for (int i = 0; i < 515; i++) slices_begin(trackers, AT(i, "deep"));
  Store *store = finished(trackers);
  assert_sql(store, "SELECT count(*), max(depth) FROM slice", "512|511");
  assert_int_equal(stat_get(store, STAT_slice_max_depth_exceeded), 3);
  store_free(store);
}

TEST(lanes_match_a_plain_search) {
  enum { COOKIES = 300 };
  struct {
    uint64_t cookie;
    int open;
  } lanes[COOKIES + 1] = {0};
  size_t count = 0;
  Trackers *trackers = new_trackers();
  Id group = lanes_lookup(trackers, &(TrackSpec){.type = "lanes"}, LANES_NEST);
  Random random = {3};
  for (int step = 0; step < 20000; step++) {
    uint64_t cookie = (uint64_t)random_between(&random, 0, COOKIES - 1);
    size_t lane = 0;
    while (lane < count && lanes[lane].cookie != cookie) lane++;
    if (lane == count) {
      for (lane = 0; lane < count && lanes[lane].open;) lane++;
    }
    count += lane == count;
    bool begins = random_chance(&random, 40);
    lanes[lane].cookie = cookie;
    lanes[lane].open = MAX(0, lanes[lane].open + (begins ? 1 : -1));
    assert_int_equal((begins ? lanes_begin : lanes_end)(trackers, group, cookie), 1 + lane);
  }
  assert_true(count > 128);
  store_free(finished(trackers));
}

RUN_TESTS(cmocka_unit_test(complete_slices_nest_or_are_dropped),
          cmocka_unit_test(an_end_finds_its_slice_and_merges_arguments),
          cmocka_unit_test(depth_is_limited), cmocka_unit_test(lanes_match_a_plain_search))
