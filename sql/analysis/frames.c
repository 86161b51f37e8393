#include "sql/analysis/frames.h"

#include "sql/analysis/slice_search.h"
#include "sql/base/sort.h"

#define DO_FRAME TEXT("Choreographer#doFrame")
enum { PERIOD_AT_60_HZ = 16666667 };
// How far the slices of a frame that lost its end are looked for.
enum { LONGEST_LOST_FRAME = 1000000000 };

typedef enum { STAGE_NONE, STAGE_PREPARE, STAGE_DRAW } Stage;

// Reads "STAGE", "STAGE TOKEN" or "STAGE TOKEN anything".
static Stage parse_stage(Text name, int64_t *token) {
  Text word = text_cut(&name, ' ');
  *token = NO_INT;
  if (name.length && !text_to_int(text_cut(&name, ' '), token)) return STAGE_NONE;
  if (text_equal(word, DO_FRAME)) return STAGE_PREPARE;
  if (text_equal(word, TEXT("DrawFrame")) || text_equal(word, TEXT("DrawFrames")))
    return STAGE_DRAW;
  if (*token == NO_INT) return STAGE_NONE;
  if (text_equal(word, TEXT("commit")) || text_equal(word, TEXT("onMessageInvalidate"))) {
    return STAGE_PREPARE;
  }
  return text_equal(word, TEXT("composite")) ? STAGE_DRAW : STAGE_NONE;
}

static bool names_stage(Text name) { return parse_stage(name, &(int64_t){0}) != STAGE_NONE; }

// Tokens count up through a boot, so their low bits tell a trace's apart.
static uint64_t frame_key(Id upid, int64_t token) { return pair_key(upid, (uint32_t)token); }

static int64_t token_of(const Store *store, Id row) {
  int64_t token = timeline_frame_surface_frame_token(store, row);
  return token == NO_INT ? timeline_frame_display_frame_token(store, row) : token;
}

bool frame_row_is_janky(const Store *store, Id row) {
  Text tag = store_text(store, timeline_frame_jank_tag(store, row));
  return text_equal(tag, TEXT("Self Jank")) || text_equal(tag, TEXT("Other Jank")) ||
         text_equal(tag, TEXT("Dropped Frame"));
}

// The latest slice of each kind by frame_key(), up to some time.
typedef struct {
  Map prepare, draw, expected;
  size_t next_stage;
  Id next_row;
} Recent;

// A frame's slices start before it ends. Reading no further keeps apart frames that share a token,
// as they do when a trace spans a restart of SurfaceFlinger.
static void read_until(Store *store, const IdVec *stages, int64_t end, Recent *recent) {
  for (; recent->next_stage < stages->count; recent->next_stage++) {
    Id slice = stages->items[recent->next_stage];
    if (slice_ts(store, slice) > end) break;
    int64_t token;
    Stage stage = parse_stage(slice_name_text(store, slice), &token);
    uint64_t key = frame_key(process_of_thread(store, thread_of_slice(store, slice)), token);
    if (token != NO_INT)
      map_put(stage == STAGE_DRAW ? &recent->draw : &recent->prepare, key, slice);
  }
  for (; recent->next_row < timeline_frame_rows(store); recent->next_row++) {
    Id row = recent->next_row, slice = timeline_frame_slice_id(store, row);
    if (slice_ts(store, slice) > end) break;
    uint64_t key = frame_key(timeline_frame_upid(store, row), token_of(store, row));
    if (timeline_frame_is_actual(store, row) != 1) map_put(&recent->expected, key, slice);
  }
}

