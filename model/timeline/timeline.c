#include "model/timeline/timeline.h"

#include "model/timeline/plan.h"
#include "sql/base/pattern.h"

static void timeline_free(Timeline *timeline) {
  VEC_EACH (strip, &timeline->all_strips) strip_free(*strip);
  VEC_EACH (lane, &timeline->lanes) vec_free(&lane->strips);
  vec_free(&timeline->all_strips);
  vec_free(&timeline->lanes);
  map_free(&timeline->source.run_ends);
  map_free(&timeline->source.frames);
  map_free(&timeline->source.late_frames);
  free(timeline->process_lanes);
  free(timeline->thread_lanes);
  free(timeline->track_places);
  arena_free(&timeline->arena);
  free(timeline);
}

static Timeline *build_timeline(Store *store, Progress *progress) {
  Timeline *timeline = NEW(Timeline);
  timeline->source.store = store;
  timeline->bounds = (TimeSpan){store->start_ts, MAX(store->start_ts, store->end_ts)};
  Contents contents = contents_gather(timeline, progress);
  if (!contents.is_cancelled) plan_lanes(timeline, &contents);
  contents_free(&contents, store);
  if (!contents.is_cancelled) return timeline;
  timeline_free(timeline);
  return NULL;
}

// A derivation cannot be cancelled, so what the store keeps is a place for the timeline.
typedef struct {
  pthread_mutex_t building;
  Timeline *timeline;
} Kept;

static void *new_kept(Store *store) {
  (void)store;
  Kept *kept = NEW(Kept);
  pthread_mutex_init(&kept->building, NULL);
  return kept;
}

static void free_kept(void *result) {
  Kept *kept = result;
  if (kept->timeline) timeline_free(kept->timeline);
  pthread_mutex_destroy(&kept->building);
  free(kept);
}

const Timeline *store_timeline(Store *store, Progress *progress) {
  static const Derivation derivation = {new_kept, free_kept};
  Kept *kept = (Kept *)store_derive(store, &derivation);
  pthread_mutex_lock(&kept->building);
  if (!kept->timeline) kept->timeline = build_timeline(store, progress);
  const Timeline *timeline = kept->timeline;
  pthread_mutex_unlock(&kept->building);
  return timeline;
}

IdVec timeline_find_lanes(const Timeline *timeline, const char *typed) {
  Pattern *pattern = pattern_for_search(typed);
  IdVec lanes = {0};
  for (Id at = 0; at < timeline->lanes.count; at++) {
    if (pattern_matches(pattern, text_of(timeline_lane(timeline, at)->name))) vec_push(&lanes, at);
  }
  pattern_free(pattern);
  return lanes;
}

static bool holds_actual_frames(const Timeline *timeline, const Lane *lane) {
  if (lane->kind != LANE_TRACK || !lane->closed || !lane->closed->holds_frames) return false;
  return !slice_is_expected_frame(&timeline->source, lane->closed->rows.items[0]);
}

Id timeline_frames_lane(const Timeline *timeline, Id upid) {
  Id first = NO_ID;
  for (Id at = 0; at < timeline->lanes.count; at++) {
    if (!holds_actual_frames(timeline, timeline_lane(timeline, at))) continue;
    if (timeline_lane(timeline, at)->upid == upid) return at;
    first = MIN(first, at);
  }
  return first;
}

CounterMeasure counter_measure(const Store *store, Id track) {
  const char *unit = store_string_or(store, track_unit(store, track), "");
  Text name = store_text(store, track_name(store, track));
  if (track_has_type(store, track, "cpu_frequency")) return MEASURE_KILOHERTZ;
  if (!strcmp(unit, "ns")) return MEASURE_DURATION;
  bool bytes = !strcmp(unit, "bytes") || track_has_type(store, track, "meminfo") ||
               (!*unit && text_starts_with(name, TEXT("mem.")));
  return bytes ? MEASURE_BYTES : MEASURE_NUMBER;
}
