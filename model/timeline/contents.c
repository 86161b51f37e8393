#include "model/timeline/contents.h"

#include "sql/analysis/frames.h"
#include "sql/base/sort.h"

Strip *timeline_add_strip(Timeline *timeline, StripKind kind) {
  Strip *strip = arena_alloc(&timeline->arena, sizeof *strip);
  *strip = (Strip){.source = &timeline->source, .kind = kind, .utid = NO_ID};
  vec_push(&timeline->all_strips, strip);
  return strip;
}

Strip *timeline_merge_strips(Timeline *timeline, const Strips *parts) {
  if (parts->count <= 1) return parts->count ? parts->items[0] : NULL;
  Strip *merged = timeline_add_strip(timeline, STRIP_SLICES);
  VEC(SortItem) order = {0};
  VEC_EACH (part, parts) {
    VEC_EACH (row, &(*part)->rows) vec_push(&order, (SortItem){*row, *row});
    merged->holds_frames |= (*part)->holds_frames;
  }
  sort_items(order.items, order.count);
  vec_reserve(&merged->rows, order.count);
  VEC_EACH (item, &order) vec_push(&merged->rows, item->id);
  vec_free(&order);
  strip_summarise(merged);
  return merged;
}

bool track_has_type(const Store *store, Id track, const char *type) {
  return strcmp(store_string_or(store, track_type(store, track), ""), type) == 0;
}

static void add_row(Timeline *timeline, Strip **strip, StripKind kind, Id row) {
  if (!*strip) *strip = timeline_add_strip(timeline, kind);
  strip_add(*strip, row);
}

static Strip *strip_of_slice(Contents *contents, Timeline *timeline, Id slice) {
  const Store *store = timeline->source.store;
  Strips *depths = &contents->tracks[slice_track_id(store, slice)];
  Id depth = slice_depth(store, slice);
  while (depths->count <= depth) vec_push(depths, timeline_add_strip(timeline, STRIP_SLICES));
  return depths->items[depth];
}

static void gather_slices(Contents *contents, Timeline *timeline) {
  const Store *store = timeline->source.store;
  for (Id frame = 0; frame < timeline_frame_rows(store); frame++) {
    Id slice = timeline_frame_slice_id(store, frame);
    map_put(&timeline->source.frames, slice, frame);
    strip_of_slice(contents, timeline, slice)->holds_frames = true;
  }
  for (Id slice = 0; slice < slice_rows(store); slice++) {
    strip_add(strip_of_slice(contents, timeline, slice), slice);
  }
}

static void gather_estimated_frames(Contents *contents, Timeline *timeline) {
  if (timeline_frame_rows(timeline->source.store)) return;
  VEC_EACH (frame, drawn_frames(timeline->source.store)) {
    if (frame->upid == NO_ID) continue;
    Strip **strip = &contents->estimated_frames[frame->upid];
    if (*strip && vec_last(&(*strip)->rows) >= frame->slice) continue;
    if (frame->is_janky) map_put(&timeline->source.late_frames, frame->slice, true);
    add_row(timeline, strip, STRIP_SLICES, frame->slice);
    (*strip)->holds_frames = true;
  }
}

static void gather_samples(Contents *contents, Timeline *timeline) {
  const Store *store = timeline->source.store;
  for (Id sample = 0; sample < counter_rows(store); sample++) {
    Id track = counter_track_id(store, sample);
    Strips *strips = &contents->tracks[track];
    if (!strips->count) {
      vec_push(strips, timeline_add_strip(timeline, STRIP_SAMPLES));
      strips->items[0]->holds_idle_states = track_has_type(store, track, "cpu_idle");
    }
    strip_add(strips->items[0], sample);
  }
}

static void add_cpu(Contents *contents, Timeline *timeline, Id ucpu, Id row) {
  if (ucpu >= contents->cpus.count) {
    vec_resize(&contents->cpus, ucpu + 1);
    vec_resize(&contents->cpu_rows, ucpu + 1);
  }
  contents->cpus.items[ucpu] = timeline_add_strip(timeline, STRIP_RUNS);
  contents->cpu_rows.items[ucpu] = row;
  timeline->cpu_count++;
}

// Finds the CPUs, and the runs whose end was lost.
static void survey_runs(Contents *contents, Timeline *timeline) {
  const Store *store = timeline->source.store;
  for (Id row = 0; row < sched_rows(store); row++) {
    Id ucpu = sched_ucpu(store, row);
    if (ucpu >= contents->cpus.count || !contents->cpus.items[ucpu]) {
      add_cpu(contents, timeline, ucpu, row);
    } else if (sched_dur(store, contents->cpu_rows.items[ucpu]) < 0) {
      map_put(&timeline->source.run_ends, contents->cpu_rows.items[ucpu],
              (uint64_t)sched_ts(store, row));
    }
    contents->cpu_rows.items[ucpu] = row;
  }
}

static void gather_runs(Contents *contents, Timeline *timeline) {
  const Store *store = timeline->source.store;
  for (Id row = 0; row < sched_rows(store); row++) {
    Id utid = sched_utid(store, row);
    if (thread_is_idle(store, utid) == 1) continue;
    strip_add(contents->cpus.items[sched_ucpu(store, row)], row);
    add_row(timeline, &contents->runs, STRIP_RUNS, row);
    Id upid = thread_upid(store, utid);
    if (upid != NO_ID) add_row(timeline, &contents->processes[upid], STRIP_RUNS, row);
  }
}

static void *index_states(void *store) {
  thread_states(store);
  return NULL;
}

void contents_gather(Contents *contents, Timeline *timeline) {
  Store *store = timeline->source.store;
  contents->tracks = NEW_ARRAY(Strips, track_rows(store));
  contents->processes = NEW_ARRAY(Strip *, process_rows(store));
  contents->estimated_frames = NEW_ARRAY(Strip *, process_rows(store));
  pthread_t indexer;  // Indexing the states takes about as long as all the rest.
  if (pthread_create(&indexer, NULL, index_states, store) != 0) die("cannot start a thread");
  gather_slices(contents, timeline);
  gather_estimated_frames(contents, timeline);
  gather_samples(contents, timeline);
  survey_runs(contents, timeline);
  gather_runs(contents, timeline);
  VEC_EACH (strip, &timeline->all_strips) strip_summarise(*strip);
  pthread_join(indexer, NULL);
  timeline->source.states = thread_states(store);
}

void contents_free(Contents *contents, const Store *store) {
  for (Id track = 0; track < track_rows(store); track++) vec_free(&contents->tracks[track]);
  free(contents->tracks);
  free(contents->processes);
  free(contents->estimated_frames);
  vec_free(&contents->cpus);
  vec_free(&contents->cpu_rows);
}