static void add_timeline_frames(Store *store, const IdVec *stages, DrawnFrames *frames) {
  Recent recent = {0};
  for (Id row = 0; row < timeline_frame_rows(store); row++) {
    if (timeline_frame_is_actual(store, row) != 1) continue;
    Id slice = timeline_frame_slice_id(store, row), upid = timeline_frame_upid(store, row);
    int64_t dur = slice_dur(store, slice);
    read_until(store, stages,
               add_clamped(slice_ts(store, slice), dur < 0 ? LONGEST_LOST_FRAME : dur), &recent);
    uint64_t key = frame_key(upid, token_of(store, row));
    Id expected = map_get_id(&recent.expected, key);
    int64_t budget = expected == NO_ID ? -1 : slice_dur(store, expected);
    vec_push(frames, (DrawnFrame){slice_ts(store, slice), slice_dur(store, slice),
                                  budget < 0 ? NO_INT : budget, token_of(store, row), upid, slice,
                                  row, map_get_id(&recent.prepare, key),
                                  map_get_id(&recent.draw, key), frame_row_is_janky(store, row)});
  }
  map_free(&recent.prepare);
  map_free(&recent.draw);
  map_free(&recent.expected);
}

// The counter flips at each vsync that an app asked for, so its usual gap is the display's period.
static int64_t display_period(Store *store) {
  StringId name = store_find_string(store, "VSYNC-app");
  VEC(SortItem) gaps = {0};
  for (Id track = 0; name && track < track_rows(store); track++) {
    if (track_name(store, track) != name) continue;
    Rows flips = groups_get(counters_by_track(store), track);
    for (size_t i = 1; i < flips.count; i++) {
      int64_t gap =
          subtract_clamped(counter_ts(store, flips.rows[i]), counter_ts(store, flips.rows[i - 1]));
      if (gap > 0) vec_push(&gaps, (SortItem){(uint64_t)gap, 0});
    }
  }
  sort_items(gaps.items, gaps.count);
  int64_t period = gaps.count ? (int64_t)gaps.items[(gaps.count - 1) / 2].key : PERIOD_AT_60_HZ;
  vec_free(&gaps);
  return period;
}

// A frame lasts to the end of the last `DrawFrame` that starts before the process's next frame.
static void add_draw(const Store *store, DrawnFrame *frame, Id draw) {
  if (frame->draw == NO_ID || slice_dur(store, draw) > slice_dur(store, frame->draw)) {
    frame->draw = draw;
  }
  int64_t length = subtract_clamped(end_of_slice(store, draw), frame->ts);
  frame->dur = MAX(frame->dur, length);
  frame->is_janky = frame->dur > frame->budget;
}

static void add_choreographer_frames(Store *store, const IdVec *stages, DrawnFrames *frames) {
  int64_t period = display_period(store);
  Map by_process = {0}, by_token = {0};
  VEC_EACH (slice, stages) {
    Id upid = process_of_thread(store, thread_of_slice(store, *slice));
    Text name = slice_name_text(store, *slice);
    int64_t token;
    parse_stage(name, &token);
    if (upid == NO_ID) continue;
    if (text_starts_with(name, DO_FRAME)) {
      map_put(&by_process, upid, frames->count);
      if (token > 0) map_put(&by_token, frame_key(upid, token), frames->count);
      vec_push(frames, (DrawnFrame){slice_ts(store, *slice), 0, period, token, upid, *slice, NO_ID,
                                    *slice, NO_ID, false});
    } else if (text_starts_with(name, TEXT("DrawFrame")) && slice_dur(store, *slice) >= 0) {
      Id frame =
          token > 0 ? map_get_id(&by_token, frame_key(upid, token)) : map_get_id(&by_process, upid);
      if (frame < frames->count) add_draw(store, &frames->items[frame], *slice);
    }
  }
  size_t kept = 0;
  VEC_EACH (frame, frames) {
    if (frame->draw != NO_ID) frames->items[kept++] = *frame;
  }
  frames->count = kept;
  map_free(&by_process);
  map_free(&by_token);
}

static void *find_frames(Store *store) {
  DrawnFrames *frames = NEW(DrawnFrames);
  IdVec stages = slices_named(store, names_stage);
  add_timeline_frames(store, &stages, frames);
  if (!frames->count && stages.count) add_choreographer_frames(store, &stages, frames);
  vec_free(&stages);
  return frames;
}

const DrawnFrames *drawn_frames(Store *store) {
  static const Derivation derivation = {find_frames, vec_delete};
  return store_derive(store, &derivation);
}
