// The frame timeline: when each frame of an app or of SurfaceFlinger was due, and when it came.
#include <android.pb-c.h>

#include "importers/android/jank.h"
#include "importers/perfetto/handler.h"
#include "importers/trackers/process.h"
#include "importers/trackers/slice.h"
#include "importers/trackers/track.h"

enum { FRAME_TIMELINE_EVENT = 76, MOST_FRAME_ARGS = 12 };

// An app's frame that waits for the display frame it was shown in.
typedef struct {
  Id slice, next;
} Waiting;

typedef struct {
  Map lanes_by_cookie;  // NO_ID for a repeat that made no slice.
  Map token_numbers, expected;
  Map first_waiting;  // By display token.
  VEC(Waiting) waiting;
  Buffer text;
} Timeline;

// The start of a frame of either kind.
typedef struct {
  bool complete, actual, is_surface;
  int64_t cookie, token, display_token;
  uint32_t pid;
  Text layer;
  bool on_time_finish, gpu_composition, has_severity;
  uint32_t present_type, jank_type, prediction_type, severity;
  uint32_t experimental_present_type, experimental_jank_type;
  float score;
  int64_t unsignaled_latches, addressable_latches;
  const char *fence_state;
} FrameStart;

// The fields that both kinds of frame have.
#define COMMON_FIELDS(frame)                                                                    \
  .cookie = (frame)->cookie, .token = (frame)->token, .pid = (frame)->pid,                      \
  .on_time_finish = (frame)->on_time_finish, .gpu_composition = (frame)->gpu_composition,       \
  .present_type = (frame)->present_type, .jank_type = (frame)->jank_type,                       \
  .prediction_type = (frame)->prediction_type, .has_severity = (frame)->has_jank_severity_type, \
  .severity = (frame)->jank_severity_type, .score = (frame)->jank_severity_score,               \
  .experimental_present_type = (frame)->present_type_experimental,                              \
  .experimental_jank_type = (frame)->jank_type_experimental

static FrameStart display_frame(const Android__DisplayFrame *frame, bool actual) {
  return (FrameStart){COMMON_FIELDS(frame),
                      .complete = frame->has_cookie && frame->has_token && frame->has_pid,
                      .actual = actual,
                      .display_token = frame->token,
                      .unsignaled_latches = frame->has_latched_unsignaled_count
                                                ? frame->latched_unsignaled_count
                                                : NO_INT,
                      .addressable_latches = frame->has_addressable_unsignaled_latch_count
                                                 ? frame->addressable_unsignaled_latch_count
                                                 : NO_INT};
}

static FrameStart surface_frame(const Android__SurfaceFrame *frame, bool actual) {
  return (FrameStart){COMMON_FIELDS(frame),
                      .complete = frame->has_cookie && frame->has_token && frame->has_pid &&
                                  frame->has_display_frame_token,
                      .actual = actual,
                      .is_surface = true,
                      .display_token = frame->display_frame_token,
                      .layer = BYTES_FIELD(frame, layer_name),
                      .unsignaled_latches = NO_INT,
                      .addressable_latches = NO_INT,
                      .fence_state = frame->has_latched_fence_state
                                         ? fence_state_name(frame->latched_fence_state)
                                         : NULL};
}

static void free_timeline(void *state) {
  Timeline *timeline = state;
  map_free(&timeline->lanes_by_cookie);
  map_free(&timeline->token_numbers);
  map_free(&timeline->expected);
  map_free(&timeline->first_waiting);
  vec_free(&timeline->waiting);
  buffer_free(&timeline->text);
}

static const StateSpec TIMELINE = {sizeof(Timeline), free_timeline};

