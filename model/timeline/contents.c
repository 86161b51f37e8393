#include "model/timeline/contents.h"

#include "sql/analysis/frames.h"
#include "sql/analysis/wakeups.h"
#include "sql/base/parallel.h"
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
  VEC_EACH (item, &order) strip_add(merged, item->id);
  vec_free(&order);
  strip_summarise(merged);
  return merged;
}

bool track_has_type(const Store *store, Id track, const char *type) {
  return strcmp(store_string_or(store, track_type(store, track), ""), type) == 0;
}

static Strip *made_strip(Timeline *timeline, Strip **strip, StripKind kind) {
  return *strip ? *strip : (*strip = timeline_add_strip(timeline, kind));
}

// Counts one more row of any table. False once the work is cancelled.
static bool goes_on(Contents *contents) {
  if (++contents->rows_done % BLOCK_ROWS) return !contents->is_cancelled;
  progress_report(contents->progress, contents->rows_done, contents->rows_to_do);
  contents->is_cancelled = progress_cancelled(contents->progress);
  return !contents->is_cancelled;
}

static Strip *strip_of_slice(Contents *contents, Id slice) {
  Timeline *timeline = contents->timeline;
  const Store *store = timeline->source.store;
  Strips *depths = &contents->tracks[slice_track_id(store, slice)];
  Id depth = slice_depth(store, slice);
  while (depths->count <= depth) vec_push(depths, timeline_add_strip(timeline, STRIP_SLICES));
  return depths->items[depth];
}

static void gather_slices(Contents *contents) {
  Timeline *timeline = contents->timeline;
  const Store *store = timeline->source.store;
  for (Id frame = 0; frame < timeline_frame_rows(store); frame++) {
    Id slice = timeline_frame_slice_id(store, frame);
    map_put(&timeline->source.frames, slice, frame);
    strip_of_slice(contents, slice)->holds_frames = true;
  }
  for (Id slice = 0; slice < slice_rows(store) && goes_on(contents); slice++) {
    strip_add(strip_of_slice(contents, slice), slice);
  }
}

static void gather_estimated_frames(Contents *contents) {
  Timeline *timeline = contents->timeline;
  if (timeline_frame_rows(timeline->source.store)) return;
  VEC_EACH (frame, drawn_frames(timeline->source.store)) {
    if (frame->upid == NO_ID) continue;
    Strip **strip = &contents->estimated_frames[frame->upid];
    if (*strip && vec_last(&(*strip)->rows) >= frame->slice) continue;
    if (frame->is_janky) map_put(&timeline->source.late_frames, frame->slice, true);
    made_strip(timeline, strip, STRIP_SLICES)->holds_frames = true;
    strip_add(*strip, frame->slice);
  }
}

static void gather_samples(Contents *contents) {
  Timeline *timeline = contents->timeline;
  const Store *store = timeline->source.store;
  for (Id sample = 0; sample < counter_rows(store) && goes_on(contents); sample++) {
    Id track = counter_track_id(store, sample);
    Strips *strips = &contents->tracks[track];
    if (!strips->count) {
      vec_push(strips, timeline_add_strip(timeline, STRIP_SAMPLES));
      strips->items[0]->holds_idle_states = track_has_type(store, track, "cpu_idle");
    }
    strip_add(strips->items[0], sample);
  }
}

// Notes when each run that lost its end gave way to another on its CPU.
static void find_lost_ends(Timeline *timeline) {
  const Store *store = timeline->source.store;
  IdVec unended = {0};  // By ucpu: its last run plus one, if that has no duration.
  for (Id row = 0; row < sched_rows(store); row++) {
    Id ucpu = sched_ucpu(store, row);
    if (ucpu >= unended.count) vec_resize(&unended, ucpu + 1);
    if (unended.items[ucpu]) {
      map_put(&timeline->source.run_ends, unended.items[ucpu] - 1, (uint64_t)sched_ts(store, row));
    }
    unended.items[ucpu] = sched_dur(store, row) < 0 ? row + 1 : 0;
  }
  vec_free(&unended);
}

static Strip *strip_of_cpu(Contents *contents, Id row) {
  Timeline *timeline = contents->timeline;
  Id ucpu = sched_ucpu(timeline->source.store, row);
  if (ucpu >= contents->cpus.count) {
    vec_resize(&contents->cpus, ucpu + 1);
    vec_resize(&contents->cpu_rows, ucpu + 1);
  }
  if (!contents->cpus.items[ucpu]) timeline->cpu_count++;
  contents->cpu_rows.items[ucpu] = row;
  return made_strip(timeline, &contents->cpus.items[ucpu], STRIP_RUNS);
}

static void gather_runs(Contents *contents) {
  Timeline *timeline = contents->timeline;
  const Store *store = timeline->source.store;
  find_lost_ends(timeline);
  for (Id row = 0; row < sched_rows(store) && goes_on(contents); row++) {
    Strip *cpu = strip_of_cpu(contents, row);
    Id utid = sched_utid(store, row);
    if (thread_is_idle(store, utid) == 1) continue;
    TimeSpan span = run_span(&timeline->source, row);
    strip_add_span(cpu, row, span);
    strip_add_span(made_strip(timeline, &contents->runs, STRIP_RUNS), row, span);
    Id upid = thread_upid(store, utid);
    if (upid == NO_ID) continue;
    strip_add_span(made_strip(timeline, &contents->processes[upid], STRIP_RUNS), row, span);
  }
}

static void gather_strips(void *context) {
  Contents *contents = context;
  gather_slices(contents);
  gather_estimated_frames(contents);
  gather_samples(contents);
  gather_runs(contents);
  VEC_EACH (strip, &contents->timeline->all_strips) strip_summarise(*strip);
}

static void index_states(void *context) {
  StripSource *source = context;
  source->states = thread_states(source->store);
  store_wakeups(source->store);  // So that no frame has to.
}

Contents contents_gather(Timeline *timeline, Progress *progress) {
  Store *store = timeline->source.store;
  Contents contents = {
      .timeline = timeline,
      .progress = progress,
      .rows_to_do = (uint64_t)slice_rows(store) + counter_rows(store) + sched_rows(store),
      .tracks = NEW_ARRAY(Strips, track_rows(store)),
      .processes = NEW_ARRAY(Strip *, process_rows(store)),
      .estimated_frames = NEW_ARRAY(Strip *, process_rows(store)),
  };
  run_together((Task){gather_strips, &contents}, (Task){index_states, &timeline->source});
  return contents;
}

void contents_free(Contents *contents, const Store *store) {
  for (Id track = 0; track < track_rows(store); track++) vec_free(&contents->tracks[track]);
  free(contents->tracks);
  free(contents->processes);
  free(contents->estimated_frames);
  vec_free(&contents->cpus);
  vec_free(&contents->cpu_rows);
}