static void write_outcome(Store *store, Timeline *timeline, Id row, const FrameStart *frame) {
  enum { SEVERITY_NONE = 1 };
  uint32_t severity = frame->severity;
  if (!frame->has_severity && frame->jank_type == JANK_NONE) severity = SEVERITY_NONE;
  buffer_truncate(&timeline->text, 0);
  jank_describe(frame->jank_type, &timeline->text);
  const char *tag = jank_tag(frame->is_surface, frame->jank_type, frame->present_type);
  const char *experimental_tag =
      jank_tag(frame->is_surface, frame->experimental_jank_type, frame->experimental_present_type);
  timeline_frame_set_jank_type(store, row, store_intern(store, buffer_text(&timeline->text)));
  timeline_frame_set_jank_tag(store, row, store_intern_string(store, tag));
  timeline_frame_set_jank_tag_experimental(store, row,
                                           store_intern_string(store, experimental_tag));
  timeline_frame_set_jank_severity_type(store, row,
                                        store_intern_string(store, jank_severity_name(severity)));
  timeline_frame_set_jank_score(store, row, frame->score);
  timeline_frame_set_present_type(
      store, row, store_intern_string(store, present_type_name(frame->present_type)));
  timeline_frame_set_prediction_type(
      store, row, store_intern_string(store, prediction_type_name(frame->prediction_type)));
  timeline_frame_set_on_time_finish(store, row, frame->on_time_finish);
  timeline_frame_set_gpu_composition(store, row, frame->gpu_composition);
  timeline_frame_set_latched_unsignaled_count(store, row, frame->unsignaled_latches);
  timeline_frame_set_addressable_unsignaled_latch_count(store, row, frame->addressable_latches);
  timeline_frame_set_latched_fence_state(store, row,
                                         store_intern_string(store, frame->fence_state));
}

// The main columns of the frame's row are also the arguments of its slice.
static void annotate(Trackers *trackers, Id row, SliceEvent slice) {
  static const struct {
    size_t column;
    const char *key;
  } KEYS[MOST_FRAME_ARGS] = {
      {COLUMN_timeline_frame_surface_frame_token, "Surface frame token"},
      {COLUMN_timeline_frame_display_frame_token, "Display frame token"},
      {COLUMN_timeline_frame_layer_name, "Layer name"},
      {COLUMN_timeline_frame_present_type, "Present type"},
      {COLUMN_timeline_frame_on_time_finish, "On time finish"},
      {COLUMN_timeline_frame_gpu_composition, "GPU composition"},
      {COLUMN_timeline_frame_jank_type, "Jank type"},
      {COLUMN_timeline_frame_jank_severity_type, "Jank severity type"},
      {COLUMN_timeline_frame_jank_score, "Jank Severity Score"},
      {COLUMN_timeline_frame_prediction_type, "Prediction type"},
      {COLUMN_timeline_frame_jank_tag, "Jank tag"},
      {COLUMN_timeline_frame_latched_fence_state, "Latched fence state"},
  };
  Store *store = trackers->store;
  const Table *table = &store->tables[TABLE_timeline_frame];
  Arg args[MOST_FRAME_ARGS];
  for (size_t i = 0; i < COUNT_OF(KEYS); i++) {
    Value value = table_value(table, KEYS[i].column, row);
    if (value.type == VALUE_NULL) continue;
    Arg *arg = &args[slice.arg_count++];
    *arg =
        (Arg){store_intern_string(store, KEYS[i].key), .type = ARG_INT, .integer = value.integer};
    if (value.type == VALUE_REAL) arg->type = ARG_REAL;
    if (value.type != VALUE_TEXT) continue;
    arg->type = ARG_STRING;
    arg->string = string_from_cell(table_cell(table, KEYS[i].column, row));
  }
  slice.args = args;
  slices_annotate(trackers, &slice);
}

static Id write_frame(Store *store, Timeline *timeline, const FrameStart *frame, Id slice,
                      Id upid) {
  Id row = timeline_frame_add(store);
  timeline_frame_set_slice_id(store, row, slice);
  timeline_frame_set_is_actual(store, row, frame->actual);
  timeline_frame_set_upid(store, row, upid);
  timeline_frame_set_display_frame_token(store, row, frame->display_token);
  if (frame->is_surface) timeline_frame_set_surface_frame_token(store, row, frame->token);
  timeline_frame_set_layer_name(store, row, store_intern(store, frame->layer));
  if (frame->actual) write_outcome(store, timeline, row, frame);
  return row;
}

// Each actual frame of an app flows into the later display frame that it names.
static void link_to_display(Trackers *trackers, Timeline *timeline, const FrameStart *frame,
                            Id slice) {
  uint64_t token = (uint64_t)frame->display_token;
  Id first = map_get_id(&timeline->first_waiting, token);
  if (frame->is_surface) {
    map_put(&timeline->first_waiting, token, timeline->waiting.count);
    vec_push(&timeline->waiting, (Waiting){slice, first});
    return;
  }
  for (Id at = first; at != NO_ID; at = timeline->waiting.items[at].next) {
    flows_link(trackers, timeline->waiting.items[at].slice, slice, NO_INT);
  }
  map_remove(&timeline->first_waiting, token);
}

// An app that draws several layers reports one expected frame for each, all alike.
static bool is_repeat(Timeline *timeline, const FrameStart *frame, Id upid) {
  if (frame->actual || !frame->is_surface) return false;
  Map *numbers = &timeline->token_numbers;
  uint32_t number = (uint32_t)*map_slot(numbers, (uint64_t)frame->token, numbers->count);
  return (*map_slot(&timeline->expected, pair_key(upid, number), 0))++;
}

static Id lanes_of(Trackers *trackers, Id upid, bool actual) {
  TrackSpec spec = {
      .type = actual ? "android_actual_frame_timeline" : "android_expected_frame_timeline",
      .name =
          store_intern_string(trackers->store, actual ? "Actual Timeline" : "Expected Timeline"),
      .scope = TRACK_PROCESS,
      .owner = upid};
  return lanes_lookup(trackers, &spec, LANES_NEST);
}

static void start_frame(Importer *importer, Timeline *timeline, int64_t ts, FrameStart frame) {
  Trackers *trackers = importer->trackers;
  Store *store = importer->store;
  if (!frame.complete) {
    stat_count(store, STAT_frame_timeline_event_parser_errors);
    return;
  }
  Id upid = processes_lookup(trackers, frame.pid);
  Id lanes = is_repeat(timeline, &frame, upid) ? NO_ID : lanes_of(trackers, upid, frame.actual);
  map_put(&timeline->lanes_by_cookie, (uint64_t)frame.cookie, lanes);
  if (lanes == NO_ID) return;
  buffer_truncate(&timeline->text, 0);
  buffer_add_int(&timeline->text, frame.token);
  SliceEvent begin = {ts, lanes_begin(trackers, lanes, (uint64_t)frame.cookie),
                      .name = store_intern(store, buffer_text(&timeline->text))};
  Id slice = slices_begin(trackers, &begin);
  if (slice == NO_ID) return;
  annotate(trackers, write_frame(store, timeline, &frame, slice, upid), begin);
  if (frame.actual) link_to_display(trackers, timeline, &frame, slice);
}

static void end_frame(Importer *importer, Timeline *timeline, int64_t ts, uint64_t cookie) {
  Id lanes = map_get_id(&timeline->lanes_by_cookie, cookie);
  if (!map_remove(&timeline->lanes_by_cookie, cookie)) {
    stat_count(importer->store, STAT_frame_timeline_unpaired_end_event);
  }
  if (lanes == NO_ID) return;
  slices_end(importer->trackers,
             &(SliceEvent){.ts = ts, .track = lanes_end(importer->trackers, lanes, cookie)});
}

static void apply_event(Importer *importer, const Item *item) {
  Timeline *timeline = states_get(&importer->states, &TIMELINE);
  const Android__FrameTimelineEvent *event =
      importer_unpack(importer, &android__frame_timeline_event__descriptor, item->payload);
  if (!event) return;
  const Android__DisplayFrame *display =
      event->actual_display ? event->actual_display : event->expected_display;
  const Android__SurfaceFrame *surface =
      event->actual_surface ? event->actual_surface : event->expected_surface;
  if (display) {
    start_frame(importer, timeline, item->ts, display_frame(display, event->actual_display));
  } else if (surface) {
    start_frame(importer, timeline, item->ts, surface_frame(surface, event->actual_surface));
  } else if (event->end && event->end->has_cookie) {
    end_frame(importer, timeline, item->ts, (uint64_t)event->end->cookie);
  } else {
    stat_count(importer->store, STAT_frame_timeline_event_parser_errors);
  }
}

// SurfaceFlinger gives a frame whose fence never signalled a time at or near the greatest there is.
static void read_event(Importer *importer, const Packet *packet) {
  const int64_t never = INT64_MAX - INT64_C(10000000000);
  if (packet->ts >= never) {
    stat_count(importer->store, STAT_frame_timeline_event_parser_errors);
    return;
  }
  importer_queue(importer, packet, QUEUE_PACKETS, packet->ts, packet->payload, (Text){0});
}

const PacketHandler frame_timeline_handler = {
    .fields = {FRAME_TIMELINE_EVENT},
    .read = read_event,
    .apply = apply_event,
};
